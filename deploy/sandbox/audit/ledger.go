package audit

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/landfall-rtp/landfall/messages"
)

const (
	maxExamples = 16
	// overdue is how far past its deadline a request may be before it counts as unanswered.
	overdue = 2 * time.Second
	// pressureGrace is the time that workers have to hear of heap pressure.
	pressureGrace = messages.HeartbeatEvery
)

// Ledger keeps the books. Its memory is that of the work in flight. The zero
// value is ready, and it is not safe for concurrent use.
type Ledger struct {
	// OnFault, if set, hears of each fault as it is found.
	OnFault func(Fault)

	report        Report
	open          map[string]*entry
	generating    map[string]messages.Generation // by command
	pressureSince time.Time
}

type entry struct {
	deadline    time.Time
	moved, late bool
}

// Report returns the audit as it stands.
func (l *Ledger) Report(now time.Time) Report {
	l.Sweep(now)
	r := l.report
	r.Faults, r.Examples = map[Kind]int{}, slices.Clone(r.Examples)
	maps.Copy(r.Faults, l.report.Faults)
	r.Generations.InFlight = len(l.generating)
	held := &r.Reservations
	held.Left = held.Opened - held.Released - held.Expired - held.Ended
	return r
}

// Flag records a fault.
func (l *Ledger) Flag(f Fault) {
	if l.report.Faults == nil {
		l.report.Faults = map[Kind]int{}
	}
	l.report.Faults[f.Kind]++
	if len(l.report.Examples) < maxExamples {
		l.report.Examples = append(l.report.Examples, f)
	}
	if l.OnFault != nil {
		l.OnFault(f)
	}
}

// Opened records a new request, which must end by the deadline.
func (l *Ledger) Opened(request string, deadline time.Time) {
	if l.open == nil {
		l.open = map[string]*entry{}
	}
	l.report.Requests++
	l.open[request] = &entry{deadline: deadline}
}

// Extended gives a request a new deadline.
func (l *Ledger) Extended(request string, deadline time.Time) {
	if e := l.open[request]; e != nil {
		e.deadline = deadline
	}
}

// Moved records that a request's player was moved, or sent to another server.
func (l *Ledger) Moved(request string) {
	if e := l.open[request]; e != nil && !e.moved {
		e.moved = true
		return
	}
	l.Flag(Fault{MovedTwice, request, "a player was moved again, or after request " + request + " had ended"})
}

// Landed records a move, and the verdict of [Site.Judge] on where it ended.
func (l *Ledger) Landed(request string, fault Fault, unsafe bool) {
	l.Moved(request)
	l.report.Landings++
	if unsafe {
		l.report.UnsafeLandings++
		fault.Request = request
		l.Flag(fault)
	}
}

// Ended records an outcome.
func (l *Ledger) Ended(request string) {
	l.report.Outcomes++
	if l.open[request] == nil {
		l.Flag(Fault{TwoOutcomes, request, "request " + request + " ended when it was not open"})
	}
	delete(l.open, request)
}

// Sweep finds the requests that should have ended by now.
func (l *Ledger) Sweep(now time.Time) {
	for request, e := range l.open {
		if !e.late && now.Sub(e.deadline) > overdue {
			e.late = true
			l.Flag(Fault{NoOutcome, request, "request " + request + " has no outcome after its deadline"})
		}
	}
}

// Refused records a move that was answered with a completion.
func (l *Ledger) Refused(status messages.Status) {
	switch status {
	case messages.StatusChanged:
		l.report.RefusedSpots++
	case messages.StatusVetoed:
		l.report.VetoedSpots++
	}
}

// Pressure records whether a heartbeat showed heap pressure.
func (l *Ledger) Pressure(now time.Time, on bool) {
	if !on {
		l.pressureSince = time.Time{}
	} else if l.pressureSince.IsZero() {
		l.pressureSince = now
	}
}

// GenerationAsked records a command with a permit, whether or not the server
// takes it on. [Ledger.GenerationEnded] must follow in either case.
func (l *Ledger) GenerationAsked(command string, g messages.Generation, sent time.Time, limit int) {
	if l.generating == nil {
		l.generating = map[string]messages.Generation{}
	}
	l.generating[command] = g
	var region, bin int
	for _, other := range l.generating {
		if other.World == g.World && other.Region == g.Region {
			region++
		}
		if other.World == g.World && other.Chunk.Bin() == g.Chunk.Bin() {
			bin++
		}
	}
	count := &l.report.Generations
	count.Asked++
	count.MostPerServer = max(count.MostPerServer, len(l.generating))
	count.MostPerRegion = max(count.MostPerRegion, region)
	count.MostPerBin = max(count.MostPerBin, bin)

	if len(l.generating) > limit {
		l.Flag(Fault{Kind: OverLimit, Detail: fmt.Sprintf("permit %s makes %d generations, and the limit is %d", g.Permit, len(l.generating), limit)})
	}
	if since := l.pressureSince; !since.IsZero() && sent.Sub(since) > pressureGrace {
		l.Flag(Fault{Kind: UnderPressure, Detail: fmt.Sprintf("permit %s was used after %v of heap pressure", g.Permit, sent.Sub(since))})
	}
}

// GenerationEnded records the answer to a command with a permit.
func (l *Ledger) GenerationEnded(command string, status messages.Status) {
	delete(l.generating, command)
	switch status {
	case messages.StatusLimit:
		l.report.Generations.Refused++
	case messages.StatusWrittenOff:
		l.report.Generations.WrittenOff++
	}
}

// Closure is a way in which a reservation closes.
type Closure uint8

// The closures, as in [Reservations].
const (
	Released Closure = iota
	Expired
	Ended
)

// Reserved records a new reservation.
func (l *Ledger) Reserved() { l.report.Reservations.Opened++ }

// Unreserved records the end of one.
func (l *Ledger) Unreserved(how Closure) {
	switch how {
	case Released:
		l.report.Reservations.Released++
	case Expired:
		l.report.Reservations.Expired++
	case Ended:
		l.report.Reservations.Ended++
	}
}

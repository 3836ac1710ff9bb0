//go:build unix

package faults

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/landfall-rtp/landfall/deploy/sandbox"
	"github.com/landfall-rtp/landfall/deploy/sandbox/audit"
	"github.com/landfall-rtp/landfall/messages"
)

// record is what one sandbox has written down, over all its boots.
type record struct {
	mu       sync.Mutex
	boots    []*boot
	outcomes []entry
	thaws    []time.Time
}

type boot struct {
	*record
	faults []entry
	audit  audit.Report
	final  bool
}

// entry is one line of a record.
type entry struct {
	Time    time.Time
	Outcome *sandbox.Result
	Fault   *audit.Fault
	Audit   *audit.Report
	Final   bool
}

func (r *record) newBoot() *boot {
	r.mu.Lock()
	defer r.mu.Unlock()
	b := &boot{record: r}
	r.boots = append(r.boots, b)
	return b
}

func (b *boot) read(out io.Reader) {
	for lines := json.NewDecoder(out); ; {
		var e entry
		if lines.Decode(&e) != nil {
			return
		}
		b.mu.Lock()
		switch {
		case e.Outcome != nil:
			b.outcomes = append(b.outcomes, e)
		case e.Fault != nil:
			b.faults = append(b.faults, e)
		case e.Audit != nil:
			b.audit, b.final = *e.Audit, e.Final
		}
		b.mu.Unlock()
	}
}

func (r *record) thawing() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.thaws = append(r.thaws, time.Now())
}

// since returns the outcomes of the requests that began after a time.
func (r *record) since(start time.Time) []entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	first := len(r.outcomes)
	for first > 0 && r.outcomes[first-1].Time.After(start) {
		first--
	}
	return slices.DeleteFunc(slices.Clone(r.outcomes[first:]), func(e entry) bool { return e.Time.Add(-e.Outcome.Latency).Before(start) })
}

func (r *record) latest() audit.Report {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.boots[len(r.boots)-1].audit
}

// broken lists the promises that the record shows to have been broken.
func (r *record) broken() (promises []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	add := func(format string, args ...any) { promises = append(promises, fmt.Sprintf(format, args...)) }
	ended := map[string]bool{}
	for _, e := range r.outcomes {
		if ended[e.Outcome.Request] {
			add("request %s has two outcomes", e.Outcome.Request)
		}
		if e.Outcome.Reason == messages.ReasonInternal {
			add("at %s a worker hit an error", e.Time.Format(time.TimeOnly))
		}
		ended[e.Outcome.Request] = true
	}
	for i, b := range r.boots {
		for _, e := range b.faults {
			// A server that is frozen past a deadline can only answer once it thaws.
			justThawed := slices.ContainsFunc(r.thaws, func(at time.Time) bool { return e.Time.Sub(at).Abs() < 2*time.Second })
			if e.Fault.Kind != audit.NoOutcome || !justThawed || !ended[e.Fault.Request] {
				add("at %s, %s: %s", e.Time.Format(time.TimeOnly), e.Fault.Kind, e.Fault.Detail)
			}
		}
		if g := b.audit.Generations; g.MostPerServer > 2 || g.MostPerRegion > 1 || g.MostPerBin > 1 || g.Refused > 0 {
			add("boot %d was asked for too many generations: %+v", i+1, g)
		}
		if b.final && b.audit.Requests != b.audit.Outcomes {
			add("boot %d had %d requests and %d outcomes", i+1, b.audit.Requests, b.audit.Outcomes)
		}
	}
	return promises
}

func (r *record) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	results := map[string]int{}
	for _, e := range r.outcomes {
		results[fmt.Sprint(e.Outcome.Outcome, "/", e.Outcome.Reason)]++
	}
	var generations, most, reservations, expired int
	for _, b := range r.boots {
		generations, most = generations+b.audit.Generations.Asked, max(most, b.audit.Generations.MostPerServer)
		reservations, expired = reservations+b.audit.Reservations.Opened, expired+b.audit.Reservations.Expired
	}
	return fmt.Sprintf("%d boots; %d requests %v; %d generations, at most %d at once; %d reservations, %d of them expired",
		len(r.boots), len(r.outcomes), results, generations, most, reservations, expired)
}

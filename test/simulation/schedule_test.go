package simulation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/shape"
)

const (
	storm = 12 * second
	// lease is placement's on one NATS server, the shorter and so the harsher.
	lease = 3500 * ms
	// governorUnit is the unit that is not a world.
	governorUnit = ""
)

var (
	units       = []string{governorUnit, "overworld", "end"}
	regionNames = []string{"east", "west", "far"}
	worldOf     = map[string]string{"east": "overworld", "west": "overworld", "far": "end"}
)

// bug is one that a test plants, to show that it would be caught.
type bug string

const (
	doubleGrant       bug = "a double grant"
	leakedReservation bug = "a leaked reservation"
	droppedDraw       bug = "a dropped draw"
	leakedPermit      bug = "a leaked permit"
	secondMove        bug = "a second move"
)

// schedule is one run: a storm, and then a calm in which all must come right.
type schedule struct {
	engine
	bug      bug
	limits   regions.Performance
	settings regions.Settings
	weather  weather
	ground   ground
	bridge   *bridge
	workers  []*worker
	// owners is placement's table. A worker may be slow to learn what it says.
	owners map[string]*worker
	fence  messages.Fence
	// lapsing counts the dead workers whose leases have yet to run out.
	lapsing int
	ids     int
	counts  map[string]int
}

// weather is how the network and the server misbehave. Zero is calm.
type weather struct {
	loss, repeat, straggle float64
	latency                time.Duration
	failure, hang, quit    float64
}

func newSchedule(seed uint64, planted bug) *schedule {
	s := &schedule{bug: planted, owners: map[string]*worker{}, counts: map[string]int{}}
	s.dice = rand.New(rand.NewPCG(seed, 0))
	e := &s.engine
	s.limits = regions.DefaultConfig().Performance
	s.limits.MaxWaiting, s.limits.MaxAttempts = oneOf(e, 4, 256), oneOf(e, 4, 32)
	s.limits.Prefilter = oneOf(e, regions.PrefilterAuto, regions.PrefilterAuto, regions.PrefilterNever)
	s.settings = regions.DefaultSettings("")
	s.settings.Shape = shape.Ring(shape.Square, 0, oneOf(e, 96.0, 400, 4000))
	s.settings.CacheCap, s.settings.MaxOwed = oneOf(e, 0, 2, 6), oneOf(e, 2, 8, 64)
	s.settings.ActiveChunkCap = min(s.settings.CacheCap, oneOf(e, 0, 2))
	s.ground = newGround(e)
	s.weather = weather{
		loss: oneOf(e, 0, 0.02, 0.2), repeat: oneOf(e, 0, 0.05, 0.3), straggle: oneOf(e, 0, 0.05, 0.3),
		latency: oneOf(e, ms, 20*ms, 200*ms),
		failure: oneOf(e, 0, 0, 0.1), hang: oneOf(e, 0, 0, 0, 0, 0, 0, 0, 0.05), quit: oneOf(e, 0, 0.2),
	}
	return s
}

func (s *schedule) newID(kind string) string {
	s.ids++
	return fmt.Sprint(kind, s.ids)
}

// send carries a message over NATS: any number of times, and in no order.
func (s *schedule) send(deliver func()) {
	for copies := 1; copies > 0; copies-- {
		if s.chance(s.weather.repeat) {
			copies++
		}
		delay := s.upTo(s.weather.latency + ms)
		if s.chance(s.weather.straggle) {
			delay += s.upTo(oneOf(&s.engine, 300*ms, 1200*ms, 6*second))
		}
		if !s.chance(s.weather.loss) {
			s.after(delay, deliver)
		}
	}
}

func (s *schedule) play() *violation {
	s.log("%+v", s.weather)
	s.boot()
	for range 1 + s.dice.IntN(3) {
		s.after(s.upTo(oneOf(&s.engine, 0, second)), s.startWorker)
	}
	for range oneOf(&s.engine, 10, 40, 120) {
		s.after(s.upTo(storm), func() { s.bridge.open(oneOf(&s.engine, regionNames...)) })
	}
	for range s.dice.IntN(9) {
		s.after(s.upTo(storm), s.mishap)
	}
	s.run(storm)

	s.log("the storm is over")
	s.weather, s.bridge.heap, s.bridge.mspt = weather{}, 50, 10
	s.run(8 * second) // for stragglers, pauses and leases
	s.await(2*messages.GenerationWriteOff, s.unrest)
	for _, region := range regionNames {
		s.probe(region)
	}
	s.await(messages.GenerationWriteOff, s.unrest)

	for _, w := range slices.Clone(s.workers) {
		w.crash()
	}
	s.run(messages.ReservationTTL + second)
	if left := len(s.bridge.reservations); left > 0 {
		s.fail(reservationsEnd, "%d outlive the last worker", left)
	}
	return s.broken
}

func (s *schedule) mishap() {
	kind := oneOf(&s.engine, "crash", "stop", "pause", "deafness", "handover", "handover", "rebuild", "reboot", "pressure", "distress")
	if len(s.workers) == 0 {
		return
	}
	w, unit := oneOf(&s.engine, s.workers...), oneOf(&s.engine, units...)
	s.log("mishap: %s (%s, unit %q)", kind, w.id, unit)
	s.counts["mishap: "+kind]++
	switch kind {
	case "crash":
		w.crash()
		s.after(s.upTo(3*second), s.startWorker)
	case "stop":
		w.do(0, w.leave)
		s.after(s.upTo(second), s.startWorker)
	case "pause":
		w.pause(s.upTo(7 * second))
	case "deafness":
		w.deafUntil = s.now + s.upTo(3*second)
	case "handover":
		if owner := s.owners[unit]; owner != nil {
			owner.do(0, func() { owner.surrender(unit) })
		}
	case "rebuild": // as after a panic: the same fence, and none of the state
		w.do(0, func() { w.stopUnit(unit) })
	case "reboot":
		s.boot()
	case "pressure":
		s.bridge.heap = oneOf(&s.engine, 50, 82, 90, 90)
	case "distress":
		s.bridge.mspt = oneOf(&s.engine, 10, 40, 80.0)
	}
}

// place gives each unit that has no owner to a worker, under a higher fence.
func (s *schedule) place() {
	for _, unit := range units {
		if s.owners[unit] == nil && len(s.workers) > 0 {
			w := oneOf(&s.engine, s.workers...)
			s.owners[unit] = w
			s.fence.Revision++
			fence := s.fence
			w.do(s.upTo(20*ms), func() { w.grant(unit, fence) })
		}
	}
}

// void takes a worker's units away without its help, as when its lease runs out.
func (s *schedule) void(w *worker) {
	for _, unit := range units {
		if s.owners[unit] == w {
			delete(s.owners, unit)
		}
	}
	s.place()
}

// await waits for a complaint to go away.
func (s *schedule) await(patience time.Duration, complaint func() (invariant, string)) {
	for end := s.now + patience; s.broken == nil; s.run(second) {
		i, detail := complaint()
		if detail == "" {
			return
		}
		if s.now >= end {
			s.fail(i, "%s", detail)
		}
	}
}

// unrest names anything that is still held, other than a spot pinned ahead.
func (s *schedule) unrest() (invariant, string) {
	if n := len(s.bridge.requests); n > 0 {
		return requestsEnd, fmt.Sprint(n, " are still open")
	}
	pins := 0
	for _, unit := range units {
		owner := s.owners[unit]
		switch {
		case owner == nil || !owner.runs(unit) || owner.server.boot != s.bridge.boot:
			return serviceResumes, fmt.Sprintf("nobody runs unit %q", unit)
		case unit == governorUnit:
			if held, waiting := owner.governor.rules.Load(); held+waiting > 0 {
				return permitsReturn, fmt.Sprintf("the governor has %d out and %d waiting", held, waiting)
			}
		default:
			if i, detail := owner.worlds[unit].unrest(); detail != "" {
				return i, detail
			}
			pins += owner.worlds[unit].pins()
		}
	}
	if held := len(s.bridge.reservations); held > pins {
		return reservationsEnd, fmt.Sprintf("the bridge holds %d, for %d pins", held, pins)
	}
	return "", ""
}

// probe asks until a player arrives. In the calm, it is the workers who must answer.
func (s *schedule) probe(region string) {
	var last *request
	s.await(messages.GenerationWriteOff, func() (invariant, string) {
		switch {
		case last == nil:
		case last.outcome == nil:
			return requestsEnd, last.id + " is still open"
		case last.outcome.Result == messages.Arrived:
			return "", ""
		case last.outcome.Reason == messages.ReasonUnavailable:
			s.fail(serviceResumes, "%s was left unanswered", last.id)
		}
		last = s.bridge.open(region)
		return serviceResumes, "nobody arrives in " + region
	})
}

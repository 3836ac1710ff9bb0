package permits

import (
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions"
	_ "github.com/landfall-rtp/landfall/test/seeded"
)

// rig is a governor, and a bridge whose clock began at start.
type rig struct {
	*testing.T
	*Governor
	now messages.Millis
	// lag is how early the worker's estimate of that clock is.
	lag  messages.Millis
	next messages.Heartbeat
}

func newRig(t *testing.T, first bool) *rig {
	r := &rig{T: t, Governor: NewGovernor(regions.DefaultConfig().Performance, first), now: 10_000}
	r.beat(0)
	r.want()
	return r
}

// beat lets time pass, and delivers a heartbeat.
func (r *rig) beat(after messages.Millis, running ...Ask) {
	r.now += after
	beat := r.next
	beat.Uptime = r.now - r.lag
	for _, a := range running {
		beat.Generations = append(beat.Generations, messages.Generation{Permit: a.Permit, World: a.World, Region: a.Region, Chunk: a.Chunk})
	}
	r.Observe(at(r.now), &beat)
}

func (r *rig) ask(asks ...Ask) {
	for _, a := range asks {
		r.Ask(at(r.now), a)
	}
}

func (r *rig) want(permits ...string) {
	r.Helper()
	var got []string
	for _, g := range r.Grants(at(r.now), r.now-r.lag) {
		got = append(got, g.Permit)
	}
	if !slices.Equal(got, permits) {
		r.Errorf("at %d ms the grants are %q, want %q", r.now, got, permits)
	}
}

// The heartbeats here show no settings, as they do for up to half a second
// after a first governor has begun to grant.
func TestASuccessorWaitsToSeeWhatWasGranted(t *testing.T) {
	r := newRig(t, false)
	r.ask(ask("a", "east", 0), ask("b", "west", 1))
	r.beat(500)
	r.want()
	r.beat(600, ask("old", "east", 2))
	r.want("b")
}

func TestASuccessorCorrectsItsFirstEstimateOfTheClock(t *testing.T) {
	r := &rig{T: t, Governor: NewGovernor(regions.DefaultConfig().Performance, false), now: 10_000, lag: 3000}
	r.beat(0)
	r.ask(ask("a", "east", 0))
	r.want()
	r.lag = 0
	r.beat(100)
	r.want()
	r.beat(1000)
	r.want("a")
}

func TestAGovernorThatWasFrozenWaitsLikeASuccessor(t *testing.T) {
	r := newRig(t, true)
	r.beat(4000)
	r.ask(ask("a", "east", 0))
	r.want()
	r.beat(1100)
	r.want("a")
}

func TestAsksAreGrantedInOrderWithinEachLimit(t *testing.T) {
	r := newRig(t, true)
	r.ask(ask("a", "east", 0), ask("same region", "east", 1), ask("same bin", "west", 0), ask("b", "west", 2), ask("third", "north", 3))
	r.want("a", "b")
	r.Release(at(r.now), "b")
	r.want("third")
	r.Release(at(r.now), "a")
	r.want("same region")
}

func TestAskingAgainIsHarmless(t *testing.T) {
	r, a := newRig(t, true), ask("a", "east", 0)
	r.ask(a, a)
	r.want("a")
	if grant, again := r.Ask(at(r.now+250), a); !again || grant.StartBy != r.now+StartWithin {
		t.Errorf("a repeat got %+v, %v; want the first grant", grant, again)
	}
	r.Release(at(r.now), "a")
	r.ask(a)
	r.beat(1, a) // Both were overtaken by the release.
	r.want()
	if held, waiting := r.Load(); held+waiting > 0 {
		t.Errorf("%d are held and %d wait", held, waiting)
	}
}

func TestOnlyAHeartbeatProvesThatAPermitIsFree(t *testing.T) {
	r, b := newRig(t, true), ask("b", "east", 0)
	r.ask(ask("never starts", "east", 0), b)
	r.want("never starts")
	r.beat(StartWithin)
	r.want()
	r.beat(1)
	r.want("b")

	c := ask("c", "east", 0)
	c.Wait = 60_000
	r.ask(c)
	for range 20 {
		r.beat(500, b)
		r.want()
	}
	r.beat(500)
	r.want("c")
}

func TestAnAskIsForgottenWhenItsWaitIsOver(t *testing.T) {
	r, a := newRig(t, true), ask("a", "east", 0)
	r.ask(a, ask("b", "east", 1))
	r.want("a")
	r.beat(1201)
	r.want()
}

func TestTheQueueIsBounded(t *testing.T) {
	r := newRig(t, false)
	for i := range maxWaiting + 1 {
		r.ask(ask(strconv.Itoa(i), "east", 0))
	}
	if _, waiting := r.Load(); waiting != maxWaiting {
		t.Errorf("%d wait", waiting)
	}
}

func TestWorkAheadOfTimeUsesOnlyAnIdleServer(t *testing.T) {
	r, ahead := newRig(t, true), ask("ahead", "west", 1)
	ahead.Ahead = true
	r.ask(ahead, ask("player", "east", 0))
	r.want("player")
	r.want()
	r.Release(at(r.now), "player")
	r.want("ahead")
}

func TestDistressGrantsOneAtATimeSpacedOut(t *testing.T) {
	r := newRig(t, true)
	r.next.Tick.MSPT = 55
	r.beat(1)
	r.ask(ask("a", "east", 0), ask("b", "west", 1))
	r.want("a")
	r.Release(at(r.now), "a")
	r.want()
	if due := at(r.now + 400); !r.Wake().Equal(due) {
		t.Errorf("it wakes at %v, want %v", r.Wake(), due)
	}
	r.now += 400
	r.want("b")
}

func TestDistressIsThatOfTheDestinationUnlessTheNewsIsStale(t *testing.T) {
	r := newRig(t, true)
	r.next.Tick = messages.Tick{MSPT: 90, Regions: []messages.TickRegion{{World: "world", MSPT: 5}}}
	r.beat(1)
	for _, c := range []struct {
		after messages.Millis
		bin   int32
		want  float64
	}{{0, 0, 5}, {0, 1, 90}, {1501, 0, 90}} {
		if got := r.health.MSPT(at(r.now+c.after), "world", coord.Bin{X: c.bin}, r.limits); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	if !new(Health).Distress(start, r.limits) {
		t.Error("a server that was never heard counts as healthy")
	}
}

func TestHeapPressureStopsGrantsUntilItHasEased(t *testing.T) {
	r := newRig(t, true)
	r.ask(ask("a", "east", 0))
	for _, used := range []int64{85, 81} {
		r.next.Heap = messages.Heap{Used: used, Max: 100}
		r.beat(100)
		r.want()
	}
	r.next.Heap.Used = 80
	r.beat(100)
	r.want("a")
}

// Whatever becomes of grants, and however often the governor is replaced, a
// bridge that starts them only in time never runs too many.
func TestLimitsHoldAcrossGovernors(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		r := newRig(t, true)
		var granted []Grant
		var running []Ask
		asked := 0
		rt.Repeat(map[string]func(*rapid.T){
			"ask": func(rt *rapid.T) {
				asked++
				r.ask(ask(strconv.Itoa(asked), rapid.SampledFrom([]string{"a", "b", "c"}).Draw(rt, "region"), rapid.Int32Range(0, 3).Draw(rt, "bin")))
			},
			"beat":    func(rt *rapid.T) { r.beat(messages.Millis(rapid.IntRange(1, 1100).Draw(rt, "after")), running...) },
			"replace": func(*rapid.T) { r.Governor = NewGovernor(r.limits, false) },
			"start": func(*rapid.T) {
				for _, g := range granted {
					if r.now <= g.StartBy {
						running = append(running, g.Ask)
					}
				}
				granted = nil
			},
			"end": func(rt *rapid.T) {
				if len(running) > 0 && rapid.Bool().Draw(rt, "reported") {
					r.Release(at(r.now), running[0].Permit)
				}
				running = running[min(1, len(running)):]
			},
			"": func(rt *rapid.T) {
				granted = append(granted, r.Grants(at(r.now), r.now)...)
				if len(running) > 2 || len(running) == 2 && (running[0].Region == running[1].Region || running[0].Chunk == running[1].Chunk) {
					rt.Fatalf("running: %+v", running)
				}
			},
		})
	})
}

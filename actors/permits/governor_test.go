package permits

import (
	"slices"
	"testing"

	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/regions"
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

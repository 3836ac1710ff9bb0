package acceptance

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/deploy/sandbox"
	"github.com/landfall-rtp/landfall/deploy/sandbox/terrain"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/fidelity"
	"github.com/landfall-rtp/landfall/regions/shape"
)

var laws = []shape.Distribution{
	{Law: shape.Flat},
	{Law: shape.Normal, Mean: 0.5, Deviation: 0.125},
	{Law: shape.Exponential, Exponent: 2},
}

var shapes = []shape.Spec{
	{Kind: shape.Circle, CenterX: -40, CenterZ: 70, MinRadius: 100, MaxRadius: 400},
	{Kind: shape.Square, MinRadius: 200, MaxRadius: 400},
	{Kind: shape.Rectangle, MinRadius: 80, MaxRadius: 480, MinRadiusZ: 40, MaxRadiusZ: 240, Rotation: 30},
	{Kind: shape.Ellipse, MinRadius: 80, MaxRadius: 480, MinRadiusZ: 40, MaxRadiusZ: 240, Rotation: -20},
	{Kind: shape.Polygon, Vertices: []coord.Column{{X: -400, Z: -300}, {X: 400, Z: -350}, {X: 100, Z: 0}, {X: 350, Z: 400}, {X: -300, Z: 250}}},
}

// Half of each world is generated, and a third of its chunks are lava. Every law
// meets a memory that is empty (no scan), half learned (the generated half) and
// complete, and every shape meets every law.
func TestLandingsFitTheLaw(t *testing.T) {
	long(t)
	for i, spec := range shapes {
		for j, law := range laws {
			memory := []string{"half learned", "empty", "complete"}[(i+j)%3]
			t.Run(fmt.Sprintf("%s %s memory %s", law.Law, spec.Kind, memory), func(t *testing.T) {
				play(t, func(n *network) {
					n.seed = uint64(100 * (3*i + j))
					spec.Distribution = law
					n.region.Shape, n.region.AutoScan = spec, memory != "empty"
					generated := west
					if memory == "complete" {
						generated = everywhere
					}
					ground := terrain.Scatter(n.seed, terrain.Mix{Unsafe: 0.3})
					s := n.server(sandbox.Options{Fast: true, Worlds: n.world(ground, generated)})
					n.fits(n.arrive(s, many(), 16, anywhere).landings(), safeIn(ground))
					if p := n.status().DistributionFidelityPValue; p == nil || *p < significance {
						n.Errorf("the live p-value is %v", p)
					}
				})
			})
		}
	}
}

// Only ungenerated draws wait for permits. Were they dropped when the wait runs
// out, most of these landings would be in the generated half.
func TestLandingsFitTheLawUnderOverload(t *testing.T) {
	long(t)
	play(t, func(n *network) {
		n.seed, n.region.Shape = 1, shape.Ring(shape.Circle, 200, 1600)
		ground := terrain.Scatter(2, terrain.Mix{Unsafe: 0.2})
		s := n.server(sandbox.Options{Fast: true, GenerateTime: 100 * time.Millisecond, Worlds: n.world(ground, west)})
		var all results
		for len(all.landings()) < many() {
			all = append(all, n.teleport(s, 500, 24, anywhere)...)
		}
		n.fits(all.landings(), safeIn(ground))
		if share := float64(all.in(west)) / float64(len(all.landings())); math.Abs(share-0.5) > 0.02 {
			n.Errorf("the generated half has %.1f%% of the landings", 100*share)
		}
		if busy := all.because(messages.ReasonPermitTimeout); busy < len(all)/10 {
			n.Errorf("only %d of %d requests timed out, so this was no overload", busy, len(all))
		}
	})
}

func TestQuittingLosesNoDraw(t *testing.T) {
	play(t, func(n *network) {
		// With one player at a time, landings follow the draws in their order.
		run := func(name string, quits int) []coord.Column {
			n.seed = 0
			w := n.worker()
			s := n.server(sandbox.Options{Name: name, GenerateTime: 400 * time.Millisecond, Worlds: n.world(terrain.Flat(), nil)})
			for range quits {
				time.AfterFunc(200*time.Millisecond, func() { s.Quit("leaver") })
				if r := s.Teleport(n.Context(), "leaver", anywhere); r.Outcome != messages.Cancelled {
					n.Fatalf("the player quit, and the request ended %s", r.Outcome)
				}
				time.Sleep(time.Second)
				if left := s.Audit().Reservations.Left; left > 0 {
					n.Errorf("%d reservations outlived the player", left)
				}
			}
			landings := n.arrive(s, 5, 1, anywhere).landings()
			n.stop(w)
			n.must(s.Close())
			return landings
		}
		if with, without := run("a", 1), run("a", 0); fmt.Sprint(with) != fmt.Sprint(without) {
			n.Errorf("after a quit the landings are\n%v, and without it\n%v", with, without)
		}
	})
}

func TestNoQueuedSpotIsHandedOutTwice(t *testing.T) {
	play(t, func(n *network) {
		n.region.Shape, n.region.ActiveChunkCap = shape.Ring(shape.Square, 0, 512), 2
		s := n.server(sandbox.Options{Worlds: n.world(terrain.Flat(), everywhere)})
		burst, seen := n.arrive(s, 50, 50, anywhere), map[coord.Column]bool{}
		for _, at := range burst.landings() {
			seen[at] = true
		}
		if len(seen) != 50 || burst.by(messages.RouteQueued) != 48 || burst.by(messages.RoutePinned) != 2 {
			n.Errorf("%d spots for 50 players; %d queued and %d pinned", len(seen), burst.by(messages.RouteQueued), burst.by(messages.RoutePinned))
		}
	})
}

// The preference moves landings within a bin, and so spares generations, but
// leaves each bin the share that it has without it.
func TestPregeneratedPreferenceKeepsEachBinsShare(t *testing.T) {
	long(t)
	const landings = 3000
	// A strip along one side of each bin is generated.
	strip := func(c coord.Chunk) bool { return c.X&31 < 8 }
	for name, ground := range map[string]terrain.Terrain{"flat": terrain.Flat(), "natural": terrain.Overworld(5)} {
		shares, generations := map[float64]map[coord.Bin]float64{}, map[float64]int{}
		for _, preference := range []float64{0, 0.5, 1} {
			t.Run(fmt.Sprint(name, " ", preference), func(t *testing.T) {
				play(t, func(n *network) {
					n.region.Shape = shape.Ring(shape.Circle, 100, 1000)
					n.config.Performance.PregeneratedPreference = preference
					s := n.server(sandbox.Options{Fast: true, Worlds: n.world(ground, strip)})
					shares[preference] = map[coord.Bin]float64{}
					for _, at := range n.arrive(s, landings, 8, anywhere).landings() {
						shares[preference][at.Chunk().Bin()] += 100.0 / landings
					}
					if name == "flat" {
						n.binsFit(shares[preference], landings)
					}
					generations[preference] = s.Account().Search.Generations
					if mode := n.status().Mode; (mode == messages.ModeStratified) != (preference > 0) {
						n.Errorf("the mode is %s", mode)
					}
				})
			})
		}
		for _, preference := range []float64{0.5, 1} {
			worst := 0.0
			for bin, share := range shares[0] {
				worst = max(worst, math.Abs(shares[preference][bin]-share))
			}
			t.Logf("%s at %v: shares within %.1f points; %d generations against %d", name, preference, worst, generations[preference], generations[0])
			if worst > 3 || float64(generations[preference]) > float64(generations[0])*(1.15-preference) {
				t.Error("a bin's share moved by over 3 points, or the generations did not fall with the preference")
			}
		}
	}
}

// binsFit checks that each bin has exactly its share of the law, sampling error aside.
func (n *network) binsFit(percent map[coord.Bin]float64, landings float64) {
	target, err := fidelity.NewTarget(n.region.Shape, coord.DefaultBorder, nil)
	n.must(err)
	for bin, got := range percent {
		want := target.Share(func(c coord.Chunk) bool { return c.Bin() == bin })
		if deviation := math.Sqrt(want * (1 - want) / landings); math.Abs(got/100-want) > 4*deviation {
			n.Errorf("%v has %.1f%% of the landings; want %.1f%%", bin, got, 100*want)
		}
	}
}

package acceptance

import (
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/deploy/sandbox"
	"github.com/landfall-rtp/landfall/deploy/sandbox/terrain"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/shape"
	"github.com/landfall-rtp/landfall/test/shared"
)

// The sandbox's live check is off, so only the workers stand between a player
// and the lava. What the real files lack is ocean, so all land on real ground.
func TestNoUnsafeLandingOnRealTerrain(t *testing.T) {
	for _, c := range []struct {
		world, dimension string
		x, z, radius     float64
	}{
		{"paper-26.1", "minecraft:overworld", 1976, 2336, 1464},
		{"vanilla-layout-26.2", "minecraft:the_nether", 256, -1792, 256},
		{"vanilla-layout-26.2", "minecraft:the_end", 1792, 11008, 256},
	} {
		t.Run(c.dimension, func(t *testing.T) {
			source := shared.Path(t, "worlds", c.world)
			play(t, func(n *network) {
				n.region.World, n.region.Shape = c.dimension, shape.Ring(shape.Square, 0, c.radius)
				n.region.Shape.CenterX, n.region.Shape.CenterZ = c.x, c.z
				s := n.server(sandbox.Options{Fast: true, SkipLiveCheck: true, Worlds: []sandbox.WorldOptions{{
					Source: source, Dimension: c.dimension, Terrain: terrain.Scatter(1, terrain.Mix{Unsafe: 1, Hazard: terrain.Ocean}),
				}}})
				n.arrive(s, many(), 8, anywhere)
				if report := s.Audit(); report.Landings != many() || report.UnsafeLandings > 0 || report.Generations.Asked > 0 {
					n.Errorf("audit: %+v", report)
				}
			})
		})
	}
}

func TestNoUnsafeLandingOnGeneratedTerrain(t *testing.T) {
	for _, dimension := range []string{"minecraft:overworld", "minecraft:the_nether", "minecraft:the_end"} {
		t.Run(dimension, func(t *testing.T) {
			play(t, func(n *network) {
				n.region.World, n.region.Shape = dimension, shape.Ring(shape.Circle, 1200, 3000)
				s := n.server(sandbox.Options{Fast: true, SkipLiveCheck: true, Worlds: []sandbox.WorldOptions{{Dimension: dimension, Unfinished: true}}})
				n.arrive(s, 200, 4, anywhere)
			})
		})
	}
}

func TestTheLiveWorldHasTheLastWord(t *testing.T) {
	play(t, func(n *network) {
		n.region.Shape = shape.Ring(shape.Square, 0, 64)
		s := n.server(sandbox.Options{Fast: true, Worlds: n.world(terrain.Flat(), everywhere)})
		// The files, and the spots already queued from them, still show grass.
		for c := range sandbox.Chunks(sandbox.Square(64), west) {
			n.must(s.World("").Edit(c, sandbox.Resurface("minecraft:lava[level=0]")))
		}
		if got := n.arrive(s, 200, 4, anywhere).in(west); got > 0 {
			n.Errorf("%d landed in lava", got)
		}
		if s.Audit().RefusedSpots == 0 {
			n.Error("no stale spot was offered, so the test shows nothing")
		}
	})
}

func TestAVetoCausesAFreshDrawAndExpires(t *testing.T) {
	long(t)
	play(t, func(n *network) {
		n.region.Shape = shape.Ring(shape.Square, 0, 48)
		s := n.server(sandbox.Options{Fast: true, Worlds: n.world(terrain.Flat(), everywhere)})
		s.World("").Veto(func(b coord.Block) bool { return b.X < 0 })
		if got := n.arrive(s, 200, 1, anywhere).in(west); got > 0 {
			n.Errorf("%d landed in the claim", got)
		}
		if vetoed := s.Audit().VetoedSpots; vetoed != 18 {
			n.Errorf("%d spots were vetoed; want one in each of the claim's 18 chunks", vetoed)
		}
		s.World("").Veto(func(coord.Block) bool { return false })
		time.Sleep(11 * time.Minute)
		if n.arrive(s, 200, 1, anywhere).in(west) == 0 {
			n.Error("the claim is gone, and its ground is still avoided")
		}
	})
}

func TestSpotsFollowTheBorder(t *testing.T) {
	play(t, func(n *network) {
		s := n.server(sandbox.Options{Fast: true, Worlds: n.world(terrain.Flat(), everywhere)})
		small := coord.Border{CenterX: 100, CenterZ: 100, Size: 90}
		s.World("").SetBorder(small)
		time.Sleep(time.Second)
		n.arrive(s, 100, 4, anywhere)
		if vetoed := s.Audit().VetoedSpots; vetoed > 0 {
			n.Errorf("%d queued spots beyond the border were still offered", vetoed)
		}

		s.World("").SetBorder(coord.Border{CenterX: 9000, Size: 100})
		time.Sleep(time.Second)
		n.refused(s, anywhere, messages.ReasonOutsideBorder, "border")

		s.World("").SetBorder(coord.DefaultBorder)
		time.Sleep(time.Second)
		n.fits(n.arrive(s, 500, 4, anywhere).landings(), nil)
	})
}

func TestARegionWithNoSafeGroundFailsQuickly(t *testing.T) {
	lava := terrain.Scatter(1, terrain.Mix{Unsafe: 1})
	t.Run("on disk", func(t *testing.T) {
		play(t, func(n *network) {
			s := n.server(sandbox.Options{Worlds: n.world(lava, everywhere)})
			if r := n.refused(s, anywhere, messages.ReasonNoSafeGround, "lava"); r.NativeLoads > 0 || r.Latency > 100*time.Millisecond {
				n.Errorf("it took %d loads and %v", r.NativeLoads, r.Latency)
			}
		})
	})
	t.Run("in open ocean", func(t *testing.T) {
		play(t, func(n *network) {
			n.region.Shape = shape.Ring(shape.Circle, 0, 50_000)
			s := n.server(sandbox.Options{Fast: true, Worlds: n.world(terrain.Scatter(1, terrain.Mix{Unsafe: 1, Hazard: terrain.Ocean}), nil)})
			if r := n.refused(s, anywhere, messages.ReasonNoSafeGround, "biome"); r.Generations > 0 {
				n.Errorf("it generated %d chunks of ocean", r.Generations)
			}
		})
	})
	t.Run("for players, who stop generating", func(t *testing.T) {
		play(t, func(n *network) {
			n.region.Shape = shape.Ring(shape.Circle, 0, 5000)
			s := n.server(sandbox.Options{Fast: true, Worlds: n.world(lava, nil)})
			if r := n.refused(s, anywhere, messages.ReasonNoSafeGround, "lava"); r.NativeLoads != regions.DefaultConfig().Performance.MaxAttempts {
				n.Errorf("it took %d loads; want maxAttempts", r.NativeLoads)
			}
			n.teleport(s, 50, 1, anywhere)
			if generated := s.Audit().Generations.Asked; generated > 300 {
				n.Errorf("%d chunks were generated for nothing", generated)
			}
			time.Sleep(time.Second)
			n.logged("failing requests for a while")
		})
	})
	t.Run("for an idle server, which stops for good", func(t *testing.T) {
		long(t)
		play(t, func(n *network) {
			n.region.Shape, n.region.ActiveChunkCap = shape.Ring(shape.Circle, 0, 5000), 2
			s := n.server(sandbox.Options{Fast: true, Worlds: n.world(lava, nil)})
			time.Sleep(time.Minute)
			early := s.Audit().Generations.Asked
			time.Sleep(25 * time.Minute)
			if late := s.Audit().Generations.Asked; early == 0 || early > 300 || late != early {
				n.Errorf("%d chunks generated after a minute, and %d after 26", early, late)
			}
		})
	})
}

package acceptance

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/deploy/sandbox"
	"github.com/landfall-rtp/landfall/deploy/sandbox/terrain"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/shape"
)

// crowd gives the network four regions on the same fresh land, and returns a
// function that has players ask for all of them at once.
func (n *network) crowd(radius float64) func(*sandbox.Server) results {
	n.config.Regions = nil
	for i := range 4 {
		r := regions.DefaultSettings(fmt.Sprint("r", i))
		r.Shape = shape.Ring(shape.Square, 0, radius)
		n.config.Regions = append(n.config.Regions, r)
	}
	return func(s *sandbox.Server) results {
		var wg sync.WaitGroup
		each := make([]results, 4)
		for i := range each {
			wg.Go(func() { each[i] = n.teleport(s, 40, 6, messages.Query{Region: fmt.Sprint("r", i)}) })
		}
		wg.Wait()
		return slices.Concat(each...)
	}
}

func TestGenerationIsBounded(t *testing.T) {
	play(t, func(n *network) {
		rush := n.crowd(512)
		s := n.server(sandbox.Options{GenerateTime: 300 * time.Millisecond, Worlds: n.world(terrain.Flat(), nil)})
		all := rush(s)
		if g := s.Audit().Generations; g.MostPerServer != 2 || g.MostPerRegion != 1 || g.MostPerBin != 1 || g.Refused > 0 {
			n.Errorf("generations: %+v", g)
		}
		if all.because(messages.ReasonPermitTimeout) == 0 || len(all.landings()) == 0 {
			n.Error("want both arrivals and timeouts from this load")
		}
		for _, r := range all {
			// The sandbox tells a player on the next tick.
			if r.Reason == messages.ReasonPermitTimeout && r.Latency > 1250*time.Millisecond {
				n.Errorf("a request waited %v for a permit", r.Latency)
			}
		}
		if n.status().ThrottledGenerations == 0 {
			n.Error("no generation is counted as throttled")
		}
	})
}

func TestDistressAllowsOneGenerationAtATimeSpacedOut(t *testing.T) {
	for name, strain := range map[string]func(*sandbox.Server){
		"slow ticks":  func(s *sandbox.Server) { s.SetMSPT(55) },
		"stale ticks": func(s *sandbox.Server) { s.Stall(time.Minute) },
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(n *network) {
				rush := n.crowd(5000)
				for i := range n.config.Regions {
					n.config.Regions[i].ActiveChunkCap = 0
				}
				s := n.server(sandbox.Options{Worlds: n.world(terrain.Flat(), nil)})
				strain(s)
				time.Sleep(6 * time.Second)
				asked := listen[*messages.ChunkRequest](n)
				rush(s)
				if g := s.Audit().Generations; g.MostPerServer != 1 {
					n.Errorf("generations: %+v", g)
				}
				last := messages.Millis(0)
				for _, load := range asked() {
					// At 55 ms the spacing is 100 ms × ((55 − 35) / 10)².
					if gap := load.SentAt - last; load.Permit != "" && name == "slow ticks" && gap < 399 {
						n.Errorf("two generations %d ms apart", gap)
					}
					if load.Permit != "" {
						last = load.SentAt
					}
				}
				n.logged("[RTP][immediate-gov] tick distress")
			})
		})
	}
}

func TestArrivalsAreSpreadOutInDistress(t *testing.T) {
	play(t, func(n *network) {
		s := n.server(sandbox.Options{SharedTick: true, Worlds: n.world(terrain.Flat(), everywhere)})
		s.SetMSPT(40)
		time.Sleep(6 * time.Second)
		s.ResetAccount()
		n.arrive(s, 10, 10, anywhere)
		// Each arrival adds about 15 ms to a tick.
		if worst := s.Account().WorstTickMs; worst > 40+2*20 {
			n.Errorf("the worst tick took %.0f ms", worst)
		}
	})
}

func TestHeapPressureStopsServiceOnlyOnceTheDebtIsFull(t *testing.T) {
	play(t, func(n *network) {
		n.region.Shape = shape.Ring(shape.Square, 0, 512)
		s := n.server(sandbox.Options{Fast: true, Worlds: n.world(terrain.Flat(), west)})
		s.SetHeap(0.9)
		time.Sleep(time.Second)
		during := n.teleport(s, 200, 1, anywhere)
		if arrived, owed := len(during.landings()), n.status().Owed; arrived < 40 || arrived > 100 || owed != 64 || during.in(east) > 0 {
			n.Errorf("%d arrived, %d of them in ungenerated land; %d owed", arrived, during.in(east), owed)
		}
		n.logged("[RTP][immediate-gov] heap pressure:")

		s.SetHeap(0.83)
		time.Sleep(time.Second)
		n.refused(s, anywhere, messages.ReasonPermitTimeout, "")

		s.SetHeap(0.5)
		time.Sleep(time.Second)
		if repaid := n.arrive(s, 64, 1, anywhere).in(east); repaid != 64 || n.status().Owed != 0 {
			n.Errorf("%d of the next 64 repaid the debt, and %d are still owed", repaid, n.status().Owed)
		}
	})
}

func TestAChunkThatNeverLoadsDoesNotStopService(t *testing.T) {
	play(t, func(n *network) {
		n.region.Shape = shape.Ring(shape.Square, 0, 48)
		s := n.server(sandbox.Options{Worlds: n.world(terrain.Flat(), everywhere)})
		s.World("").HangLoads(func(c coord.Chunk) bool { return c == coord.Chunk{} })
		n.arrive(s, 400, 1, anywhere)
		if status := n.status(); status.Totals.Quarantines != 1 || status.Owed > 0 {
			n.Errorf("%d quarantines, and %d draws owed", status.Totals.Quarantines, status.Owed)
		}
	})
}

func TestAGenerationThatNeverEndsKeepsItsPermitUntilWrittenOff(t *testing.T) {
	play(t, func(n *network) {
		n.region.Shape = shape.Ring(shape.Square, 0, 512)
		s := n.server(sandbox.Options{Worlds: n.world(terrain.Flat(), west)})
		var stuck atomic.Pointer[coord.Chunk]
		s.World("").HangGenerations(func(c coord.Chunk) bool { return stuck.CompareAndSwap(nil, &c) || *stuck.Load() == c })

		during := n.teleport(s, 40, 1, anywhere)
		if g := s.Audit().Generations; g.Asked != 1 || len(during.landings()) < 10 {
			n.Errorf("%d arrived meanwhile; generations: %+v", len(during.landings()), g)
		}
		time.Sleep(messages.GenerationWriteOff)
		if n.arrive(s, 40, 1, anywhere).in(east) == 0 || s.Audit().Generations.WrittenOff != 1 {
			n.Errorf("generation did not resume: %+v", s.Audit().Generations)
		}
		n.logged("never finished generating")
	})
}

func TestOverloadIsAnsweredAtOnce(t *testing.T) {
	play(t, func(n *network) {
		n.config.Performance.MaxWaiting = 8
		s := n.server(sandbox.Options{Worlds: n.world(terrain.Flat(), everywhere)})
		burst := n.teleport(s, 30, 30, anywhere)
		prompt := burst.count(func(r sandbox.Result) bool {
			return r.Reason == messages.ReasonOverloaded && r.Latency <= 50*time.Millisecond
		})
		if len(burst.landings()) != 8 || prompt != 22 {
			n.Errorf("%d arrived and %d were refused at once", len(burst.landings()), prompt)
		}
	})
}

func TestRequestsAreRateLimitedPerServer(t *testing.T) {
	play(t, func(n *network) {
		n.config.Performance.RequestsPerSecond = 5
		loud := n.server(sandbox.Options{Name: "loud", Fast: true, Worlds: n.world(terrain.Flat(), nil)})
		quiet := n.server(sandbox.Options{Name: "quiet", Fast: true, Worlds: n.world(terrain.Flat(), nil)})
		if limited := n.teleport(loud, 50, 1, anywhere).because(messages.ReasonRateLimited); limited != 40 {
			n.Errorf("%d of 50 were limited; want all but a burst of 10", limited)
		}
		n.arrive(quiet, 10, 1, anywhere)
	})
}

func TestAnIdleServerPinsAFewSpotsAndStopsGrowing(t *testing.T) {
	play(t, func(n *network) {
		n.region.Shape, n.region.ActiveChunkCap = shape.Ring(shape.Circle, 500, 5000), 2
		s := n.server(sandbox.Options{Worlds: n.world(terrain.Scatter(3, terrain.Mix{Unsafe: 0.5}), nil)})
		time.Sleep(30 * time.Second)
		early := s.Account().Ahead.Generations
		time.Sleep(5 * time.Minute)
		if late, held := s.Account().Ahead.Generations, s.Audit().Reservations; late != early || held.Left != 2 || held.Expired > 0 {
			n.Errorf("%d chunks generated, then %d; reservations: %+v", early, late, held)
		}
		if r := n.arrive(s, 1, 1, anywhere)[0]; r.Search.Route != messages.RoutePinned || r.NativeLoads > 0 {
			n.Errorf("the first player came by route %s, with %d loads", r.Search.Route, r.NativeLoads)
		}
	})
}

func TestAPlayerDoesNotWaitOutAGenerationThatHungAheadOfTime(t *testing.T) {
	play(t, func(n *network) {
		n.region.ActiveChunkCap = 50
		s := n.unservedServer(sandbox.Options{Worlds: n.world(terrain.Flat(), func(c coord.Chunk) bool { return c.X < 12 })})
		s.World("").HangGenerations(everywhere)
		n.worker()
		n.ready(s)
		time.Sleep(10 * time.Second)
		if late := n.teleport(s, 30, 1, anywhere).because(messages.ReasonDeadline); late > 0 || s.Audit().Generations.InFlight != 1 {
			n.Errorf("%d requests ran out of time; generations: %+v", late, s.Audit().Generations)
		}
	})
}

func TestFailingLoadsAreNotBlamedOnTheGround(t *testing.T) {
	play(t, func(n *network) {
		s := n.server(sandbox.Options{Fast: true, Worlds: n.world(terrain.Flat(), everywhere)})
		s.World("").FailLoads(everywhere)
		n.refused(s, anywhere, messages.ReasonLoadFailed, "32 chunks")
	})
}

func TestAPinOutlastsASaveOfItsChunk(t *testing.T) {
	play(t, func(n *network) {
		n.region.Shape, n.region.ActiveChunkCap = shape.Ring(shape.Square, 0, 16), 1
		s := n.server(sandbox.Options{Worlds: n.world(terrain.Flat(), everywhere)})
		time.Sleep(time.Minute)
		pins := listen[*messages.ChunkRequest](n)
		for c := range sandbox.Chunks(sandbox.Square(16), nil) {
			n.must(s.World("").EditAndSave(c, sandbox.Resurface("minecraft:stone")))
		}
		time.Sleep(10 * time.Second)
		if slices.ContainsFunc(pins(), func(c *messages.ChunkRequest) bool { return c.Pin }) {
			n.Error("the chunk was pinned again")
		}
		if r := n.arrive(s, 1, 1, anywhere)[0]; r.Search.Route != messages.RoutePinned || s.Audit().RefusedSpots > 0 {
			n.Errorf("want the pinned spot, judged afresh: %+v", r)
		}
	})
}

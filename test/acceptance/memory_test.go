package acceptance

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/actors"
	"github.com/landfall-rtp/landfall/deploy/sandbox"
	"github.com/landfall-rtp/landfall/deploy/sandbox/terrain"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/bus/bustest"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/shape"
)

// staff types a staff command, and returns what the player is told.
func (n *network) staff(s *sandbox.Server, c messages.Control) (text string, ok bool) {
	n.Helper()
	ctx, cancel := context.WithTimeout(n.Context(), 5*time.Second)
	defer cancel()
	replies, err := s.Control(ctx, c)
	n.must(err)
	ok = true
	for _, r := range replies {
		text, ok = text+strings.Join(r.Lines, "\n"), ok && r.OK
	}
	return text, ok
}

func (n *network) scan(s *sandbox.Server, verb messages.Verb, want messages.ScanState) {
	n.Helper()
	text, ok := n.staff(s, messages.Control{Verb: verb})
	time.Sleep(3 * time.Second)
	if got := n.status().Scan.State; !ok || got != want {
		n.Fatalf("after %s (%q) the scan is %s; want %s", verb, text, got, want)
	}
}

func (n *network) known() int64 {
	m := n.status().Memory
	return m.Safe + m.Bad
}

func TestScannedLandCostsOneLoadEvenIfAlmostNoneIsSafe(t *testing.T) {
	play(t, func(n *network) {
		n.region.Shape = shape.Ring(shape.Square, 0, 512)
		s := n.server(sandbox.Options{Fast: true, Worlds: n.world(terrain.Scatter(1, terrain.Mix{Unsafe: 0.99}), everywhere)})
		before := n.status()
		for _, r := range n.arrive(s, 300, 1, messages.Query{Unqueued: true}) {
			if r.NativeLoads != 1 || r.Search.Draws != 1 {
				n.Fatalf("want one load, and no bad chunk looked at again: %+v", r)
			}
		}
		if after := n.status(); before.Memory.Safe+before.Memory.Bad != 4096 || after.Ready != before.Ready || after.Memory.Causes["lava"] != after.Memory.Bad {
			n.Errorf("before: %+v\nafter: %+v", before, after)
		}
	})
}

func TestMemorySurvivesARestartWithoutReadingAgain(t *testing.T) {
	for _, how := range []string{"stopped", "killed"} {
		t.Run(how, func(t *testing.T) {
			play(t, func(n *network) {
				n.region.CacheCap = 0
				line := bustest.Connect(n, n.nats)
				first := n.worker(func(o *actors.Options) { o.Conn = line })
				s := n.server(sandbox.Options{Fast: true, Worlds: n.world(terrain.Scatter(1, terrain.Mix{Unsafe: 0.5}), everywhere)})
				learned := n.status().Memory
				if how == "killed" {
					time.Sleep(3 * time.Second)
					line.Close()
					n.workers = nil
					defer first.Stop(n.Context()) //nolint:errcheck // It has lost its connection.
				} else {
					n.stop(first)
				}
				n.worker()
				time.Sleep(10 * time.Second)
				if now := n.status(); now.Memory.Safe != learned.Safe || now.Memory.Bad != learned.Bad || now.Totals.FileReads > 0 || learned.Bad == 0 {
					n.Errorf("learned %+v, and now has %+v after %d reads", learned, now.Memory, now.Totals.FileReads)
				}
				n.arrive(s, 5, 1, anywhere)
			})
		})
	}
}

func TestARewrittenChunkIsJudgedAgain(t *testing.T) {
	play(t, func(n *network) {
		n.region.Shape = shape.Ring(shape.Square, 0, 64)
		ground := terrain.Flat()
		ground.At = func(c coord.Chunk) terrain.Plot {
			if c == (coord.Chunk{X: 1, Z: 1}) {
				return terrain.Meadow
			}
			return terrain.Lava
		}
		s := n.server(sandbox.Options{Fast: true, Worlds: n.world(ground, everywhere)})
		time.Sleep(time.Minute)
		before := n.status()
		paved := coord.Chunk{X: 2, Z: 2}
		n.must(s.World("").EditAndSave(paved, sandbox.Resurface("minecraft:stone")))
		n.must(s.World("").EditAndSave(coord.Chunk{X: 1, Z: 1}, sandbox.Resurface("minecraft:lava[level=0]")))
		time.Sleep(5 * time.Second)

		if scanned := n.status().Scan.Chunks - before.Scan.Chunks; scanned > 2 {
			n.Errorf("%d chunks were read again for two that changed", scanned)
		}
		if got := n.arrive(s, 60, 1, anywhere).in(func(c coord.Chunk) bool { return c == paved }); got != 60 || s.Audit().RefusedSpots > 0 {
			n.Errorf("%d of 60 landed on the one safe chunk, after %d stale spots", got, s.Audit().RefusedSpots)
		}
	})
}

func TestMemoryIsClearedByWhatChangesAVerdict(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*network, *sandbox.Server)
		cleared bool
	}{
		"geometry": {func(n *network, _ *sandbox.Server) { n.region.Shape.MaxRadius = 200 }, true},
		"rules":    {func(n *network, _ *sandbox.Server) { n.region.Safety.UnsafeBlocks = []string{"minecraft:sand"} }, true},
		"block classes": {func(_ *network, s *sandbox.Server) {
			s.SetBlocks(messages.BlockClasses{Solid: []string{"minecraft:grass_block"}, Passable: []string{"minecraft:air"}})
		}, true},
		"a world reset": {func(n *network, s *sandbox.Server) { n.must(s.World("").Reset(terrain.Flat())) }, true},
		"the law":       {func(n *network, _ *sandbox.Server) { n.region.Shape.Distribution = laws[1] }, false},
		"the price":     {func(n *network, _ *sandbox.Server) { n.region.Terms.Price = 5 }, false},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(n *network) {
				n.unqueued()
				s := n.server(sandbox.Options{Fast: true, Worlds: n.world(terrain.Flat(), everywhere)})
				n.arrive(s, 30, 1, anywhere)
				time.Sleep(3 * time.Second)
				c.change(n, s)
				n.workers[0].Reload(n.snapshot())
				time.Sleep(3 * time.Second)
				if known := n.known(); (known == 0) != c.cleared {
					n.Errorf("%d chunks are known", known)
				}
				n.arrive(s, 5, 1, anywhere)
			})
		})
	}
}

func TestTheScanFollowsNewChunks(t *testing.T) {
	play(t, func(n *network) {
		progress := listen[*messages.ScanEvent](n)
		s := n.server(sandbox.Options{Fast: true, Worlds: n.world(terrain.Flat(), west)})
		half := n.known()
		n.must(s.World("").Pregenerate(sandbox.Chunks(sandbox.Square(1024), east)))
		time.Sleep(5 * time.Second)
		if whole, events := n.known(), progress(); half != 512 || whole != 1024 || events[len(events)-1].Percent != 100 {
			n.Errorf("it knew %d chunks, then %d; want only those of the region", half, whole)
		}
		if a := s.Account(); a.Ahead.NativeLoads > 0 {
			n.Errorf("a disk scan cost the server %+v", a)
		}
	})
}

func TestScanCommands(t *testing.T) {
	play(t, func(n *network) {
		n.unqueued()
		s := n.server(sandbox.Options{Fast: true, Worlds: n.world(terrain.Flat(), west)})
		if _, ok := n.staff(s, messages.Control{Verb: messages.VerbScanResume}); ok || n.known() > 0 {
			n.Error("a scan that never started was resumed")
		}
		n.scan(s, messages.VerbScan, messages.ScanFollowing)
		n.scan(s, messages.VerbScanPause, messages.ScanPaused)
		n.must(s.World("").Pregenerate(sandbox.Chunks(sandbox.Square(256), east)))

		n.stop(n.workers[0])
		n.worker()
		time.Sleep(5 * time.Second)
		if state := n.status().Scan.State; state != messages.ScanPaused || n.known() != 512 {
			n.Fatalf("after a restart it is %s, and knows %d chunks", state, n.known())
		}
		n.scan(s, messages.VerbScanResume, messages.ScanFollowing)
		if reads := n.status().Totals.FileReads; reads != 512 || n.known() != 1024 {
			n.Errorf("it read %d chunks to finish, and knows %d", reads, n.known())
		}
		n.scan(s, messages.VerbScanCancel, messages.ScanCancelled)
		n.scan(s, messages.VerbScanStart, messages.ScanFollowing)
		n.scan(s, messages.VerbScanReset, messages.ScanFollowing)
		if reads := n.status().Totals.FileReads; reads != 512+1024 {
			n.Errorf("%d reads; want only the reset to read again", reads)
		}
		if text, ok := n.staff(s, messages.Control{Verb: messages.VerbInfo}); !ok || !strings.Contains(text, "1024 chunks safe") {
			n.Errorf("info: %q", text)
		}
		if text, ok := n.staff(s, messages.Control{Verb: messages.VerbScanStart, Region: "wlid"}); ok || !strings.Contains(text, "wlid") {
			n.Errorf("a mistyped region: %q", text)
		}
	})
}

func TestTheScanYieldsToDistress(t *testing.T) {
	play(t, func(n *network) {
		n.unqueued()
		s := n.server(sandbox.Options{Worlds: n.world(terrain.Flat(), everywhere)})
		s.SetMSPT(45)
		time.Sleep(6 * time.Second)
		n.scan(s, messages.VerbScanStart, messages.ScanRunning)
		during := n.known()
		s.SetMSPT(10)
		time.Sleep(8 * time.Second)
		if during > 0 || n.known() != 1024 {
			n.Errorf("it judged %d chunks in distress, and %d after", during, n.known())
		}
	})
}

func TestAGeneratingScanEstimatesFirstAndTakesPermits(t *testing.T) {
	play(t, func(n *network) {
		n.region.Shape, n.region.CacheCap = shape.Ring(shape.Square, 0, 96), 0
		s := n.server(sandbox.Options{Worlds: n.world(terrain.Flat(), west)})
		text, _ := n.staff(s, messages.Control{Verb: messages.VerbScanStart, Generate: true})
		time.Sleep(5 * time.Second)
		if !strings.Contains(text, "72 chunks") || s.Audit().Generations.Asked > 0 {
			n.Fatalf("%q, and %+v", text, s.Audit().Generations)
		}
		n.staff(s, messages.Control{Verb: messages.VerbScanStart, Generate: true, Confirm: true})
		time.Sleep(time.Second)
		if p := n.status().Scan; !p.Generate || p.Percent <= 0 || p.ChunksPerSecond <= 0 || p.ETA <= 0 {
			n.Errorf("progress: %+v", p)
		}
		n.arrive(s, 10, 2, anywhere)
		time.Sleep(time.Minute)
		if g := s.Audit().Generations; g.Asked != 72 || g.MostPerServer != 1 || n.known() != 144 || n.status().Scan.State != messages.ScanFollowing {
			n.Errorf("it knows %d chunks; generations: %+v", n.known(), g)
		}
	})
}

func TestBiomeQueries(t *testing.T) {
	const grove = "terralith:sakura_grove"
	ground := terrain.Scatter(4, terrain.Mix{Unsafe: 0.4, Rare: 0.001, RareBiome: grove})
	inGrove := func(n *network, all results) {
		if got := all.count(func(r sandbox.Result) bool { return r.Biome == grove }); got != len(all) {
			n.Errorf("%d of %d landed in the biome", got, len(all))
		}
	}
	t.Run("from memory", func(t *testing.T) {
		play(t, func(n *network) {
			n.region.Shape = shape.Ring(shape.Square, 0, 512)
			s := n.server(sandbox.Options{Fast: true, Worlds: n.world(ground, everywhere)})
			all := n.arrive(s, 100, 2, messages.Query{Biomes: []string{"Sakura_Grove"}})
			inGrove(n, all)
			if direct := all.count(func(r sandbox.Result) bool { return r.Search.Draws == 1 }); direct != 100 || n.status().Mode != messages.ModePredicate {
				n.Errorf("%d of 100 were answered from memory", direct)
			}
			both := n.arrive(s, 20, 1, messages.Query{Biomes: []string{grove, "plains"}})
			if !slices.ContainsFunc(both, func(r sandbox.Result) bool { return r.Biome == "minecraft:plains" }) {
				n.Error("the second biome was ignored")
			}
			n.refused(s, messages.Query{Biomes: []string{"planes"}}, messages.ReasonUnknownBiome, "minecraft:plains")
			n.refused(s, messages.Query{Biomes: []string{"ocean"}}, messages.ReasonBiomeNotFound, "does not allow")
			if r := n.refused(s, messages.Query{Biomes: []string{"desert"}}, messages.ReasonBiomeNotFound, "desert"); r.Search.Draws > 0 {
				n.Errorf("it took %d draws to see that the biome does not occur", r.Search.Draws)
			}
		})
	})
	for _, files := range []string{"with files", "with no files"} {
		t.Run("in a fresh world "+files, func(t *testing.T) {
			play(t, func(n *network) {
				n.region.Shape = shape.Ring(shape.Circle, 0, 20_000)
				worlds := n.world(ground, nil)
				worlds[0].HideFolder = files == "with no files"
				s := n.server(sandbox.Options{Worlds: worlds})
				inGrove(n, n.arrive(s, 10, 1, messages.Query{Biomes: []string{grove}}))
				if generated := s.Account().Search.Generations; generated > 10 {
					n.Errorf("%d chunks were generated for 10 landings", generated)
				}
				if r := n.refused(s, messages.Query{Biomes: []string{"desert"}}, messages.ReasonBiomeNotFound, "desert"); r.Generations > 0 {
					n.Errorf("%d chunks were generated for a biome that the world cannot have", r.Generations)
				}
			})
		})
	}
}

func TestATemporaryRegion(t *testing.T) {
	play(t, func(n *network) {
		s := n.server(sandbox.Options{Fast: true, Worlds: []sandbox.WorldOptions{{Terrain: terrain.Flat()}, {Dimension: "the_nether"}}})
		for _, r := range n.arrive(s, 20, 2, messages.Query{Region: "wild", World: "minecraft:the_nether"}) {
			if r.World != "minecraft:the_nether" || !sandbox.Square(256).Contains(r.Spot.Column()) {
				n.Fatalf("%+v", r)
			}
		}
		all := n.survey().Regions
		if len(all) != 2 || all[0].Queued != 50 || !all[1].Temporary || all[1].Queued > 0 {
			n.Errorf("%+v", all)
		}
	})
}

func TestAReloadLosesNoRequest(t *testing.T) {
	play(t, func(n *network) {
		var (
			mu   sync.Mutex
			file = n.snapshot()
		)
		n.worker(func(o *actors.Options) {
			o.Reread = func() (regions.Config, error) {
				mu.Lock()
				defer mu.Unlock()
				return file, nil
			}
		})
		s := n.server(sandbox.Options{Worlds: n.world(terrain.Flat(), west)})
		var players sync.WaitGroup
		players.Go(func() { n.arrive(s, 200, 4, messages.Query{Region: "wild"}) })
		for i := range 10 {
			time.Sleep(170 * time.Millisecond)
			n.region.Shape.MaxRadius = float64(250 - 20*i)
			mu.Lock()
			file = n.snapshot()
			mu.Unlock()
			if text, ok := n.staff(s, messages.Control{Verb: messages.VerbReload}); !ok {
				n.Error(text)
			}
		}
		players.Wait()
		n.fits(n.arrive(s, 300, 4, anywhere).landings(), nil)

		// A region that is dropped finishes what it had begun.
		n.region.Name = "renamed"
		time.AfterFunc(10*time.Millisecond, func() { n.workers[0].Reload(n.snapshot()) })
		n.arrive(s, 4, 4, messages.Query{Region: "wild"})
		time.Sleep(time.Second)
		n.arrive(s, 4, 4, messages.Query{Region: "renamed"})

		// One that is dropped and at once put back is not run twice.
		for _, name := range []string{"brief", "renamed"} {
			n.region.Name = name
			n.workers[0].Reload(n.snapshot())
			time.Sleep(time.Millisecond)
		}
		time.Sleep(time.Second)
		if all := n.survey().Regions; len(all) != 1 {
			n.Errorf("%+v", all)
		}
	})
}

func TestWithNoConfigEachWorldGetsARegion(t *testing.T) {
	play(t, func(n *network) {
		n.config.Regions = nil
		s := n.server(sandbox.Options{Fast: true, Worlds: []sandbox.WorldOptions{
			{Terrain: terrain.Flat(), Border: coord.Border{CenterX: 3000, CenterZ: -700, Size: 400}}, {Dimension: "the_nether"}, {Dimension: "the_end"},
		}})
		for _, name := range []string{"overworld", "the_nether", "the_end"} {
			if r := n.arrive(s, 10, 2, messages.Query{Region: name})[0]; r.World != "minecraft:"+name {
				n.Errorf("%+v", r)
			}
		}
	})
}

func TestDeletedFilesAreForgotten(t *testing.T) {
	play(t, func(n *network) {
		n.region.CacheCap = 0
		s := n.server(sandbox.Options{Fast: true, Worlds: n.world(terrain.Flat(), everywhere)})
		n.stop(n.workers[0])
		n.must(os.Remove(filepath.Join(s.World("").Folder(), "r.0.0.mca")))
		n.worker()
		time.Sleep(5 * time.Second)
		if known := n.known(); known != 1024-256 {
			n.Errorf("%d chunks are known", known)
		}
	})
}

func TestAReloadCanSwitchTheScanOn(t *testing.T) {
	play(t, func(n *network) {
		n.unqueued()
		n.server(sandbox.Options{Fast: true, Worlds: n.world(terrain.Flat(), everywhere)})
		n.region.AutoScan = true
		n.workers[0].Reload(n.snapshot())
		time.Sleep(time.Second)
		if known := n.known(); known != 1024 {
			n.Errorf("%d chunks are known", known)
		}
	})
}

// A scan walks neighbouring chunks, and a biome query picks its ground, so a run
// of bad ones in either says nothing about the region.
func TestOnlyOrdinaryDrawsMakeARegionBarren(t *testing.T) {
	const crater = "test:crater"
	ground := terrain.Flat()
	ground.Listed = []string{terrain.Meadow.Biome, crater}
	ground.At = func(c coord.Chunk) terrain.Plot {
		if east(c) {
			return terrain.Plot{Biome: crater, Surface: terrain.Lava.Surface}
		}
		return terrain.Meadow
	}
	for name, cause := range map[string]func(*network, *sandbox.Server){
		"biome queries": func(n *network, s *sandbox.Server) { n.teleport(s, 10, 1, messages.Query{Biomes: []string{crater}}) },
		"a generating scan": func(n *network, s *sandbox.Server) {
			n.staff(s, messages.Control{Verb: messages.VerbScanStart, Generate: true, Confirm: true})
			time.Sleep(5 * time.Second)
		},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(n *network) {
				n.region.CacheCap = 0
				s := n.server(sandbox.Options{Fast: true, Worlds: n.world(ground, west)})
				cause(n, s)
				if bad := n.status().Memory.Bad; bad < 300 {
					n.Errorf("only %d bad chunks were generated", bad)
				}
				n.arrive(s, 5, 1, anywhere)
			})
		})
	}
}

func TestARareBiomeIsFoundInMemoryIfTheNoiseHasNone(t *testing.T) {
	long(t)
	play(t, func(n *network) {
		const grove = "minecraft:cherry_grove"
		n.region.Shape = shape.Ring(shape.Square, 0, 3000)
		planted := func(c coord.Chunk) bool { return c.Z == 0 && c.X >= 0 && c.X < 4 }
		ground := terrain.Flat()
		ground.Listed = []string{terrain.Meadow.Biome, grove}
		ground.At = func(c coord.Chunk) terrain.Plot {
			if planted(c) {
				return terrain.Plot{Biome: grove, Surface: terrain.Meadow.Surface}
			}
			return terrain.Meadow
		}
		s := n.server(sandbox.Options{Fast: true, Worlds: n.world(ground, planted)})
		n.arrive(s, 5, 1, messages.Query{Biomes: []string{grove}})
	})
}

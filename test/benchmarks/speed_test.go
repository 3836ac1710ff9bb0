package benchmarks

import (
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/actors/control"
	"github.com/landfall-rtp/landfall/deploy/sandbox"
	"github.com/landfall-rtp/landfall/deploy/sandbox/terrain"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/bus/bustest"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/test/shared"
)

// BenchmarkOwnShare times one teleport after another, from the command to the
// outcome. The sandbox adds no delay, but its own work is in the figures too.
func BenchmarkOwnShare(b *testing.B) {
	for name, q := range map[string]messages.Query{"queued": {}, "unqueued": {Unqueued: true}} {
		b.Run(name, func(b *testing.B) {
			r := overTCP(b, config(meadowsRadius), meadows())
			var times []time.Duration
			for b.Loop() {
				began := time.Now()
				teleport(b, r.server, "player", q)
				times = append(times, time.Since(began))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}

// BenchmarkThroughput is one worker, with NATS and the sandbox on the same cores.
func BenchmarkThroughput(b *testing.B) {
	inProcess(b, config(meadowsRadius), meadows()).measureRush()
}

// BenchmarkRoute compares reading each file first with going straight to a native
// load, on ground that is all safe. The sandbox's model charges nothing for the
// sample that the second needs; here both are paid for in real CPU.
func BenchmarkRoute(b *testing.B) {
	for _, choice := range []regions.Prefilter{regions.PrefilterAlways, regions.PrefilterNever} {
		b.Run(string(choice), func(b *testing.B) {
			c, world := config(meadowsRadius), meadows()
			c.Performance.Prefilter, world.Terrain = choice, terrain.Flat()
			c.Regions[0] = c.Regions[0].Temporary()
			inProcess(b, c, world).measureRush()
		})
	}
}

func (r rig) measureRush() {
	if runtime.GOOS == "linux" {
		before := cpuTime(r.B, os.Getpid())
		defer func() {
			r.ReportMetric(float64((cpuTime(r.B, os.Getpid())-before).Microseconds())/float64(r.N), "cpu-µs/op")
		}()
	}
	r.ReportAllocs()
	r.ResetTimer()
	r.rush(r.N)
	r.ReportMetric(float64(r.N)/r.Elapsed().Seconds(), "teleports/s")
}

// BenchmarkScan is a worker's scan of a real world, again and again. It counts
// the finished chunks alone, though the unfinished ones are read as well.
func BenchmarkScan(b *testing.B) {
	c := config(4096)
	c.Regions[0] = c.Regions[0].Temporary()
	broker := bustest.StartInProcess(b)
	nc := bustest.Connect(b, broker)
	r := start(b, nc, bustest.Connect(b, broker), c, sandbox.WorldOptions{Source: shared.Path(b, "worlds", "paper-26.1")})

	var chunks int64
	for b.Loop() {
		for _, verb := range []messages.Verb{messages.VerbScanReset, messages.VerbScanStart} {
			_, err := control.Ask(b.Context(), nc, control.Request{Verb: verb})
			must(b, err)
		}
		r.awaitScan()
		chunks += r.region().Scan.Chunks
	}
	b.ReportMetric(float64(chunks)/b.Elapsed().Seconds(), "chunks/s")
}

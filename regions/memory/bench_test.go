package memory_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/memory"
	"github.com/landfall-rtp/landfall/regions/shape"
)

func circle(b *testing.B, radius float64) *shape.Area {
	b.Helper()
	a, err := shape.New(shape.Ring(shape.Circle, 0, radius), coord.DefaultBorder)
	if err != nil {
		b.Fatal(err)
	}
	return a
}

// learned returns a map that knows some chunks of every bin of an area. The
// verdicts are random, which is the worst case for a record's size.
func learned(a *shape.Area, perBin int, headers bool) *memory.Map {
	m, r := memory.New(), rand.New(rand.NewPCG(1, 1))
	for b := range a.Spiral() {
		if headers {
			m.Reconcile(b, memory.Header{Digest: 1}, time.Unix(noon, 0))
		}
		for i := range perBin {
			e := anyVerdict(r)
			m.Learn(b.Chunk(i*389%coord.BinChunks), e.Cause, e.Biomes)
		}
	}
	return m
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkSize reports the whole heap that a map holds. With headers, that
// includes what it keeps of each bin's file.
func BenchmarkSize(b *testing.B) {
	for _, perBin := range []int{1, 4, 16, 128, 192, 1024} {
		for _, headers := range []bool{false, true} {
			b.Run(fmt.Sprintf("known=%d/headers=%v", perBin, headers), func(b *testing.B) {
				for b.Loop() {
					before := liveHeap()
					m := learned(circle(b, 15_000), perBin, headers)
					m.TakeDirty()
					b.ReportMetric((liveHeap()-before)/float64(m.Totals().Safe+m.Totals().Bad), "B/chunk")
				}
			})
		}
	}
}

// BenchmarkRestore loads fully known regions, the second ten times the first.
func BenchmarkRestore(b *testing.B) {
	for _, radius := range []float64{30_000, 94_868} {
		b.Run(fmt.Sprint("radius=", radius), func(b *testing.B) {
			record := learned(circle(b, 100), coord.BinChunks, true).TakeDirty()[coord.Bin{}]
			records := map[coord.Bin][]byte{}
			for bin := range circle(b, radius).Spiral() {
				records[bin] = record
			}
			before, chunks := liveHeap(), float64(len(records)*coord.BinChunks)
			var m *memory.Map
			for b.Loop() {
				m = restored(b, records)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/chunks, "ns/chunk")
			b.ReportMetric((liveHeap()-before)/float64(m.Totals().Safe+m.Totals().Bad), "B/chunk")
			b.ReportMetric(float64(len(record))/coord.BinChunks, "stored-B/chunk")
			runtime.KeepAlive(records)
		})
	}
}

// BenchmarkScatter learns one chunk in each of many bins of a huge region.
func BenchmarkScatter(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint("chunks=", n), func(b *testing.B) {
			a, r := circle(b, 29_000_000), rand.New(rand.NewPCG(1, 1))
			before := liveHeap()
			var m *memory.Map
			for b.Loop() {
				m = memory.New()
				for i := range n {
					m.Learn(a.Draw(r).Column.Chunk(), 0, biomes[:1])
					if i%1000 == 999 {
						m.TakeDirty()
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/chunk")
			b.ReportMetric((liveHeap()-before)/float64(m.Totals().Safe), "B/chunk")
		})
	}
}

func BenchmarkDrawWithLookup(b *testing.B) {
	for _, radius := range []float64{5000, 30_000} {
		for _, perBin := range []int{0, 32, 1024} {
			b.Run(fmt.Sprintf("radius=%v/known=%d", radius, perBin), func(b *testing.B) {
				a := circle(b, radius)
				m, r := learned(a, perBin, true), rand.New(rand.NewChaCha8([32]byte{}))
				for b.Loop() {
					m.Bad(a.Draw(r).Column.Chunk())
				}
			})
		}
	}
}

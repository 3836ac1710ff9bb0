package anvilpool

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/landfall-rtp/landfall/anvilpool/internal/mcatest"
	"github.com/landfall-rtp/landfall/anvilpool/mca"
	"github.com/landfall-rtp/landfall/anvilpool/worlddir"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/test/shared"
)

// openSample returns a dimension of a sample world, and the chunks in its headers.
func openSample(t testing.TB, o Options, name, dimension string) (*Source, []coord.Chunk) {
	d, err := worlddir.Find(shared.Path(t, "worlds", name), dimension)
	if err != nil {
		t.Fatal(err)
	}
	bins, err := mca.Bins(d.Folder)
	if err != nil {
		t.Fatal(err)
	}
	var chunks []coord.Chunk
	for _, b := range bins {
		h, err := mca.ReadHeader(d.Folder, b)
		if err != nil {
			t.Fatal(err)
		}
		for c := range b.Chunks() {
			if h.Present.Has(c.Slot()) {
				chunks = append(chunks, c)
			}
		}
	}
	pool := New(o)
	t.Cleanup(pool.Close)
	return pool.Open(d.Folder), chunks
}

// The counts are those of the decoder that came with the samples.
func TestSampleWorlds(t *testing.T) {
	for _, tc := range []struct {
		name, dimension           string
		present, full, unreadable int
	}{
		{"bukkit-1.20.4", "the_nether", 484, 121, 0},
		{"reencoded-compression", "", 36, 36, 0},
		{"reencoded-linear-v1", "", 36, 36, 0},
		{"reencoded-linear-v2", "", 36, 36, 0},
		{"single-chunks", "", 13, 8, 5},
		{"custom-height-1.17.1", "", 42, 0, 42},
		{"vanilla-1.12.2", "", 105, 0, 105},
	} {
		source, chunks := openSample(t, Options{}, tc.name, tc.dimension)
		counts := map[State]int{}
		for _, c := range chunks {
			counts[source.Read(c).State]++
		}
		if len(chunks) != tc.present || counts[Full] != tc.full || counts[Unreadable] != tc.unreadable || source.pool.Stats().Retries > 0 {
			t.Errorf("%s: %d chunks are %v; %+v", tc.name, len(chunks), counts, source.pool.Stats())
		}
	}
}

// BenchmarkOccupied has a target of 1 µs.
func BenchmarkOccupied(b *testing.B) {
	w := newWorld(b, Options{})
	c := w.save(0, mcatest.Chunk{})
	for b.Loop() {
		if _, known := w.Occupied(c); !known {
			w.Read(c) // once a second
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, bc := range []struct {
		name, world string
		viewBytes   int
	}{
		{"decoded", "paper-26.1", -1},
		{"cached", "reencoded-compression", 0},
		{"linear v1", "reencoded-linear-v1", -1},
		{"linear v2", "reencoded-linear-v2", -1},
	} {
		b.Run(bc.name, func(b *testing.B) {
			source, chunks := openSample(b, Options{ViewBytes: bc.viewBytes}, bc.world, "")
			random := rand.New(rand.NewPCG(1, 2))
			b.ReportAllocs()
			for b.Loop() {
				source.Read(chunks[random.IntN(len(chunks))])
			}
		})
	}
}

// BenchmarkMemory gives the heap that a pool holds with its cache full, and once idle.
func BenchmarkMemory(b *testing.B) {
	heapMB := func() float64 {
		runtime.GC()
		runtime.GC() // the second empties each sync.Pool
		var m runtime.MemStats
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc) / 1e6
	}
	source, chunks := openSample(b, Options{}, "paper-26.1", "")
	before := heapMB()
	for b.Loop() {
		for _, c := range chunks {
			source.Read(c)
		}
	}
	b.ReportMetric(heapMB()-before, "full-MB")
	source.pool.shed()
	b.ReportMetric(heapMB()-before, "idle-MB")
}

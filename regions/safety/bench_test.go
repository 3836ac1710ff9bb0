package safety_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/Tnze/go-mc/save"
	"github.com/klauspost/compress/zlib"

	"github.com/landfall-rtp/landfall/anvilpool/chunk"
	"github.com/landfall-rtp/landfall/anvilpool/worlddir"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/safety"
	"github.com/landfall-rtp/landfall/test/shared"
)

// BenchmarkVerdict prices the verdict on a chunk from its compressed bytes, and
// beside it the inflate alone and go-mc's decoder. The "ratio" case takes turns
// between the first two, so that a busy machine slows both alike.
func BenchmarkVerdict(b *testing.B) {
	for _, w := range []struct{ name, dimension string }{{"paper-26.1", "overworld"}, {"vanilla-layout-26.2", "the_nether"}} {
		b.Run(w.name+"/"+w.dimension, func(b *testing.B) {
			world, _ := fullChunks(b, w.name, w.dimension, 29)
			benchmarkVerdict(b, world, storedChunks(b, w.name, w.dimension))
		})
	}
}

func benchmarkVerdict(b *testing.B, w safety.World, stored [][]byte) {
	e := must(safety.Compile(safety.DefaultRules(), w, nil))
	var z inflater
	var v chunk.View
	inflate := func(i int) { z.inflate(stored[i%len(stored)]) }
	verdict := func(i int) {
		if err := v.Parse(z.inflate(stored[i%len(stored)])); err != nil {
			b.Fatal(err)
		}
		e.Judge(&v, safety.Query{Salt: uint64(i)})
	}
	load := func(i int) {
		if err := new(save.Chunk).Load(stored[i%len(stored)]); err != nil {
			b.Fatal(err)
		}
	}
	for i := range stored {
		verdict(i)
	}
	for _, c := range []struct {
		name string
		do   func(int)
	}{{"inflate", inflate}, {"landfall", verdict}, {"go-mc", load}} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				c.do(i)
			}
		})
	}
	b.Run("ratio", func(b *testing.B) {
		// The least of a few tries is the one that nothing interrupted. Tries of
		// one chunk are a whole pass apart, so that none finds the caches warm.
		const passes = 3
		least := make([][2]time.Duration, len(stored))
		for b.Loop() {
			for turn := range 2 * passes {
				for i := range stored {
					which := (turn + i) % 2
					start := time.Now()
					[]func(int){inflate, verdict}[which](i)
					if took := time.Since(start); least[i][which] == 0 || took < least[i][which] {
						least[i][which] = took
					}
				}
			}
		}
		var alone, whole float64
		for _, l := range least {
			alone, whole = alone+l[0].Seconds(), whole+l[1].Seconds()
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(1e6*alone/float64(len(stored)), "µs/inflate")
		b.ReportMetric(1e6*whole/float64(len(stored)), "µs/verdict")
		b.ReportMetric(whole/alone, "verdict/inflate")
	})
}

// storedChunks returns the finished chunks of a world exactly as its files have
// them: a byte for the compression, then a zlib stream.
func storedChunks(b *testing.B, name, dimension string) (stored [][]byte) {
	d := must(worlddir.Find(shared.Path(b, "worlds", name), dimension))
	var z inflater
	var v chunk.View
	for _, path := range must(filepath.Glob(filepath.Join(d.Folder, "*.mca"))) {
		file := must(os.ReadFile(path))
		for slot := 0; slot < coord.BinChunks && len(file) > 0; slot++ {
			start := int(binary.BigEndian.Uint32(file[4*slot:])>>8) * 4096
			if start == 0 {
				continue
			}
			data := file[start+4:][:binary.BigEndian.Uint32(file[start:])]
			if v.Parse(z.inflate(data)) == nil && v.Finished() {
				stored = append(stored, data)
			}
		}
	}
	return stored
}

// inflater is klauspost's zlib with everything reused.
type inflater struct {
	source bytes.Reader
	zlib   io.ReadCloser
	out    bytes.Buffer
}

func (z *inflater) inflate(stored []byte) []byte {
	z.source.Reset(stored[1:])
	if z.zlib == nil {
		z.zlib = must(zlib.NewReader(&z.source))
	} else if err := z.zlib.(zlib.Resetter).Reset(&z.source, nil); err != nil {
		panic(err)
	}
	z.out.Reset()
	must(z.out.ReadFrom(z.zlib))
	return z.out.Bytes()
}

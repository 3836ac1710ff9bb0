package chunk_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/anvilpool/chunk"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// randomGrid returns a grid of runs, and the name in each of its cells.
func randomGrid(r *rand.Rand, cells, entries, longest int) (g messages.Grid, names []string) {
	for i := range entries {
		g.Palette = append(g.Palette, fmt.Sprint("test:", i))
	}
	for len(names) < cells {
		length, entry := min(1+r.IntN(longest), cells-len(names)), r.IntN(entries)
		g.AppendRun(length, entry)
		for range length {
			names = append(names, g.Palette[entry])
		}
	}
	return g, names
}

func TestSampleKeepsEveryCell(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, entries := range []int{1, 2, 3, 17, 300, 4096} {
		s := &messages.Sample{MinY: -32, Height: 48, InhabitedTicks: 20}
		var blocks, biomes []string
		s.Blocks, blocks = randomGrid(r, s.BlockCells(), entries, 1+3000/entries)
		s.Biomes, biomes = randomGrid(r, s.BiomeCells(), entries, 3)
		at := coord.Chunk{X: 1, Z: -2}
		v := must(chunk.FromSample(at, s))
		if v.Pos() != at || !v.Finished() || v.Inhabited() != time.Second || v.Block(0, 16, 0) != chunk.Air || v.Block(0, -33, 0) != chunk.Unknown {
			t.Fatalf("got %v, finished %v, inhabited %v", v.Pos(), v.Finished(), v.Inhabited())
		}
		for i, block := range blocks {
			x, y, z := i/48%16, i%48, i/48/16
			if v.Block(x, y-32, z).String() != block || v.Biome(x, y-32, z) != biomes[(z/4*4+x/4)*12+y/4] {
				t.Fatalf("with %d entries, the cell at %d %d %d differs", entries, x, y-32, z)
			}
		}
	}
}

func uniformSample(block string) *messages.Sample {
	s := &messages.Sample{Height: 16, Blocks: messages.Grid{Palette: []string{block}}, Biomes: messages.Grid{Palette: []string{"plains"}}}
	s.Blocks.AppendRun(4096, 0)
	s.Biomes.AppendRun(64, 0)
	return s
}

func TestSampleStatesAreSpeltAsInFiles(t *testing.T) {
	v := must(chunk.FromSample(coord.Chunk{}, uniformSample("campfire[lit=false,facing=east]")))
	if got, want := v.Block(0, 0, 0), parse(t, shapes()).Block(0, 0, 0); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBadSamples(t *testing.T) {
	for name, spoil := range map[string]func(*messages.Sample){
		"off the sections": func(s *messages.Sample) { s.MinY = 3 },
		"negative height":  func(s *messages.Sample) { s.Height = -16 },
		"too tall":         func(s *messages.Sample) { s.Height = 1 << 30 },
		"too few blocks":   func(s *messages.Sample) { s.Height = 32 },
		"too many biomes":  func(s *messages.Sample) { s.Biomes.AppendRun(1, 0) },
		"no palette":       func(s *messages.Sample) { s.Blocks.Palette = nil },
		"an endless name":  func(s *messages.Sample) { s.Blocks.Palette[0] = strings.Repeat("x", 3000) },
	} {
		s := uniformSample("stone")
		spoil(s)
		if _, err := chunk.FromSample(coord.Chunk{}, s); !errors.Is(err, chunk.ErrMalformed) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := chunk.FromSample(coord.Chunk{}, nil); !errors.Is(err, chunk.ErrMalformed) {
		t.Errorf("no sample: got %v", err)
	}
}

func TestEndlessNamesDoNotPileUp(t *testing.T) {
	heap := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	before, padding := heap(), strings.Repeat("x", 1900)
	for i := range 80 {
		palette := make([]tag, 256)
		for j := range palette {
			palette[j] = tag{"Name": fmt.Sprint("test:", padding, i, "_", j)}
		}
		parse(t, document(row(0, palette...))).Clone()
	}
	if grown := heap() - before; grown > 8<<20 {
		t.Errorf("39 MB of names left %d bytes behind", grown)
	}
}

package safety_test

import (
	"cmp"
	"slices"
	"strings"

	"github.com/landfall-rtp/landfall/anvilpool/chunk"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/safety"
)

var (
	overworld = safety.World{MinY: -64, MaxY: 319, LogicalHeight: 384}
	nether    = safety.World{MinY: 0, MaxY: 255, LogicalHeight: 128, Roofed: true}

	// Scenes are set at negative coordinates, where rounding goes wrong.
	here   = coord.Chunk{X: -3, Z: -70}
	middle = here.Column(8, 8)
)

// scene is a made-up chunk: level strata, with single blocks set into them.
type scene struct {
	bottom, top int
	strata      map[int]string
	blocks      map[[3]int]string
	biome       func(x, y, z int) string
	inhabited   int64
}

func newScene(bottom, top int, biome string) *scene {
	return &scene{bottom: bottom, top: top, strata: map[int]string{}, blocks: map[[3]int]string{},
		biome: func(_, _, _ int) string { return biome }}
}

// field has its grass at y 63, so that a spot spans two sections.
func field() *scene {
	return newScene(48, 79, "plains").fill(48, 62, "stone").fill(63, 63, "grass_block[snowy=false]")
}

// cavern is a Nether with one cavity, from y 40 to 59.
func cavern() *scene {
	return newScene(0, 143, "nether_wastes").fill(0, 127, "netherrack").fill(40, 59, "air").
		fill(0, 0, "bedrock").fill(127, 127, "bedrock")
}

func (s *scene) fill(from, to int, state string) *scene {
	for y := from; y <= to; y++ {
		s.strata[y] = state
	}
	return s
}

// stack sets blocks upward from y, in the column at an offset from the middle.
func (s *scene) stack(dx, y, dz int, states string) *scene {
	for i, state := range strings.Fields(states) {
		s.blocks[[3]int{8 + dx, y + i, 8 + dz}] = state
	}
	return s
}

func (s *scene) view() *chunk.View {
	height := s.top - s.bottom + 1
	column := make([]string, height)
	for i := range column {
		column[i] = cmp.Or(s.strata[s.bottom+i], "air")
	}
	cells := slices.Repeat(column, 256)
	cell := func(x, y, z int) *string { return &cells[(z*16+x)*height+y-s.bottom] }
	for at, state := range s.blocks {
		*cell(at[0], at[1], at[2]) = state
	}
	live := sample(s.bottom, s.top, func(x, y, z int) string { return *cell(x, y, z) }, s.biome)
	live.InhabitedTicks = s.inhabited
	return must(chunk.FromSample(here, live))
}

// sample encodes the blocks from bottom to top, both included, as a bridge would.
func sample(bottom, top int, block, biome func(x, y, z int) string) *messages.Sample {
	grid := func(step int, at func(x, y, z int) string) (g messages.Grid) {
		for z := 0; z < 16; z += step {
			for x := 0; x < 16; x += step {
				for y := bottom; y <= top; {
					name, length := at(x, y, z), 0
					for ; y <= top && at(x, y, z) == name; y += step {
						length++
					}
					if !slices.Contains(g.Palette, name) {
						g.Palette = append(g.Palette, name)
					}
					g.AppendRun(length, slices.Index(g.Palette, name))
				}
			}
		}
		return g
	}
	return &messages.Sample{MinY: int32(bottom), Height: int32(top - bottom + 1), Blocks: grid(1, block), Biomes: grid(4, biome)}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

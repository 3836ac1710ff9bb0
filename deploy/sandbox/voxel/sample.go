package voxel

import (
	"slices"
	"sync"

	"github.com/landfall-rtp/landfall/deploy/sandbox/internal/block"
	"github.com/landfall-rtp/landfall/messages"
)

// groundDepth is how far a sample must reach under the lowest ground.
const groundDepth = 4

type lazySample struct {
	sync.Once
	*messages.Sample
}

// Sample returns c as a bridge sends it. Unless whole is set it leaves out all
// that the protocol allows. The result is shared, and must not be changed.
func (c *Chunk) Sample(whole bool) *messages.Sample {
	lazy := &c.samples[0]
	if whole {
		lazy = &c.samples[1]
	}
	lazy.Do(func() { lazy.Sample = c.sample(whole) })
	return lazy.Sample
}

func (c *Chunk) sample(whole bool) *messages.Sample {
	tops := c.Tops()
	first, last := 0, max(slices.Max(tops[:])+2-c.MinY, 0)>>4 // two more, for the biome of whoever stands on top
	if !whole {
		ground := c.highest(block.Class.Ground)
		first = max(slices.Min(ground[:])-groundDepth-c.MinY, 0) >> 4
	}
	sections := c.sections[first:min(last+1, len(c.sections))]
	return &messages.Sample{
		MinY:           int32(c.MinY + first<<4),
		Height:         int32(len(sections) << 4),
		Blocks:         grid(sections, 16, func(s *section) *cells { return &s.blocks }),
		Biomes:         grid(sections, 4, func(s *section) *cells { return &s.biomes }),
		InhabitedTicks: c.inhabited,
	}
}

// grid run-length codes a stack of cubes that are side cells wide.
func grid(sections []section, side int, pick func(*section) *cells) (g messages.Grid) {
	type cube struct {
		*cells
		inGrid []int // by the cube's own palette index
	}
	cubes := make([]cube, len(sections))
	for i := range sections {
		cubes[i].cells = pick(&sections[i])
		for _, name := range cubes[i].palette {
			index := slices.Index(g.Palette, name)
			if index < 0 {
				index, g.Palette = len(g.Palette), append(g.Palette, name)
			}
			cubes[i].inGrid = append(cubes[i].inGrid, index)
		}
	}

	current, length := cubes[0].inGrid[cubes[0].index(0)], 0
	for column := range side * side {
		for _, cube := range cubes {
			step := 1
			if cube.data == nil {
				step = side
			}
			for y := 0; y < side; y += step {
				if index := cube.inGrid[cube.index(y*side*side+column)]; index != current {
					g.AppendRun(length, current)
					current, length = index, 0
				}
				length += step
			}
		}
	}
	g.AppendRun(length, current)
	return g
}

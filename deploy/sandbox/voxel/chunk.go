// Package voxel is the sandbox's chunk: blocks and biomes in memory, and their
// forms in a region file and in a sample. It shares no code with the workers' reader.
package voxel

import (
	"slices"
	"sync"

	"github.com/landfall-rtp/landfall/deploy/sandbox/internal/block"
)

// Heights is a world's vertical extent. MinY and Height are multiples of 16.
type Heights struct {
	MinY, Height int
	// Roof is the height of the bedrock ceiling, or zero under open sky.
	Roof int
}

// Chunk is the contents of a chunk, without its position, so that one value can
// stand for every chunk of a flat world. X and z run from 0 to 15.
//
// A chunk is built first and read afterwards: once it has been sampled or
// stored it must not change. Change a [Chunk.Clone] instead.
type Chunk struct {
	Heights
	sections  []section
	version   int32
	inhabited int64

	samples [2]lazySample
	body    struct {
		sync.Once
		deflated
	}
}

type section struct{ blocks, biomes cells }

// New returns a chunk of air in one biome.
func New(h Heights, biome string) *Chunk {
	empty := section{uniform(block.Air), uniform(biome)}
	return &Chunk{Heights: h, sections: slices.Repeat([]section{empty}, h.Height/16), version: dataVersion}
}

// Clone returns a copy of c that may be changed.
func (c *Chunk) Clone() *Chunk {
	sections := slices.Clone(c.sections)
	for i := range sections {
		s := &sections[i]
		s.blocks.data, s.biomes.data = slices.Clone(s.blocks.data), slices.Clone(s.biomes.data)
	}
	return &Chunk{Heights: c.Heights, sections: sections, version: c.version, inhabited: c.inhabited}
}

// Block returns the state of a block. Above and below the world it is air.
func (c *Chunk) Block(x, y, z int) string {
	if y -= c.MinY; y < 0 || y >= c.Height {
		return block.Air
	}
	return c.sections[y>>4].blocks.name(y&15<<8 | z<<4 | x)
}

// Biome returns the biome of a block, or of the nearest one within the world.
func (c *Chunk) Biome(x, y, z int) string {
	y = min(max(y-c.MinY, 0), c.Height-1)
	return c.sections[y>>4].biomes.name(y&15>>2<<4 | z>>2<<2 | x>>2)
}

// Biomes returns the biomes in c's palettes, sorted.
func (c *Chunk) Biomes() []string {
	var names []string
	for _, s := range c.sections {
		names = append(names, s.biomes.palette...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Set changes one block.
func (c *Chunk) Set(x, y, z int, state string) { c.Fill(x, z, y, y, state) }

// Fill changes a column from one height to another, both included.
func (c *Chunk) Fill(x, z, from, to int, state string) {
	c.span(from, to, func(blocks *cells, y, n int) {
		blocks.fill(blockLayout, y<<8|z<<4|x, n, 256, state)
	})
}

// Layer is [Chunk.Fill] for every column.
func (c *Chunk) Layer(from, to int, state string) {
	whole := uniform(state)
	c.span(from, to, func(blocks *cells, y, n int) {
		if n == 16 {
			*blocks = whole
		} else {
			blocks.fill(blockLayout, y<<8, n<<8, 1, state)
		}
	})
}

// span cuts a range of heights into the n layers from y of each section.
func (c *Chunk) span(from, to int, visit func(blocks *cells, y, n int)) {
	from, to = max(from-c.MinY, 0), min(to-c.MinY, c.Height-1)
	for y := from; y <= to; y = y | 15 + 1 {
		visit(&c.sections[y>>4].blocks, y&15, min(to, y|15)-y+1)
	}
}

// SetBiomes gives each of the 4×4 columns of biome cells its biome, x varying faster than z.
func (c *Chunk) SetBiomes(columns *[16]string) {
	biomes := uniform(columns[0])
	for i, name := range columns {
		biomes.fill(biomeLayout, i, 4, 16, name)
	}
	for i := range c.sections {
		c.sections[i].biomes = biomes
	}
}

// Tops returns the height of each column's highest block that is not air, by
// z<<4 | x. An empty column has MinY-1.
func (c *Chunk) Tops() [256]int {
	return c.highest(func(class block.Class) bool { return !class.Is(block.Empty) })
}

func (c *Chunk) highest(wanted func(block.Class) bool) (tops [256]int) {
	none := c.MinY - 1
	for column := range tops {
		tops[column] = none
	}
	var wants []bool
	for i, left := len(c.sections)-1, len(tops); i >= 0 && left > 0; i-- {
		blocks := &c.sections[i].blocks
		wants = wants[:0]
		for _, state := range blocks.palette {
			wants = append(wants, wanted(block.Classify(state)))
		}
		if !slices.Contains(wants, true) {
			continue
		}
		for column := range tops {
			for y := 15; y >= 0 && tops[column] == none; y-- {
				if wants[blocks.index(y<<8|column)] {
					tops[column] = c.MinY + i<<4 + y
					left--
				}
			}
		}
	}
	return tops
}

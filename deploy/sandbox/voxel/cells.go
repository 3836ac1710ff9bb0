package voxel

import (
	"math/bits"
	"slices"
)

// layout is the size of a section's cells, and the fewest bits that one takes.
type layout struct{ count, minBits int }

var (
	blockLayout = layout{16 * 16 * 16, 4}
	biomeLayout = layout{4 * 4 * 4, 1}
)

func (l layout) bits(palette int) int { return max(l.minBits, bits.Len(uint(palette-1))) }

func (l layout) longs(bits int) int {
	per := 64 / bits
	return (l.count + per - 1) / per
}

// cells is the blocks or the biomes of one section, packed as in a region
// file. With one palette entry there is no data.
type cells struct {
	palette []string
	bits    int
	data    []uint64
}

func uniform(name string) cells { return cells{palette: []string{name}} }

func (c *cells) locate(i int) (long int, shift uint) {
	if c.bits == 4 { // nearly every section, and worth sparing the division
		return i >> 4, uint(i&15) << 2
	}
	per := 64 / c.bits
	return i / per, uint(i % per * c.bits)
}

func (c *cells) index(i int) int {
	if c.data == nil {
		return 0
	}
	long, shift := c.locate(i)
	return int(c.data[long] >> shift & (1<<c.bits - 1))
}

func (c *cells) name(i int) string { return c.palette[c.index(i)] }

func (c *cells) put(i, index int) {
	long, shift := c.locate(i)
	c.data[long] = c.data[long]&^((1<<c.bits-1)<<shift) | uint64(index)<<shift
}

// fill gives a name to n cells that are stride apart.
func (c *cells) fill(l layout, first, n, stride int, name string) {
	index := slices.Index(c.palette, name)
	if index < 0 {
		index = len(c.palette)
		// The palette may be shared with other sections.
		c.palette = append(slices.Clip(c.palette), name)
		c.widen(l)
	}
	if c.data == nil {
		return
	}
	for i := range n {
		c.put(first+i*stride, index)
	}
}

func (c *cells) widen(l layout) {
	old := *c
	if c.bits = l.bits(len(c.palette)); c.bits == old.bits {
		return
	}
	c.data = make([]uint64, l.longs(c.bits))
	if old.data != nil {
		for i := range l.count {
			c.put(i, old.index(i))
		}
	}
}

package chunk

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"

	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// FromSample returns a view of a live chunk, which owns its memory. An error
// wraps [ErrMalformed].
func FromSample(at coord.Chunk, s *messages.Sample) (*View, error) {
	v, err := fromSample(s)
	if err != nil {
		return nil, fmt.Errorf("%w: the sample of %v: %w", ErrMalformed, at, err)
	}
	v.pos = at
	return v, nil
}

func fromSample(s *messages.Sample) (*View, error) {
	switch {
	case s == nil:
		return nil, errors.New("it is missing")
	case s.Height < 0 || s.Height > messages.MaxSampleHeight || s.Height%SectionHeight != 0 || s.MinY%SectionHeight != 0:
		return nil, fmt.Errorf("%d blocks from y %d are not whole sections of a world", s.Height, s.MinY)
	}
	v := &View{finished: true, inhabited: s.InhabitedTicks, sections: make([]Section, s.Height/SectionHeight)}
	blocks, err := v.unroll(&s.Blocks, 16)
	if err != nil {
		return nil, fmt.Errorf("blocks: %w", err)
	}
	biomes, err := v.unroll(&s.Biomes, 4)
	if err != nil {
		return nil, fmt.Errorf("biomes: %w", err)
	}
	for i := range v.sections {
		v.sections[i] = Section{Y: int(s.MinY) + i*SectionHeight, Blocks: blocks[i], Biomes: biomes[i]}
	}
	return v, nil
}

// unroll turns a grid into the cells of each section, which has side cells a side.
func (v *View) unroll(g *messages.Grid, side int) ([]Cells, error) {
	if len(g.Palette) > 1<<16 {
		return nil, fmt.Errorf("the palette has %d entries", len(g.Palette))
	}
	names := make([]string, len(g.Palette))
	for i, name := range g.Palette {
		if len(name) > maxEntrySize {
			return nil, fmt.Errorf("a palette entry is longer than %d bytes", maxEntrySize)
		}
		names[i] = textEntries.Get(name, fromText)
	}
	area, height := side*side, side*len(v.sections)
	columns := make([]uint16, area*height)
	err := g.EachRun(len(columns), func(start, length, index int) {
		run := columns[start : start+length]
		for i := range run {
			run[i] = uint16(index)
		}
	})
	if err != nil {
		return nil, err
	}

	// Each section gets a palette of its own, as in a file, so that one glance
	// at it tells a reader what the section cannot hold.
	sections := make([]Cells, len(v.sections))
	local := make([]uint16, len(names)) // one more than the section's entry, or 0
	var buffer [fineCells]uint16
	entries := buffer[:area*side]
	for i := range sections {
		c := &sections[i]
		clear(local)
		for column := range area {
			for y, index := range columns[column*height+i*side:][:side] {
				if local[index] == 0 {
					c.names = append(c.names, names[index])
					local[index] = uint16(len(c.names))
				}
				entries[y*area+column] = local[index] - 1
			}
		}
		c.pack(entries)
		v.held += len(c.words) + cap(c.names)*int(unsafe.Sizeof(""))
	}
	return sections, nil
}

// pack stores the palette entry of every cell.
func (c *Cells) pack(entries []uint16) {
	c.packing = newPacking(len(c.names), 1)
	c.coarse = len(entries) == coarseCells
	c.words = make([]byte, c.size(len(entries)))
	for offset := 0; offset < len(c.words); offset += 8 {
		n := min(len(entries), int(c.perWord))
		var word uint64
		for i, entry := range entries[:n] {
			word |= uint64(entry) << (i * int(c.bits) & 63)
		}
		binary.BigEndian.PutUint64(c.words[offset:], word)
		entries = entries[n:]
	}
}

package voxel

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/Tnze/go-mc/nbt"
)

// ErrUnfinished is returned by [Decode] for a chunk that is only partly generated.
var ErrUnfinished = errors.New("the chunk is not finished")

// The range of DataVersion that has the layout which this package reads and writes.
const (
	oldestVersion = 2842 // 1.18
	newestWritten = 4903 // 26.2; palettes change after it
)

type storedChunk struct {
	DataVersion   int32
	Status        string // go-mc also takes "status" for it
	InhabitedTime int64
	Sections      []struct {
		Y      int8
		Blocks storedCells `nbt:"block_states"`
		Biomes storedCells `nbt:"biomes"`
	} `nbt:"sections"`
}

type storedCells struct {
	Palette []any `nbt:"palette"`
	Data    longs `nbt:"data"`
}

// longs reads a long array in one piece, where go-mc reflects on each element.
type longs struct{ values []uint64 }

func (l *longs) UnmarshalNBT(tag byte, r nbt.DecoderReader) error {
	var n uint32
	if err := binary.Read(r, binary.BigEndian, &n); err != nil {
		return err
	}
	if tag != nbt.TagLongArray || n > uint32(blockLayout.count) {
		return errors.New("a section's data is not a long array of a possible length")
	}
	l.values = make([]uint64, n)
	return binary.Read(r, binary.BigEndian, l.values)
}

// Decode reads the uncompressed NBT of a finished chunk, from 1.18 on.
func Decode(data []byte, h Heights) (c *Chunk, err error) {
	defer func() {
		// go-mc trusts the lengths that it reads.
		if cause := recover(); cause != nil {
			c, err = nil, fmt.Errorf("decoding the chunk: %v", cause)
		}
	}()
	var stored storedChunk
	if err := nbt.Unmarshal(data, &stored); err != nil {
		return nil, err
	}
	if stored.DataVersion < oldestVersion {
		return nil, fmt.Errorf("the chunk is older than 1.18 (DataVersion %d), and the sandbox cannot upgrade it", stored.DataVersion)
	}
	if strings.TrimPrefix(stored.Status, "minecraft:") != "full" {
		return nil, ErrUnfinished
	}

	c = New(h, "minecraft:plains")
	c.version, c.inhabited = min(stored.DataVersion, newestWritten), stored.InhabitedTime
	for _, s := range stored.Sections {
		i := int(s.Y) - h.MinY>>4
		if i < 0 || i >= len(c.sections) {
			continue // it holds only light
		}
		into := &c.sections[i]
		if err := errors.Join(s.Blocks.unpack(blockLayout, &into.blocks), s.Biomes.unpackBiomes(&into.biomes)); err != nil {
			return nil, fmt.Errorf("section %d: %w", s.Y, err)
		}
	}
	return c, nil
}

func (s storedCells) unpack(l layout, into *cells) error {
	if len(s.Palette) == 0 {
		return nil
	}
	c := cells{palette: make([]string, len(s.Palette))}
	for i, entry := range s.Palette {
		if c.palette[i] = entryName(entry); c.palette[i] == "" {
			return fmt.Errorf("palette entry %v has no name", entry)
		}
	}
	if len(c.palette) > 1 {
		c.bits, c.data = l.bits(len(c.palette)), s.Data.values
		if want := l.longs(c.bits); len(c.data) != want {
			return fmt.Errorf("a palette of %d has %d longs, want %d", len(c.palette), len(c.data), want)
		}
		for i := range l.count {
			if c.index(i) >= len(c.palette) {
				return fmt.Errorf("index %d is outside a palette of %d", c.index(i), len(c.palette))
			}
		}
	}
	*into = c
	return nil
}

// unpackBiomes also takes a biome for each block, as from 26.4, and keeps one in each cell.
func (s storedCells) unpackBiomes(into *cells) error {
	if len(s.Data.values) < 64 {
		return s.unpack(biomeLayout, into)
	}
	fine := *into
	if err := s.unpack(layout{blockLayout.count, biomeLayout.minBits}, &fine); err != nil {
		return err
	}
	*into = uniform(fine.name(0))
	for i := range biomeLayout.count {
		into.fill(biomeLayout, i, 1, 1, fine.name(i>>4<<10|i>>2&3<<6|i&3<<2))
	}
	return nil
}

// entryName spells a palette entry, in any of its stored shapes, as a state.
func entryName(entry any) string {
	fields, compound := entry.(map[string]any)
	if !compound {
		name, _ := entry.(string)
		return name
	}
	var name string
	var properties []string
	for _, field := range fields {
		switch field := field.(type) {
		case string: // "Name", "id" or ""
			name = field
		case map[string]any: // "Properties" or "properties"
			for key, value := range field {
				text, _ := value.(string)
				properties = append(properties, key+"="+text)
			}
		}
	}
	if name == "" || properties == nil {
		return name
	}
	slices.Sort(properties)
	return name + "[" + strings.Join(properties, ",") + "]"
}

// StoredBiomes yields the biomes in the palettes of a chunk's uncompressed NBT,
// finished or not, at a fraction of the cost of [Decode].
func StoredBiomes(data []byte, yield func(string)) {
	head := writer(nil).tag(nbt.TagCompound, "biomes")
	for {
		at := bytes.Index(data, head)
		if at < 0 {
			return
		}
		var biomes struct {
			Palette []string `nbt:"palette"`
		}
		if nbt.Unmarshal(data[at:], &biomes) == nil {
			for _, name := range biomes.Palette {
				yield(name)
			}
		}
		data = data[at+len(head):]
	}
}

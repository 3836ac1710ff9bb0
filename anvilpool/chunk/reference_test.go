package chunk_test

import (
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/Tnze/go-mc/level"
	"github.com/Tnze/go-mc/nbt"

	"github.com/landfall-rtp/landfall/anvilpool/chunk"
	"github.com/landfall-rtp/landfall/anvilpool/mca"
	"github.com/landfall-rtp/landfall/anvilpool/worlddir"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/test/shared"
)

// reference is a chunk as go-mc's decoder reads it.
type reference struct {
	X             int32 `nbt:"xPos"`
	Z             int32 `nbt:"zPos"`
	Status        string
	InhabitedTime int64
	Sections      []struct {
		Y      int8
		Blocks referenceCells `nbt:"block_states"`
		Biomes referenceCells `nbt:"biomes"`
	} `nbt:"sections"`
}

type referenceCells struct {
	Palette []any    `nbt:"palette"`
	Data    []uint64 `nbt:"data"`
}

// names unpacks every cell with go-mc's bit storage.
func (c referenceCells) names(count, minBits int) []string {
	palette := make([]string, len(c.Palette))
	for i, entry := range c.Palette {
		palette[i], _ = entry.(string)
		fields, _ := entry.(map[string]any)
		var properties []string
		for _, field := range fields {
			switch field := field.(type) {
			case string:
				palette[i] = field
			case map[string]any:
				for key, value := range field {
					properties = append(properties, key+"="+value.(string))
				}
			}
		}
		if slices.Sort(properties); properties != nil {
			palette[i] += "[" + strings.Join(properties, ",") + "]"
		}
	}
	names := slices.Repeat(palette[:1], count)
	if len(palette) > 1 {
		storage := level.NewBitStorage(max(minBits, bits.Len(uint(len(palette)-1))), count, c.Data)
		for i := range names {
			names[i] = palette[storage.Get(i)]
		}
	}
	return names
}

func TestEveryCellMatchesGoMC(t *testing.T) {
	stride, worlds := 71, [][2]string{
		{"synthetic-26.3-palette", "overworld"}, {"vanilla-1.18.1", "overworld"}, {"paper-26.1", "overworld"},
		{"vanilla-layout-26.2", "the_nether"}, {"vanilla-layout-26.2", "the_end"}, {"terralith-upgraded-1.21", "overworld"},
		{"bukkit-1.20.4", "overworld"}, {"ocean-1.21.11", "overworld"}, {"vanilla-1.19.4", "overworld"},
	}
	if testing.Short() {
		stride, worlds = 1999, worlds[:3]
	}
	var v chunk.View // reused, as the pool reuses it
	for _, w := range worlds {
		folder := must(worlddir.Find(shared.Path(t, "worlds", w[0]), w[1])).Folder
		seen := 0
		for _, bin := range must(mca.Bins(folder)) {
			header := must(mca.ReadHeader(folder, bin))
			for at := range bin.Chunks() {
				if !header.Present.Has(at.Slot()) {
					continue
				}
				if seen++; seen%stride == 1 {
					compare(t, &v, at, must(mca.ReadChunk(folder, at)))
				}
			}
		}
		if seen == 0 {
			t.Errorf("%s has no chunks", w)
		}
	}
}

func compare(t *testing.T, v *chunk.View, at coord.Chunk, data []byte) {
	var want reference
	if err := nbt.Unmarshal(data, &want); err != nil {
		t.Fatal(err)
	}
	if err := v.Parse(data); err != nil {
		t.Fatal(err)
	}
	check := func(v *chunk.View) {
		if v.Pos() != (coord.Chunk{X: want.X, Z: want.Z}) || v.Finished() != strings.HasSuffix(want.Status, "full") ||
			v.Inhabited().Milliseconds() != 50*want.InhabitedTime {
			t.Fatalf("%v: got %v, finished %v, inhabited %v", at, v.Pos(), v.Finished(), v.Inhabited())
		}
		for _, s := range want.Sections {
			if s.Blocks.Palette == nil {
				continue
			}
			biomes := s.Biomes.names(64, 1)
			for i, block := range s.Blocks.names(4096, 4) {
				x, y, z := i&15, 16*int(s.Y)+i>>8, i>>4&15
				biome := biomes[i>>10<<4|z>>2<<2|x>>2]
				if v.Block(x, y, z).String() != block || v.Biome(x, y, z) != biome {
					t.Fatalf("%v at %d %d %d: got %s in %s, want %s in %s", at, x, y, z, v.Block(x, y, z), v.Biome(x, y, z), block, biome)
				}
			}
		}
	}
	check(v)
	clone := v.Clone()
	if v.Finished() && clone.Size() >= v.Size() {
		t.Errorf("%v: the clone holds %d bytes, and the view %d", at, clone.Size(), v.Size())
	}
	clear(data)
	_ = v.Parse(data) // the clone must outlive both
	check(clone)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

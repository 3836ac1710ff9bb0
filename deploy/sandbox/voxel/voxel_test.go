package voxel_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/Tnze/go-mc/level"
	"github.com/Tnze/go-mc/save"
	"pgregory.net/rapid"

	"github.com/landfall-rtp/landfall/anvilpool/mca"
	"github.com/landfall-rtp/landfall/anvilpool/worlddir"
	"github.com/landfall-rtp/landfall/deploy/sandbox/voxel"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	_ "github.com/landfall-rtp/landfall/test/seeded"
	"github.com/landfall-rtp/landfall/test/shared"
)

const air = "minecraft:air"

func TestMain(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		_ = flag.Set("rapid.checks", "50") // of which rapid runs a fifth
	}
	m.Run()
}

var small = voxel.Heights{MinY: -16, Height: 48}

func inflate(t rapid.TB, stream []byte) []byte {
	r, err := zlib.NewReader(bytes.NewReader(stream))
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func expand(t rapid.TB, g messages.Grid, cells int) (names []string) {
	if err := g.EachRun(cells, func(_, length, index int) {
		names = append(names, slices.Repeat(g.Palette[index:index+1], length)...)
	}); err != nil {
		t.Fatal(err)
	}
	return names
}

func TestEditsSurviveSavingAndSampling(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, model := voxel.New(small, "minecraft:plains"), slices.Repeat([]string{air}, 256*48)
		for i := range rapid.IntRange(0, 40).Draw(t, "edits") {
			state := fmt.Sprintf("test:block[a=%d,b=c]", i)
			from, to, column := rapid.IntRange(-20, 35).Draw(t, "from"), rapid.IntRange(-20, 35).Draw(t, "to"), rapid.IntRange(0, 270).Draw(t, "column")
			first, last := column, column
			if column < 256 {
				c.Fill(column&15, column>>4, from, to, state)
			} else {
				c.Layer(from, to, state)
				first, last = 0, 255
			}
			for column := first; column <= last; column++ {
				for y := max(from, -16); y <= min(to, 31); y++ {
					model[column*48+y+16] = state
				}
			}
		}
		c.Clone().Layer(0, 3, "test:only_in_the_clone")

		back, err := voxel.Decode(inflate(t, c.AppendZlib(nil, coord.Chunk{}, true)), small)
		if err != nil {
			t.Fatal(err)
		}
		sample := back.Sample(true)
		sampled, height := expand(t, sample.Blocks, sample.BlockCells()), int(sample.Height)
		for i, want := range model {
			column, y, inSample := i/48, i%48, air
			if y < height {
				inSample = sampled[column*height+y]
			}
			if got := back.Block(column&15, y-16, column>>4); got != want || inSample != want {
				t.Fatalf("column %d at y=%d is %s, and %s in the sample; want %s", column, y-16, got, inSample, want)
			}
		}
	})
}

func TestGoMCReadsWhatIsSaved(t *testing.T) {
	c := voxel.New(small, "minecraft:plains")
	c.Set(3, 20, 5, "minecraft:stone")
	const zlibType = 2
	for _, at := range []coord.Chunk{{X: -7, Z: 9}, {X: 1}} {
		var stored save.Chunk
		if err := stored.Load(c.AppendZlib([]byte{zlibType}, at, true)); err != nil {
			t.Fatal(err)
		}
		if stored.XPos != at.X || stored.ZPos != at.Z || stored.YPos != -1 || stored.Status != "minecraft:full" {
			t.Errorf("got %d,%d,%d and %s", stored.XPos, stored.YPos, stored.ZPos, stored.Status)
		}
		if got := level.NewBitStorage(6, 256, stored.Heightmaps["WORLD_SURFACE"]).Get(5<<4 | 3); got != 37 {
			t.Errorf("the heightmap has %d, want 37", got)
		}
		blocks := stored.Sections[2].BlockStates
		if got := blocks.Palette[level.NewBitStorage(4, 4096, blocks.Data).Get(4<<8|5<<4|3)].Name; got != "minecraft:stone" {
			t.Errorf("the block is %s", got)
		}
	}
	if _, err := voxel.Decode(inflate(t, c.AppendZlib(nil, coord.Chunk{}, false)), small); !errors.Is(err, voxel.ErrUnfinished) {
		t.Errorf("an unfinished chunk gave %v", err)
	}
}

func TestASampleReachesUnderTheLowestGround(t *testing.T) {
	c := voxel.New(voxel.Heights{MinY: -64, Height: 384}, "minecraft:plains")
	biomes := [16]string(slices.Repeat([]string{"minecraft:plains"}, 16))
	biomes[6] = "minecraft:river"
	c.SetBiomes(&biomes)
	c.Layer(-64, 79, "minecraft:stone")
	c.Fill(0, 0, 36, 78, "minecraft:water")
	c.Set(0, 79, 0, "minecraft:oak_leaves")
	s := c.Sample(false)
	if s.MinY != 16 || s.Height != 80 {
		t.Errorf("the sample is %d blocks from y=%d, want 80 from 16", s.Height, s.MinY)
	}
	if first := slices.Index(expand(t, s.Biomes, s.BiomeCells()), "minecraft:river"); first != 6*20 || c.Biome(8, 0, 4) != "minecraft:river" {
		t.Errorf("the river starts at cell %d, want 120", first)
	}
}

func TestDamagedChunksAreErrors(t *testing.T) {
	c := voxel.New(small, "minecraft:plains")
	c.Set(0, 0, 0, "minecraft:stone")
	data := inflate(t, c.AppendZlib(nil, coord.Chunk{}, true))
	for cut := 0; cut < len(data); cut += 13 {
		if _, err := voxel.Decode(data[:cut], small); err == nil {
			t.Fatalf("a chunk cut to %d bytes was read", cut)
		}
	}
}

func TestRealChunksMatchAnIndependentDecoder(t *testing.T) {
	for _, world := range []string{"paper-26.1", "vanilla-layout-26.2", "vanilla-1.18.1", "synthetic-26.3-palette"} {
		if testing.Short() && world != "synthetic-26.3-palette" {
			continue
		}
		dir := shared.Path(t, "worlds", world)
		rows, checked := expected(t, dir), 0
		for i := 0; i < len(rows); i += 1 + len(rows)/60 {
			row := rows[i]
			number := func(name string) int { n, _ := strconv.Atoi(row[name]); return n }
			d, err := worlddir.Find(dir, row["dimension"])
			if err != nil {
				t.Fatal(err)
			}
			data, err := mca.ReadChunk(d.Folder, coord.Chunk{X: int32(number("cx")), Z: int32(number("cz"))})
			if err != nil {
				t.Fatal(err)
			}
			c, err := voxel.Decode(data, voxel.Heights{MinY: int(d.MinY), Height: int(d.MaxY - d.MinY + 1)})
			if unfinished := row["x"] == "-"; unfinished != errors.Is(err, voxel.ErrUnfinished) || !unfinished && err != nil {
				t.Fatalf("%s %v: %v", world, row, err)
			}
			if err != nil || row["top_y"] == "-" {
				continue
			}
			x, z := number("x")&15, number("z")&15
			top := c.Tops()[z<<4|x]
			name, _, _ := strings.Cut(c.Block(x, top, z), "[")
			if top != number("top_y") || name != row["top_block"] || c.Biome(x, top, z) != row["biome"] {
				t.Errorf("%s: got %s at y=%d in %s, want %v", world, name, top, c.Biome(x, top, z), row)
			}
			checked++
		}
		if checked < 20 {
			t.Errorf("%s: only %d columns were checked", world, checked)
		}
	}
}

func expected(t *testing.T, dir string) (rows []map[string]string) {
	packed, err := os.ReadFile(filepath.Join(dir, "expected.tsv.gz"))
	if err != nil {
		t.Fatal(err)
	}
	text, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(text)
	reader.Comma = '\t'
	table, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, values := range table[1:] {
		row := map[string]string{}
		for i, name := range table[0] {
			row[name] = values[i]
		}
		rows = append(rows, row)
	}
	return rows
}

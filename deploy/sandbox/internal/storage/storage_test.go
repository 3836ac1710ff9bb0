package storage

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/Tnze/go-mc/save"
	"github.com/Tnze/go-mc/save/region"

	"github.com/landfall-rtp/landfall/anvilpool/mca"
	"github.com/landfall-rtp/landfall/deploy/sandbox/terrain"
	"github.com/landfall-rtp/landfall/deploy/sandbox/voxel"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/test/shared"
)

func open(t testing.TB, o Options) *Store {
	t.Helper()
	if o.Terrain == nil {
		o.Terrain = terrain.Flat()
	}
	o.Folder, o.Heights, o.SaveDelay, o.Cached = t.TempDir(), voxel.Heights{MinY: -64, Height: 384}, time.Hour, 4
	s, err := Open(o)
	must(t, err)
	t.Cleanup(s.Close)
	return s
}

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, folder, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, name))
	must(t, err)
	return data
}

func wantState(t *testing.T, s *Store, at coord.Chunk, want State) {
	t.Helper()
	if got, err := s.State(at); got != want || err != nil {
		t.Errorf("%v is in state %d (%v), want %d", at, got, err, want)
	}
}

func mark(c *voxel.Chunk) { c.Set(0, 200, 0, "minecraft:gold_block") }

func marked(t *testing.T, s *Store, at coord.Chunk) bool {
	t.Helper()
	c, err := s.Chunk(at)
	must(t, err)
	return c.Block(0, 200, 0) == "minecraft:gold_block"
}

func TestTheSourceIsNeverWritten(t *testing.T) {
	for name, link := range map[string]func(string, string) error{
		"links": os.Symlink, "copies": func(string, string) error { return errors.ErrUnsupported },
	} {
		t.Run(name, func(t *testing.T) {
			symlink = link
			defer func() { symlink = os.Symlink }()
			old, fresh := coord.Chunk{X: 1}, coord.Chunk{X: 2}
			source := open(t, Options{})
			must(t, source.Generate(old), source.Save())
			before := read(t, source.opts.Folder, "r.0.0.mca")

			s := open(t, Options{Source: source.opts.Folder})
			wantState(t, s, old, Finished)
			must(t, s.Generate(fresh), s.Edit(old, mark, true), s.Edit(fresh, mark, false), s.Save())
			if !bytes.Equal(before, read(t, source.opts.Folder, "r.0.0.mca")) {
				t.Error("the source has changed")
			}

			files := open(t, Options{Source: s.opts.Folder})
			wantState(t, files, fresh, Finished)
			if !marked(t, files, old) || marked(t, files, fresh) || !marked(t, s, fresh) {
				t.Error("want the saved edit in the file, and the other only in memory")
			}
		})
	}
}

func TestGoMCReadsTheRegionFile(t *testing.T) {
	s := open(t, Options{Terrain: terrain.Overworld(1), Unfinished: true})
	const slots = 8 * coord.BinWidth
	for slot := 0; slot < slots; slot += 7 {
		must(t, s.Generate(coord.Bin{X: -1}.Chunk(slot)))
		if slot%70 == 0 {
			must(t, s.Save())
		}
	}
	must(t, s.Save())
	file, err := region.Open(filepath.Join(s.opts.Folder, "r.-1.0.mca"))
	must(t, err)
	defer file.Close()
	for slot := range slots {
		if slot%7 > 1 || slot%7 == 1 && slot%32 == 0 {
			continue
		}
		data, err := file.ReadSector(slot&31, slot>>5)
		must(t, err)
		var c save.Chunk
		must(t, c.Load(data))
		if at := (coord.Chunk{X: c.XPos, Z: c.ZPos}); at != (coord.Bin{X: -1}).Chunk(slot) || (c.Status == "minecraft:full") != (slot%7 == 0) {
			t.Fatalf("slot %d holds %v with status %s", slot, at, c.Status)
		}
	}
}

func TestARewriteLeavesTheOldSectorsUntilTheNext(t *testing.T) {
	s := open(t, Options{})
	must(t, s.Generate(coord.Chunk{}), s.Save())
	for _, want := range []byte{3, 2, 3} {
		must(t, s.Edit(coord.Chunk{}, mark, true))
		if got := read(t, s.opts.Folder, "r.0.0.mca")[2]; got != want {
			t.Fatalf("the chunk is in sector %d, want %d", got, want)
		}
	}
}

func TestForgottenBinsAreReadAgain(t *testing.T) {
	s := open(t, Options{Unfinished: true})
	must(t, s.Generate(coord.Chunk{}))
	for x := range int32(maxBins) {
		s.bins[coord.Bin{X: x, Z: 9}] = new(bin)
	}
	must(t, s.Save())
	if len(s.bins) != 0 {
		t.Errorf("%d bins are kept", len(s.bins))
	}
	wantState(t, s, coord.Chunk{}, Finished)
	wantState(t, s, coord.Chunk{X: -1, Z: -1}, Unfinished)
	wantState(t, s, coord.Chunk{X: 2}, Absent)
}

func TestALinearFileIsNotHidden(t *testing.T) {
	s := open(t, Options{Source: shared.Path(t, "worlds", "reencoded-linear-v2", "dimensions", "minecraft", "overworld", "region")})
	stored, missing := coord.Chunk{X: 201, Z: 154}, coord.Chunk{X: 195, Z: 130}
	must(t, s.Generate(missing), s.Save())
	wantState(t, s, missing, Finished)
	_, err := mca.ReadChunk(s.opts.Folder, stored)
	must(t, err)
}

// BenchmarkPregenerate generates and saves one chunk, a bin at a time.
func BenchmarkPregenerate(b *testing.B) {
	for name, ground := range map[string]terrain.Terrain{"flat": terrain.Flat(), "natural": terrain.Overworld(1)} {
		b.Run(name, func(b *testing.B) {
			s := open(b, Options{Terrain: ground})
			for i := 0; b.Loop(); i++ {
				must(b, s.Generate(coord.Bin{X: int32(i / coord.BinChunks)}.Chunk(i%coord.BinChunks)))
				if i%coord.BinChunks == coord.BinChunks-1 {
					must(b, s.Save())
				}
			}
		})
	}
}

package coord

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/landfall-rtp/landfall/test/seeded"
)

func columns(limit int32) *rapid.Generator[Column] {
	return rapid.Custom(func(t *rapid.T) Column {
		axis := rapid.Int32Range(-limit, limit)
		return Column{axis.Draw(t, "x"), axis.Draw(t, "z")}
	})
}

func TestScalesNest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := columns(WorldLimit).Draw(t, "column")
		floor := func(v int32, by float64) int32 { return int32(math.Floor(float64(v) / by)) }
		chunk, bin := c.At(7).Chunk(), c.Chunk().Bin()
		if chunk != (Chunk{floor(c.X, 16), floor(c.Z, 16)}) || bin != (Bin{floor(c.X, 512), floor(c.Z, 512)}) {
			t.Fatalf("%v is in %v and %v", c, chunk, bin)
		}
		if chunk.Column(c.Offset()) != c || bin.Chunk(chunk.Slot()) != chunk {
			t.Fatalf("%v does not come back", c)
		}
		near := columns(20).Draw(t, "step")
		near = Column{c.X + near.X, c.Z + near.Z}
		if chunk.Columns().Contains(near) != (near.Chunk() == chunk) || bin.Columns().Contains(near) != (near.Chunk().Bin() == bin) {
			t.Fatalf("the columns of %v or %v are wrong about %v", chunk, bin, near)
		}
	})
}

func TestSlotsAreInTheOrderOfARegionHeader(t *testing.T) {
	chunks := slices.Collect(Bin{-1, 2}.Chunks())
	got, want := []Chunk{chunks[0], chunks[1], chunks[32], chunks[len(chunks)-1]}, []Chunk{{-32, 64}, {-31, 64}, {-32, 65}, {-1, 95}}
	if !slices.Equal(got, want) || len(chunks) != BinChunks {
		t.Errorf("got %v of %d, want %v", got, len(chunks), want)
	}
}

func TestABorderHoldsWholeColumns(t *testing.T) {
	for border, want := range map[Border]Rect{
		{Size: 10}:                           {Column{-5, -5}, Column{4, 4}},
		{CenterX: 0.5, CenterZ: 8, Size: 10}: {Column{-4, 3}, Column{4, 12}},
		{Size: 1e300}:                        {Column{-WorldLimit, -WorldLimit}, Column{WorldLimit - 1, WorldLimit - 1}},
	} {
		if got := border.Columns(); got != want {
			t.Errorf("%+v has %v, want %v", border, got, want)
		}
	}
	for _, border := range []Border{{Size: 1}, {CenterX: 1e9, Size: 100}, {CenterZ: -1e9, Size: 100}} {
		if got := border.Columns(); !got.Empty() {
			t.Errorf("%+v has %v, want nothing", border, got)
		}
	}
}

func TestAnIntersectionHoldsWhatBothDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := rapid.SliceOfN(columns(3), 5, 5).Draw(t, "columns")
		r, s, probe := Rect{c[0], c[1]}, Rect{c[2], c[3]}, c[4]
		both := r.Intersect(s)
		if both.Contains(probe) != (r.Contains(probe) && s.Contains(probe)) || both.Empty() == both.Contains(both.Min) {
			t.Fatalf("%v and %v share %v", r, s, both)
		}
	})
}

func TestAChunkSetIsASet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var set, back ChunkSet
		model, slots := map[int]bool{}, rapid.SliceOf(rapid.IntRange(0, BinChunks-1))
		for _, slot := range slots.Draw(t, "added") {
			set.Add(slot)
			model[slot] = true
		}
		for _, slot := range slots.Draw(t, "removed") {
			set.Remove(slot)
			delete(model, slot)
		}
		text, _ := json.Marshal(set)
		if err := json.Unmarshal(text, &back); err != nil || back.Len() != len(model) {
			t.Fatalf("%s has %d chunks (%v), want %d", text, back.Len(), err, len(model))
		}
		for slot := range BinChunks {
			if back.Has(slot) != model[slot] || model[slot] != (back[slot/8]&(1<<(slot%8)) != 0) {
				t.Fatalf("slot %d is wrong", slot)
			}
		}
	})
}

func TestAChunkSetRefusesOtherText(t *testing.T) {
	for _, text := range []string{"", "AAAA", "not base64"} {
		if err := new(ChunkSet).UnmarshalText([]byte(text)); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

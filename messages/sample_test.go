package messages

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestRunsComeBackAndMustFitExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, cells := Grid{Palette: make([]string, 300)}, 0
		var want, got [][3]int
		for _, length := range rapid.SliceOfN(rapid.IntRange(1, 100_000), 1, 20).Draw(t, "lengths") {
			index := rapid.IntRange(0, 299).Draw(t, "index")
			g.AppendRun(length, index)
			want, cells = append(want, [3]int{cells, length, index}), cells+length
		}
		err := g.EachRun(cells, func(start, length, index int) { got = append(got, [3]int{start, length, index}) })
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}

		cut := Grid{Palette: g.Palette, Runs: g.Runs[:rapid.IntRange(0, len(g.Runs)-1).Draw(t, "cut")]}
		if checkGrid(t, g, cells-1) || checkGrid(t, g, cells+1) || checkGrid(t, cut, cells) {
			t.Fatal("runs that do not fit were accepted")
		}
	})
}

// checkGrid holds that no run is out of range, and reports whether the grid was accepted.
func checkGrid(t rapid.TB, g Grid, cells int) bool {
	next := 0
	err := g.EachRun(cells, func(start, length, index int) {
		if start != next || length < 1 || length > cells-start || index < 0 || index >= len(g.Palette) {
			t.Fatalf("visited %d cells of entry %d from %d", length, index, start)
		}
		next += length
	})
	if err == nil && next != cells {
		t.Fatalf("accepted %d of %d cells", next, cells)
	}
	return err == nil
}

func FuzzGrid(f *testing.F) {
	f.Add([]byte{3, 0, 1, 1, 0xfc, 0x1f, 2}, uint8(3), uint16(4096))
	f.Add([]byte{0, 0}, uint8(1), uint16(0))
	f.Add(append(slices.Repeat([]byte{0xff}, 9), 1, 0), uint8(1), uint16(64))
	f.Fuzz(func(t *testing.T, runs []byte, palette uint8, cells uint16) {
		checkGrid(t, Grid{Palette: make([]string, palette), Runs: runs}, int(cells))
	})
}

package fidelity

// tallySide is the side of the sampler's grid of cells.
const tallySide = 8

// Tally counts the cells of the draws that reached a verdict. They stay even
// unless draws are dropped or repeated for where they fell. The zero value is ready.
type Tally struct {
	cells [tallySide * tallySide]int64
	n     int64
}

// Add counts a draw's cell, from 0 to 63.
func (t *Tally) Add(cell uint8) {
	t.cells[cell]++
	t.n++
}

// N returns the number of draws counted.
func (t *Tally) N() int64 { return t.n }

// PValue tests that the cells are equally likely, merging neighbours while the
// draws are few. With under 20 it reports false.
func (t *Tally) PValue() (p float64, ok bool) {
	for side := tallySide; side > 1; side /= 2 {
		if t.n < int64(minExpected*side*side) {
			continue
		}
		merged, by := make([]int64, side*side), tallySide/side
		for cell, n := range t.cells {
			merged[cell/tallySide/by*side+cell%tallySide/by] += n
		}
		return evenness(merged), true
	}
	return 0, false
}

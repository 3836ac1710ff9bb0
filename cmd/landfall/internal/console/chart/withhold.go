package chart

import (
	"math/bits"

	"github.com/landfall-rtp/landfall/actors"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/memory"
)

// prepared is the side of the square of chunks that preparing a spot can generate.
const prepared = 5

// mask is a set of a bin's chunks: bit x of row z.
type mask [coord.BinWidth]uint32

func (m *mask) add(slot int) { m[slot/coord.BinWidth] |= 1 << (slot % coord.BinWidth) }

// withhold returns the judged chunks that the map must leave out.
//
// Amid judged ground, a spot that waits in a queue is one safe chunk of many.
// Anywhere else it is an island or a headland, and would show where the next
// player will land. So ground that narrow is left out, if unjudged ground of the
// region is near, until someone has landed on it. The rule never looks at the
// queue: holes where its chunks lie would show them just as well.
func withhold(atlas *actors.Atlas, bins []coord.Bin) map[coord.Bin]*mask {
	judged := make(map[coord.Bin]*mask, len(bins))
	for _, b := range bins {
		m := new(mask)
		for slot, code := range new(atlas.Memory.Cells(b)) {
			if code != memory.Unknown {
				m.add(slot)
			}
		}
		judged[b] = m
	}
	withheld := map[coord.Bin]*mask{}
	for _, b := range bins {
		w := windowOn(b, judged)
		for z, narrow := range w.narrow() {
			for ; narrow != 0; narrow &= narrow - 1 {
				if x := bits.TrailingZeros32(narrow); w.nearGap(x, z, atlas.Area.Contains) {
					if withheld[b] == nil {
						withheld[b] = new(mask)
					}
					withheld[b][z] |= 1 << x
				}
			}
		}
	}
	for _, at := range atlas.Landings {
		for i := range int32(prepared * prepared) {
			c := coord.Chunk{X: at.Chunk().X + i%prepared - prepared/2, Z: at.Chunk().Z + i/prepared - prepared/2}
			if m := withheld[c.Bin()]; m != nil {
				m[c.Slot()/coord.BinWidth] &^= 1 << (c.Slot() % coord.BinWidth)
			}
		}
	}
	return withheld
}

// window is the judged chunks of a bin, and of a margin of [prepared] around it.
type window struct {
	// corner is the chunk of the first row's lowest bit.
	corner coord.Chunk
	rows   [coord.BinWidth + 2*prepared]uint64
}

func windowOn(b coord.Bin, judged map[coord.Bin]*mask) *window {
	w := &window{corner: coord.Chunk{X: b.Chunk(0).X - prepared, Z: b.Chunk(0).Z - prepared}}
	for i := range int32(9) {
		dx, dz := i%3-1, i/3-1
		m := judged[coord.Bin{X: b.X + dx, Z: b.Z + dz}]
		if m == nil {
			continue
		}
		for z, row := range m {
			if z += int(dz)*coord.BinWidth + prepared; z >= 0 && z < len(w.rows) {
				w.rows[z] |= bits.RotateLeft64(uint64(row), int(dx)*coord.BinWidth+prepared) & columnsOf[dx+1]
			}
		}
	}
	return w
}

// columnsOf has the bits of a window's row that come from the west, the bin itself and the east.
var columnsOf = [3]uint64{1<<prepared - 1, (1<<coord.BinWidth - 1) << prepared, (1<<prepared - 1) << (prepared + coord.BinWidth)}

// narrow returns the bin's judged chunks that lie in no judged square wider than [prepared].
func (w *window) narrow() (m mask) {
	var broad [len(w.rows)]uint64
	for z := range len(w.rows) - prepared {
		tall := ^uint64(0)
		for _, row := range w.rows[z : z+prepared+1] {
			tall &= row
		}
		corners, squares := tall, uint64(0)
		for i := range prepared + 1 {
			corners &= tall >> i
		}
		for i := range prepared + 1 {
			squares |= corners << i
		}
		for i := range prepared + 1 {
			broad[z+i] |= squares
		}
	}
	for z := range m {
		m[z] = uint32(w.rows[z+prepared] &^ broad[z+prepared] >> prepared)
	}
	return m
}

// nearGap reports whether the region has an unjudged chunk near one of the bin's.
func (w *window) nearGap(x, z int, inRegion func(coord.Column) bool) bool {
	for row := z; row <= z+2*prepared; row++ {
		for gaps := ^w.rows[row] & ((1<<(2*prepared+1) - 1) << x); gaps != 0; gaps &= gaps - 1 {
			if inRegion(coord.Chunk{X: w.corner.X + int32(bits.TrailingZeros64(gaps)), Z: w.corner.Z + int32(row)}.Column(8, 8)) {
				return true
			}
		}
	}
	return false
}

package memory

import (
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/landfall-rtp/landfall/messages/coord"
)

// codes is the code of each chunk of a bin, by slot.
type codes [coord.BinChunks]code

// grid holds a code for every chunk of the world. A well-known bin is an array,
// at two bytes a chunk. The known chunks of all other bins share one table, at
// about twelve, so that a bin has no cost of its own.
type grid struct {
	dense  map[coord.Bin]denseBin
	sparse table[code]
}

type denseBin struct {
	codes *codes
	known int16
	// shared is true while a snapshot may be reading codes.
	shared bool
}

// A bin becomes dense where the two forms cost the same, and goes back somewhat
// below that, so that it does not keep changing.
const denseFrom, sparseBelow = 192, 160

// A key is a bin's z, its x and a slot. Its 25 bits an axis reach hundreds of
// times farther than the world does.
const (
	axisBits, slotBits = 25, 10
	axisMask, axisZero = 1<<axisBits - 1, 1 << (axisBits - 1)
)

func binKey(b coord.Bin) uint64 {
	return (uint64((b.Z+axisZero)&axisMask)<<axisBits | uint64((b.X+axisZero)&axisMask)) << slotBits
}

func keyBin(key uint64) coord.Bin {
	return coord.Bin{X: int32(key>>slotBits&axisMask) - axisZero, Z: int32(key>>(slotBits+axisBits)) - axisZero}
}

func (g *grid) get(c coord.Chunk) code {
	b := c.Bin()
	if d, ok := g.dense[b]; ok {
		return d.codes[c.Slot()]
	}
	return g.sparse.get(binKey(b) + uint64(c.Slot()))
}

// known yields the slot and code of each known chunk of b.
func (g *grid) known(b coord.Bin) iter.Seq2[int, code] {
	return func(yield func(int, code) bool) {
		if d, ok := g.dense[b]; ok {
			for slot, k := range d.codes {
				if k != unknown && !yield(slot, k) {
					return
				}
			}
			return
		}
		first := binKey(b)
		for key, k := range g.sparse.between(first, first+coord.BinChunks) {
			if !yield(int(key-first), k) {
				return
			}
		}
	}
}

func (g *grid) count(b coord.Bin) (n int) {
	if d, ok := g.dense[b]; ok {
		return int(d.known)
	}
	for range g.known(b) {
		n++
	}
	return n
}

func (g *grid) read(b coord.Bin) (all codes) {
	for slot, k := range g.known(b) {
		all[slot] = k
	}
	return all
}

func (g *grid) set(c coord.Chunk, k code) {
	b, slot := c.Bin(), c.Slot()
	d, isDense := g.dense[b]
	if !isDense {
		if k == unknown {
			g.sparse.remove(binKey(b) + uint64(slot))
			return
		}
		g.sparse.put(binKey(b)+uint64(slot), k)
		if g.count(b) >= denseFrom {
			g.write(b, new(g.read(b)))
		}
		return
	}
	if d.shared {
		d.codes, d.shared = new(*d.codes), false
	}
	if d.codes[slot] == unknown {
		d.known++
	}
	if k == unknown {
		d.known--
	}
	d.codes[slot] = k
	g.dense[b] = d
	if d.known < sparseBelow {
		g.write(b, d.codes)
	}
}

// write replaces a bin, in the form that suits it. It may keep all.
func (g *grid) write(b coord.Bin, all *codes) {
	delete(g.dense, b)
	var stale []uint64
	for slot := range g.known(b) {
		stale = append(stale, binKey(b)+uint64(slot))
	}
	for _, key := range stale {
		g.sparse.remove(key)
	}

	var known int16
	for _, k := range all {
		if k != unknown {
			known++
		}
	}
	if known >= denseFrom {
		g.dense[b] = denseBin{codes: all, known: known}
		return
	}
	for slot, k := range all {
		if k != unknown {
			g.sparse.put(binKey(b)+uint64(slot), k)
		}
	}
}

// bins yields the bins that had a known chunk when it was called, by z and then x.
func (g *grid) bins() iter.Seq[coord.Bin] {
	keys := make([]uint64, 0, len(g.dense))
	for b := range g.dense {
		keys = append(keys, binKey(b))
	}
	for key := range g.sparse.between(0, math.MaxInt64) {
		if key &^= coord.BinChunks - 1; len(keys) == 0 || keys[len(keys)-1] != key {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return func(yield func(coord.Bin) bool) {
		for _, key := range keys {
			if !yield(keyBin(key)) {
				return
			}
		}
	}
}

// snapshot returns a grid that no later change to g touches. The two share each
// dense bin until g next writes to it.
func (g *grid) snapshot() grid {
	for b, d := range g.dense {
		if !d.shared {
			d.shared = true
			g.dense[b] = d
		}
	}
	return grid{maps.Clone(g.dense), g.sparse.clone()}
}

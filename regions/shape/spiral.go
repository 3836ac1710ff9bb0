package shape

import (
	"cmp"
	"iter"
	"slices"

	"github.com/landfall-rtp/landfall/messages/coord"
)

// The spiral runs in square laps around the bin of the centre. Lap n has four
// legs of 2n bins: down the east side, then along the south, west and north.

// Spiral yields each bin that the area touches, outward from the centre. It
// passes over a hole or an empty stretch without visiting its bins.
func (a *Area) Spiral() iter.Seq[coord.Bin] {
	return func(yield func(coord.Bin) bool) {
		c := a.hub()
		if a.Touches(c.Columns()) && !yield(c) {
			return
		}
		lo, hi := a.binBounds()
		laps := max(c.X-lo.X, hi.X-c.X, c.Z-lo.Z, hi.Z-c.Z)
		for n := int32(1); n <= laps; n++ {
			at := func(x, z int32) coord.Bin { return coord.Bin{X: c.X + x, Z: c.Z + z} }
			if !a.walk(at(n, 1-n), at(n, n), yield) || !a.walk(at(n-1, n), at(-n, n), yield) ||
				!a.walk(at(-n, n-1), at(-n, -n), yield) || !a.walk(at(1-n, -n), at(n, -n), yield) {
				return
			}
		}
	}
}

// walk yields the touched bins of a straight leg, in order.
func (a *Area) walk(from, to coord.Bin, yield func(coord.Bin) bool) bool {
	if !a.Touches(columnsBetween(from, to)) {
		return true
	}
	if from == to {
		return yield(from)
	}
	mid := coord.Bin{X: from.X + (to.X-from.X)/2, Z: from.Z + (to.Z-from.Z)/2}
	next := coord.Bin{X: mid.X + int32(cmp.Compare(to.X, from.X)), Z: mid.Z + int32(cmp.Compare(to.Z, from.Z))}
	return a.walk(from, mid, yield) && a.walk(next, to, yield)
}

// SortSpiral puts bins in the order of [Area.Spiral].
func (a *Area) SortSpiral(bins []coord.Bin) {
	c := a.hub()
	slices.SortFunc(bins, func(p, q coord.Bin) int { return cmp.Compare(spiralIndex(c, p), spiralIndex(c, q)) })
}

// spiralIndex counts the bins that come before b in the spiral around hub.
func spiralIndex(hub, b coord.Bin) int64 {
	x, z := int64(b.X)-int64(hub.X), int64(b.Z)-int64(hub.Z)
	n := max(x, -x, z, -z)
	end := 4 * n * (n + 1) // the index of the lap's last bin
	switch {
	case z == -n:
		return end - n + x
	case x == -n:
		return end - 3*n - z
	case z == n:
		return end - 5*n - x
	}
	return end - 7*n + z
}

// BinCount returns how many bins the area touches. It is exact up to 512 bins
// across, a radius of about 130,000 blocks, and an estimate beyond.
func (a *Area) BinCount() int64 {
	lo, hi := a.binBounds()
	return a.count(lo, hi, 1+max(hi.X-lo.X, hi.Z-lo.Z)/512)
}

// count halves a block of bins until it is in, out, or no more than grain across.
func (a *Area) count(lo, hi coord.Bin, grain int32) int64 {
	r, w, h := columnsBetween(lo, hi), hi.X-lo.X+1, hi.Z-lo.Z+1
	switch {
	case !a.Touches(r):
		return 0
	case a.Covers(r):
		return int64(w) * int64(h)
	case max(w, h) <= grain:
		return (int64(w)*int64(h) + 1) / 2
	case w > h:
		return a.count(lo, coord.Bin{X: lo.X + w/2 - 1, Z: hi.Z}, grain) + a.count(coord.Bin{X: lo.X + w/2, Z: lo.Z}, hi, grain)
	}
	return a.count(lo, coord.Bin{X: hi.X, Z: lo.Z + h/2 - 1}, grain) + a.count(coord.Bin{X: lo.X, Z: lo.Z + h/2}, hi, grain)
}

func (a *Area) hub() coord.Bin { return a.ring.centre.column().Chunk().Bin() }

func (a *Area) binBounds() (lo, hi coord.Bin) {
	return a.bounds.Min.Chunk().Bin(), a.bounds.Max.Chunk().Bin()
}

// columnsBetween returns the columns of the block of bins with these opposite corners.
func columnsBetween(p, q coord.Bin) coord.Rect {
	return coord.Rect{
		Min: coord.Bin{X: min(p.X, q.X), Z: min(p.Z, q.Z)}.Columns().Min,
		Max: coord.Bin{X: max(p.X, q.X), Z: max(p.Z, q.Z)}.Columns().Max,
	}
}

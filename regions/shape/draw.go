package shape

import (
	"math"
	"math/rand/v2"

	"github.com/landfall-rtp/landfall/messages/coord"
)

// Draw is one independent sample.
type Draw struct {
	Column coord.Column
	// Cell is one of the 8×8 equally likely cells of the sampler's unit square.
	// In a whole ring, Cell/8 is a direction and Cell%8 a distance.
	Cell uint8
	// Inside is false if the draw was clipped. Tally its Cell and draw again.
	Inside bool
}

// Draw samples the area's distribution.
func (a *Area) Draw(r *rand.Rand) Draw { return a.drawFrom(a.cover, r) }

func (a *Area) drawFrom(c cover, r *rand.Rand) Draw {
	around, outward := r.Float64(), r.Float64()
	p, bearing := c.pick(around)
	t := a.radial.contour(p.levels.at(outward))

	d := Draw{Cell: uint8(around*8)*8 + uint8(outward*8)}
	if at := a.ring.at(t, bearing); a.clear.lo < t && t < a.clear.hi {
		d.Column = at.column()
		d.Inside = a.bounds.Contains(d.Column)
	} else {
		d.Column, d.Inside = a.settle(at)
	}
	if a.ring.skew() != 0 && r.Float64()*p.ceiling >= a.ring.spacing(t, bearing) {
		d.Inside = false
	}
	return d
}

// settle rounds a point to a column of the area.
//
// A point of a ring whose own column straddles the edge goes to the nearest one
// that does not. Dropping it would bend the law: a high exponent puts a tenth of
// all draws within a block of the hole.
func (a *Area) settle(p vec) (coord.Column, bool) {
	own := p.column()
	if a.Contains(own) {
		return own, true
	}
	if _, isRing := a.outline.(*ring); !isRing || !a.bounds.Contains(own) {
		return own, false
	}
	best, nearest := own, math.Inf(1)
	for i := range int32(9) {
		c := coord.Column{X: own.X + i%3 - 1, Z: own.Z + i/3 - 1}
		if d := middle(c).sub(p).length(); d < nearest && a.Contains(c) {
			best, nearest = c, d
		}
	}
	return best, best != own
}

// DrawAmong samples the distribution restricted to some chunks of one bin. It
// reports false if they lie outside the area, or hold less than about a ten
// thousandth of the draws that fall in the rectangle around them.
func (a *Area) DrawAmong(r *rand.Rand, b coord.Bin, chunks *coord.ChunkSet) (coord.Column, bool) {
	const tries = 1 << 15
	around, ok := a.around(b, chunks)
	if !ok {
		return coord.Column{}, false
	}
	// The margin takes in the points that settle into the rectangle.
	c := a.fit(ground(around).grow(1))
	for i := 0; i < tries && len(c) > 0; i++ {
		if d := a.drawFrom(c, r); d.Inside && around.Contains(d.Column) && chunks.Has(d.Column.Chunk().Slot()) {
			return d.Column, true
		}
	}
	return coord.Column{}, false
}

// around returns the least rectangle that holds the area's part of these chunks.
func (a *Area) around(b coord.Bin, chunks *coord.ChunkSet) (coord.Rect, bool) {
	all := b.Columns()
	covered := a.Covers(all)
	r := coord.Rect{Min: all.Max, Max: all.Min}
	for slot := range coord.BinChunks {
		if !chunks.Has(slot) {
			continue
		}
		if c := b.Chunk(slot).Columns(); covered || a.Touches(c) {
			r.Min = coord.Column{X: min(r.Min.X, c.Min.X), Z: min(r.Min.Z, c.Min.Z)}
			r.Max = coord.Column{X: max(r.Max.X, c.Max.X), Z: max(r.Max.Z, c.Max.Z)}
		}
	}
	r = r.Intersect(a.bounds)
	return r, !r.Empty()
}

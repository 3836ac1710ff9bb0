package shape

import (
	"math"
	"sort"
)

// A cover is a set of patches that holds all of an area's ground within a box,
// and little else. Drawing from the patches in proportion to their weight and
// refusing what misses the ground gives exactly the area's distribution, however
// loosely they fit. The fit decides only how many draws miss, and it is what
// keeps a sliver of a huge region as cheap as the whole.
type cover []patch

// patch is the ground between two bearings and two contours.
type patch struct {
	bearings, levels span
	// ceiling bounds [ring.spacing] in the patch.
	ceiling float64
	// weights is the patch's stretch of the cover's total weight.
	weights span
}

// piece is a run of contours that may hold ground between two bearings.
type piece struct {
	span
	// solid is true if it holds nothing else.
	solid bool
}

// wedge is the patches between two bearings.
type wedge struct {
	bearings span
	patches  []patch
	// weight is that of the patches, and doubt the part of it that may miss.
	weight, doubt float64
}

// Fitting stops when little doubt is left, or at a bound on the work.
const (
	tolerableDoubt = 0.1
	maxPatches     = 8192
	maxRounds      = 64
)

// fit covers the area's ground in a box by halving the most doubtful wedges.
func (a *Area) fit(within box) cover {
	var wedges []wedge
	for o := range octants {
		wedges = append(wedges, a.wedge(span{float64(o), float64(o + 1)}, within))
	}
	for range maxRounds {
		weight, doubt, patches := 0.0, 0.0, 0
		for _, w := range wedges {
			weight, doubt, patches = weight+w.weight, doubt+w.doubt, patches+len(w.patches)
		}
		if doubt <= tolerableDoubt*weight || patches > maxPatches/2 {
			break
		}
		var finer []wedge
		for _, w := range wedges {
			if w.doubt > doubt/float64(2*len(wedges)) {
				mid := w.bearings.at(0.5)
				finer = append(finer, a.wedge(span{w.bearings.lo, mid}, within), a.wedge(span{mid, w.bearings.hi}, within))
			} else if w.weight > 0 {
				finer = append(finer, w)
			}
		}
		wedges = finer
	}
	return join(wedges)
}

func (a *Area) wedge(bearings span, within box) wedge {
	inner, outer := a.ring.arc(0, bearings), a.ring.arc(1, bearings)
	possible, certain := within.admits(inner, outer), within.admits(inner.swapped(), outer.swapped())

	w := wedge{bearings: bearings}
	for _, piece := range a.outline.pieces(bearings) {
		contours := piece.intersect(possible)
		levels := a.radial.levels(contours)
		if levels.width() == 0 {
			continue
		}
		p := patch{bearings: bearings, levels: levels, ceiling: a.ring.maxSpacing(contours, bearings)}
		missing := 1.0
		if piece.solid {
			missing -= a.radial.levels(contours.intersect(certain)).width() / levels.width()
		}
		w.patches = append(w.patches, p)
		w.weight += p.weight()
		w.doubt += p.weight() * missing
	}
	return w
}

func (p *patch) weight() float64 { return p.bearings.width() * p.levels.width() * p.ceiling }

// join lays the patches end to end, merging neighbours that differ only in
// bearing, so that a whole ring is one patch.
func join(wedges []wedge) cover {
	var c cover
	total := 0.0
	for _, w := range wedges {
		for _, p := range w.patches {
			p.weights = span{total, total + p.weight()}
			total = p.weights.hi
			if n := len(c) - 1; n >= 0 && c[n].bearings.hi == p.bearings.lo && c[n].levels == p.levels && c[n].ceiling == p.ceiling {
				c[n].bearings.hi, c[n].weights.hi = p.bearings.hi, total
			} else if p.weights.width() > 0 {
				c = append(c, p)
			}
		}
	}
	return c
}

// pick turns u, uniform on [0, 1), into a patch and a bearing within it.
func (c cover) pick(u float64) (*patch, float64) {
	weight := u * c[len(c)-1].weights.hi
	p := &c[sort.Search(len(c)-1, func(i int) bool { return weight < c[i].weights.hi })]
	return p, p.bearings.at((weight - p.weights.lo) / (p.weights.hi - p.weights.lo))
}

// resolves reports whether floating point has enough levels in the cover to
// spread draws over it. It has not in the far tail of a normal.
func (c cover) resolves() bool {
	const enough = 1e-12 // some thousands of steps
	for _, p := range c {
		if p.levels.width() > enough*math.Abs(p.levels.hi) {
			return true
		}
	}
	return false
}

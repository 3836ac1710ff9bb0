package shape

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/landfall-rtp/landfall/messages/coord"
)

// polygon is a simple polygon, concave or convex.
type polygon struct {
	vertices []vec
	// circle is centred on the centroid and reaches the farthest vertex.
	circle ring
}

func newPolygon(s Spec) *polygon {
	p := &polygon{}
	for _, v := range distinct(s.Vertices) {
		p.vertices = append(p.vertices, corner(v))
	}
	centre, axis, reach := p.centroid(), heading(s.Rotation), 0.0
	for i, v := range p.vertices {
		reach = max(reach, v.sub(centre).length())
		if axis != heading(0) {
			p.vertices[i] = v.sub(centre).turn(axis).add(centre)
		}
	}
	p.circle = ring{round: true, centre: centre, axis: heading(0), outer: vec{reach, reach}}
	return p
}

func (p *polygon) edges() iter.Seq2[vec, vec] {
	return func(yield func(vec, vec) bool) {
		from := p.vertices[len(p.vertices)-1]
		for _, to := range p.vertices {
			if !yield(from, to) {
				return
			}
			from = to
		}
	}
}

func (p *polygon) centroid() vec {
	origin := p.vertices[0] // keeps the products small far from the world's origin
	var moment vec
	var area float64
	for a, b := range p.edges() {
		a, b := a.sub(origin), b.sub(origin)
		area += a.cross(b)
		moment = moment.add(a.add(b).scale(a.cross(b)))
	}
	return origin.add(moment.div(vec{3 * area, 3 * area}))
}

// holds counts the edges to the east of q. An edge on the west or north belongs
// to the polygon, so two that share an edge never share a point.
func (p *polygon) holds(q vec) bool {
	inside := false
	for a, b := range p.edges() {
		if a.z > b.z {
			a, b = b, a
		}
		if a.z <= q.z && q.z < b.z && b.sub(a).cross(q.sub(a)) > 0 {
			inside = !inside
		}
	}
	return inside
}

func (p *polygon) crosses(b box) bool {
	for from, to := range p.edges() {
		if b.meets(from, to) {
			return true
		}
	}
	return false
}

func (p *polygon) touches(b box) bool { return p.holds(b.lo) || p.crosses(b) }
func (p *polygon) covers(b box) bool  { return p.holds(b.lo) && !p.crosses(b) }
func (p *polygon) bounds() box        { return boxAround(p.vertices...) }

// pieces returns the contours on which an edge crosses the wedge between two
// bearings, and the gaps between those that lie inside.
func (p *polygon) pieces(bearings span) []piece {
	c := &p.circle
	left, right := c.unit(bearings.lo), c.unit(bearings.hi)
	var crossings []span
	for a, b := range p.edges() {
		a, b := c.local(a).div(c.outer), c.local(b).div(c.outer)
		in := whole.whereNonNegative(left.cross(a), left.cross(b)).whereNonNegative(a.cross(right), b.cross(right))
		if !in.empty() {
			a, b := a.lerp(b, in.lo), a.lerp(b, in.hi)
			crossings = append(crossings, span{distanceToSegment(a, b), max(a.length(), b.length())})
		}
	}
	slices.SortFunc(crossings, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })

	var pieces []piece
	reached := 0.0
	for _, s := range crossings {
		if gap := (span{reached, s.lo}); gap.width() > 0 && p.holds(c.at(gap.at(0.5), bearings.at(0.5))) {
			pieces = append(pieces, piece{gap, true})
		}
		if len(pieces) > 0 && s.lo <= reached {
			pieces[len(pieces)-1].hi = max(reached, s.hi)
		} else {
			pieces = append(pieces, piece{s, false})
		}
		reached = max(reached, s.hi)
	}
	return pieces
}

// distinct drops repeated vertices, and a last one that only closes the outline.
func distinct(vertices []coord.Column) []coord.Column {
	vs := slices.Compact(slices.Clone(vertices))
	if len(vs) > 1 && vs[0] == vs[len(vs)-1] {
		vs = vs[:len(vs)-1]
	}
	return vs
}

func validateVertices(vertices []coord.Column) error {
	vs := distinct(vertices)
	n := len(vs)
	if n < 3 || n > MaxVertices {
		return &FieldError{"vertices", fmt.Sprintf("the polygon has %d distinct corners", n), fmt.Sprintf("give from 3 to %d", MaxVertices)}
	}
	for _, v := range vs {
		if err := first(
			between("vertices", float64(v.X), -coord.WorldLimit, coord.WorldLimit),
			between("vertices", float64(v.Z), -coord.WorldLimit, coord.WorldLimit),
		); err != nil {
			return err
		}
	}
	for i := range n {
		for j := range i {
			a, b, c, d := vs[j], vs[j+1], vs[i], vs[(i+1)%n]
			if edgesClash(a, b, c, d, j+1 == i, (i+1)%n == j) {
				return &FieldError{
					"vertices",
					fmt.Sprintf("the edge from %d,%d to %d,%d meets the edge from %d,%d to %d,%d", a.X, a.Z, b.X, b.Z, c.X, c.Z, d.X, d.Z),
					"list the corners in order around an outline that does not cross or touch itself",
				}
			}
		}
	}
	return nil
}

// edgesClash reports whether edges ab and cd have a point in common, other than
// the corner at which cd follows ab or ab follows cd.
func edgesClash(a, b, c, d coord.Column, follows, precedes bool) bool {
	if !follows && (onEdge(c, a, b) || onEdge(b, c, d)) || !precedes && (onEdge(d, a, b) || onEdge(a, c, d)) {
		return true
	}
	return turning(a, b, c)*turning(a, b, d) < 0 && turning(c, d, a)*turning(c, d, b) < 0
}

// turning returns the side of line ab on which c lies, as -1, 0 or 1.
func turning(a, b, c coord.Column) int {
	return cmp.Compare(int64(b.X-a.X)*int64(c.Z-a.Z), int64(b.Z-a.Z)*int64(c.X-a.X))
}

func onEdge(p, a, b coord.Column) bool {
	return turning(a, b, p) == 0 && boxAround(corner(a), corner(b)).holds(corner(p))
}

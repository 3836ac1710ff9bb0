package shape

import "math"

// octants is the length of a lap. A bearing, from 0 to octants, names a place
// on every contour; a rectangle's corners are at the odd ones.
const octants = 8

// ring is a family of nested contours, all rectangles or all ellipses.
type ring struct {
	round        bool
	centre, axis vec
	inner, outer vec // half-widths
}

func newRing(s Spec) ring {
	r := ring{
		round:  s.Kind == Circle || s.Kind == Ellipse,
		centre: vec{s.CenterX, s.CenterZ},
		axis:   heading(s.Rotation),
		inner:  vec{s.MinRadius, s.MinRadius},
		outer:  vec{s.MaxRadius, s.MaxRadius},
	}
	switch s.Kind {
	case Circle:
		r.axis = heading(0)
	case Rectangle, Ellipse:
		r.inner.z, r.outer.z = s.MinRadiusZ, s.MaxRadiusZ
	}
	return r
}

func (r *ring) local(p vec) vec         { return p.sub(r.centre).unturn(r.axis) }
func (r *ring) halfWidth(t float64) vec { return r.inner.lerp(r.outer, t) }

// at returns the point of contour t at a bearing.
func (r *ring) at(t, bearing float64) vec {
	return r.unit(bearing).mul(r.halfWidth(t)).turn(r.axis).add(r.centre)
}

// unit returns the point at a bearing on the contour whose half-widths are 1.
func (r *ring) unit(bearing float64) vec {
	quarter := int(bearing+1) / 2
	along := bearing - float64(2*quarter)
	p := vec{1, along}
	if r.round {
		p = onCircle(along * (math.Pi / 4))
	}
	return p.turn(compass[quarter&3])
}

var compass = [4]vec{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}

// side places a local point against the contour with half-widths h: negative is
// inside and positive outside. It does not divide, so whole numbers on the
// contour give exactly zero.
func (r *ring) side(p, h vec) float64 {
	if !r.round {
		return max(math.Abs(p.x)-h.x, math.Abs(p.z)-h.z)
	}
	if h.x == h.z {
		return p.dot(p) - h.x*h.x
	}
	q, k := vec{p.x * h.z, p.z * h.x}, h.x*h.z
	return q.dot(q) - k*k
}

func (r *ring) holds(p vec) bool {
	p = r.local(p)
	return r.side(p, r.outer) <= 0 && r.side(p, r.inner) >= 0
}

func (r *ring) touches(b box) bool { return r.meets(b, r.outer) && !r.encloses(b.grow(hair), r.inner) }

func (r *ring) covers(b box) bool {
	return r.encloses(b, r.outer) && (r.inner == vec{} || !r.meets(b, r.inner))
}

// hair is a length too small to change which columns a box holds.
const hair = 1e-6

// encloses reports whether all of b is in the contour with half-widths h.
func (r *ring) encloses(b box, h vec) bool {
	for _, p := range b.corners() {
		if r.side(r.local(p), h) > 0 {
			return false
		}
	}
	return true
}

// meets reports whether any of b is in the contour with half-widths h.
func (r *ring) meets(b box, h vec) bool {
	corners := b.corners()
	for i, p := range corners {
		p, q := r.local(p), r.local(corners[(i+1)%4])
		if r.side(p, h) <= 0 ||
			r.round && distanceToSegment(p.div(h), q.div(h)) <= 1 ||
			!r.round && (box{h.scale(-1), h}).meets(p, q) {
			return true
		}
	}
	return b.holds(r.centre)
}

func (r *ring) bounds() box {
	x, z := vec{r.outer.x, 0}.turn(r.axis), vec{0, r.outer.z}.turn(r.axis)
	reach := vec{math.Abs(x.x) + math.Abs(z.x), math.Abs(x.z) + math.Abs(z.z)}
	if r.round {
		reach = vec{math.Hypot(x.x, z.x), math.Hypot(x.z, z.z)}
	}
	return box{r.centre.sub(reach), r.centre.add(reach)}
}

// clear returns contours that lie more than a column's diagonal from both edges.
func (r *ring) clear() span {
	// Contours come closest on an axis, unless they are ellipses of unlike proportions.
	d := r.outer.sub(r.inner)
	margin := 1.5 / min(d.x, d.z)
	if r.round && r.skew() != 0 {
		return nothing
	}
	return span{margin, 1 - margin}
}

// pieces says that a ring is unbroken at every bearing.
func (r *ring) pieces(span) []piece { return []piece{{whole, true}} }

// arc returns a box around the stretch of contour t between two bearings of one octant.
func (r *ring) arc(t float64, bearings span) box {
	b := boxAround(r.at(t, bearings.lo), r.at(t, bearings.hi))
	if !r.round {
		return b
	}
	h, angle := r.halfWidth(t), bearings.width()*math.Pi/4
	return b.grow(max(h.x, h.z) * angle * angle / 8) // the most that it bulges from its chord
}

// contour returns the t of the contour through p, held to [0, 1].
func (r *ring) contour(p vec) float64 {
	p = r.local(p)
	s := whole
	for range 40 {
		if t := s.at(0.5); r.side(p, r.halfWidth(t)) > 0 {
			s.lo = t
		} else {
			s.hi = t
		}
	}
	return s.lo
}

// growth returns a and b such that the area between the inner edge and contour
// t is the share a·t² + b·t of the ring's.
func (r *ring) growth() (a, b float64) {
	d := r.outer.sub(r.inner)
	a, b = d.x*d.z, r.inner.x*d.z+r.inner.z*d.x
	return a / (a + b), b / (a + b)
}

// skew is zero if the hole has the proportions of the outer edge. Otherwise the
// contours lie closer together along one axis than along the other.
func (r *ring) skew() float64 { return r.outer.cross(r.inner) }

// spacing returns the ground between neighbouring contours at a bearing,
// relative to its mean along contour t. It lies in [0, 2], and within an octant
// it is monotonic in both arguments.
func (r *ring) spacing(t, bearing float64) float64 {
	if r.skew() == 0 {
		return 1
	}
	u, d, h := r.unit(bearing), r.outer.sub(r.inner), r.halfWidth(t)
	lean := u.x*u.x - u.z*u.z
	if !r.round {
		lean = math.Copysign(1, lean)
	}
	return 1 + lean*r.skew()/(d.x*h.z+d.z*h.x)
}

// maxSpacing bounds spacing over a stretch of one octant.
func (r *ring) maxSpacing(contours, bearings span) float64 {
	if !r.round {
		bearings = span{bearings.at(0.5), bearings.at(0.5)} // a corner belongs to two sides
	}
	return max(
		r.spacing(contours.lo, bearings.lo), r.spacing(contours.lo, bearings.hi),
		r.spacing(contours.hi, bearings.lo), r.spacing(contours.hi, bearings.hi))
}

package shape

import (
	"math"

	"github.com/landfall-rtp/landfall/messages/coord"
)

// vec is a point or a direction on the map.
type vec struct{ x, z float64 }

func (p vec) add(q vec) vec             { return vec{p.x + q.x, p.z + q.z} }
func (p vec) sub(q vec) vec             { return vec{p.x - q.x, p.z - q.z} }
func (p vec) mul(q vec) vec             { return vec{p.x * q.x, p.z * q.z} }
func (p vec) div(q vec) vec             { return vec{p.x / q.x, p.z / q.z} }
func (p vec) scale(k float64) vec       { return vec{p.x * k, p.z * k} }
func (p vec) dot(q vec) float64         { return p.x*q.x + p.z*q.z }
func (p vec) cross(q vec) float64       { return p.x*q.z - p.z*q.x }
func (p vec) length() float64           { return math.Sqrt(p.dot(p)) }
func (p vec) lerp(q vec, t float64) vec { return p.add(q.sub(p).scale(t)) }

// turn rotates p by the angle of the unit vector by, and unturn rotates it back.
func (p vec) turn(by vec) vec   { return vec{p.x*by.x - p.z*by.z, p.x*by.z + p.z*by.x} }
func (p vec) unturn(by vec) vec { return vec{p.dot(by), by.cross(p)} }

// heading returns the unit vector at an angle. It is exact at right angles, so
// that a quarter turn moves no edge across a column.
func heading(degrees float64) vec {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	if math.Mod(degrees, 90) == 0 {
		return vec{math.Round(cos), math.Round(sin)}
	}
	return vec{cos, sin}
}

// onCircle returns the unit vector at an angle of at most π/4 either way. The
// Taylor series is good to 1e-15 there, and has none of math.Sincos's branches.
func onCircle(a float64) vec {
	q := a * a
	q2 := q * q
	q4 := q2 * q2
	cos := 1 - q*(1.0/2) + q2*(1.0/24-q*(1.0/720)) + q4*(1.0/40320-q*(1.0/3628800)+q2*(1.0/479001600-q*(1.0/87178291200)))
	sin := 1 - q*(1.0/6) + q2*(1.0/120-q*(1.0/5040)) + q4*(1.0/362880-q*(1.0/39916800)+q2*(1.0/6227020800-q*(1.0/1307674368000)))
	return vec{cos, a * sin}
}

func (p vec) column() coord.Column {
	return coord.Column{X: int32(math.Floor(p.x)), Z: int32(math.Floor(p.z))}
}

func corner(c coord.Column) vec { return vec{float64(c.X), float64(c.Z)} }
func middle(c coord.Column) vec { return corner(c).add(vec{0.5, 0.5}) }

// box is a rectangle with its sides along the axes.
type box struct{ lo, hi vec }

func boxAround(points ...vec) box {
	b := box{points[0], points[0]}
	for _, p := range points[1:] {
		b = box{vec{min(b.lo.x, p.x), min(b.lo.z, p.z)}, vec{max(b.hi.x, p.x), max(b.hi.z, p.z)}}
	}
	return b
}

func (b box) grow(by float64) box { return box{b.lo.sub(vec{by, by}), b.hi.add(vec{by, by})} }
func (b box) corners() [4]vec     { return [4]vec{b.lo, {b.hi.x, b.lo.z}, b.hi, {b.lo.x, b.hi.z}} }

func (b box) holds(p vec) bool {
	return b.lo.x <= p.x && p.x <= b.hi.x && b.lo.z <= p.z && p.z <= b.hi.z
}

// meets reports whether the segment from p to q has a point in b.
func (b box) meets(p, q vec) bool { return !b.admits(box{p, p}, box{q, q}).empty() }

// admits returns the t at which a box that slides and stretches from p to q
// overlaps b. If both have lo and hi swapped, it is the t at which it lies in b.
func (b box) admits(p, q box) span {
	return whole.
		whereNonNegative(p.hi.x-b.lo.x, q.hi.x-b.lo.x).
		whereNonNegative(b.hi.x-p.lo.x, b.hi.x-q.lo.x).
		whereNonNegative(p.hi.z-b.lo.z, q.hi.z-b.lo.z).
		whereNonNegative(b.hi.z-p.lo.z, b.hi.z-q.lo.z)
}

func (b box) swapped() box { return box{b.hi, b.lo} }

// span is the numbers from lo to hi.
type span struct{ lo, hi float64 }

var whole, nothing = span{0, 1}, span{1, 0}

func (s span) empty() bool           { return s.lo > s.hi }
func (s span) width() float64        { return max(0, s.hi-s.lo) }
func (s span) at(t float64) float64  { return s.lo + (s.hi-s.lo)*t }
func (s span) intersect(o span) span { return span{max(s.lo, o.lo), min(s.hi, o.hi)} }

// whereNonNegative narrows s, a part of [0, 1], to where the linear function
// with these values at 0 and 1 is not below zero.
func (s span) whereNonNegative(at0, at1 float64) span {
	switch {
	case at0 < 0 && at1 < 0:
		return nothing
	case at0 < 0:
		s.lo = max(s.lo, at0/(at0-at1))
	case at1 < 0:
		s.hi = min(s.hi, at0/(at0-at1))
	}
	return s
}

// distanceToSegment returns how near the segment from p to q comes to the origin.
func distanceToSegment(p, q vec) float64 {
	if p == q {
		return p.length()
	}
	d := q.sub(p)
	return p.lerp(q, max(0, min(1, -p.dot(d)/d.dot(d)))).length()
}

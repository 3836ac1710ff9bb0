package shape

import "math"

// radial is the law of the contour on which a draw falls. It maps contours to
// levels and back; a level that is uniform gives a contour that obeys the law.
type radial struct {
	Distribution
	a, b float64 // see [ring.growth]
}

func newRadial(d Distribution, r *ring) radial {
	a, b := r.growth()
	return radial{d, a, b}
}

// level is the cumulative distribution of contours, up to scale and offset.
func (l *radial) level(t float64) float64 {
	share := (l.a*t + l.b) * t
	switch l.Law {
	case Normal:
		return math.Erf((t - l.Mean) / (l.Deviation * math.Sqrt2))
	case Exponential:
		return math.Pow(share, 1/l.Exponent)
	}
	return share
}

func (l *radial) levels(contours span) span {
	if contours.empty() {
		return span{}
	}
	return span{l.level(contours.lo), l.level(contours.hi)}
}

// contour is the inverse of level.
func (l *radial) contour(level float64) float64 {
	share := level
	switch l.Law {
	case Normal:
		return max(0, min(1, l.Mean+l.Deviation*math.Sqrt2*math.Erfinv(level)))
	case Exponential:
		share = math.Exp(l.Exponent * math.Log(level))
	}
	if share == 0 {
		return 0
	}
	// This form of the quadratic's root loses no digits in a thin ring.
	return 2 * share / (l.b + math.Sqrt(l.b*l.b+4*l.a*share))
}

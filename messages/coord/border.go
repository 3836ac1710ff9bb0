package coord

import "math"

// Border is a world border: a square given by its centre and its full width.
type Border struct {
	CenterX float64 `json:"centerX"`
	CenterZ float64 `json:"centerZ"`
	Size    float64 `json:"size"`
}

// DefaultBorder is the border of a world in which nobody has set one.
var DefaultBorder = Border{Size: 2 * WorldLimit}

// Columns returns the columns that lie wholly inside the border.
func (b Border) Columns() Rect {
	first := func(centre float64) int32 { return clamp(math.Ceil(centre - b.Size/2)) }
	last := func(centre float64) int32 { return clamp(math.Floor(centre+b.Size/2)) - 1 }
	return Rect{
		Min: Column{first(b.CenterX), first(b.CenterZ)},
		Max: Column{last(b.CenterX), last(b.CenterZ)},
	}
}

func clamp(v float64) int32 { return int32(max(-WorldLimit, min(WorldLimit, v))) }

// Rect is the columns from Min to Max, both included.
type Rect struct {
	Min Column `json:"min"`
	Max Column `json:"max"`
}

// Empty reports whether r holds no column.
func (r Rect) Empty() bool { return r.Min.X > r.Max.X || r.Min.Z > r.Max.Z }

// Contains reports whether c lies in r.
func (r Rect) Contains(c Column) bool {
	return r.Min.X <= c.X && c.X <= r.Max.X && r.Min.Z <= c.Z && c.Z <= r.Max.Z
}

// Intersect returns the columns that lie in both r and s.
func (r Rect) Intersect(s Rect) Rect {
	return Rect{
		Min: Column{max(r.Min.X, s.Min.X), max(r.Min.Z, s.Min.Z)},
		Max: Column{min(r.Max.X, s.Max.X), min(r.Max.Z, s.Max.Z)},
	}
}

// Columns returns the columns of c.
func (c Chunk) Columns() Rect { return Rect{c.Column(0, 0), c.Column(15, 15)} }

// Columns returns the columns of b.
func (b Bin) Columns() Rect {
	return Rect{b.Chunk(0).Column(0, 0), b.Chunk(BinChunks-1).Column(15, 15)}
}

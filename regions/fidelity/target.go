package fidelity

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/shape"
)

// maxTargetChunks is a square of radius 32,768 blocks.
const maxTargetChunks = 1 << 24

// Target is the law that landings should follow: a shape's distribution,
// restricted to the chunks with safe ground inside the shape and the border. It
// speaks only of chunks, since a player may land on any column of the one drawn.
type Target struct {
	first coord.Chunk
	// within[x][z] is the weight of the first z chunks of strip x, and before[x]
	// that of the first x strips.
	within [][]float64
	before []float64
}

// NewTarget works out the law by numerical integration, at about a microsecond
// and eight bytes a chunk. It calls safe once for each chunk that has a possible
// spot inside; nil means that all are safe.
func NewTarget(s shape.Spec, border coord.Border, safe func(coord.Chunk) bool) (*Target, error) {
	if err := s.Validate(); err != nil {
		return nil, fmt.Errorf("working out the target law: %w", err)
	}
	d, inside := newDensity(s), border.Columns()
	extent := d.extent().Intersect(inside)
	first, last := extent.Min.Chunk(), extent.Max.Chunk()
	width, height := max(0, last.X-first.X+1), max(0, last.Z-first.Z+1)
	if chunks := int64(width) * int64(height); chunks > maxTargetChunks {
		return nil, fmt.Errorf("working out the target law: the region spans %d chunks, and the limit is %d", chunks, maxTargetChunks)
	}

	t := &Target{first: first, within: make([][]float64, width), before: make([]float64, width+1)}
	for x := range width {
		strip := make([]float64, height+1)
		for z := range height {
			c := coord.Chunk{X: first.X + x, Z: first.Z + z}
			strip[z+1] = strip[z]
			if w := d.weight(c, inside); w > 0 && (safe == nil || safe(c)) {
				strip[z+1] += w
			}
		}
		t.within[x], t.before[x+1] = strip, t.before[x]+strip[height]
	}
	if t.total() == 0 {
		return nil, errors.New("working out the target law: the region has no safe ground inside the border")
	}
	return t, nil
}

func (t *Target) total() float64 { return t.before[len(t.before)-1] }

// Chance returns the share of landings that c should get.
func (t *Target) Chance(c coord.Chunk) float64 {
	x, z := int(c.X-t.first.X), int(c.Z-t.first.Z)
	if x < 0 || x >= len(t.within) || z < 0 || z+1 >= len(t.within[x]) {
		return 0
	}
	return (t.within[x][z+1] - t.within[x][z]) / t.total()
}

// Share returns the share of landings that some chunks should get.
func (t *Target) Share(of func(coord.Chunk) bool) (share float64) {
	for x, strip := range t.within {
		for z := range len(strip) - 1 {
			c := coord.Chunk{X: t.first.X + int32(x), Z: t.first.Z + int32(z)}
			if chance := t.Chance(c); chance > 0 && of(c) {
				share += chance
			}
		}
	}
	return share
}

// ChiSquare tests landings over equally likely cells: up to 16 strips from west
// to east, each cut into as many from north to south. A landing in a chunk that
// should get none gives 0.
func (t *Target) ChiSquare(landings []coord.Column) float64 {
	points, possible := t.flatten(landings)
	if !possible {
		return 0
	}
	side := max(1, min(16, int(math.Sqrt(float64(len(points))/(2*minExpected)))))
	cells := make([]int64, side*side)
	for _, p := range points {
		cells[p.cell(side)]++
	}
	return evenness(cells)
}

// KS tests landings with [KS]. A landing in a chunk that should get none gives 0.
func (t *Target) KS(landings []coord.Column) float64 {
	points, possible := t.flatten(landings)
	if !possible {
		return 0
	}
	return KS(points)
}

// flatten maps landings to points that are uniform on the unit square exactly if
// the landings follow the law (Rosenblatt's transform). Each chunk becomes a
// rectangle with the area of its chance, and a landing a random point in it.
func (t *Target) flatten(landings []coord.Column) (points []Point, possible bool) {
	// Seeding from the landings repeats a result without tying one run to another.
	var seed uint64
	for _, l := range landings {
		seed = seed*31 + uint64(l.X)<<32 + uint64(l.Z)
	}
	r := rand.New(rand.NewPCG(seed, uint64(len(landings))))
	spread := func(cumulative []float64, i int32) float64 {
		return (cumulative[i] + r.Float64()*(cumulative[i+1]-cumulative[i])) / cumulative[len(cumulative)-1]
	}
	for _, l := range landings {
		c := l.Chunk()
		if t.Chance(c) == 0 {
			return nil, false
		}
		x, z := c.X-t.first.X, c.Z-t.first.Z
		points = append(points, Point{spread(t.before, x), spread(t.within[x], z)})
	}
	return points, true
}

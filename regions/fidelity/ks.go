package fidelity

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
)

// Point is a point of the unit square.
type Point struct{ U, V float64 }

// cell returns p's place in a grid of side×side.
func (p Point) cell(side int) int {
	index := func(x float64) int { return max(0, min(side-1, int(x*float64(side)))) }
	return index(p.U)*side + index(p.V)
}

const (
	ksSide = 32
	// ksTrials is how many faithful samples a statistic is ranked among.
	ksTrials = 3999
	// ksLarge is the size past which the statistic's law no longer changes much.
	ksLarge = 2500
)

type ksGrid [ksSide * ksSide]int

// KS returns the p-value of a two-dimensional Kolmogorov-Smirnov test that points
// are uniform on the unit square.
//
// The statistic is the largest gap between the observed and expected share of
// any of the four quadrants around any node of a 32×32 grid. Its law has no
// closed form, and the usual approximations hold only for small p. So it is
// ranked among simulated samples, which takes a tenth of a second the first time,
// and every time for fewer than 2,500 points.
func KS(points []Point) float64 {
	if len(points) == 0 {
		return 1
	}
	var grid ksGrid
	for _, p := range points {
		grid[p.cell(ksSide)]++
	}
	d := grid.statistic(len(points))

	var null []float64
	if len(points) < ksLarge {
		null = simulateKS(len(points))
	} else {
		null = largeKS()
	}
	below, _ := slices.BinarySearch(null, d)
	ranked := float64(len(null)-below+1) / float64(len(null)+1)
	// Beyond the simulation's reach, Hoeffding's bound over all quadrants is lower.
	return min(ranked, 2*4*ksSide*ksSide*math.Exp(-2*d*d))
}

var largeKS = sync.OnceValue(func() []float64 { return simulateKS(ksLarge) })

// simulateKS returns the statistics of uniform samples of n points, sorted.
func simulateKS(n int) []float64 {
	r := rand.NewPCG(uint64(n), ksTrials)
	null := make([]float64, ksTrials)
	for i := range null {
		var grid ksGrid
		for range n {
			grid[r.Uint64()%uint64(len(grid))]++
		}
		null[i] = grid.statistic(n)
	}
	slices.Sort(null)
	return null
}

// statistic returns the largest gap in a grid of n points, times √n.
func (g *ksGrid) statistic(n int) float64 {
	// excess[u][v] is how many more points than expected lie in the cells up to
	// and including u, v, in units of 1/len(g) so that it is whole.
	var excess [ksSide][ksSide]int64
	var above [ksSide]int64
	for u := range ksSide {
		var row int64
		for v := range ksSide {
			row += int64(g[u*ksSide+v])*int64(len(g)) - int64(n)
			above[v] += row
		}
		excess[u] = above
	}
	var worst int64
	for u := range ksSide {
		for v, both := range &excess[u] {
			byU, byV := excess[u][ksSide-1], excess[ksSide-1][v]
			for _, gap := range [4]int64{both, byU - both, byV - both, both - byU - byV} {
				worst = max(worst, gap, -gap)
			}
		}
	}
	return float64(worst) / float64(len(g)) / math.Sqrt(float64(n))
}

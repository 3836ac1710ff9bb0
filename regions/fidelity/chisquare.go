// Package fidelity tests whether draws and landings follow their distribution.
//
// Each test returns a p-value: the chance that a faithful sampler would stray at
// least as far. For a faithful sampler that is uniform on [0, 1], so one run in
// twenty is below 0.05; for a biased one it falls towards zero as samples grow.
//
// A [Tally] watches a live region in constant space. A [Target] works out the
// law of landings without the sampler, for tests and benchmarks.
package fidelity

import "gonum.org/v1/gonum/mathext"

// minExpected is the least count in a cell for which a chi-square test is sound.
const minExpected = 5

// ChiSquare returns the p-value of Pearson's test. The cells' expected weights
// may be on any scale, and each should come to a count of five or more. Anything
// observed in a cell of weight zero gives 0.
func ChiSquare(observed []int64, expected []float64) float64 {
	var n, weight float64
	for i, o := range observed {
		n, weight = n+float64(o), weight+expected[i]
	}
	var statistic, cells float64
	for i, o := range observed {
		if expected[i] > 0 {
			e := n * expected[i] / weight
			statistic, cells = statistic+(float64(o)-e)*(float64(o)-e)/e, cells+1
		} else if o > 0 {
			return 0
		}
	}
	if n == 0 || cells < 2 {
		return 1
	}
	return mathext.GammaIncRegComp((cells-1)/2, statistic/2)
}

// evenness tests counts of equally likely cells.
func evenness(observed []int64) float64 {
	expected := make([]float64, len(observed))
	for i := range expected {
		expected[i] = 1
	}
	return ChiSquare(observed, expected)
}

package fidelity_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/fidelity"
	"github.com/landfall-rtp/landfall/regions/shape"
)

func TestChiSquare(t *testing.T) {
	for _, tc := range []struct {
		observed []int64
		expected []float64
		want     float64
	}{
		{[]int64{60, 40}, []float64{1, 1}, math.Erfc(math.Sqrt2)},       // two deviations
		{[]int64{40, 20, 40}, []float64{0.25, 0.25, 0.5}, math.Exp(-6)}, // a statistic of 12 with two degrees
		{[]int64{50, 0, 50}, []float64{3, 0, 3}, 1},
		{[]int64{50, 1, 50}, []float64{3, 0, 3}, 0},
		{[]int64{0, 0}, []float64{1, 1}, 1},
	} {
		if got := fidelity.ChiSquare(tc.observed, tc.expected); !(math.Abs(got-tc.want) < 1e-9) {
			t.Errorf("ChiSquare(%v, %v) = %v, want %v", tc.observed, tc.expected, got, tc.want)
		}
	}
}

func TestKSSeesWhatTheMarginsHide(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var even, diagonal []fidelity.Point
	for range 200 {
		u := r.Float64()
		even, diagonal = append(even, fidelity.Point{U: u, V: r.Float64()}), append(diagonal, fidelity.Point{U: u, V: 1 - u})
	}
	if e, d := fidelity.KS(even), fidelity.KS(diagonal); e < 0.05 || d > 1e-6 {
		t.Errorf("p = %.2g for even points and %.2g for points on a line", e, d)
	}
}

// tally counts n draws from a clipped circle, less the inside ones that are dropped.
func tally(t *testing.T, r *rand.Rand, n int64, drop func(coord.Column) bool) *fidelity.Tally {
	t.Helper()
	area, err := shape.New(shape.Ring(shape.Circle, 500, 5000), coord.Border{CenterX: 1000, Size: 9000})
	if err != nil {
		t.Fatal(err)
	}
	var tally fidelity.Tally
	for tally.N() < n {
		if d := area.Draw(r); !d.Inside || drop == nil || !drop(d.Column) {
			tally.Add(d.Cell)
		}
	}
	return &tally
}

func TestTallyIsCalibratedAtEverySize(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	if _, ok := tally(t, r, 19, nil).PValue(); ok {
		t.Error("19 draws gave a p-value")
	}
	for _, n := range []int64{60, 200, 1000} {
		ps := make([]float64, 300)
		for i := range ps {
			ps[i], _ = tally(t, r, n, nil).PValue()
		}
		checkUniform(t, fmt.Sprint(n, " draws"), ps)
	}
}

func TestTallyNoticesDroppedDraws(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for name, drop := range map[string]func(coord.Column) bool{
		"in the west": func(c coord.Column) bool { return c.X < 0 && r.IntN(2) == 0 },
		"far out":     func(c coord.Column) bool { return math.Hypot(float64(c.X), float64(c.Z)) > 3000 && r.IntN(2) == 0 },
	} {
		if p, _ := tally(t, r, 2000, drop).PValue(); p > 1e-6 {
			t.Errorf("half of the draws %s were dropped, and p = %.2g", name, p)
		}
	}
}

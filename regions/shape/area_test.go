package shape_test

import (
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/shape"
	_ "github.com/landfall-rtp/landfall/test/seeded"
)

const huge = 29_000_000

func area(t testing.TB, s shape.Spec, border coord.Border) *shape.Area {
	t.Helper()
	a, err := shape.New(s, border)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func rect(x0, z0, x1, z1 int32) coord.Rect {
	return coord.Rect{Min: coord.Column{X: x0, Z: z0}, Max: coord.Column{X: x1, Z: z1}}
}

func columns(r coord.Rect) iter.Seq[coord.Column] {
	return func(yield func(coord.Column) bool) {
		for z := r.Min.Z; z <= r.Max.Z; z++ {
			for x := r.Min.X; x <= r.Max.X; x++ {
				if !yield(coord.Column{X: x, Z: z}) {
					return
				}
			}
		}
	}
}

// inside returns the columns of those of n draws that are inside.
func inside(a *shape.Area, n int) (cs []coord.Column) {
	r := rand.New(rand.NewPCG(7, 7))
	for range n {
		if d := a.Draw(r); d.Inside {
			cs = append(cs, d.Column)
		}
	}
	return cs
}

func share(cs []coord.Column, of func(x, z float64) bool) float64 {
	n := 0
	for _, c := range cs {
		if of(float64(c.X)+0.5, float64(c.Z)+0.5) {
			n++
		}
	}
	return float64(n) / float64(len(cs))
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %.4f, want %.4f ± %g", what, got, want, within)
	}
}

// euclid is exact where the distance is whole, which math.Hypot is not.
func euclid(x, z float64) float64    { return math.Sqrt(x*x + z*z) }
func chebyshev(x, z float64) float64 { return max(math.Abs(x), math.Abs(z)) }

func TestNoDrawStraysIntoTheHoleOrPastTheEdge(t *testing.T) {
	for kind, distance := range map[shape.Kind]func(x, z float64) float64{shape.Circle: euclid, shape.Square: chebyshev} {
		for _, radii := range [][2]float64{{0, 3}, {10, 12}, {500, 1000}, {huge - 2, huge}} {
			ring := with(shape.Ring(kind, radii[0], radii[1]), func(s *shape.Spec) { s.CenterX, s.CenterZ = -70_001, -33 })
			for _, s := range []shape.Spec{ring, normal(ring, 1, 0.01), exponential(ring, 100), exponential(ring, 0.01)} {
				cs := inside(area(t, s, coord.DefaultBorder), 4000)
				if len(cs) < 4000 {
					t.Errorf("%+v: only %d of 4000 draws are inside, with no border to clip them", s, len(cs))
				}
				for _, c := range cs {
					for _, offset := range []float64{0, 0.5} {
						if d := distance(float64(c.X)+offset-s.CenterX, float64(c.Z)+offset-s.CenterZ); d < radii[0] || d > radii[1] {
							t.Fatalf("%+v: %v is %v from the centre", s, c, d)
						}
					}
				}
			}
		}
	}
}

// Drawing x and z apart, each beyond the hole, reaches only the corners.
func TestSquareRingReachesItsSides(t *testing.T) {
	cs := inside(area(t, shape.Ring(shape.Square, 500, 1000), coord.DefaultBorder), 30_000)
	near(t, "the corners' share", share(cs, func(x, z float64) bool { return min(math.Abs(x), math.Abs(z)) > 500 }), 1.0/3, 0.01)
	near(t, "the west side's share", share(cs, func(x, z float64) bool { return x < -500 && math.Abs(z) < 500 }), 1.0/6, 0.01)
}

// The radii are one to two, where a careless formula collapses the ring.
func TestRadiiFollowTheFormulas(t *testing.T) {
	for kind, distance := range map[shape.Kind]func(x, z float64) float64{shape.Circle: euclid, shape.Square: chebyshev} {
		for _, b := range []float64{1000, huge} {
			a := b / 2
			ring := shape.Ring(kind, a, b)
			for _, u := range []float64{0.2, 0.5, 0.9} {
				for _, tc := range []struct {
					spec   shape.Spec
					radius float64
				}{
					{ring, math.Sqrt(a*a + (b*b-a*a)*u)},
					{exponential(ring, 3), math.Sqrt(a*a + (b*b-a*a)*u*u*u)},
					{exponential(ring, 0.5), math.Sqrt(a*a + (b*b-a*a)*math.Sqrt(u))},
					{normal(ring, 0.5, 0.125), a + (b-a)*(0.5+0.125*math.Sqrt2*math.Erfinv(2*u-1))},
				} {
					cs := inside(area(t, tc.spec, coord.DefaultBorder), 20_000)
					got := share(cs, func(x, z float64) bool { return distance(x, z) < tc.radius })
					near(t, string(kind)+" "+string(tc.spec.Distribution.Law), got, u, 0.012)
				}
			}
		}
	}
}

func TestColumnsAreEvenAcrossZeroAndFarOut(t *testing.T) {
	for _, centre := range []int32{0, -huge, huge} {
		s := with(shape.Ring(shape.Square, 0, 2), func(s *shape.Spec) { s.CenterX, s.CenterZ = float64(centre), float64(centre) })
		counts := map[coord.Column]float64{}
		for _, c := range inside(area(t, s, coord.DefaultBorder), 32_000) {
			counts[c]++
		}
		for c := range columns(rect(centre-2, centre-2, centre+1, centre+1)) {
			near(t, c.String(), counts[c], 2000, 170)
		}
	}
}

func TestRotationIsClockwiseOnAMap(t *testing.T) {
	bar := with(shape.Ring(shape.Rectangle, 0, 100), func(s *shape.Spec) { s.MaxRadiusZ, s.Rotation = 10, 45 })
	if a := area(t, bar, coord.DefaultBorder); !a.Contains(coord.Column{X: 60, Z: 60}) || a.Contains(coord.Column{X: 60, Z: -60}) {
		t.Error("a bar that points east and is turned by 45° does not point south-east")
	}
	bar.Rotation = 90
	if a, want := area(t, bar, coord.DefaultBorder), rect(-10, -100, 9, 99); a.Bounds() != want || !a.Covers(want) {
		t.Errorf("after a quarter turn the bounds are %v, want exactly %v", a.Bounds(), want)
	}
}

func TestSliversStayCheap(t *testing.T) {
	circle := shape.Ring(shape.Circle, 500, huge)
	tilted := with(shape.Ring(shape.Rectangle, 500, 20_000_000), func(s *shape.Spec) { s.MinRadiusZ, s.Rotation = 9e6, 0.001 })
	for name, tc := range map[string]struct {
		spec   shape.Spec
		border coord.Border
	}{
		"a small border at the centre":  {shape.Ring(shape.Circle, 0, huge), coord.Border{Size: 16}},
		"a small border far out":        {circle, coord.Border{CenterX: -2e7, CenterZ: 1e7, Size: 16}},
		"corners outside the hole":      {circle, coord.Border{Size: 720}},
		"three blocks of the rim":       {circle, coord.Border{CenterX: huge + 5e5 - 3, Size: 1e6}},
		"one column of a square":        {shape.Ring(shape.Square, 0, huge), coord.Border{CenterZ: -huge - 5e5 + 1, Size: 1e6}},
		"a wedge of a tilted rectangle": {tilted, coord.Border{CenterX: 2.2e7, Size: 4e6}},
		"four deviations out":           {normal(circle, 0.5, 0.125), coord.Border{Size: 2000}},
		"six deviations out":            {normal(circle, 0, 0.1), coord.Border{CenterX: 0.62 * huge, Size: 1e6}},
		"pushed outward":                {exponential(circle, 0.1), coord.Border{Size: 2000}},
		"a long corridor":               {polygon(-1e6, -1e6, -1e6+20, -1e6, 1e6+20, 1e6, 1e6, 1e6), coord.DefaultBorder},
		"a thin L":                      {polygon(0, 0, 20_000, 0, 20_000, 20, 20, 20, 20, 20_000, 0, 20_000), coord.DefaultBorder},
	} {
		a, err := shape.New(tc.spec, tc.border)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		cs := inside(a, 2000)
		if len(cs) < 1000 {
			t.Errorf("%s: %d of 2000 draws are inside", name, len(cs))
		}
		for _, c := range cs {
			if !tc.border.Columns().Contains(c) || !a.Contains(c) {
				t.Fatalf("%s: drew %v", name, c)
			}
		}
	}
}

func TestHopelessAreasAreRefused(t *testing.T) {
	circle := shape.Ring(shape.Circle, 500, 5000)
	for name, tc := range map[string]struct {
		spec   shape.Spec
		border coord.Border
		says   string
	}{
		"a border in the hole":      {circle, coord.Border{Size: 700}, "none of it"},
		"a border that is the hole": {shape.Ring(shape.Square, 500, 5000), coord.Border{Size: 1000}, ""},
		"a border elsewhere":        {circle, coord.Border{CenterX: 1e5, Size: 1000}, "none of it"},
		"a border off the curve":    {circle, coord.Border{CenterX: 4500, CenterZ: 4500, Size: 1000}, "none of it"},
		"a border of no size":       {circle, coord.Border{CenterX: 1000}, "none of it"},
		"the near tail":             {normal(circle, 0.9, 0.01), coord.Border{Size: 2000}, "almost never"},
		"the far tail":              {normal(circle, 0.1, 0.05), coord.Border{CenterX: 4500, Size: 2000}, "almost never"},
		"a polygon with no column":  {polygon(0, 0, 1000, 1, 1001, 1), coord.DefaultBorder, "too thin"},
	} {
		_, err := shape.New(tc.spec, tc.border)
		if !errors.Is(err, shape.ErrNoOverlap) || !strings.Contains(err.Error(), tc.says) {
			t.Errorf("%s: got %v, want ErrNoOverlap saying %q", name, err, tc.says)
		}
	}
}

// anyArea makes an area of about the given size, or skips the case.
func anyArea(t *rapid.T, size float64) *shape.Area {
	length := func(name string, lo, hi float64) float64 {
		return size * (lo + (hi-lo)*float64(rapid.IntRange(0, 40).Draw(t, name))/40)
	}
	kind := rapid.SampledFrom([]shape.Kind{shape.Circle, shape.Square, shape.Rectangle, shape.Ellipse, shape.Polygon}).Draw(t, "kind")
	s := shape.Ring(kind, length("inner", 0, 0.5), length("outer", 0.6, 1))
	s.CenterX, s.CenterZ = length("x", -1, 1), length("z", -1, 1)
	s.Rotation = float64(rapid.IntRange(-24, 24).Draw(t, "rotation")) * 15
	switch kind {
	case shape.Rectangle, shape.Ellipse:
		s.MaxRadiusZ = length("outerZ", 0.3, 1)
		s.MinRadiusZ = s.MinRadius * 0.4
	case shape.Polygon:
		n := rapid.IntRange(3, 12).Draw(t, "corners")
		for i := range n {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
			r := length("reach", 0.2, 1)
			s.Vertices = append(s.Vertices, coord.Column{X: int32(s.CenterX + r*cos), Z: int32(s.CenterZ + r*sin)})
		}
	}
	s = rapid.SampledFrom([]shape.Spec{s, normal(s, 0.5, 0.3), exponential(s, 1.5)}).Draw(t, "spec")
	a, err := shape.New(s, coord.Border{CenterX: length("borderX", -1, 1), Size: length("border", 1, 6)})
	if err != nil {
		t.Skip(err)
	}
	return a
}

func TestDrawsReachEveryColumnAndNoOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := anyArea(t, 7)
		drawn := map[coord.Column]bool{}
		for _, c := range inside(a, 15_000) {
			drawn[c] = true
		}
		for c := range columns(rect(-20, -20, 20, 20)) {
			if drawn[c] != a.Contains(c) {
				t.Fatalf("%v: drawn %v, contained %v", c, drawn[c], a.Contains(c))
			}
		}
	})
}

func TestTouchesAndCoversAgreeWithContains(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := anyArea(t, 40)
		r := rand.New(rand.NewPCG(1, 2))
		for range 50 {
			x, z := r.Int32N(160)-90, r.Int32N(160)-90
			box := rect(x, z, x+r.Int32N(20), z+r.Int32N(20))
			some, all := false, true
			for c := range columns(box) {
				some, all = some || a.Contains(c), all && a.Contains(c)
			}
			if some && !a.Touches(box) || !all && a.Covers(box) {
				t.Fatalf("%v: some %v, all %v, but Touches %v, Covers %v", box, some, all, a.Touches(box), a.Covers(box))
			}
		}
	})
}

func TestSpiralListsEachTouchedBinOnceInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := anyArea(t, 4000)
		var want []coord.Bin
		for c := range columns(rect(-20, -20, 20, 20)) {
			if b := coord.Bin(c); a.Touches(b.Columns()) {
				want = append(want, b)
			}
		}
		a.SortSpiral(want)
		if got := slices.Collect(a.Spiral()); !slices.Equal(got, want) || a.BinCount() != int64(len(want)) {
			t.Fatalf("the spiral is %v and counts %d, want %v", got, a.BinCount(), want)
		}
	})
}

func TestSpiralRunsOutwardAndSkipsTheHole(t *testing.T) {
	got := slices.Collect(area(t, shape.Ring(shape.Square, 0, 512), coord.DefaultBorder).Spiral())
	if want := []coord.Bin{{}, {X: -1}, {X: -1, Z: -1}, {Z: -1}}; !slices.Equal(got, want) {
		t.Errorf("the spiral is %v, want %v", got, want)
	}
	a := area(t, shape.Ring(shape.Circle, huge-1e6, huge), coord.DefaultBorder)
	for b := range a.Spiral() {
		near(t, "the first bin's distance", 512*math.Hypot(float64(b.X), float64(b.Z)), huge-1e6, 1024)
		break
	}
	bins := math.Pi * (huge*huge - (huge-1e6)*(huge-1e6)) / 512 / 512
	near(t, "the count of bins over their area", float64(a.BinCount())/bins, 1, 0.02)
}

func TestDrawAmongKeepsTheDistribution(t *testing.T) {
	// The chunks span 16 to 32 and 240 to 256 along x, where the density goes as 1/x.
	a := area(t, exponential(shape.Ring(shape.Square, 0, 300), 2), coord.DefaultBorder)
	var chunks coord.ChunkSet
	chunks.Add(1)
	chunks.Add(15)
	chunks.Add(31) // outside
	r := rand.New(rand.NewPCG(3, 3))
	var cs []coord.Column
	for range 2000 {
		c, ok := a.DrawAmong(r, coord.Bin{}, &chunks)
		if slot := c.Chunk().Slot(); !ok || c.Chunk().Bin() != (coord.Bin{}) || slot != 1 && slot != 15 {
			t.Fatalf("drew %v, %v", c, ok)
		}
		cs = append(cs, c)
	}
	near(t, "the nearer chunk's share", share(cs, func(x, _ float64) bool { return x < 32 }), math.Log(2)/math.Log(2*256.0/240), 0.02)

	chunks.Remove(1)
	chunks.Remove(15)
	if c, ok := a.DrawAmong(r, coord.Bin{}, &chunks); ok {
		t.Errorf("drew %v from a chunk outside the area", c)
	}
}

func TestRadialSharesPredictTheDraws(t *testing.T) {
	oval := with(shape.Ring(shape.Ellipse, 2000, 4000), func(s *shape.Spec) { s.MinRadiusZ, s.MaxRadiusZ = 100, 3000 })
	a := area(t, normal(oval, 0.4, 0.3), coord.Border{CenterX: 2000, Size: 5000})
	cs, got := inside(a, 30_000), make([]float64, 5)
	for _, c := range cs {
		got[int(a.Radial(c)*5)] += 1 / float64(len(cs))
	}
	for i, want := range a.RadialShares(5) {
		near(t, "a band's share", got[i], want, 0.01)
	}
}

func BenchmarkDraw(b *testing.B) {
	circle := shape.Ring(shape.Circle, 500, 5000)
	for name, a := range map[string]*shape.Area{
		"flat":        area(b, circle, coord.DefaultBorder),
		"normal":      area(b, normal(circle, 0.5, 0.125), coord.DefaultBorder),
		"exponential": area(b, exponential(circle, 2), coord.DefaultBorder),
		"square":      area(b, shape.Ring(shape.Square, 500, 5000), coord.DefaultBorder),
		"clipped":     area(b, circle, coord.Border{Size: 8000}),
		"polygon":     area(b, horseshoe, coord.DefaultBorder),
	} {
		b.Run(name, func(b *testing.B) {
			r := rand.New(rand.NewChaCha8([32]byte{}))
			for b.Loop() {
				a.Draw(r)
			}
		})
	}
}

func BenchmarkDrawAmong(b *testing.B) {
	a, r := area(b, shape.Ring(shape.Circle, 500, 5000), coord.DefaultBorder), rand.New(rand.NewChaCha8([32]byte{}))
	var chunks coord.ChunkSet
	for i := range 32 {
		chunks.Add(i * 33)
	}
	for b.Loop() {
		a.DrawAmong(r, coord.Bin{X: 3, Z: -2}, &chunks)
	}
}

func BenchmarkNew(b *testing.B) {
	for name, radius := range map[string]float64{"radius=5000": 5000, "radius=29000000": huge} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				area(b, shape.Ring(shape.Circle, 500, radius), coord.DefaultBorder)
			}
		})
	}
}

package fidelity_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/fidelity"
	"github.com/landfall-rtp/landfall/regions/shape"
)

// land is a coast of lakes and bays, with about 40% water.
func land(c coord.Chunk) bool {
	return math.Sin(float64(c.X)/7)+math.Cos(float64(c.Z)/5+float64(c.X)/19) > -0.2
}

type region struct {
	area   *shape.Area
	target *fidelity.Target
	safe   func(coord.Chunk) bool
}

func newRegion(t testing.TB, s shape.Spec, border coord.Border, safe func(coord.Chunk) bool) region {
	t.Helper()
	area, err := shape.New(s, border)
	if err != nil {
		t.Fatal(err)
	}
	target, err := fidelity.NewTarget(s, border, safe)
	if err != nil {
		t.Fatal(err)
	}
	return region{area, target, safe}
}

// accepts judges a chunk as a worker does, without asking the target.
func (g region) accepts(c coord.Chunk) bool {
	for i := 0; i < 14*14 && (g.safe == nil || g.safe(c)); i++ {
		if g.area.Contains(c.Column(1+i%14, 1+i/14)) {
			return true
		}
	}
	return false
}

// landings draws until 10,000 have landed. A biased sampler moves each draw first.
func (g region) landings(seed uint64, move func(coord.Column) (coord.Column, bool)) (cs []coord.Column) {
	r := rand.New(rand.NewPCG(seed, 1))
	for len(cs) < 10_000 {
		d := g.area.Draw(r)
		if d.Inside && move != nil {
			d.Column, d.Inside = move(d.Column)
		}
		if d.Inside && g.accepts(d.Column.Chunk()) {
			cs = append(cs, d.Column)
		}
	}
	return cs
}

// checkUniform fails unless p-values could be uniform, by the Dvoretzky-Kiefer-
// Wolfowitz bound at one in a thousand.
func checkUniform(t *testing.T, name string, ps []float64) {
	t.Helper()
	slices.Sort(ps)
	n, gap := float64(len(ps)), 0.0
	for i, p := range ps {
		gap = max(gap, p-float64(i)/n, float64(i+1)/n-p)
	}
	low, _ := slices.BinarySearch(ps, 0.05)
	t.Logf("%s: %d p-values, %.1f%% under 0.05, largest gap from uniform %.3f", name, len(ps), 100*float64(low)/n, gap)
	if gap > math.Sqrt(math.Log(2000)/2/n) || math.Abs(float64(low)-0.05*n) > 3.3*math.Sqrt(0.05*0.95*n) {
		t.Errorf("%s: the p-values are not uniform", name)
	}
}

func outlines() []shape.Spec {
	specs := []shape.Spec{shape.Ring(shape.Circle, 200, 900), shape.Ring(shape.Square, 450, 900), shape.Ring(shape.Circle, 0, 900)}
	for _, kind := range []shape.Kind{shape.Square, shape.Rectangle, shape.Ellipse} {
		s := shape.Ring(kind, 100, 900)
		s.CenterX, s.CenterZ, s.Rotation = -101.5, 77, 25
		if kind != shape.Square {
			s.MinRadiusZ, s.MaxRadiusZ = 300, 500
		}
		specs = append(specs, s)
	}
	horseshoe := shape.Ring(shape.Polygon, 0, 0)
	horseshoe.Rotation = -10
	horseshoe.Vertices = []coord.Column{
		{X: -900, Z: -800}, {X: 900, Z: -700}, {X: 800, Z: 800}, {X: 300, Z: 900},
		{X: 300, Z: -100}, {X: -300, Z: -200}, {X: -300, Z: 900}, {X: -900, Z: 500},
	}
	return append(specs, horseshoe)
}

var laws = []shape.Distribution{
	{Law: shape.Flat},
	{Law: shape.Normal, Mean: 0.5, Deviation: 0.125},
	{Law: shape.Exponential, Exponent: 3},
	{Law: shape.Exponential, Exponent: 0.5},
}

func TestEveryShapeAndDistributionFitsItsLaw(t *testing.T) {
	var chi, ks []float64
	for i, s := range outlines() {
		for j, law := range laws {
			if testing.Short() && (i+j)%len(laws) != 0 {
				continue
			}
			s.Distribution = law
			for name, g := range map[string]region{
				"whole":            newRegion(t, s, coord.DefaultBorder, nil),
				"clipped, coastal": newRegion(t, s, coord.Border{CenterX: 333, CenterZ: -250, Size: 1001}, land),
			} {
				cs := g.landings(uint64(100*i+10*j+len(name)), nil)
				c, k := g.target.ChiSquare(cs), g.target.KS(cs)
				chi, ks = append(chi, c), append(ks, k)
				// Some of this many faithful runs must fall under 0.05, but hardly so far.
				if min(c, k) < 0.0005 {
					t.Errorf("%s %+v: chi-square p = %.2g, KS p = %.2g", name, s, c, k)
				}
			}
		}
	}
	checkUniform(t, "chi-square", chi)
	checkUniform(t, "KS", ks)
}

func TestSliversOfHugeRegionsFitTheirLaw(t *testing.T) {
	for _, kind := range []shape.Kind{shape.Circle, shape.Square} {
		for i, law := range laws {
			if testing.Short() && i > 0 {
				break
			}
			s := shape.Ring(kind, 500, 29_000_000)
			s.Distribution = law
			for _, border := range []coord.Border{{CenterX: 100, Size: 1500}, {CenterX: -29_000_400, CenterZ: -50_000, Size: 1000}} {
				g := newRegion(t, s, border, nil)
				cs := g.landings(1, nil)
				if c, k := g.target.ChiSquare(cs), g.target.KS(cs); min(c, k) < 0.0005 {
					t.Errorf("%s %+v in %+v: chi-square p = %.2g, KS p = %.2g", kind, law, border, c, k)
				}
			}
		}
	}
}

func TestPValuesAreUniformForAFaithfulSampler(t *testing.T) {
	g := newRegion(t, shape.Ring(shape.Circle, 200, 900), coord.DefaultBorder, land)
	seeds := uint64(400)
	if testing.Short() {
		seeds = 20
	}
	var chi, ks []float64
	for seed := range seeds {
		cs := g.landings(seed, nil)
		chi, ks = append(chi, g.target.ChiSquare(cs)), append(ks, g.target.KS(cs))
	}
	checkUniform(t, "chi-square", chi)
	checkUniform(t, "KS", ks)
}

func TestBiasedSamplersAreRejected(t *testing.T) {
	s := shape.Ring(shape.Circle, 200, 900)
	g := newRegion(t, s, coord.DefaultBorder, land)
	reshaped := func(change func(*shape.Spec)) []coord.Column {
		s := s
		change(&s)
		return newRegion(t, s, coord.DefaultBorder, land).landings(1, nil)
	}
	for name, cs := range map[string][]coord.Column{
		"a spiral walk to the next safe chunk": g.landings(1, func(c coord.Column) (coord.Column, bool) {
			r, angle := math.Hypot(float64(c.X), float64(c.Z)), math.Atan2(float64(c.Z), float64(c.X))
			for !land(c.Chunk()) {
				r, angle = r+16*16/(2*math.Pi*r), angle+16/r
				c = coord.Column{X: int32(r * math.Cos(angle)), Z: int32(r * math.Sin(angle))}
			}
			return c, true
		}),
		"skipping half the ground":       g.landings(1, func(c coord.Column) (coord.Column, bool) { return c, c.X < 0 }),
		"dropping a quarter of one half": g.landings(1, func(c coord.Column) (coord.Column, bool) { return c, c.X < 0 || c.Z&3 != 0 }),
		"a slight pull inward": reshaped(func(s *shape.Spec) {
			s.Distribution = shape.Distribution{Law: shape.Exponential, Exponent: 1.3}
		}),
		"an ignored hole":      reshaped(func(s *shape.Spec) { s.MinRadius = 0 }),
		"one landing far away": append(g.landings(1, nil), coord.Column{X: -1e6}),
	} {
		if c, k := g.target.ChiSquare(cs), g.target.KS(cs); max(c, k) > 0.001 {
			t.Errorf("%s passes: chi-square p = %.2g, KS p = %.2g", name, c, k)
		}
	}
}

func TestSharesMatchTheFormulas(t *testing.T) {
	// The square's edges and the cut lie between chunks, so the share is known exactly.
	const cut = 640.0
	phi := func(t float64) float64 { return math.Erf((t - 0.5) / 0.125 / math.Sqrt2) }
	for _, a := range []float64{0, 320} {
		s := shape.Ring(shape.Square, a, 1600)
		area := (cut*cut - a*a) / (1600*1600 - a*a)
		for i, want := range []float64{area, (phi((cut-a)/(1600-a)) - phi(0)) / (phi(1) - phi(0)), math.Cbrt(area), area * area} {
			s.Distribution = laws[i]
			got := newRegion(t, s, coord.DefaultBorder, nil).target.Share(func(c coord.Chunk) bool {
				return max(c.X, -1-c.X, c.Z, -1-c.Z) < cut/16
			})
			if !(math.Abs(got-want) < 0.001) {
				t.Errorf("%+v from %v: the share is %.5f, want %.5f", laws[i], a, got, want)
			}
		}
	}
}

func TestAChunkWithOnlyItsEdgeInsideGetsNoLandings(t *testing.T) {
	for radius, want := range map[float64]bool{161: false, 162: true} {
		target := newRegion(t, shape.Ring(shape.Square, 0, radius), coord.DefaultBorder, nil).target
		if got := target.Chance(coord.Chunk{X: 10}); got > 0 != want {
			t.Errorf("radius %v: the chunk at x = 160 has chance %v", radius, got)
		}
	}
}

func TestImpossibleTargetsAreRefused(t *testing.T) {
	circle := shape.Ring(shape.Circle, 100, 300)
	for name, tc := range map[string]struct {
		spec   shape.Spec
		border coord.Border
		safe   func(coord.Chunk) bool
	}{
		"invalid":    {shape.Ring(shape.Circle, 9, 1), coord.DefaultBorder, nil},
		"too large":  {shape.Ring(shape.Circle, 0, 29e6), coord.DefaultBorder, nil},
		"no overlap": {circle, coord.Border{CenterX: 1e6, Size: 100}, nil},
		"all unsafe": {circle, coord.DefaultBorder, func(coord.Chunk) bool { return false }},
	} {
		if _, err := fidelity.NewTarget(tc.spec, tc.border, tc.safe); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func BenchmarkNewTarget(b *testing.B) {
	for _, law := range laws[:3] {
		b.Run(fmt.Sprintf("%s,radius=5000", law.Law), func(b *testing.B) {
			s := shape.Ring(shape.Circle, 500, 5000)
			s.Distribution = law
			for b.Loop() {
				newRegion(b, s, coord.DefaultBorder, nil)
			}
		})
	}
}

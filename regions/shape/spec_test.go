package shape_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/shape"
)

func polygon(xz ...int32) shape.Spec {
	s := shape.Ring(shape.Polygon, 0, 0)
	for i := 0; i < len(xz); i += 2 {
		s.Vertices = append(s.Vertices, coord.Column{X: xz[i], Z: xz[i+1]})
	}
	return s
}

func with(s shape.Spec, change func(*shape.Spec)) shape.Spec {
	change(&s)
	return s
}

func normal(s shape.Spec, mean, deviation float64) shape.Spec {
	s.Distribution = shape.Distribution{Law: shape.Normal, Mean: mean, Deviation: deviation}
	return s
}

func exponential(s shape.Spec, exponent float64) shape.Spec {
	s.Distribution = shape.Distribution{Law: shape.Exponential, Exponent: exponent}
	return s
}

func TestMistakesNameTheirSetting(t *testing.T) {
	circle, ellipse := shape.Ring(shape.Circle, 500, 5000), shape.Ring(shape.Ellipse, 500, 5000)
	tooMany := polygon()
	for i := range int32(shape.MaxVertices + 1) {
		tooMany.Vertices = append(tooMany.Vertices, coord.Column{X: i, Z: i * i})
	}
	for name, tc := range map[string]struct {
		spec        shape.Spec
		field, says string
	}{
		"unknown shape":       {shape.Ring("blob", 1, 10), "shape", `"blob"`},
		"inner above outer":   {shape.Ring(shape.Circle, 6000, 5000), "minRadius", "maxRadius 5000"},
		"inner equals outer":  {shape.Ring(shape.Square, 500, 500), "minRadius", "no room"},
		"negative radius":     {shape.Ring(shape.Circle, -1, 500), "minRadius", "from 0"},
		"endless radius":      {shape.Ring(shape.Circle, 0, math.Inf(1)), "maxRadius", "100000000"},
		"centre not a number": {with(circle, func(s *shape.Spec) { s.CenterZ = math.NaN() }), "centerZ", "NaN"},
		"oval circle":         {with(circle, func(s *shape.Spec) { s.MaxRadiusZ = 100 }), "maxRadiusZ", "ellipse"},
		"ring with vertices":  {with(circle, func(s *shape.Spec) { s.Vertices = make([]coord.Column, 3) }), "vertices", "polygon"},
		"no second radius":    {with(ellipse, func(s *shape.Spec) { s.MaxRadiusZ = 0 }), "maxRadiusZ", "from 2"},
		"flat hole":           {with(ellipse, func(s *shape.Spec) { s.MinRadiusZ = 0 }), "minRadiusZ", "both"},
		"rotation":            {with(ellipse, func(s *shape.Spec) { s.Rotation = 1000 }), "rotation", "360"},
		"unknown law":         {with(circle, func(s *shape.Spec) { s.Distribution.Law = "bell" }), "distribution", `"bell"`},
		"mean in blocks":      {normal(circle, 2500, 0.1), "mean", "0 to 1"},
		"no deviation":        {normal(circle, 0.5, 0), "deviation", "0.001"},
		"no exponent":         {exponential(circle, 0), "exponent", "0.01"},
		"two corners":         {polygon(0, 0, 9, 9, 0, 0), "vertices", "2 distinct"},
		"too many corners":    {tooMany, "vertices", "1024"},
		"beyond the world":    {polygon(0, 0, 9, 0, 0, math.MinInt32), "vertices", "out of range"},
		"bow tie":             {polygon(0, 0, 100, 100, 100, 0, 0, 100), "vertices", "from 0,0 to 100,100 meets"},
		"a line":              {polygon(0, 0, 50, 50, 100, 100), "vertices", "meets"},
		"spike":               {polygon(0, 0, 200, 0, 100, 0, 100, 100), "vertices", "meets"},
		"pinched":             {polygon(0, 0, 100, 0, 50, 50, 100, 100, 0, 100, 50, 50), "vertices", "meets"},
	} {
		_, err := shape.New(tc.spec, coord.DefaultBorder)
		fe, ok := errors.AsType[*shape.FieldError](err)
		if !ok || fe.Field != tc.field || fe.Remedy == "" || !strings.Contains(err.Error(), tc.says) {
			t.Errorf("%s: got %v, want an error in %s that says %s", name, err, tc.field, tc.says)
		}
	}
}

func TestPolygonsReadTheSameHoweverTheyAreListed(t *testing.T) {
	for name, s := range map[string]shape.Spec{
		"clockwise":     polygon(-10, -10, 10, -10, 10, 10, -10, 10),
		"anticlockwise": polygon(-10, 10, 10, 10, 10, -10, -10, -10),
		"closed":        polygon(-10, -10, 10, -10, 10, 10, -10, 10, -10, -10),
		"redundant":     polygon(-10, -10, 0, -10, 10, -10, 10, -10, 10, 10, -10, 10),
	} {
		a := area(t, s, coord.DefaultBorder)
		want := rect(-10, -10, 9, 9)
		for c := range columns(rect(-12, -12, 12, 12)) {
			if a.Contains(c) != want.Contains(c) {
				t.Errorf("%s: Contains(%v) = %v", name, c, a.Contains(c))
			}
		}
	}
}

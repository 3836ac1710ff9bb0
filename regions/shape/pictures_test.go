package shape_test

import (
	"bytes"
	"flag"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/shape"
)

var update = flag.Bool("update", false, "redraw the pictures in docs/images")

var horseshoe = polygon(-4500, -4000, 4500, -4000, 4500, 4000, 1500, 4500, 1500, -500, -1500, -500, -1500, 4500, -4500, 2500)

// TestPictures holds the manual's pictures to what the sampler draws.
func TestPictures(t *testing.T) {
	circle := shape.Ring(shape.Circle, 1500, 5000)
	oblong := func(kind shape.Kind, rotation float64) shape.Spec {
		return with(shape.Ring(kind, 1000, 4500), func(s *shape.Spec) { s.MaxRadiusZ, s.Rotation = 2500, rotation })
	}
	for name, s := range map[string]shape.Spec{
		"circle":    circle,
		"square":    shape.Ring(shape.Square, 1500, 5000),
		"rectangle": oblong(shape.Rectangle, 0),
		"ellipse":   oblong(shape.Ellipse, 30),
		"polygon":   horseshoe,
		"normal":    normal(circle, 0.5, 0.125),
		"inward":    exponential(circle, 3),
		"outward":   exponential(circle, 0.3),
	} {
		img, path := plot(area(t, s, coord.DefaultBorder)), filepath.Join("..", "..", "docs", "images", "shape-"+name+".png")
		if *update {
			var buf bytes.Buffer
			if err := png.Encode(&buf, img); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, buf.Bytes(), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		saved, err := png.Decode(bytes.NewReader(data))
		if p, ok := saved.(*image.Paletted); err != nil || !ok || !bytes.Equal(p.Pix, img.Pix) {
			t.Errorf("%s is out of date; run this test with -update", path)
		}
	}
}

// plot draws an area, and a dot for each of 3,000 draws.
func plot(a *shape.Area) *image.Paletted {
	const side, blocks = 150, 70 // pixels, and blocks to a pixel
	img := image.NewPaletted(image.Rect(0, 0, side, side), color.Palette{
		color.Transparent, color.RGBA{0xdc, 0xe9, 0xdf, 0xff}, color.RGBA{0x14, 0x53, 0x2d, 0xff},
	})
	for p := range columns(rect(0, 0, side-1, side-1)) {
		if a.Contains(coord.Column{X: (p.X-side/2)*blocks + blocks/2, Z: (p.Z-side/2)*blocks + blocks/2}) {
			img.SetColorIndex(int(p.X), int(p.Z), 1)
		}
	}
	for _, c := range inside(a, 3000) {
		img.SetColorIndex(int(c.X+side/2*blocks)/blocks, int(c.Z+side/2*blocks)/blocks, 2)
	}
	return img
}

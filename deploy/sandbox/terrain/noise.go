package terrain

import (
	"math"
	"math/rand/v2"

	"github.com/landfall-rtp/landfall/messages/coord"
)

// field is one seeded source of noise.
type field uint64

// sub returns the n-th field that is independent of f.
func (f field) sub(n uint64) field { return field(mix(uint64(f) + n*0x9e3779b97f4a7c15)) }

func mix(h uint64) uint64 {
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}

func (f field) hash(x, z int32) uint64 {
	return mix(uint64(f) ^ mix(uint64(uint32(x))<<32|uint64(uint32(z))))
}

// white is uniform on [0, 1), and independent from point to point.
func (f field) white(x, z int32) float64 { return float64(f.hash(x, z)>>11) / (1 << 53) }

// smooth lies in [0, 1), and varies over about scale blocks.
func (f field) smooth(x, z, scale float64) float64 {
	x, z = x/scale, z/scale
	x0, z0 := math.Floor(x), math.Floor(z)
	i, j, u, v := int32(x0), int32(z0), ease(x-x0), ease(z-z0)
	return lerp(lerp(f.white(i, j), f.white(i+1, j), u), lerp(f.white(i, j+1), f.white(i+1, j+1), u), v)
}

// rough is smooth with a ragged edge.
func (f field) rough(x, z, scale float64) float64 {
	return 0.8*f.smooth(x, z, scale) + 0.2*(f+1).smooth(x, z, scale/4.3)
}

// dice returns the randomness with which one chunk is decorated.
func (f field) dice(at coord.Chunk) *rand.Rand {
	return rand.New(rand.NewPCG(f.hash(at.X, at.Z), uint64(f)))
}

func ease(t float64) float64       { return t * t * (3 - 2*t) }
func lerp(a, b, t float64) float64 { return a + (b-a)*t }

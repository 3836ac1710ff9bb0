package terrain

import (
	"cmp"
	"sync"

	"github.com/landfall-rtp/landfall/deploy/sandbox/voxel"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// PlotY is the height of a player's feet on a [Plot].
const PlotY = 64

// Plot is a level chunk that is the same all over.
type Plot struct {
	Biome string
	// Surface is the state of the top block.
	Surface string
}

// Some plots. Lava lies in plains, so that no biome lookup can foresee it.
var (
	Meadow = Plot{plains, grass}
	Lava   = Plot{plains, lava}
	Ocean  = Plot{"minecraft:ocean", water}
)

// Plots is a terrain of level chunks, for tests that must know exactly which are safe.
type Plots struct {
	// At returns the plot at a position.
	At func(coord.Chunk) Plot
	// Listed is what [Terrain.Biomes] returns.
	Listed []string

	built sync.Map // of plotKey to *voxel.Chunk
}

type plotKey struct {
	Plot
	voxel.Heights
}

// Flat returns plains that are safe everywhere.
func Flat() *Plots {
	return &Plots{At: func(coord.Chunk) Plot { return Meadow }, Listed: []string{plains}}
}

// Mix is the shares in which [Scatter] deals plots.
type Mix struct {
	// Unsafe is the share of chunks that are Hazard, which is [Lava] by default.
	Unsafe float64
	Hazard Plot
	// Rare is the share of all chunks that are safe and in RareBiome, which is a
	// cherry grove by default.
	Rare      float64
	RareBiome string
}

// Scatter returns meadows among which other plots are dealt, each chunk by itself.
func Scatter(seed uint64, mix Mix) *Plots {
	hazard := cmp.Or(mix.Hazard, Lava)
	rare := Plot{cmp.Or(mix.RareBiome, "minecraft:cherry_grove"), grass}
	deal := field(seed).sub(1)
	p := &Plots{Listed: []string{plains}, At: func(at coord.Chunk) Plot {
		switch u := deal.white(at.X, at.Z); {
		case u < mix.Rare:
			return rare
		case u >= 1-mix.Unsafe:
			return hazard
		}
		return Meadow
	}}
	if mix.Rare > 0 {
		p.Listed = append(p.Listed, rare.Biome)
	}
	if mix.Unsafe > 0 && hazard.Biome != plains {
		p.Listed = append(p.Listed, hazard.Biome)
	}
	return p
}

// Generate implements [Terrain].
func (p *Plots) Generate(at coord.Chunk, h voxel.Heights) *voxel.Chunk {
	key := plotKey{p.At(at), h}
	if c, ok := p.built.Load(key); ok {
		return c.(*voxel.Chunk)
	}
	c := voxel.New(h, key.Biome)
	c.Layer(h.MinY, PlotY-1, stone)
	c.Layer(h.MinY, h.MinY, bedrock)
	c.Layer(PlotY-4, PlotY-2, dirt)
	c.Layer(PlotY-1, PlotY-1, key.Surface)
	if h.Roof != 0 {
		c.Layer(h.Roof, h.Roof, bedrock)
	}
	p.built.Store(key, c)
	return c
}

// BiomesAt implements [Terrain].
func (p *Plots) BiomesAt(at coord.Chunk) []string { return []string{p.At(at).Biome} }

// Biomes implements [Terrain].
func (p *Plots) Biomes() []string { return p.Listed }

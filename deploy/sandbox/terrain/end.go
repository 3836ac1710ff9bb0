package terrain

import (
	"math"

	"github.com/landfall-rtp/landfall/deploy/sandbox/voxel"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// End returns void, with one island at the origin and others from 1,024 blocks out.
func End(seed uint64) Terrain { return end{field(seed).sub(21)} }

type end struct{ islands field }

const (
	mainIsland   = 100
	outerIslands = 1024
	islandTop    = 60
)

// depth is the thickness of the island at a place, if it is positive.
func (e end) depth(x, z float64) float64 {
	if r := math.Hypot(x, z); r < outerIslands {
		return (mainIsland - r) / 4
	}
	return (e.islands.rough(x, z, 140) - 0.64) * 100
}

func (e end) biome(x, z float64) string {
	switch depth := e.depth(x, z); {
	case math.Hypot(x, z) < outerIslands:
		return "minecraft:the_end"
	case depth > 8:
		return "minecraft:end_highlands"
	case depth > 0:
		return "minecraft:end_midlands"
	case depth > -8:
		return "minecraft:end_barrens"
	}
	return "minecraft:small_end_islands"
}

func (e end) Biomes() []string {
	return []string{
		"minecraft:end_barrens", "minecraft:end_highlands", "minecraft:end_midlands",
		"minecraft:small_end_islands", "minecraft:the_end",
	}
}

func (e end) BiomesAt(at coord.Chunk) []string { return distinct(biomeCells(at, e.biome)) }

func (e end) Generate(at coord.Chunk, h voxel.Heights) *voxel.Chunk {
	biomes := biomeCells(at, e.biome)
	c := voxel.New(h, biomes[0])
	c.SetBiomes(&biomes)
	for column, depth := range relief(at, e.depth) {
		if depth > 0 {
			c.Fill(column&15, column>>4, islandTop-depth, islandTop+depth/8, "minecraft:end_stone")
		}
	}
	return c
}

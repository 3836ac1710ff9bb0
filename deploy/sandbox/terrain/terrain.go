// Package terrain generates the sandbox's ground. Every terrain is a pure
// function of its seed and the position, and is safe for concurrent use.
package terrain

import (
	"slices"

	"github.com/landfall-rtp/landfall/deploy/sandbox/voxel"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// Terrain is a world generator.
type Terrain interface {
	// Generate returns the chunk at a position. It may be shared with others.
	Generate(at coord.Chunk, h voxel.Heights) *voxel.Chunk
	// BiomesAt returns the distinct biomes that Generate would put in a chunk.
	BiomesAt(at coord.Chunk) []string
	// Biomes returns every biome that BiomesAt can. With none, the world has no
	// biome lookup.
	Biomes() []string
}

// Natural returns ground like the game's own for a dimension's key: a [Nether],
// an [End], or else an [Overworld].
func Natural(dimension string, seed uint64) Terrain {
	switch dimension {
	case "minecraft:the_nether":
		return Nether(seed)
	case "minecraft:the_end":
		return End(seed)
	}
	return Overworld(seed)
}

const (
	air     = "minecraft:air"
	bedrock = "minecraft:bedrock"
	stone   = "minecraft:stone"
	dirt    = "minecraft:dirt"
	sand    = "minecraft:sand"
	grass   = "minecraft:grass_block[snowy=false]"
	water   = "minecraft:water[level=0]"
	lava    = "minecraft:lava[level=0]"
	plains  = "minecraft:plains"
)

// seaLevel is the height of the sea's top block.
const seaLevel = 62

// biomeCells returns the biome of each of a chunk's 4×4 columns of cells.
func biomeCells(at coord.Chunk, biome func(x, z float64) string) (cells [16]string) {
	for i := range cells {
		c := at.Column(i&3<<2, i>>2<<2)
		cells[i] = biome(float64(c.X), float64(c.Z))
	}
	return cells
}

func distinct(cells [16]string) []string {
	slices.Sort(cells[:])
	return slices.Clone(slices.Compact(cells[:]))
}

// relief returns a height for each column of a chunk, by z<<4 | x, interpolated
// between every fourth.
func relief(at coord.Chunk, height func(x, z float64) float64) (columns [256]int) {
	var lattice [5][5]float64
	corner := at.Column(0, 0)
	for i := range 25 {
		lattice[i/5][i%5] = height(float64(corner.X)+float64(i%5*4), float64(corner.Z)+float64(i/5*4))
	}
	for i := range columns {
		x, z := i&15, i>>4
		near, far, along := &lattice[z>>2], &lattice[z>>2+1], float64(x&3)/4
		columns[i] = int(lerp(lerp(near[x>>2], near[x>>2+1], along), lerp(far[x>>2], far[x>>2+1], along), float64(z&3)/4))
	}
	return columns
}

// cellOf returns the biome cell of the column z<<4 | x.
func cellOf(column int) int { return column>>6<<2 | column&15>>2 }

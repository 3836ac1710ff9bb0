package terrain

import (
	"cmp"
	"slices"

	"github.com/landfall-rtp/landfall/deploy/sandbox/voxel"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// Nether returns one great cavern under a bedrock roof, with lava seas, solid
// walls, fire and magma.
func Nether(seed uint64) Terrain {
	f := field(seed)
	return nether{f.sub(11), f.sub(12), f.sub(13), f.sub(14)}
}

type nether struct{ floors, ceilings, climate, decor field }

const (
	netherrack = "minecraft:netherrack"
	lavaLevel  = 31
)

var (
	netherBiomes = []string{
		"minecraft:soul_sand_valley", "minecraft:crimson_forest", "minecraft:nether_wastes",
		"minecraft:warped_forest", "minecraft:basalt_deltas",
	}
	netherFloors = map[string]string{
		"minecraft:soul_sand_valley": "minecraft:soul_soil",
		"minecraft:crimson_forest":   "minecraft:crimson_nylium",
		"minecraft:nether_wastes":    netherrack,
		"minecraft:warped_forest":    "minecraft:warped_nylium",
		"minecraft:basalt_deltas":    "minecraft:blackstone",
	}
)

func (n nether) biome(x, z float64) string {
	return netherBiomes[int(float64(len(netherBiomes))*n.climate.smooth(x, z, 250))]
}

func (n nether) Biomes() []string                 { return slices.Clone(netherBiomes) }
func (n nether) BiomesAt(at coord.Chunk) []string { return distinct(biomeCells(at, n.biome)) }

func (n nether) Generate(at coord.Chunk, h voxel.Heights) *voxel.Chunk {
	biomes := biomeCells(at, n.biome)
	floor := relief(at, func(x, z float64) float64 { return 14 + 44*n.floors.rough(x, z, 120) })
	ceiling := relief(at, func(x, z float64) float64 { return 24 + 64*n.ceilings.smooth(x, z, 70) })
	roof := cmp.Or(h.Roof, 127)
	c := voxel.New(h, biomes[0])
	c.SetBiomes(&biomes)
	c.Layer(h.MinY, roof, netherrack)
	c.Layer(h.MinY, h.MinY, bedrock)
	c.Layer(roof, roof, bedrock)
	for column, y := range floor {
		x, z, top := column&15, column>>4, min(ceiling[column], roof-2)
		if y < top {
			c.Set(x, y, z, netherFloors[biomes[cellOf(column)]])
			c.Fill(x, z, y+1, min(top, lavaLevel), lava)
			c.Fill(x, z, max(y, lavaLevel)+1, top, air)
		}
	}
	dice := n.decor.dice(at)
	for i := range 4 {
		column := dice.IntN(256)
		switch x, y, z := column&15, floor[column], column>>4; {
		case y < lavaLevel || y >= ceiling[column]:
		case i == 0:
			c.Set(x, y+1, z, "minecraft:fire[age=0,east=false,north=false,south=false,up=false,west=false]")
		default:
			c.Set(x, y, z, "minecraft:magma_block")
		}
	}
	return c
}

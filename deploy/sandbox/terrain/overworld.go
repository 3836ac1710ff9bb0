package terrain

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/landfall-rtp/landfall/deploy/sandbox/voxel"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// Overworld returns continents with rivers, woods and lava pools. About 40% is
// ocean, in bodies some hundreds to thousands of blocks across.
func Overworld(seed uint64) Terrain {
	f := field(seed)
	return overworld{f.sub(1), f.sub(2), f.sub(3), f.sub(4), f.sub(5), f.sub(6)}
}

type overworld struct{ land, hills, rivers, heat, rain, decor field }

// cover is what lies and grows on a biome's ground.
type cover struct {
	top, under string
	plant      string
	wood       string
	trees      int // tries in a chunk
}

const shortGrass = "minecraft:short_grass"

var covers = map[string]cover{
	"minecraft:ocean":        {top: sand, under: sand},
	"minecraft:deep_ocean":   {top: "minecraft:gravel", under: stone},
	"minecraft:river":        {top: sand, under: dirt},
	"minecraft:beach":        {top: sand, under: sand},
	"minecraft:desert":       {top: sand, under: "minecraft:sandstone", plant: "minecraft:cactus[age=0]"},
	"minecraft:snowy_plains": {top: "minecraft:snow_block", under: dirt, plant: "minecraft:snow[layers=1]"},
	"minecraft:plains":       {grass, dirt, shortGrass, "oak", 0},
	"minecraft:savanna":      {grass, dirt, shortGrass, "acacia", 1},
	"minecraft:forest":       {grass, dirt, "minecraft:poppy", "oak", 4},
	"minecraft:birch_forest": {grass, dirt, shortGrass, "birch", 4},
	"minecraft:jungle":       {grass, dirt, "minecraft:fern", "jungle", 6},
	"minecraft:taiga":        {grass, dirt, "minecraft:sweet_berry_bush[age=3]", "spruce", 3},
}

// climates gives the inland biome by heat, and then by rain.
var climates = [3][3]string{
	{"minecraft:snowy_plains", "minecraft:taiga", "minecraft:taiga"},
	{plains, "minecraft:forest", "minecraft:birch_forest"},
	{"minecraft:desert", "minecraft:savanna", "minecraft:jungle"},
}

// inland is zero at the coast and negative at sea. 40% of the noise is under the constant.
func (o overworld) inland(x, z float64) float64 { return o.land.rough(x, z, 800) - 0.459 }

// bank is under 1 within a river, and grows with the distance from it.
func (o overworld) bank(x, z float64) float64 { return math.Abs(o.rivers.rough(x, z, 600)-0.5) / 0.01 }

func (o overworld) height(x, z float64) float64 {
	inland := o.inland(x, z)
	if inland < 0 {
		return seaLevel - 1 + max(inland*150, -28)
	}
	hills := 2 + min(inland*150, 28)*o.hills.smooth(x, z, 90)
	return seaLevel + min(hills, 4*(o.bank(x, z)-1))
}

func (o overworld) biome(x, z float64) string {
	switch inland := o.inland(x, z); {
	case inland < -0.15:
		return "minecraft:deep_ocean"
	case inland < 0:
		return "minecraft:ocean"
	case o.bank(x, z) < 1:
		return "minecraft:river"
	case inland < 0.01:
		return "minecraft:beach"
	}
	return climates[int(3*o.heat.smooth(x, z, 900))][int(3*o.rain.smooth(x, z, 500))]
}

func (o overworld) Biomes() []string                 { return slices.Sorted(maps.Keys(covers)) }
func (o overworld) BiomesAt(at coord.Chunk) []string { return distinct(biomeCells(at, o.biome)) }

func (o overworld) Generate(at coord.Chunk, h voxel.Heights) *voxel.Chunk {
	biomes, ground := biomeCells(at, o.biome), relief(at, o.height)
	var cells [16]cover
	for i, biome := range biomes {
		cells[i] = covers[biome]
	}
	c := voxel.New(h, biomes[0])
	c.SetBiomes(&biomes)
	base := slices.Min(ground[:]) - 3
	c.Layer(h.MinY, base, stone)
	c.Layer(h.MinY, h.MinY, bedrock)
	for column, y := range ground {
		x, z, cover := column&15, column>>4, &cells[cellOf(column)]
		c.Fill(x, z, base+1, y-1, cover.under)
		c.Set(x, y, z, cover.top)
		c.Fill(x, z, y+1, seaLevel, water)
	}

	dice := o.decor.dice(at)
	for range 8 {
		column := dice.IntN(256)
		if plant := cells[cellOf(column)].plant; plant != "" && ground[column] > seaLevel {
			c.Set(column&15, ground[column]+1, column>>4, plant)
		}
	}
	if slices.Min(ground[:]) > seaLevel && dice.IntN(30) == 0 {
		pourLava(c, &ground, dice)
		return c
	}
	for range cells[5].trees {
		x, z := 2+dice.IntN(12), 2+dice.IntN(12)
		if y := ground[z<<4|x]; y > seaLevel {
			plantTree(c, x, y+1, z, cells[5].wood)
		}
	}
	return c
}

// pourLava makes a pool, now and then one that fills the chunk.
func pourLava(c *voxel.Chunk, ground *[256]int, dice *rand.Rand) {
	radius := 3 + dice.IntN(9)
	for column, y := range ground {
		if x, z := column&15, column>>4; (x-8)*(x-8)+(z-8)*(z-8) <= radius*radius {
			c.Set(x, y, z, lava)
			c.Set(x, y+1, z, air)
		}
	}
}

func plantTree(c *voxel.Chunk, x, y, z int, wood string) {
	leaves := "minecraft:" + wood + "_leaves[distance=1,persistent=false,waterlogged=false]"
	for i := range 25 {
		dx, dz := i%5-2, i/5-2
		top := y + 4
		if dx*dx+dz*dz <= 2 {
			top++
		}
		c.Fill(x+dx, z+dz, y+3, top, leaves)
	}
	c.Fill(x, z, y, y+4, "minecraft:"+wood+"_log[axis=y]")
}

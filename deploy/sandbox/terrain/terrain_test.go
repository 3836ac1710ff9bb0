package terrain_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/landfall-rtp/landfall/deploy/sandbox/terrain"
	"github.com/landfall-rtp/landfall/deploy/sandbox/voxel"
	"github.com/landfall-rtp/landfall/messages/coord"
)

var heights = map[string]voxel.Heights{
	"minecraft:overworld":  {MinY: -64, Height: 384},
	"minecraft:the_nether": {Height: 256, Roof: 127},
	"minecraft:the_end":    {Height: 256},
}

// scattered returns chunks so far apart that their ground is independent.
func scattered(n int) (chunks []coord.Chunk) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range n {
		chunks = append(chunks, coord.Chunk{X: dice.Int32N(200_000) - 100_000, Z: dice.Int32N(200_000) - 100_000})
	}
	return chunks
}

func share(chunks []coord.Chunk, is func(coord.Chunk) bool) float64 {
	return float64(len(slices.DeleteFunc(slices.Clone(chunks), func(c coord.Chunk) bool { return !is(c) }))) / float64(len(chunks))
}

func within(t *testing.T, what string, got, low, high float64) {
	t.Helper()
	if got < low || got > high {
		t.Errorf("%s = %.4f, want %v to %v", what, got, low, high)
	}
}

func TestTheLookupIsTheGeneratedBiomes(t *testing.T) {
	for key, h := range heights {
		ground, seen := terrain.Natural(key, 7), map[string]bool{}
		for _, at := range append(scattered(400), coord.Chunk{}) {
			biomes := ground.BiomesAt(at)
			if generated := ground.Generate(at, h).Biomes(); !slices.Equal(biomes, generated) {
				t.Fatalf("%s %v: looked up %v, and generated %v", key, at, biomes, generated)
			}
			for _, biome := range biomes {
				seen[biome] = true
			}
		}
		if got, listed := slices.Sorted(maps.Keys(seen)), slices.Sorted(slices.Values(ground.Biomes())); !slices.Equal(got, listed) {
			t.Errorf("%s has %v, and lists %v", key, got, listed)
		}
	}
}

func TestTheSeedDecides(t *testing.T) {
	for key, h := range heights {
		saved := func(seed uint64) (data []byte) {
			for _, at := range scattered(20) {
				data = terrain.Natural(key, seed).Generate(at, h).AppendZlib(data, at, true)
			}
			return data
		}
		if first := saved(1); !bytes.Equal(first, saved(1)) || bytes.Equal(first, saved(2)) {
			t.Errorf("%s does not follow its seed", key)
		}
	}
}

func TestOceanIsTwoFifthsInLargeBodies(t *testing.T) {
	ground := terrain.Overworld(3)
	sea := func(at coord.Chunk) bool { return strings.HasSuffix(ground.BiomesAt(at)[0], "ocean") }
	within(t, "the share of ocean", share(scattered(10_000), sea), 0.38, 0.42)
	within(t, "the share of coasts within 160 blocks", share(scattered(2000), func(at coord.Chunk) bool {
		return sea(at) != sea(coord.Chunk{X: at.X + 10, Z: at.Z})
	}), 0.05, 0.25)
}

func TestTheGroundHasItsHazards(t *testing.T) {
	if testing.Short() {
		t.Skip("it generates thousands of chunks")
	}
	for _, c := range []struct {
		key, block string
		low, high  float64
	}{
		{"minecraft:overworld", "minecraft:water", 0.38, 0.55},
		{"minecraft:overworld", "lava", 0.003, 0.05},
		{"minecraft:overworld", "leaves", 0.15, 0.5},
		{"minecraft:the_nether", "lava", 0.2, 0.6},
		{"minecraft:the_nether", "magma", 0.3, 0.9},
		{"minecraft:the_end", "end_stone", 0.1, 0.35},
	} {
		ground := terrain.Natural(c.key, 5)
		within(t, c.key+" "+c.block, share(scattered(500), func(at coord.Chunk) bool {
			return strings.Contains(strings.Join(ground.Generate(at, heights[c.key]).Sample(true).Blocks.Palette, " "), c.block)
		}), c.low, c.high)
	}
}

func TestScatterDealsItsShares(t *testing.T) {
	ground, chunks := terrain.Scatter(1, terrain.Mix{Unsafe: 0.99, Rare: 0.001}), scattered(100_000)
	within(t, "the safe share", share(chunks, func(at coord.Chunk) bool { return ground.At(at) != terrain.Lava }), 0.009, 0.011)
	within(t, "the rare share", share(chunks, func(at coord.Chunk) bool { return ground.At(at).Biome != "minecraft:plains" }), 0.0007, 0.0013)
}

// BenchmarkChunk generates, samples and compresses one chunk.
func BenchmarkChunk(b *testing.B) {
	run := func(name string, ground terrain.Terrain, h voxel.Heights) {
		b.Run(name, func(b *testing.B) {
			var saved []byte
			chunks := scattered(1000)
			for i := 0; b.Loop(); i++ {
				c := ground.Generate(chunks[i%1000], h)
				c.Sample(h.Roof != 0)
				saved = c.AppendZlib(saved[:0], chunks[i%1000], true)
			}
		})
	}
	run("flat", terrain.Flat(), heights["minecraft:overworld"])
	for key, h := range heights {
		run(strings.TrimPrefix(key, "minecraft:"), terrain.Natural(key, 1), h)
	}
}

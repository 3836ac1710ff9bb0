package mcatest

import (
	"cmp"
	"math/rand/v2"

	"github.com/Tnze/go-mc/nbt"

	"github.com/landfall-rtp/landfall/messages/coord"
)

// A Chunk is the little that a test needs of one. By default it is a finished
// chunk of 26.1 with one section of stone.
type Chunk struct {
	At          coord.Chunk
	Status      string
	DataVersion int32
	// Sections is the one block that fills each, upwards from section Lowest.
	Sections []string
	Lowest   int8
	// Inhabited is stored before the sections, and Padding bytes of noise between.
	Inhabited int64
	Padding   int
}

// NBT returns c, uncompressed.
func (c Chunk) NBT() []byte {
	type compound = map[string]any
	if c.Sections == nil {
		c.Sections = []string{"minecraft:stone"}
	}
	var sections []compound
	for i, block := range c.Sections {
		sections = append(sections, compound{
			"Y":            c.Lowest + int8(i),
			"block_states": compound{"palette": []compound{{"Name": block}}},
			"biomes":       compound{"palette": []string{"minecraft:plains"}},
		})
	}
	return Marshal(struct {
		X             int32 `nbt:"xPos"`
		Z             int32 `nbt:"zPos"`
		Status        string
		InhabitedTime int64
		Padding       []byte
		Sections      []compound `nbt:"sections"`
		DataVersion   int32
	}{c.At.X, c.At.Z, cmp.Or(c.Status, "minecraft:full"), c.Inhabited, Noise(c.Padding), sections, cmp.Or(c.DataVersion, 4790)})
}

// Marshal returns v as NBT.
func Marshal(v any) []byte {
	data, err := nbt.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// Noise returns n bytes that do not compress, the same for the same n.
func Noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n), byte(n >> 8), byte(n >> 16)}).Read(data) // it never fails
	return data
}

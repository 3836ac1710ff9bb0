// Package coord holds the three scales of horizontal position in a Minecraft
// world. They are distinct types so that one cannot be passed for another.
package coord

import (
	"fmt"
	"iter"
)

const (
	// ChunkWidth is the side of a chunk, in blocks.
	ChunkWidth = 16
	// BinWidth is the side of a bin, in chunks.
	BinWidth = 32
	// BinChunks is the number of chunks in a bin.
	BinChunks = BinWidth * BinWidth
	// WorldLimit is the largest distance from the origin, along either axis,
	// at which the game lets a player stand.
	WorldLimit = 29_999_984
)

// Column is a vertical line of blocks.
type Column struct {
	X int32 `json:"x"`
	Z int32 `json:"z"`
}

// Block is the position of one block.
type Block struct {
	X int32 `json:"x"`
	Y int32 `json:"y"`
	Z int32 `json:"z"`
}

// Chunk is a square of 16×16 columns.
type Chunk struct {
	X int32 `json:"x"`
	Z int32 `json:"z"`
}

// Bin is a square of 32×32 chunks: the ground of one region file.
type Bin struct {
	X int32 `json:"x"`
	Z int32 `json:"z"`
}

// Chunk returns the chunk that holds c.
func (c Column) Chunk() Chunk { return Chunk{c.X >> 4, c.Z >> 4} }

// Offset returns c's place within its chunk, each from 0 to 15.
func (c Column) Offset() (x, z int) { return int(c.X & 15), int(c.Z & 15) }

// At returns the block of c at height y.
func (c Column) At(y int32) Block { return Block{c.X, y, c.Z} }

// Column returns the column that holds b.
func (b Block) Column() Column { return Column{b.X, b.Z} }

// Chunk returns the chunk that holds b.
func (b Block) Chunk() Chunk { return b.Column().Chunk() }

// Bin returns the bin that holds c.
func (c Chunk) Bin() Bin { return Bin{c.X >> 5, c.Z >> 5} }

// Slot returns c's index in its bin, in the order of a region file's header.
func (c Chunk) Slot() int { return int(c.X&31 | c.Z&31<<5) }

// Column returns the column at an offset within c, each from 0 to 15.
func (c Chunk) Column(x, z int) Column { return Column{c.X<<4 | int32(x), c.Z<<4 | int32(z)} }

// Chunk returns the chunk in a slot of b. It is the inverse of [Chunk.Slot].
func (b Bin) Chunk(slot int) Chunk { return Chunk{b.X<<5 | int32(slot&31), b.Z<<5 | int32(slot>>5)} }

// Chunks yields the chunks of b in slot order.
func (b Bin) Chunks() iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		for slot := range BinChunks {
			if !yield(b.Chunk(slot)) {
				return
			}
		}
	}
}

func (c Column) String() string { return fmt.Sprintf("column %d,%d", c.X, c.Z) }
func (b Block) String() string  { return fmt.Sprintf("block %d,%d,%d", b.X, b.Y, b.Z) }
func (c Chunk) String() string  { return fmt.Sprintf("chunk %d,%d", c.X, c.Z) }
func (b Bin) String() string    { return fmt.Sprintf("bin %d,%d", b.X, b.Z) }

package chart

import (
	"bytes"
	"fmt"

	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/memory"
)

const (
	tileBits = 9
	// TileWidth is the side of a tile, in pixels.
	TileWidth = 1 << tileBits
	// MaxLevel is the level at which four tiles hold the whole world.
	MaxLevel = 12
)

// Tile names a square of the map. A pixel is 2^Level chunks wide, and X and Z
// count tiles from the origin.
type Tile struct {
	Level int   `json:"level"`
	X     int32 `json:"x"`
	Z     int32 `json:"z"`
}

// Validate refuses a tile that is not in the world.
func (t Tile) Validate() error {
	if t.Level < 0 || t.Level > MaxLevel {
		return fmt.Errorf("a tile's level is from 0 to %d, not %d", MaxLevel, t.Level)
	}
	if n := int32(1) << (MaxLevel - t.Level); min(t.X, t.Z) < -n || max(t.X, t.Z) >= n {
		return fmt.Errorf("tile %d,%d of level %d is outside the world", t.X, t.Z, t.Level)
	}
	return nil
}

// holds reports whether b is in t. No bin is in two tiles.
func (t Tile) holds(b coord.Bin) bool {
	c := b.Chunk(0)
	return c.X>>(t.Level+tileBits) == t.X && c.Z>>(t.Level+tileBits) == t.Z
}

func (t Tile) pixel(c coord.Chunk) int {
	return int(c.Z>>t.Level&(TileWidth-1))<<tileBits | int(c.X>>t.Level&(TileWidth-1))
}

// Draw returns a code for each pixel of a valid tile, row by row.
//
// A pixel of many chunks shows the first that is judged. That keeps the causes
// in proportion, where a majority would hide the scattered ones.
func (c *Chart) Draw(t Tile) []uint8 {
	pixels := c.backdrop(t)
	for _, b := range c.bins {
		if !t.holds(b) {
			continue
		}
		shown := c.shown(b)
		for slot := coord.BinChunks - 1; slot >= 0; slot-- {
			if code := shown[slot]; code != memory.Unknown {
				pixels[t.pixel(b.Chunk(slot))] = code
			}
		}
	}
	return pixels
}

// backdrop draws the ground as if none were judged. It goes by whole files, as
// their headers would show where chunks are being prepared.
func (c *Chart) backdrop(t Tile) []uint8 {
	if c.atlas.Folder == "" {
		return make([]uint8, TileWidth*TileWidth)
	}
	pixels := bytes.Repeat([]uint8{Ungenerated}, TileWidth*TileWidth)
	if c.atlas.Surveyed {
		return pixels
	}
	side := max(1, coord.BinWidth>>t.Level)
	for _, b := range c.atlas.Bins {
		if t.holds(b) {
			for row := range side {
				clear(pixels[t.pixel(b.Chunk(0))+row*TileWidth:][:side])
			}
		}
	}
	return pixels
}

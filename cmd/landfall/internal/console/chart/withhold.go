package chart

import (
	"bytes"
	"slices"

	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/memory"
)

// maxIsland is the ground that preparing two neighbouring spots can generate.
const maxIsland = 2 * 5 * 5

// withhold returns, by bin, the slots that the map must leave out.
//
// Among judged ground, a spot that waits in a queue is one safe chunk of many.
// Anywhere else it is an island, and would show where the next player will land.
// So a small island with safe ground is left out until someone has landed on it.
// Leaving out the queue's own chunks would fail: the holes would show them too.
func withhold(picture *memory.Picture, bins []coord.Bin, landings []coord.Column) map[coord.Bin][]uint16 {
	s := islandSearch{picture: picture, landed: map[coord.Chunk]bool{}, near: map[coord.Bin]*cells{}}
	for _, at := range landings {
		s.landed[at.Chunk()] = true
	}
	withheld := map[coord.Bin][]uint16{}
	for _, b := range bins {
		s.bin, s.cells, s.open = b, picture.Cells(b), coord.ChunkSet{}
		if bytes.IndexByte(s.cells[:], memory.Unknown) < 0 {
			continue
		}
		clear(s.near)
		var seen coord.ChunkSet
		for slot, code := range &s.cells {
			if code == memory.Unknown || seen.Has(slot) {
				continue
			}
			ground, secret := s.explore(b.Chunk(slot))
			for _, c := range ground {
				if c.Bin() != b {
					continue
				}
				if seen.Add(c.Slot()); secret {
					withheld[b] = append(withheld[b], uint16(c.Slot()))
				} else {
					s.open.Add(c.Slot())
				}
			}
		}
	}
	return withheld
}

// islandSearch explores the judged ground that reaches into one bin.
type islandSearch struct {
	picture *memory.Picture
	landed  map[coord.Chunk]bool

	bin   coord.Bin
	cells cells
	near  map[coord.Bin]*cells
	// open is the bin's chunks that are known to be fit to show.
	open   coord.ChunkSet
	ground []coord.Chunk
}

// explore returns chunks that are joined to start, and whether they make a whole
// island that must be withheld. They are valid until the next call.
func (s *islandSearch) explore(start coord.Chunk) (ground []coord.Chunk, secret bool) {
	s.ground = append(s.ground[:0], start)
	for i := 0; i < len(s.ground); i++ {
		at := s.ground[i]
		for _, c := range [...]coord.Chunk{{X: at.X - 1, Z: at.Z}, {X: at.X, Z: at.Z - 1}, {X: at.X + 1, Z: at.Z}, {X: at.X, Z: at.Z + 1}} {
			if c.Bin() == s.bin && s.open.Has(c.Slot()) {
				return s.ground, false
			}
			if s.code(c) != memory.Unknown && !slices.Contains(s.ground, c) {
				s.ground = append(s.ground, c)
			}
		}
		if len(s.ground) > maxIsland || s.landed[at] {
			return s.ground, false
		}
		secret = secret || s.code(at) == memory.Safe
	}
	return s.ground, secret
}

func (s *islandSearch) code(c coord.Chunk) uint8 {
	b := c.Bin()
	if b == s.bin {
		return s.cells[c.Slot()]
	}
	if s.near[b] == nil {
		s.near[b] = new(s.picture.Cells(b))
	}
	return s.near[b][c.Slot()]
}

package search

import (
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions"
)

// shelf holds a biome query's ungenerated draws until there are enough for one
// lookup. Batches double from one, so a common biome is found at once and a
// rare one in few round trips.
type shelf struct {
	waiting, likely []regions.Offer
	batch           int
}

func (s *Search) shelve() Step {
	s.shelf.waiting = append(s.shelf.waiting, s.offer)
	if len(s.shelf.waiting) < s.shelf.batch {
		return s.again()
	}
	s.shelf.batch = min(2*len(s.shelf.waiting), messages.MaxLookupChunks)
	chunks := make([]coord.Chunk, len(s.shelf.waiting))
	for i, o := range s.shelf.waiting {
		chunks[i] = o.Draw.Chunk()
	}
	return Hint{chunks}
}

// sift keeps the shelved draws that are worth a permit, in the order drawn.
func (s *Search) sift(biomes [][]string) Step {
	for i, o := range s.shelf.waiting {
		if i < len(biomes) && regions.Overlap(biomes[i], s.goal.Biomes) {
			s.shelf.likely = append(s.shelf.likely, o)
		} else {
			s.notes = append(s.notes, regions.Note{Draw: o.Draw, Fact: regions.Pruned})
		}
	}
	s.shelf.waiting = nil
	return s.again()
}

func (s *Search) unshelve() Step {
	s.offer, s.held, s.moves = s.shelf.likely[0], false, 0
	s.shelf.likely = s.shelf.likely[1:]
	return s.load(messages.RouteGenerated)
}

package safety

import (
	"math/bits"
	"math/rand/v2"

	"github.com/landfall-rtp/landfall/messages/coord"
)

// inner is the side of the square of columns whose eight neighbours are all in the chunk.
const inner = coord.ChunkWidth - 2

func isInner(x, z int) bool { return min(x, z) >= 1 && max(x, z) <= inner }

// shuffle deals a chunk's inner columns: first the one that a query names, then
// the rest in an order that its salt decides.
type shuffle struct {
	columns [inner * inner]uint8
	first   int
	random  rand.PCG
}

// innerColumns has each one's z in the high four bits, and its x in the low.
var innerColumns = func() (columns [inner * inner]uint8) {
	for i := range columns {
		columns[i] = uint8((1+i/inner)<<4 | (1 + i%inner))
	}
	return columns
}()

func newShuffle(at coord.Chunk, q Query) shuffle {
	s := shuffle{columns: innerColumns, first: -1}
	s.random.Seed(q.Salt, q.Salt)
	if x, z := q.Column.Offset(); q.Column.Chunk() == at && isInner(x, z) {
		s.first = (z-1)*inner + x - 1
	}
	return s
}

// next returns the ith column. Call it for each i in turn.
func (s *shuffle) next(i int) (x, z int) {
	j := s.first
	if i > 0 || j < 0 {
		ahead, _ := bits.Mul64(s.random.Uint64(), uint64(len(s.columns)-i))
		j = i + int(ahead)
	}
	column := s.columns[j]
	s.columns[j] = s.columns[i]
	return int(column & 15), int(column >> 4)
}

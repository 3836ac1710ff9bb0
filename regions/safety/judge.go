package safety

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/landfall-rtp/landfall/anvilpool/chunk"
	"github.com/landfall-rtp/landfall/anvilpool/chunk/memo"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// inner is the side of the square of columns whose eight neighbours are all in the chunk.
const inner = coord.ChunkWidth - 2

// Spot is a place to land.
type Spot struct {
	// At is the block that the feet are in.
	At coord.Block
	// Floor, Feet and Head are the block states that were judged.
	Floor, Feet, Head string
	// Biome is the biome at the feet.
	Biome string
}

// Query is what is asked of a chunk.
type Query struct {
	// Column is the column to take if it is safe.
	Column coord.Column
	// Salt picks among the other safe columns if it is not.
	Salt uint64
	// Within limits the columns that count. Nil is all of them.
	Within func(coord.Column) bool
	// Biomes, if any, are the keys of those in which the spot must be.
	Biomes []string
}

// Verdict is the answer for a whole chunk.
type Verdict struct {
	// Cause is zero if any column that counts is safe, whatever [Query.Biomes].
	// Otherwise it is the commonest cause among them.
	Cause Cause
	// Biomes is the sorted, distinct biomes of the safe columns. It is shared and
	// read-only, and outlives the view.
	Biomes []string
	// Found reports whether Spot is set.
	Found bool
	Spot  Spot
}

// Judge gives the verdict on a chunk. It allocates only for block states and
// sets of biomes that it has not met.
func (e *Engine) Judge(v *chunk.View, q Query) Verdict {
	if cause := e.refuseChunk(v); cause != CauseNone {
		return Verdict{Cause: cause}
	}
	t := e.survey(v)
	defer t.release()

	var (
		counts [Causes]int
		spots  [inner * inner]coord.Block
		n      int
		drawn  = -1
	)
	t.names = t.names[:0]
	for z := 1; z <= inner; z++ {
		for x := 1; x <= inner; x++ {
			column := v.Pos().Column(x, z)
			if q.Within != nil && !q.Within(column) {
				continue
			}
			l := t.land(x, z)
			if counts[l.cause]++; l.cause != CauseNone {
				continue
			}
			if !slices.Contains(t.names, l.biome.name) {
				t.names = append(t.names, l.biome.name)
			}
			if len(q.Biomes) > 0 && !slices.Contains(q.Biomes, l.biome.name) {
				continue
			}
			if column == q.Column {
				drawn = n
			}
			spots[n] = column.At(int32(l.y))
			n++
		}
	}
	if counts[CauseNone] == 0 {
		return Verdict{Cause: commonest(&counts)}
	}
	verdict := Verdict{Biomes: t.sharedNames(), Found: n > 0}
	if verdict.Found {
		if drawn < 0 {
			drawn = pick(q.Salt, n)
		}
		verdict.Spot = spotAt(v, spots[drawn])
	}
	return verdict
}

// refuseChunk returns the cause, if any, that rules out every column at once.
func (e *Engine) refuseChunk(v *chunk.View) Cause {
	switch {
	case !v.Finished():
		return CauseUnfinished
	case e.maxInhabited > 0 && v.Inhabited() > e.maxInhabited:
		return CauseInhabited
	}
	return CauseNone
}

func commonest(counts *[Causes]int) Cause {
	most := slices.Max(counts[:])
	if most == 0 {
		return CauseOutside
	}
	return Cause(slices.Index(counts[:], most))
}

// pick returns a number below n, evenly over salts even if they count up from zero.
func pick(salt uint64, n int) int {
	var mixer rand.PCG
	mixer.Seed(salt, salt)
	high, _ := bits.Mul64(mixer.Uint64(), uint64(n))
	return int(high)
}

func spotAt(v *chunk.View, at coord.Block) Spot {
	x, z := at.Column().Offset()
	y := int(at.Y)
	return Spot{
		At:    at,
		Floor: v.Block(x, y-1, z).String(),
		Feet:  v.Block(x, y, z).String(),
		Head:  v.Block(x, y+1, z).String(),
		Biome: v.Biome(x, y, z),
	}
}

var biomeSets memo.Table[[]string]

// sharedNames returns the one sorted copy of t.names that verdicts share.
func (t *terrain) sharedNames() []string {
	slices.Sort(t.names)
	t.joined = t.joined[:0]
	for _, name := range t.names {
		t.joined = append(append(t.joined, 0), name...)
	}
	return biomeSets.GetBytes(t.joined, func(joined string) []string {
		return slices.Clip(strings.Split(joined[1:], "\x00"))
	})
}

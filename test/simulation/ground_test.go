package simulation

import (
	"github.com/landfall-rtp/landfall/actors/search"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/drawqueue"
	"github.com/landfall-rtp/landfall/regions/safety"
)

type place struct {
	world string
	chunk coord.Chunk
}

// ground is what the worlds hold. It outlasts every process.
type ground struct {
	salt                 uint64
	pregenerated, unsafe float64
	generated            map[place]bool
}

func newGround(e *engine) ground {
	return ground{e.dice.Uint64(), oneOf(e, 0, 0.5, 0.9), oneOf(e, 0, 0.4), map[place]bool{}}
}

// has decides one trait of a chunk, for a share of all chunks.
func (g ground) has(p place, trait uint64, share float64) bool {
	h := g.salt + trait<<56 + uint64(len(p.world))<<48 + uint64(uint16(p.chunk.X))<<16 + uint64(uint16(p.chunk.Z))
	for range 2 {
		h = (h ^ h>>31) * 0x9E3779B97F4A7C15
	}
	return float64(h>>11) < share*(1<<53)
}

func (g ground) onDisk(p place) bool     { return g.has(p, 1, g.pregenerated) }
func (g ground) finished(p place) bool   { return g.onDisk(p) || g.generated[p] }
func (g ground) bad(p place) bool        { return g.has(p, 2, g.unsafe) }
func (g ground) ocean(p place) bool      { return g.bad(p) && g.has(p, 3, 0.5) }
func (g ground) claimed(p place) bool    { return g.has(p, 4, 0.05) }
func (g ground) unreadable(p place) bool { return g.has(p, 5, 0.05) }

// stale is a chunk whose file shows safe ground, whatever is there now.
func (g ground) stale(p place) bool { return g.has(p, 6, 0.1) }

func verdict(d drawqueue.Draw, bad bool) safety.Verdict {
	if bad {
		return safety.Verdict{Cause: safety.CauseBiome}
	}
	return safety.Verdict{Found: true, Spot: safety.Spot{At: coord.Block{X: d.Column.X, Y: 64, Z: d.Column.Z}}}
}

// look is what a worker sees in the files. Half of what is generated is never saved.
func (g ground) look(world string, l search.Look) search.Sight {
	switch p := (place{world, l.Draw.Chunk()}); {
	case !g.onDisk(p) && (!g.generated[p] || g.has(p, 7, 0.5)):
		return search.Sight{State: search.Missing}
	case !l.Decode:
		return search.Sight{State: search.Present}
	case g.unreadable(p):
		return search.Sight{State: search.Unreadable}
	default:
		return search.Sight{State: search.Judged, Route: messages.RouteDisk, Took: ms / 5, Verdict: verdict(l.Draw, g.bad(p) && !g.stale(p))}
	}
}

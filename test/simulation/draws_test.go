package simulation

import (
	"slices"
	"time"

	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/drawqueue"
)

// drawLedger follows a region's draws from outside. A draw may go once a player
// has landed on it, or for what its ground is. All others must be dealt again.
type drawLedger struct {
	open map[uint64]*drawEntry
	// excused is the chunks that are quarantined, or may be.
	excused map[coord.Chunk]bool
	faults  map[coord.Chunk]int
}

type drawEntry struct {
	chunk coord.Chunk
	hand  *regions.Hand
	owed  bool
}

func newDrawLedger() drawLedger {
	return drawLedger{map[uint64]*drawEntry{}, map[coord.Chunk]bool{}, map[coord.Chunk]int{}}
}

// mayGo asks the ground itself, not the region's opinion of it.
func (r *region) mayGo(c coord.Chunk) bool {
	at := place{r.key, c}
	return r.ground.bad(at) || r.ground.claimed(at) || r.draws.excused[c]
}

func (r *region) queued(d drawqueue.Draw) {
	r.draws.open[d.ID] = &drawEntry{chunk: d.Chunk()}
	if n := len(r.state.Ahead()); n > r.settings.CacheCap {
		r.fail(queuesBounded, "%s has queued %d draws", r.name, n)
	}
}

func (r *region) dealt(t *teleport, d drawqueue.Draw) {
	e := r.draws.open[d.ID]
	switch {
	case e != nil && e.hand != nil:
		r.fail(drawsKept, "draw %d of %s is in two hands", d.ID, r.name)
	case e != nil && e.owed:
		r.counts["owed draws taken up"]++
	case r.state.Owed() >= r.settings.MaxOwed:
		r.fail(queuesBounded, "%s deals a new draw with %d owed", r.name, r.state.Owed())
	}
	r.draws.open[d.ID] = &drawEntry{chunk: d.Chunk(), hand: t.hand}
}

func (r *region) noted(h *regions.Hand, n regions.Note) {
	switch c := n.Draw.Chunk(); {
	case n.Fact == regions.Landed && h != nil:
		delete(r.draws.open, n.Draw.ID)
	case n.Fact == regions.Faulted:
		r.draws.faults[c]++
		r.draws.excused[c] = r.draws.excused[c] || r.draws.faults[c] >= 3
	}
}

func (r *region) closeHand(t *teleport) {
	r.teleports = slices.DeleteFunc(r.teleports, func(other *teleport) bool { return other == t })
	r.state.Close(r.time(), t.hand)
	owed := 0
	for _, e := range r.draws.open {
		if e.hand == t.hand {
			e.hand, e.owed = nil, true
		}
		owed += count(e.owed && !r.mayGo(e.chunk))
	}
	if owed > r.state.Owed() {
		r.fail(drawsKept, "%s should owe at least %d draws, and owes %d", r.name, owed, r.state.Owed())
	}
}

// reckon empties a region whose life is over, to see that it still had every draw.
func (r *region) reckon() {
	for _, t := range slices.Clone(r.teleports) {
		r.closeHand(t)
	}
	rested := r.time().Add(messages.RequestDeadline + time.Second)
	for r.state.Owed()+len(r.state.Ahead()) > 0 {
		var hand regions.Hand
		offer := r.state.Next(rested, &hand, regions.Conditions{PermitFree: true, MSPT: func(coord.Bin) float64 { return 10 }})
		if offer.Refusal != nil || r.draws.open[offer.Draw.ID] == nil {
			break
		}
		r.state.Note(rested, &hand, regions.Note{Draw: offer.Draw, Fact: regions.Landed})
		delete(r.draws.open, offer.Draw.ID)
	}
	if r.state.Owed() > 0 {
		r.fail(drawsKept, "%s has a debt of %d that it cannot pay", r.name, r.state.Owed())
	}
	for id, e := range inOrder(r.draws.open) {
		if !r.mayGo(e.chunk) {
			r.fail(drawsKept, "draw %d of %s, in %v, is gone", id, r.name, e.chunk)
		}
	}
}

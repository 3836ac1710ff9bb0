package actors

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/landfall-rtp/landfall/actors/reservations"
	"github.com/landfall-rtp/landfall/actors/search"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/drawqueue"
)

const (
	// maxVetting bounds the file reads that one region's refill has in the pool.
	maxVetting = 4
	// errandTime bounds one piece of work ahead of time.
	errandTime = 20 * time.Second
	// quietTime is how long a region goes unasked before a pin may generate. That
	// holds the permit as long as five generations, and players would wait behind it.
	quietTime = 3 * time.Second
)

// ahead is a region's work before any player asks: vetting the queue from the
// files, and generating and pinning its first entries.
type ahead struct {
	vetting map[uint64]bool
	pins    map[uint64]pin
	// The server does one thing ahead of time for a region at once: an errand,
	// or the pinning of a draw.
	onErrand bool
	pinning  *drawqueue.Draw
	pinTurn  int
	// lastAsked is when a player last asked.
	lastAsked time.Time
}

type pin struct {
	hold *reservations.Reservation
	draw drawqueue.Draw
}

// vetted is what the files say of a queued draw.
type vetted struct {
	state *regions.Region
	draw  drawqueue.Draw
	search.Sight
}

func newAhead() ahead { return ahead{vetting: map[uint64]bool{}, pins: map[uint64]pin{}} }

// refill tops the queue up and vets it from the files, which costs the server nothing.
func (r *region) refill(ctx actor.Context) {
	if r.state == nil || r.restoring {
		return
	}
	for now := time.Now(); r.state.Refill(now); { //nolint:revive // The condition does the work.
	}
	for _, d := range r.state.Ahead() {
		if d.Stage == drawqueue.Unseen && !r.vetting[d.ID] && !r.vet(ctx, d) {
			return
		}
	}
}

// vet starts on a queued draw, and reports false if the pool has enough to do.
func (r *region) vet(ctx actor.Context, d drawqueue.Draw) bool {
	if len(r.vetting) >= maxVetting {
		return false
	}
	m, self := vetted{state: r.state, draw: d}, ctx.Self()
	done := func(s search.Sight) {
		m.Sight = s
		r.root.Send(self, m)
	}
	if !r.look(m.state.Ground, search.Look{Draw: d, Decode: true}, nil, done) {
		return false
	}
	r.vetting[d.ID] = true
	return true
}

func (r *region) takeVetted(ctx actor.Context, m vetted) {
	if m.state != r.state {
		return
	}
	delete(r.vetting, m.draw.ID)
	n := regions.Note{Draw: m.draw, Fact: regions.Unreadable, Route: m.Route, Took: m.Took, Verdict: m.Verdict}
	switch m.State {
	case search.Judged:
		n.Fact = regions.Judged
	case search.Missing:
		n.Fact = regions.Ungenerated
	}
	r.note(time.Now(), r.state, nil, n)
	r.refill(ctx)
}

// prepare gives the server one more thing to do ahead of time, if it is idle.
// Only the front of the queue is prepared, so an idle world stops growing.
func (r *region) prepare(ctx actor.Context) {
	now := time.Now()
	front := r.state.Ahead()
	front = front[:min(len(front), r.site.Settings.ActiveChunkCap)]
	distress, pressure := r.strain(now)
	for id, p := range r.pins {
		if pressure || !slices.ContainsFunc(front, p.serves) {
			p.hold.Close()
			delete(r.pins, id)
		}
	}
	if r.onErrand || r.pinning != nil || r.waiting.Load() > 0 || distress || pressure {
		return
	}
	mayGenerate := r.state.MayGenerateAhead(now)
	for _, d := range front {
		_, pinned := r.pins[d.ID]
		switch {
		case pinned && d.Stage == drawqueue.Vetted || d.Stage == drawqueue.Unseen || now.Before(d.Rest):
		case d.Stage == drawqueue.Vetted:
			if mayGenerate && now.Sub(r.lastAsked) >= quietTime || r.state.Surrounded(d.Chunk()) {
				r.pinDraw(ctx, d)
				return
			}
		case mayGenerate:
			r.runErrand(ctx, d, r.goal())
			return
		}
	}
	r.advanceFrontier(ctx)
}

// serves holds while a draw is vetted again, as it is each time that the server
// saves its chunk.
func (p pin) serves(d drawqueue.Draw) bool { return d.ID == p.draw.ID && d.Chunk() == p.draw.Chunk() }

func (r *region) runErrand(ctx actor.Context, d drawqueue.Draw, goal search.Goal) {
	r.onErrand, goal.Ahead = true, true
	offer := regions.Offer{Draw: d, Finished: r.state.Memory.Get(d.Chunk()).Known}
	r.launch(ctx, &task{errand: offer}, goal, time.Now().Add(errandTime))
}

func (r *region) errandDone(ctx actor.Context, t *task, verdict messages.Verdict) {
	r.onErrand = false
	// After a setback the next try waits for the pulse.
	if verdict != (messages.Verdict{}) || t.state != r.state {
		return
	}
	if t.errand.Draw.ID == 0 && r.plan != nil {
		r.plan.Pass(t.errand.Draw.Chunk())
	}
	r.refill(ctx)
	r.prepare(ctx)
}

// pinDraw has the server hold a vetted spot loaded. Its ticket loads the 5×5
// chunks around, so unless those are known to exist it takes a permit.
func (r *region) pinDraw(ctx actor.Context, d drawqueue.Draw) {
	r.pinning = &d
	r.pinTurn++
	ctx.Send(r.world, &order{
		from: ctx.Self(), turn: r.pinTurn, chunk: d.Chunk(), region: r.site.Settings.Name,
		generate: !r.state.Surrounded(d.Chunk()), wait: r.site.Performance.PermitTimeout,
		pin: true, whole: r.state.Engine.Whole(), patience: errandTime,
	})
}

func (r *region) takePin(ctx actor.Context, m receipt) {
	if r.pinning == nil || m.turn != r.pinTurn {
		m.hold.Close()
		return
	}
	d, now := *r.pinning, time.Now()
	r.pinning = nil
	answer := r.judgeReceipt(r.state.Ground, d, nil, m)
	n := regions.Note{Draw: d, Fact: regions.Faulted, Route: messages.RoutePinned, Cost: answer.Cost, Verdict: answer.Verdict}
	switch answer.Status {
	case search.StatusNoPermit, messages.StatusLimit:
		return
	case messages.StatusOK:
		n.Fact = regions.Judged
	case messages.StatusUnfinished:
		n.Fact = regions.Ungenerated
		r.state.Memory.Forget(d.Chunk())
	}
	if m.generated {
		n.Route = messages.RouteGenerated
	}
	r.countWork(progress{spent: messages.Search{Attempts: 1, Generations: count(m.generated)}})
	r.note(now, r.state, nil, n)
	if n.Fact != regions.Judged {
		m.hold.Close()
		return
	}
	r.pins[d.ID] = pin{m.hold, d}
	r.prepare(ctx)
}

// claimPin hands over the reservation on a draw that is leaving the queue.
func (r *region) claimPin(d drawqueue.Draw) *reservations.Reservation {
	p, pinned := r.pins[d.ID]
	if !pinned || !p.serves(d) {
		return nil
	}
	delete(r.pins, d.ID)
	return p.hold
}

func (r *region) dropAhead() {
	for _, p := range r.pins {
		p.hold.Close()
	}
	clear(r.pins)
	clear(r.vetting)
	r.pinning = nil
}

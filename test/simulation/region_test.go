package simulation

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/landfall-rtp/landfall/actors/reservations"
	"github.com/landfall-rtp/landfall/actors/search"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/drawqueue"
	"github.com/landfall-rtp/landfall/regions/safety"
)

const errandTime = 20 * second

type region struct {
	*world
	name      string
	state     *regions.Region
	draws     drawLedger
	teleports []*teleport
	vetting   map[uint64]bool
	pins      map[uint64]*reservations.Reservation
	// preparing is set while an errand or a pin is under way.
	preparing bool
}

func newRegion(w *world, name string) *region {
	state, err := regions.New(regions.Site{
		Settings: w.settings, Performance: w.limits, Catalog: safety.NewCatalog(messages.BlockClasses{}),
		World: messages.World{Key: w.key, MinY: -64, MaxY: 319, LogicalHeight: 384, Border: coord.Border{Size: 1e6}},
	}, rand.New(rand.NewPCG(w.dice.Uint64(), 0)))
	if err != nil {
		panic(err)
	}
	return &region{world: w, name: name, state: state, draws: newDrawLedger(), vetting: map[uint64]bool{}, pins: map[uint64]*reservations.Reservation{}}
}

func (r *region) admit(request string, deadline time.Time) *teleport {
	if len(r.teleports) >= r.limits.MaxWaiting {
		r.takeSearch(request, messages.Verdict{Result: messages.Busy, Reason: messages.ReasonOverloaded})
		return nil
	}
	t := &teleport{request: request, hand: &regions.Hand{Unqueued: r.chance(0.1)}, deadline: deadline}
	r.teleports = append(r.teleports, t)
	r.launch(t)
	return t
}

func (r *region) launch(t *teleport) {
	t.region, t.id = r, r.newID("teleport")
	t.search = search.New(search.Goal{
		Ahead: t.hand == nil, Noise: true, Denies: func(biome string) bool { return biome == "ocean" },
		MaxAttempts: r.limits.MaxAttempts, PermitWait: r.limits.PermitTimeout,
	})
	t.mail(0, func() { t.do(search.Draw{}) })
	r.do(t.deadline.Add(outcomeGrace).Sub(r.time()), t.unlessStopped(func() {
		if !t.over {
			t.do(search.Finish{Verdict: messages.Verdict{Result: messages.Failed, Reason: messages.ReasonDeadline}})
		}
	}))
}

func (r *region) deal(t *teleport) regions.Offer {
	if t.hand == nil {
		return t.errand
	}
	now := r.time()
	wanted := slices.ContainsFunc(r.teleports, func(other *teleport) bool { return other != t && other.wantsPermit })
	offer := r.state.Next(now, t.hand, regions.Conditions{
		PermitFree: !wanted && !r.server.health.Pressure(),
		MSPT:       func(bin coord.Bin) float64 { return r.server.health.MSPT(now, r.key, bin, r.limits) },
	})
	t.pin.Close()
	if t.pin = nil; offer.Refusal == nil {
		r.dealt(t, offer.Draw)
		if offer.Draw.Stage == drawqueue.Vetted {
			t.pin = r.pins[offer.Draw.ID]
			delete(r.pins, offer.Draw.ID)
		}
	}
	offer.Pinned, t.wantsPermit = t.pin != nil, offer.NeedsPermit()
	return offer
}

func (r *region) note(h *regions.Hand, n regions.Note) {
	r.noted(h, n)
	r.state.Note(r.time(), h, n)
}

func (r *region) finish(t *teleport, v messages.Verdict) {
	t.over = true
	r.mail(0, func() { r.bury(t.id) })
	if r.bug != leakedReservation {
		t.pin.Close()
	}
	if t.hand == nil {
		r.preparing = false
		return
	}
	if r.bug == droppedDraw && v.Reason == messages.ReasonPermitTimeout {
		r.state.Note(r.time(), t.hand, regions.Note{Draw: t.search.Current(), Fact: regions.Pruned})
	}
	r.closeHand(t)
	r.takeSearch(t.request, v)
}

func (r *region) refill() {
	for r.state.Refill(r.time()) {
		ahead := r.state.Ahead()
		r.queued(ahead[len(ahead)-1])
	}
	for _, d := range r.state.Ahead() {
		if d.Stage != drawqueue.Unseen || r.vetting[d.ID] {
			continue
		}
		r.vetting[d.ID] = true
		r.mail(r.upTo(5*ms), func() {
			delete(r.vetting, d.ID)
			sight := r.ground.look(r.key, search.Look{Draw: d, Decode: true})
			fact := map[search.State]regions.Fact{search.Judged: regions.Judged, search.Missing: regions.Ungenerated, search.Unreadable: regions.Unreadable}
			r.note(nil, regions.Note{Draw: d, Fact: fact[sight.State], Route: sight.Route, Took: sight.Took, Verdict: sight.Verdict})
			r.refill()
		})
	}
}

func (r *region) prepare() {
	now, front := r.time(), r.state.Ahead()
	front = front[:min(len(front), r.settings.ActiveChunkCap)]
	pressure := r.server.health.Pressure()
	for id, hold := range inOrder(r.pins) {
		if pressure || !slices.ContainsFunc(front, func(d drawqueue.Draw) bool { return d.ID == id && d.Stage == drawqueue.Vetted }) {
			hold.Close()
			delete(r.pins, id)
		}
	}
	if r.preparing || len(r.teleports) > 0 || pressure || r.server.health.Distress(now, r.limits) {
		return
	}
	for _, d := range front {
		if r.pins[d.ID] != nil || d.Stage == drawqueue.Unseen || now.Before(d.Rest) {
			continue
		}
		if r.preparing = true; d.Stage == drawqueue.Vetted {
			r.dispatch(&job{
				owner: r.name, region: r.name, chunk: d.Chunk(), pin: true, generate: !r.state.Surrounded(d.Chunk()),
				wait: r.limits.PermitTimeout, patience: errandTime, receive: func(j *job) { r.takePin(d, j) },
			})
		} else {
			r.launch(&teleport{errand: regions.Offer{Draw: d, Finished: r.state.Memory.Get(d.Chunk()).Known}, deadline: now.Add(errandTime)})
		}
		return
	}
}

func (r *region) takePin(d drawqueue.Draw, j *job) {
	r.preparing = false
	switch j.answer.Status {
	case search.StatusNoPermit:
	case messages.StatusOK:
		r.note(nil, regions.Note{Draw: d, Fact: regions.Judged, Route: messages.RoutePinned, Verdict: r.judge(d)})
		r.pins[d.ID] = j.hold
		r.prepare()
	default:
		r.note(nil, regions.Note{Draw: d, Fact: regions.Faulted})
	}
}

// judge is the verdict on a live sample.
func (r *region) judge(d drawqueue.Draw) safety.Verdict {
	return verdict(d, r.ground.bad(place{r.key, d.Chunk()}))
}

type teleport struct {
	*region
	id, request string
	deadline    time.Time
	hand        *regions.Hand
	errand      regions.Offer

	search            *search.Search
	turn              int
	lookup            string
	hold, pin         *reservations.Reservation
	wantsPermit, over bool
}

// mail delivers a message, unless the teleport is over.
func (t *teleport) mail(d time.Duration, receive func()) {
	t.region.mail(d, func() {
		if !t.over {
			receive()
		}
	})
}

// then takes a step's result, unless another step has begun.
func (t *teleport) then(d time.Duration, next func() search.Step) {
	turn := t.turn
	t.mail(d, func() {
		if t.turn == turn {
			t.do(next())
		}
	})
}

func (t *teleport) do(step search.Step) {
	t.turn++
	if _, moving := step.(search.Move); !moving {
		t.hold.Close()
	}
	delete(t.calls, t.lookup)
	for _, n := range t.search.TakeNotes() {
		t.note(t.hand, n)
	}
	if spent := t.search.Spent(); spent.Attempts > t.limits.MaxAttempts {
		t.fail(queuesBounded, "%s has made %d attempts", t.request, spent.Attempts)
	}

	switch step := step.(type) {
	case search.Draw:
		offer := t.deal(t)
		t.then(0, func() search.Step { return t.search.Drew(offer) })
		t.refill()
	case search.Look:
		t.then(t.upTo(5*ms), func() search.Step { return t.search.Looked(t.ground.look(t.key, step)) })
	case search.Hint:
		t.lookup = t.newID("lookup")
		ask := messages.BiomeLookup{Command: messages.Command{ID: t.lookup}, Chunks: step.Chunks}
		t.call(ask.ID, func() { order(t.world, ask) }, func(c *messages.Completion) { t.do(t.search.Hinted(c.Biomes)) })
		t.then(2*second, func() search.Step { return t.search.Hinted(nil) })
	case search.Load:
		j := t.newJob(t.search.Loaded)
		j.generate, j.wait, t.wantsPermit = step.Generate, step.Wait, step.Generate
		j.patience *= time.Duration(1 + count(j.generate))
		t.dispatch(j)
	case search.Move:
		j := t.newJob(t.search.Refused)
		j.move, t.wantsPermit = &messages.Move{Request: t.request, Spot: step.Spot.At}, false
		j.patience += max(0, t.deadline.Sub(t.time())-messages.RequestDeadline)
		t.mail(t.server.health.BookArrival(t.time(), t.key, j.chunk.Bin(), t.limits), func() { t.dispatch(j) })
	case search.Finish:
		t.finish(t, step.Verdict)
	}
}

func (t *teleport) newJob(next func(search.Answer) search.Step) *job {
	return &job{
		owner: t.id, region: t.name, request: t.request, chunk: t.search.Current().Chunk(),
		patience: t.limits.LoadTimeout, due: t.deadline.Add(outcomeGrace + t.limits.WatchdogTimeout),
		receive: func(j *job) {
			if t.over {
				return
			}
			t.hold.Close()
			t.hold = j.hold
			if j.answer.Status == messages.StatusOK || j.answer.Status == messages.StatusChanged {
				j.answer.Verdict = t.judge(t.search.Current())
			}
			t.do(next(j.answer))
		},
	}
}

func (t *teleport) takeOutcome(o *messages.Outcome) {
	t.search.Ended(o)
	t.do(search.Finish{Verdict: o.Verdict})
}

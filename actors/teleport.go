package actors

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/landfall-rtp/landfall/actors/reservations"
	"github.com/landfall-rtp/landfall/actors/search"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/safety"
)

// hintTimeout allows for a lookup that has to be sent twice.
const hintTimeout = 2 * time.Second

// teleport carries out the steps of one [search.Search], which tells the story.
// Work ahead of time is a teleport too, with no request and no move.
type teleport struct {
	*realm
	regionName string
	request    string
	ground     regions.Ground
	biomes     []string
	deadline   time.Time

	search *search.Search
	step   search.Step
	// turn counts the steps, so that a late result is not taken for a later step's.
	turn      int
	stepEnds  time.Time
	lookup    string
	hold      *reservations.Reservation
	throttled int
	alarm     alarm
}

// progress tells a region what a search has found, and what it does next.
type progress struct {
	teleport *actor.PID
	notes    []regions.Note
	step     search.Step
	// The rest goes with the last step.
	spent     messages.Search
	throttled int
	outcome   *messages.Outcome
	spot      safety.Spot
}

type sighted struct {
	turn int
	search.Sight
}

func (t *teleport) Receive(ctx actor.Context) {
	if _, stopping := ctx.Message().(*actor.Stopping); stopping {
		t.alarm.stop()
		t.letGo()
	}
	if _, over := t.step.(search.Finish); over {
		return
	}
	switch m := ctx.Message().(type) {
	case *actor.Started:
		t.do(ctx, search.Draw{})
	case regions.Offer:
		t.takeOffer(ctx, m)
	case sighted:
		if m.turn == t.turn {
			t.do(ctx, t.search.Looked(m.Sight))
		}
	case *messages.Completion:
		if m.ID == t.lookup {
			t.do(ctx, t.search.Hinted(m.Biomes))
		}
	case receipt:
		t.takeReceipt(ctx, m)
	case *messages.Outcome:
		spot, _ := t.search.Ended(m)
		t.step = search.Finish{Verdict: m.Verdict}
		t.report(ctx, progress{outcome: m, spot: spot})
	case wake:
		t.checkTime(ctx)
	}
}

func (t *teleport) do(ctx actor.Context, step search.Step) {
	now := time.Now()
	t.step, t.turn, t.stepEnds = step, t.turn+1, time.Time{}
	// A chunk that was loaded stays so until the move, and no longer.
	if _, moving := step.(search.Move); !moving {
		t.letGo()
	}
	t.report(ctx, progress{})

	switch step := step.(type) {
	case search.Look:
		t.stepEnds = now.Add(t.limits().LoadTimeout)
		self, turn := ctx.Self(), t.turn
		if !t.look(t.ground, step, t.biomes, func(s search.Sight) { t.root.Send(self, sighted{turn, s}) }) {
			t.do(ctx, search.Finish{Verdict: overloaded})
		}
	case search.Hint:
		t.stepEnds, t.lookup = now.Add(hintTimeout), t.newID()
		t.call(ctx.Self(), &messages.BiomeLookup{Command: messages.Command{ID: t.lookup}, Chunks: step.Chunks})
	case search.Load:
		t.load(ctx, step)
	case search.Move:
		if delay := t.bookArrival(now, t.key, step.Spot.At.Chunk().Bin()); delay > 0 {
			t.stepEnds = now.Add(delay)
		} else {
			t.move(ctx, step.Spot)
		}
	}
	t.setAlarm(ctx)
}

func (t *teleport) report(ctx actor.Context, p progress) {
	p.teleport, p.notes, p.step = ctx.Self(), t.search.TakeNotes(), t.step
	p.spent, p.throttled = t.search.Spent(), t.throttled
	ctx.Send(ctx.Parent(), p)
}

func (t *teleport) takeOffer(ctx actor.Context, o regions.Offer) {
	if _, swapping := t.step.(search.Substitute); swapping {
		t.do(ctx, t.search.Substituted(o))
	} else {
		t.do(ctx, t.search.Drew(o))
	}
}

func (t *teleport) newOrder(ctx actor.Context) *order {
	limits := t.limits()
	return &order{
		from: ctx.Self(), turn: t.turn, chunk: t.search.Current().Chunk(),
		region: t.regionName, request: t.request, whole: t.ground.Engine.Whole(),
		patience: limits.LoadTimeout, due: t.deadline.Add(outcomeGrace + limits.WatchdogTimeout),
	}
}

func (t *teleport) load(ctx actor.Context, step search.Load) {
	o := t.newOrder(ctx)
	o.generate, o.wait = step.Generate, step.Wait
	if o.generate {
		o.patience *= 2
	}
	ctx.Send(t.world, o)
}

func (t *teleport) move(ctx actor.Context, spot safety.Spot) {
	o := t.newOrder(ctx)
	// The bridge keeps a move until the warm-up is over, or the player has joined.
	o.patience += max(0, time.Until(t.deadline)-messages.RequestDeadline)
	o.move = &messages.Move{
		Request: t.request, Spot: spot.At, Floor: spot.Floor, Feet: spot.Feet, Head: spot.Head,
		Biome: spot.Biome, Whole: o.whole, Search: t.search.Spent(),
	}
	ctx.Send(t.world, o)
}

func (t *teleport) takeReceipt(ctx actor.Context, r receipt) {
	t.letGo()
	t.hold = r.hold
	if r.throttled {
		t.throttled++
	}
	answer := t.judgeReceipt(t.ground, t.search.Current(), t.biomes, r)
	if _, moving := t.step.(search.Move); moving {
		t.do(ctx, t.search.Refused(answer))
	} else {
		t.do(ctx, t.search.Loaded(answer))
	}
}

func (t *teleport) checkTime(ctx actor.Context) {
	now := time.Now()
	switch step, due := t.step, !t.stepEnds.IsZero() && !now.Before(t.stepEnds); {
	case !now.Before(t.deadline.Add(outcomeGrace)):
		t.do(ctx, search.Finish{Verdict: pastDeadline})
	case due:
		t.stepEnds = time.Time{}
		switch step := step.(type) {
		case search.Look:
			t.do(ctx, t.search.Looked(search.Sight{State: search.Unreadable}))
		case search.Hint:
			t.do(ctx, t.search.Hinted(nil))
		case search.Move:
			t.move(ctx, step.Spot)
		}
	}
	t.setAlarm(ctx)
}

func (t *teleport) setAlarm(ctx actor.Context) {
	t.alarm.set(ctx, t.stepEnds)
	t.alarm.set(ctx, t.deadline.Add(outcomeGrace))
}

// letGo gives up what the last step held.
func (t *teleport) letGo() {
	t.hold.Close()
	if t.lookup != "" {
		t.hangUp(t.lookup)
	}
	t.hold, t.lookup = nil, ""
}

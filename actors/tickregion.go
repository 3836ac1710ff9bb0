package actors

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/landfall-rtp/landfall/actors/permits"
	"github.com/landfall-rtp/landfall/actors/reservations"
	"github.com/landfall-rtp/landfall/actors/search"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// tickRegionLinger is how long a tick region with nothing to do stays alive.
const tickRegionLinger = 2 * time.Second

// tickRegion stands for the Folia region that ticks one bin. Whatever touches a
// chunk there passes through it: it queues generations for its permit, and it
// alone opens reservations.
type tickRegion struct {
	*realm
	bin coord.Bin

	line permits.Line
	// jobs are by id. One id names a job's command, permit and reservation.
	jobs   map[string]*job
	owners map[string]*actor.PID
	orders int
	busy   time.Time
	alarm  alarm
}

// order asks a tick region for a load, or for a move. The answer is a receipt;
// a move that succeeds has none.
type order struct {
	from *actor.PID
	// turn is echoed in the receipt.
	turn            int
	chunk           coord.Chunk
	region, request string
	move            *messages.Move
	// generate takes a permit, waiting at most wait for it.
	generate   bool
	wait       time.Duration
	pin, whole bool
	// patience bounds the server's time, from when it is asked.
	patience time.Duration
	// due is when the reservation counts as leaked.
	due time.Time
}

type receipt struct {
	turn       int
	completion *messages.Completion
	// hold comes with a chunk that was loaded. The receiver must close it.
	hold                 *reservations.Reservation
	waited               time.Duration
	generated, throttled bool
}

type job struct {
	*order
	receipt
	joined, giveUp time.Time
	// answered is set if only the permit is left to see to.
	answered bool
}

type tickRegionIdle struct {
	bin    coord.Bin
	orders int
}

// writtenOff says that the generation of a chunk never ended.
type writtenOff struct{ chunk coord.Chunk }

func newTickRegion(r *realm, bin coord.Bin) *tickRegion {
	return &tickRegion{realm: r, bin: bin, jobs: map[string]*job{}, owners: map[string]*actor.PID{}}
}

func (t *tickRegion) Receive(ctx actor.Context) {
	now := time.Now()
	t.line.Limit = t.limits().MaxGenerationsPerTickRegion
	switch m := ctx.Message().(type) {
	case *order:
		t.accept(ctx, now, m)
	case permits.Grant:
		t.act(ctx, now, t.line.Granted(m))
	case *messages.Completion:
		t.complete(ctx, now, m)
	case *messages.Heartbeat:
		t.act(ctx, now, t.line.Observe(now, m))
	case wake:
		t.act(ctx, now, t.line.Tick(now))
	case pulse:
		t.pulse(ctx, now)
	case *actor.Terminated:
		t.bury(ctx, now, m.Who)
	case *actor.Stopping:
		t.stop(ctx, now)
		return
	case *actor.Stopped:
		return
	}
	t.alarm.set(ctx, t.line.Wake())
}

func (t *tickRegion) accept(ctx actor.Context, now time.Time, o *order) {
	t.orders, t.busy = t.orders+1, now
	if t.owners[o.from.Id] == nil {
		t.owners[o.from.Id] = o.from
		ctx.Watch(o.from)
	}
	id := t.newID()
	t.jobs[id] = &job{order: o, receipt: receipt{turn: o.turn}, joined: now, giveUp: now.Add(o.wait + o.patience)}
	if !o.generate {
		t.begin(ctx, now, id, 0)
		return
	}
	t.act(ctx, now, t.line.Join(now, permits.Ask{
		Permit: id, World: t.key, Region: o.region, Chunk: o.chunk,
		Ahead: o.request == "", Wait: messages.ToMillis(o.wait), From: t.id,
	}))
}

func (t *tickRegion) act(ctx actor.Context, now time.Time, turns []permits.Turn) {
	for _, turn := range turns {
		if j := t.jobs[turn.Permit]; j != nil && turn.Throttled {
			j.throttled = true
		}
		switch turn.Do {
		case permits.AskGovernor, permits.Release:
			t.askGovernor(turn.Ask, turn.Do == permits.Release)
		case permits.Generate, permits.JustLoad:
			t.begin(ctx, now, turn.Permit, turn.StartBy)
		case permits.GiveUp:
			t.finish(ctx, turn.Permit, &messages.Completion{Status: search.StatusNoPermit})
		case permits.Lost:
			t.finish(ctx, turn.Permit, &messages.Completion{Status: messages.StatusFailed})
		}
	}
}

func (r *realm) askGovernor(a permits.Ask, release bool) {
	r.tell(governorSubject(r.name), &permitMessage{Boot: r.boot, Release: release, Ask: a})
}

// begin reserves a job's chunk and sends its command. With a time to start by,
// the job has a permit.
func (t *tickRegion) begin(ctx actor.Context, now time.Time, id string, startBy messages.Millis) {
	j := t.jobs[id]
	if j.pin && j.generate && startBy == 0 {
		// The chunk is there now, but a ticket would still generate those around it.
		t.finish(ctx, id, &messages.Completion{Status: search.StatusNoPermit})
		return
	}
	j.hold = t.book.Open(reservations.Terms{ID: id, Chunk: j.chunk, Owner: j.from.Id, Due: j.due})
	j.giveUp = now.Add(j.patience)
	if j.move != nil {
		j.move.ID, j.move.Reservation = id, id
		t.call(ctx.Self(), j.move)
		return
	}
	load := &messages.ChunkRequest{Chunk: j.chunk, Region: j.region, Request: j.request, Reservation: id, Pin: j.pin, Whole: j.whole}
	load.ID = id
	if startBy == 0 {
		t.call(ctx.Self(), load)
		return
	}
	load.Permit, j.generated, j.waited = id, true, now.Sub(j.joined)
	t.callOnce(ctx.Self(), load, startBy)
}

func (t *tickRegion) complete(ctx actor.Context, now time.Time, c *messages.Completion) {
	j := t.jobs[c.ID]
	if j == nil {
		return
	}
	// The permit goes back first, so that the next generation need not wait
	// while this one's sample is judged.
	t.act(ctx, now, t.line.Ended(now, c.ID, c.Status == messages.StatusOK))
	t.finish(ctx, c.ID, c)
	if c.Status == messages.StatusWrittenOff {
		t.notice(t.name, messages.NoticeEvent{Topic: "generation", Region: j.region, Alarm: true,
			Text: "the server never finished generating a chunk in " + t.key + ", " + t.bin.String()})
		ctx.Send(t.world, writtenOff{j.chunk})
	}
}

func (t *tickRegion) finish(ctx actor.Context, id string, c *messages.Completion) {
	if j := t.jobs[id]; j != nil {
		delete(t.jobs, id)
		t.hangUp(id)
		t.answer(ctx, j, c)
	}
}

func (t *tickRegion) answer(ctx actor.Context, j *job, c *messages.Completion) {
	if j.answered {
		return
	}
	j.answered, j.completion = true, c
	if c.Status != messages.StatusOK || j.move != nil {
		j.hold.Close()
		j.hold = nil
	}
	if t.owners[j.from.Id] != nil {
		ctx.Send(j.from, j.receipt)
	}
	j.hold = nil
}

// abandon stops waiting for a job. A generation cannot be cancelled, so it
// stays on record, with its permit, until the server is done with it.
func (t *tickRegion) abandon(ctx actor.Context, now time.Time, id string) {
	gaveUp := &messages.Completion{Status: messages.StatusFailed}
	if j := t.jobs[id]; j.generated {
		t.answer(ctx, j, gaveUp)
		return
	}
	t.finish(ctx, id, gaveUp)
	t.act(ctx, now, t.line.Leave(now, id))
}

func (t *tickRegion) pulse(ctx actor.Context, now time.Time) {
	for id, j := range t.jobs {
		if now.After(j.giveUp) {
			t.abandon(ctx, now, id)
		}
	}
	if len(t.jobs) == 0 && now.Sub(t.busy) > tickRegionLinger && !t.book.Holds(t.bin) {
		ctx.Send(t.world, tickRegionIdle{t.bin, t.orders})
	}
}

// bury releases all that an owner held or had asked for.
func (t *tickRegion) bury(ctx actor.Context, now time.Time, owner *actor.PID) {
	delete(t.owners, owner.Id)
	for id, j := range t.jobs {
		if j.from.Equal(owner) {
			t.abandon(ctx, now, id)
		}
	}
	t.book.CloseOwner(owner.Id)
}

func (t *tickRegion) stop(ctx actor.Context, now time.Time) {
	t.alarm.stop()
	for id, owner := range t.owners {
		ctx.Unwatch(owner)
		delete(t.owners, id)
	}
	t.act(ctx, now, t.line.Close())
	for id := range t.jobs {
		t.finish(ctx, id, &messages.Completion{Status: messages.StatusFailed})
	}
}

package simulation

import (
	"fmt"
	"slices"
	"time"

	"github.com/landfall-rtp/landfall/actors/permits"
	"github.com/landfall-rtp/landfall/actors/reservations"
	"github.com/landfall-rtp/landfall/actors/search"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
)

const (
	commandTTL   = messages.Millis(2000)
	outcomeGrace = second
)

type world struct {
	*worker
	key     string
	fence   messages.Fence
	stopped bool

	book *reservations.Book
	// handles keeps the collector, which no seed governs, out of the story.
	handles     []*reservations.Reservation
	regions     map[string]*region
	tickRegions []*tickRegion
	calls       map[string]*call
	open        map[string]*entry
	closed      map[string]bool
}

type call struct {
	again func()
	sent  time.Time
	done  func(*messages.Completion)
}

type entry struct {
	deadline time.Time
	teleport *teleport
	verdict  *messages.Verdict
	ended    bool
}

func order[T any, P interface {
	*T
	messages.ToBridge
}](w *world, cmd T) {
	command[T, P](w.worker, w.key, w.fence, cmd, w.uptime()+commandTTL)
}

func (w *worker) startWorld(key string, fence messages.Fence) {
	world := &world{
		worker: w, key: key, fence: fence,
		regions: map[string]*region{}, calls: map[string]*call{}, open: map[string]*entry{}, closed: map[string]bool{},
	}
	world.book = reservations.NewBook(func(ids []string) { order(world, messages.Release{Reservations: ids}) })
	w.worlds[key] = world
	for _, name := range regionNames {
		if worldOf[name] == key {
			world.regions[name] = newRegion(world, name)
		}
	}
	var orphans []string
	for _, r := range w.server.beat.Reservations {
		if r.World == key {
			orphans = append(orphans, r.ID)
		}
	}
	order(world, messages.Renew{Resync: true})
	order(world, messages.Release{Reservations: orphans})
}

// mail passes a message between two of the world's actors.
func (w *world) mail(d time.Duration, receive func()) { w.do(d, w.unlessStopped(receive)) }

func (w *world) unlessStopped(task func()) func() {
	return func() {
		if !w.stopped {
			task()
		}
	}
}

func (w *world) stop() {
	w.stopped = true
	w.book.CloseAll()
	for _, t := range w.tickRegions {
		t.act(t.line.Close())
	}
	w.reckon()
}

func (w *world) reckon() {
	for _, r := range inOrder(w.regions) {
		r.reckon()
	}
}

func (w *world) call(id string, send func(), done func(*messages.Completion)) {
	w.calls[id] = &call{send, w.time(), done}
	send()
}

func (w *world) passCompletion(c *messages.Completion) {
	if call := w.calls[c.ID]; call != nil {
		delete(w.calls, c.ID)
		call.done(c)
	}
}

func (w *world) pulse() {
	now := w.time()
	order(w, messages.Renew{Reservations: w.book.IDs()})
	for _, c := range inOrder(w.calls) {
		if c.again != nil && now.Sub(c.sent) >= second {
			c.sent = now
			c.again()
		}
	}
	for id, e := range inOrder(w.open) {
		if e.verdict != nil && now.After(e.deadline.Add(outcomeGrace)) {
			w.closeEntry(id)
		}
	}
	for _, r := range inOrder(w.regions) {
		r.refill()
		r.prepare()
	}
	w.tickRegions = slices.DeleteFunc(w.tickRegions, func(t *tickRegion) bool {
		t.pulse(now)
		return len(t.jobs) == 0 && now.Sub(t.busy) > 2*second
	})
	// The watchdog is a last resort. Were it needed, the rules would have leaked.
	if w.now > w.pausedUntil+second {
		if leaked := w.book.Sweep(now); len(leaked) > 0 {
			w.fail(reservationsEnd, "the watchdog had to release %d", len(leaked))
		}
		for id, e := range inOrder(w.open) {
			if now.After(e.deadline.Add(2 * outcomeGrace)) {
				w.fail(requestsEnd, "the search for %s has outlived its deadline", id)
			}
		}
	}
}

func (w *world) admit(req *messages.Request) {
	id := req.Request
	if e := w.open[id]; e != nil && e.verdict != nil {
		order(w, messages.End{Request: id, Verdict: *e.verdict})
	} else if e == nil && !w.closed[id] {
		e = &entry{deadline: w.time().Add(max(0, (req.Deadline - w.uptime()).Duration()))}
		w.open[id] = e
		e.teleport = w.regions[req.Region].admit(id, e.deadline)
	}
}

func (w *world) takeSearch(id string, v messages.Verdict) {
	switch e := w.open[id]; {
	case e == nil || e.verdict != nil:
		w.fail(requestsEnd, "the search for %s stops twice", id)
	case e.ended:
		w.closeEntry(id)
	default:
		e.verdict = &v
		order(w, messages.End{Request: id, Verdict: v})
	}
}

func (w *world) takeOutcome(o *messages.Outcome) {
	switch e := w.open[o.Request]; {
	case e == nil || e.ended:
	case e.verdict != nil:
		w.closeEntry(o.Request)
	default:
		e.ended = true
		e.teleport.mail(0, func() { e.teleport.takeOutcome(o) })
	}
}

func (w *world) closeEntry(id string) {
	delete(w.open, id)
	w.closed[id] = true
}

func (w *world) pins() (n int) {
	for _, r := range w.regions {
		n += len(r.pins)
	}
	return n
}

func (w *world) unrest() (invariant, string) {
	for _, t := range w.tickRegions {
		if !t.line.Empty() || len(t.jobs) > 0 {
			return permitsReturn, fmt.Sprintf("%v of %s still has work", t.bin, w.key)
		}
	}
	if len(w.open)+len(w.calls) > 0 {
		return requestsEnd, fmt.Sprintf("%s has %d requests and %d calls open", w.key, len(w.open), len(w.calls))
	}
	if held := w.book.IDs(); len(held) != w.pins() {
		return reservationsEnd, fmt.Sprintf("%s renews %v, for %d pins", w.key, held, w.pins())
	}
	return "", ""
}

type tickRegion struct {
	*world
	bin   coord.Bin
	line  permits.Line
	jobs  map[string]*job
	busy  time.Time
	alarm alarm
}

// job is an order for a tick region, and then its receipt.
type job struct {
	owner, region, request string
	chunk                  coord.Chunk
	move                   *messages.Move
	generate, pin          bool
	wait, patience         time.Duration
	due                    time.Time
	receive                func(*job)

	joined, giveUp time.Time
	answered       bool
	hold           *reservations.Reservation
	answer         search.Answer
}

func (w *world) tickRegion(bin coord.Bin) *tickRegion {
	if i := slices.IndexFunc(w.tickRegions, func(t *tickRegion) bool { return t.bin == bin }); i >= 0 {
		return w.tickRegions[i]
	}
	return nil
}

func (w *world) dispatch(j *job) {
	t, id := w.tickRegion(j.chunk.Bin()), w.newID("job")
	if t == nil {
		t = &tickRegion{world: w, bin: j.chunk.Bin(), line: permits.Line{Limit: 1}, jobs: map[string]*job{}}
		w.tickRegions = append(w.tickRegions, t)
	}
	t.jobs[id], t.busy, j.joined = j, w.time(), w.time()
	if !j.generate {
		t.begin(id, 0)
		return
	}
	t.act(t.line.Join(w.time(), permits.Ask{
		Permit: id, World: w.key, Region: j.region, Chunk: j.chunk, Ahead: j.request == "", Wait: messages.ToMillis(j.wait), From: w.id,
	}))
}

func (w *world) passGrant(g permits.Grant) {
	if t := w.tickRegion(g.Chunk.Bin()); t != nil {
		t.act(t.line.Granted(g))
	}
}

// bury releases all that an owner held or had asked for.
func (w *world) bury(owner string) {
	for _, t := range w.tickRegions {
		for id, j := range inOrder(t.jobs) {
			if j.owner == owner {
				t.abandon(id)
			}
		}
	}
	w.book.CloseOwner(owner)
}

func (t *tickRegion) act(turns []permits.Turn) {
	for _, turn := range turns {
		switch turn.Do {
		case permits.AskGovernor, permits.Release:
			t.askGovernor(turn.Ask, turn.Do == permits.Release)
		case permits.Generate, permits.JustLoad:
			t.begin(turn.Permit, turn.StartBy)
		case permits.GiveUp:
			t.finish(turn.Permit, search.StatusNoPermit)
		case permits.Lost:
			t.finish(turn.Permit, messages.StatusFailed)
		}
	}
	t.alarm.set(t.worker, t.line.Wake(), t.unlessStopped(func() { t.act(t.line.Tick(t.time())) }))
}

func (t *tickRegion) begin(id string, startBy messages.Millis) {
	j, now := t.jobs[id], t.time()
	if j.pin && j.generate && startBy == 0 {
		t.finish(id, search.StatusNoPermit)
		return
	}
	j.hold, j.giveUp = t.book.Open(reservations.Terms{ID: id, Chunk: j.chunk, Owner: j.owner, Due: j.due}), now.Add(j.patience)
	t.handles = append(t.handles, j.hold)
	load := messages.ChunkRequest{Command: messages.Command{ID: id}, Chunk: j.chunk, Region: j.region, Reservation: id}
	switch {
	case j.move != nil:
		j.move.ID, j.move.Reservation = id, id
		t.call(id, func() { order(t.world, *j.move) }, t.complete)
	case startBy == 0:
		t.call(id, func() { order(t.world, load) }, t.complete)
	default:
		load.Permit, j.answer.Generated, j.answer.Waited = id, true, now.Sub(j.joined)
		t.calls[id] = &call{done: t.complete}
		command(t.worker, t.key, t.fence, load, startBy)
	}
}

func (t *tickRegion) complete(c *messages.Completion) {
	j := t.jobs[c.ID]
	j.answer.Cost = c.Cost
	t.act(t.line.Ended(t.time(), c.ID, c.Status == messages.StatusOK))
	t.finish(c.ID, c.Status)
	if c.Status == messages.StatusWrittenOff {
		for _, r := range inOrder(t.regions) {
			r.draws.excused[j.chunk] = true
			r.state.Quarantine(t.time(), j.chunk)
		}
	}
}

func (t *tickRegion) finish(id string, status messages.Status) {
	if j := t.jobs[id]; j != nil {
		delete(t.jobs, id)
		delete(t.calls, id)
		t.answer(j, status)
	}
}

func (t *tickRegion) answer(j *job, status messages.Status) {
	if j.answered {
		return
	}
	j.answered, j.answer.Status = true, status
	if status != messages.StatusOK || j.move != nil {
		j.hold.Close()
		j.hold = nil
	}
	t.mail(0, func() { j.receive(j) })
}

func (t *tickRegion) abandon(id string) {
	if j := t.jobs[id]; j.answer.Generated {
		t.answer(j, messages.StatusFailed)
		return
	}
	t.finish(id, messages.StatusFailed)
	t.act(t.line.Leave(t.time(), id))
}

func (t *tickRegion) pulse(now time.Time) {
	for id, j := range inOrder(t.jobs) {
		if !j.giveUp.IsZero() && now.After(j.giveUp) {
			t.abandon(id)
		}
	}
}

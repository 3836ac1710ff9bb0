package simulation

import (
	"slices"
	"time"

	"github.com/landfall-rtp/landfall/actors/permits"
	"github.com/landfall-rtp/landfall/actors/roster"
	"github.com/landfall-rtp/landfall/messages"
)

// worker is one process, with its host.
type worker struct {
	*schedule
	id string
	// Its clock has an origin and a rate of its own.
	epoch time.Time
	drift float64

	dead                   bool
	pausedUntil, deafUntil time.Duration

	roster   roster.Roster
	server   *server
	fences   map[string]messages.Fence
	governor *governor
	worlds   map[string]*world
}

// server is what a worker knows of one boot.
type server struct {
	boot     string
	clock    roster.Clock
	health   permits.Health
	beat     *messages.Heartbeat
	governed bool
}

func (s *schedule) startWorker() {
	w := &worker{
		schedule: s, id: s.newID("worker"), epoch: time.Unix(1e9+s.dice.Int64N(1e9), 0), drift: (s.dice.Float64() - 0.5) / 1000,
		fences: map[string]messages.Fence{}, worlds: map[string]*world{},
	}
	s.log("%s starts", w.id)
	s.workers = append(s.workers, w)
	w.pulse()
	s.place()
}

func (w *worker) time() time.Time {
	return w.epoch.Add(w.now + time.Duration(w.drift*float64(w.now)))
}

// do runs something in the process. What piles up in a pause then runs in any order.
func (w *worker) do(d time.Duration, task func()) {
	w.after(d, func() {
		switch {
		case w.dead:
		case w.now < w.pausedUntil:
			w.do(w.pausedUntil-w.now+w.upTo(20*ms), task)
		default:
			task()
		}
	})
}

// post sends the process a message over NATS.
func (w *worker) post(receive func()) {
	w.send(func() {
		if w.now >= w.deafUntil {
			w.do(0, receive)
		}
	})
}

// alarm wakes its owner no later than it was asked to.
type alarm struct{ at time.Time }

func (a *alarm) set(w *worker, at time.Time, wake func()) {
	if now := w.time(); !at.IsZero() && (!a.at.After(now) || at.Before(a.at)) {
		a.at = at
		w.do(at.Sub(now)*1001/1000+time.Microsecond, wake)
	}
}

func (w *worker) crash() {
	w.die()
	for _, world := range inOrder(w.worlds) {
		world.reckon()
	}
	w.lapsing++
	w.after(lease-w.upTo(lease/7), func() {
		w.lapsing--
		w.void(w)
	})
}

func (w *worker) leave() {
	for _, unit := range units {
		w.stopUnit(unit)
	}
	w.die()
	w.void(w)
}

func (w *worker) die() {
	w.dead = true
	w.workers = slices.DeleteFunc(slices.Clone(w.workers), func(other *worker) bool { return other == w })
}

// pause freezes the process. If that outlasts its lease, it wakes up still
// running units that have gone to others, and takes a moment to find out.
func (w *worker) pause(d time.Duration) {
	if w.now < w.pausedUntil {
		return
	}
	w.pausedUntil = w.now + d
	if lapse := lease - w.upTo(lease/7); d > lapse {
		w.after(lapse, func() { w.void(w) })
		w.do(d+w.upTo(100*ms), w.dropLostUnits)
	}
}

func (w *worker) dropLostUnits() {
	for _, unit := range units {
		if w.owners[unit] != w {
			delete(w.fences, unit)
			w.stopUnit(unit)
		}
	}
}

func (w *worker) grant(unit string, fence messages.Fence) {
	if w.owners[unit] == w && fence.Compare(w.fences[unit]) > 0 {
		w.stopUnit(unit)
		w.fences[unit] = fence
		w.reconcile()
	}
}

func (w *worker) surrender(unit string) {
	if w.owners[unit] == w {
		delete(w.fences, unit)
		w.stopUnit(unit)
		delete(w.owners, unit)
		w.place()
	}
}

// others reports whether placement's table has seats for other workers.
func (w *worker) others() bool { return len(w.workers)+w.lapsing > 1 }

func (w *worker) runs(unit string) bool {
	return unit == governorUnit && w.governor != nil || w.worlds[unit] != nil
}

func (w *worker) stopUnit(unit string) {
	if unit == governorUnit {
		w.governor = nil
	} else if world := w.worlds[unit]; world != nil {
		delete(w.worlds, unit)
		world.stop()
	}
}

func (w *worker) reconcile() {
	if w.server == nil {
		return
	}
	for _, unit := range units {
		if fence, held := w.fences[unit]; held && !w.runs(unit) {
			w.log("%s runs unit %q for %s", w.id, unit, w.server.boot)
			if unit == governorUnit {
				w.startGovernor(fence)
			} else {
				w.startWorld(unit, fence)
			}
		}
	}
}

func (w *worker) pulse() {
	w.do(messages.HeartbeatEvery, w.pulse)
	w.reconcile()
	if w.governor != nil {
		w.governor.decide()
	}
	for _, world := range inOrder(w.worlds) {
		world.pulse()
	}
}

func (w *worker) hear(report messages.FromBridge) {
	if beat, ok := report.(*messages.Heartbeat); ok {
		w.takeHeartbeat(beat)
	}
	if w.server == nil || w.server.boot != report.ReportHead().Boot {
		return
	}
	switch m := report.(type) {
	case *messages.Request:
		if world := w.worlds[m.World]; world != nil {
			world.admit(m)
		}
	case *messages.Completion:
		if world := w.worlds[m.World]; world != nil {
			world.passCompletion(m)
		}
	case *messages.Outcome:
		if world := w.worlds[m.World]; world != nil {
			world.takeOutcome(m)
		}
	}
}

func (w *worker) takeHeartbeat(beat *messages.Heartbeat) {
	now := w.time()
	switch w.roster.Heard(now, "server", beat.Report) {
	case roster.Arrived:
		for _, unit := range units {
			w.stopUnit(unit)
		}
		w.server = &server{boot: beat.Boot, governed: w.others()}
	case roster.Waiting, roster.Duplicate:
		return
	}
	s := w.server
	if s.beat != nil && beat.Uptime < s.beat.Uptime {
		return
	}
	s.beat = beat
	s.clock.Observe(now, beat.Uptime)
	s.health.Observe(now, beat, w.limits)
	w.reconcile()
	if w.governor != nil {
		w.governor.observe(beat)
	}
	for _, world := range inOrder(w.worlds) {
		for _, t := range world.tickRegions {
			t.act(t.line.Observe(now, beat))
		}
	}
}

func (w *worker) uptime() messages.Millis { return w.server.clock.Uptime(w.time()) }

// command sends a copy of cmd, which the bridge must drop after an uptime.
func command[T any, P interface {
	*T
	messages.ToBridge
}](w *worker, unit string, fence messages.Fence, cmd T, last messages.Millis) {
	head := P(&cmd).CommandHead()
	head.Boot, head.World, head.Fence, head.SentAt = w.server.boot, unit, fence, min(last, w.uptime())
	head.TTL = last - head.SentAt
	w.send(func() { w.bridge.receive(P(&cmd)) })
}

type governor struct {
	*worker
	fence messages.Fence
	rules *permits.Governor
	alarm alarm
}

func (w *worker) startGovernor(fence messages.Fence) {
	w.governor = &governor{worker: w, fence: fence, rules: permits.NewGovernor(w.limits, !w.server.governed && w.server.beat.Settings == "")}
	w.server.governed = true
	w.governor.observe(w.server.beat)
}

func (g *governor) observe(beat *messages.Heartbeat) {
	if g.bug != leakedPermit || !g.rules.Sighted() {
		g.rules.Observe(g.time(), beat)
	}
	if beat.Settings == "" {
		command(g.worker, governorUnit, g.fence, messages.Configure{Revision: "1"}, g.uptime()+commandTTL)
	}
	g.decide()
}

// askGovernor reaches whichever workers think that they run it.
func (w *worker) askGovernor(a permits.Ask, release bool) {
	boot := w.server.boot
	for _, to := range w.workers {
		if g := to.governor; g != nil {
			to.post(func() {
				if to.governor == g && to.server.boot == boot {
					g.takeAsk(a, release)
				}
			})
		}
	}
}

func (g *governor) takeAsk(a permits.Ask, release bool) {
	if release {
		g.log("%s takes back %s", g.id, a.Permit)
		g.rules.Release(g.time(), a.Permit)
	} else if grant, again := g.rules.Ask(g.time(), a); again {
		g.deliver(grant)
	}
	g.decide()
}

func (g *governor) decide() {
	if g.governor != g {
		return
	}
	for _, grant := range g.rules.Grants(g.time(), g.uptime()) {
		g.log("%s grants %s, to start by %d; the bridge's clock reads %d", g.id, grant.Permit, grant.StartBy, g.bridge.uptime())
		if held, _ := g.rules.Load(); g.bug == "" && (g.server.beat.Heap.Used >= 85 || g.server.beat.Tick.MSPT > 35 && held > 1) {
			g.fail(generationBounded, "%s is granted as one of %d, after %+v", grant.Permit, held, g.server.beat)
		}
		g.deliver(grant)
		if g.bug == doubleGrant && grant.Throttled {
			g.rules.Release(g.time(), grant.Permit)
		}
	}
	g.alarm.set(g.worker, g.rules.Wake(), g.decide)
}

func (g *governor) deliver(grant permits.Grant) {
	for _, to := range g.workers {
		if to.id == grant.From {
			to.post(func() {
				if world := to.worlds[grant.World]; world != nil {
					world.passGrant(grant)
				}
			})
		}
	}
}

package simulation

import (
	"time"

	"github.com/landfall-rtp/landfall/messages"
)

// bridge is one boot of a server, as docs/protocol.md describes it, but with no
// cap of its own on generations: the workers alone must keep the limits.
type bridge struct {
	*schedule
	boot     string
	started  time.Duration
	settings string
	heap     int
	mspt     float64

	fences       map[string]messages.Fence
	renewed      map[string]time.Duration
	requests     map[string]*request
	ended        map[string]*request
	answers      map[string]*messages.Completion // nil while the command runs
	generations  map[string]messages.Generation
	reservations map[string]*reservation
}

type request struct {
	id, region      string
	ready, deadline time.Duration
	move            *messages.Move
	moving          bool
	moves           int
	outcome         *messages.Outcome
}

type reservation struct {
	world   string
	expires time.Duration
}

func (s *schedule) boot() {
	s.bridge = &bridge{
		schedule: s, boot: s.newID("boot"), started: s.now, heap: 50, mspt: 10,
		fences: map[string]messages.Fence{}, renewed: map[string]time.Duration{},
		requests: map[string]*request{}, ended: map[string]*request{}, answers: map[string]*messages.Completion{},
		generations: map[string]messages.Generation{}, reservations: map[string]*reservation{},
	}
	s.bridge.beat()
}

// later is a timer that dies with the boot.
func (b *bridge) later(d time.Duration, do func()) {
	b.after(d, func() {
		if b.bridge == b {
			do()
		}
	})
}

func (b *bridge) uptime() messages.Millis { return messages.ToMillis(b.now - b.started) }

func (b *bridge) publish(m messages.FromBridge) {
	m.ReportHead().Boot, m.ReportHead().Uptime = b.boot, b.uptime()
	for _, w := range b.workers {
		w.post(func() { w.hear(m) })
	}
}

func (b *bridge) served(world string) bool {
	at, ever := b.renewed[world]
	return ever && b.now-at <= messages.SilenceLimit
}

func (b *bridge) beat() {
	b.later(messages.HeartbeatEvery+b.upTo(5*ms), b.beat)
	for _, r := range inOrder(b.requests) {
		if !b.served(worldOf[r.region]) {
			b.refuse(r, messages.Verdict{Result: messages.Failed, Reason: messages.ReasonUnavailable})
		}
	}
	beat := &messages.Heartbeat{Settings: b.settings, Tick: messages.Tick{MSPT: b.mspt}, Heap: messages.Heap{Used: int64(b.heap), Max: 100}}
	for _, g := range inOrder(b.generations) {
		beat.Generations = append(beat.Generations, g)
	}
	for id, r := range inOrder(b.reservations) {
		if b.now > r.expires {
			delete(b.reservations, id)
		} else {
			beat.Reservations = append(beat.Reservations, messages.Reservation{ID: id, World: r.world})
		}
	}
	b.publish(beat)
}

func (b *bridge) open(region string) *request {
	r := &request{id: b.newID("request"), region: region, ready: b.now + oneOf(&b.engine, 0, 0, 0, 2*second)}
	r.deadline = r.ready + messages.RequestDeadline
	b.requests[r.id] = r
	b.log("%s opens in %s", r.id, region)
	if !b.served(worldOf[region]) {
		b.refuse(r, messages.Verdict{Result: messages.Failed, Reason: messages.ReasonUnavailable})
		return r
	}
	if b.chance(b.weather.quit) {
		b.later(b.upTo(2*second), func() { b.refuse(r, messages.Verdict{Result: messages.Cancelled, Reason: messages.ReasonQuit}) })
	}
	b.repeat(r)
	return r
}

func (b *bridge) repeat(r *request) {
	if b.now >= r.deadline {
		b.refuse(r, messages.Verdict{Result: messages.Failed, Reason: messages.ReasonDeadline})
	}
	if r.outcome != nil || r.moving {
		return
	}
	if r.move == nil {
		b.ask(r)
	}
	b.later(min(second, r.deadline-b.now), func() { b.repeat(r) })
}

func (b *bridge) ask(r *request) {
	b.publish(&messages.Request{
		Request: r.id, Query: messages.Query{Region: r.region, World: worldOf[r.region]}, Deadline: messages.ToMillis(r.deadline - b.started),
	})
}

// refuse ends a request, unless it is too late for that.
func (b *bridge) refuse(r *request, v messages.Verdict) {
	if r.outcome == nil && !r.moving {
		b.end(r, &messages.Outcome{Verdict: v})
	}
}

func (b *bridge) end(r *request, o *messages.Outcome) {
	if r.outcome != nil || b.now > r.deadline+second {
		b.fail(requestsEnd, "%s ends again, or late", r.id)
	}
	b.log("%s ends: %s %s", r.id, o.Result, o.Reason)
	b.counts["request: "+string(o.Result)]++
	o.Request, o.World, r.outcome = r.id, worldOf[r.region], o
	b.dropMove(r)
	delete(b.requests, r.id)
	b.ended[r.id] = r
	b.publish(new(*o))
}

func (b *bridge) receive(cmd messages.ToBridge) {
	head := cmd.CommandHead()
	order := head.Fence.Compare(b.fences[head.World])
	if head.Boot != b.boot || b.uptime() > head.SentAt+head.TTL || order < 0 {
		return
	}
	b.fences[head.World] = head.Fence
	if renew, ok := cmd.(*messages.Renew); order > 0 || ok && renew.Resync {
		for _, r := range inOrder(b.requests) {
			if worldOf[r.region] == head.World {
				b.ask(r)
			}
		}
	}
	switch m := cmd.(type) {
	case *messages.Configure:
		b.settings = m.Revision
	case *messages.Renew:
		b.renewed[m.World] = b.now
		for _, id := range m.Reservations {
			if b.reservations[id] != nil {
				b.reserve(id, m.World)
			}
		}
	case *messages.Release:
		for _, id := range m.Reservations {
			delete(b.reservations, id)
		}
	case *messages.BiomeLookup:
		b.lookUp(m)
	case *messages.ChunkRequest:
		b.load(m)
	case *messages.Move:
		b.takeMove(m)
	case *messages.End:
		if r := b.requests[m.Request]; r != nil {
			b.refuse(r, m.Verdict)
		} else if r := b.ended[m.Request]; r != nil {
			b.publish(new(*r.outcome))
		}
	}
}

func (b *bridge) reserve(id, world string) {
	b.reservations[id] = &reservation{world, b.now + messages.ReservationTTL}
}

// begin reports whether a command is new. If it has finished, it is answered again.
func (b *bridge) begin(id string) bool {
	answer, seen := b.answers[id]
	if answer != nil {
		b.publish(new(*answer))
	}
	b.answers[id] = answer
	return !seen
}

func (b *bridge) complete(cmd messages.Command, c messages.Completion) {
	c.ID, c.World = cmd.ID, cmd.World
	b.answers[c.ID] = &c
	if c.Status != messages.StatusOK {
		delete(b.reservations, c.ID)
	}
	b.publish(new(c))
}

func (b *bridge) lookUp(m *messages.BiomeLookup) {
	biome := "plains"
	if b.ground.ocean(place{m.World, m.Chunks[0]}) {
		biome = "ocean"
	}
	b.complete(m.Command, messages.Completion{Status: messages.StatusOK, Biomes: [][]string{{biome}}})
}

func (b *bridge) load(m *messages.ChunkRequest) {
	if !b.begin(m.ID) {
		return
	}
	b.reserve(m.Reservation, m.World)
	at, took, status := place{m.World, m.Chunk}, b.upTo(20*ms), messages.StatusOK
	if m.Permit != "" {
		b.startGeneration(m)
		took = b.upTo(oneOf(&b.engine, 50*ms, 500*ms, 500*ms, 3*second))
	}
	switch {
	case m.Permit != "" && b.chance(b.weather.hang):
		took, status = messages.GenerationWriteOff, messages.StatusWrittenOff
	case b.chance(b.weather.failure):
		took, status = b.upTo(4*second), messages.StatusFailed
	case m.Permit == "" && !b.ground.finished(at):
		status = messages.StatusUnfinished
	}
	b.later(took, func() {
		if m.Permit != "" {
			b.log("%s ends: %s", m.Permit, status)
			delete(b.generations, m.Permit)
			b.ground.generated[at] = b.ground.generated[at] || status == messages.StatusOK
		}
		b.complete(m.Command, messages.Completion{Status: status, Cost: messages.Cost{AsyncMs: 5, SyncMs: 1}})
	})
}

func (b *bridge) startGeneration(m *messages.ChunkRequest) {
	b.log("%s starts in %s, %v", m.Permit, m.Region, m.Chunk.Bin())
	b.counts["generations"]++
	var inRegion, inBin int
	for _, g := range b.generations {
		inRegion += count(g.Region == m.Region)
		inBin += count(g.World == m.World && g.Chunk.Bin() == m.Chunk.Bin())
	}
	if len(b.generations) >= 2 || inRegion+inBin > 0 {
		b.fail(generationBounded, "%s starts in %s, %v, beside %v", m.Permit, m.Region, m.Chunk.Bin(), b.generations)
	}
	b.counts["generations beside another"] += len(b.generations)
	b.generations[m.Permit] = messages.Generation{Permit: m.Permit, World: m.World, Region: m.Region, Chunk: m.Chunk}
}

func (b *bridge) takeMove(m *messages.Move) {
	r := b.requests[m.Request]
	switch {
	case b.ended[m.Request] != nil:
		b.publish(new(*b.ended[m.Request].outcome))
	case r.moving && b.bug != secondMove || !b.begin(m.ID):
	default:
		b.dropMove(r)
		r.move = m
		b.reservations[m.Reservation] = &reservation{m.World, r.deadline + second}
		b.later(max(0, r.ready-b.now)+b.upTo(100*ms), func() { b.check(r, m) })
	}
}

func (b *bridge) dropMove(r *request) {
	if r.move != nil {
		delete(b.reservations, r.move.Reservation)
	}
	r.move = nil
}

func (b *bridge) check(r *request, m *messages.Move) {
	if r.move != m {
		return
	}
	var refusal messages.Status
	switch at := (place{m.World, m.Spot.Chunk()}); {
	case !b.ground.finished(at):
		refusal = messages.StatusUnfinished
	case b.ground.bad(at):
		refusal = messages.StatusChanged
	case b.ground.claimed(at):
		refusal = messages.StatusVetoed
	}
	if refusal != "" {
		b.dropMove(r)
		b.complete(m.Command, messages.Completion{Status: refusal})
		return
	}
	r.moving = true
	if r.moves++; r.moves > 1 {
		b.fail(movedOnce, "%s moves its player again", r.id)
	}
	b.later(b.upTo(500*ms), func() {
		b.end(r, &messages.Outcome{Verdict: messages.Verdict{Result: messages.Arrived}, Spot: &m.Spot})
	})
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

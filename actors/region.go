package actors

import (
	"errors"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/landfall-rtp/landfall/actors/reservations"
	"github.com/landfall-rtp/landfall/actors/search"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/shape"
)

// region runs one [regions.Region]. This file deals draws to its teleports; the
// others refill its queue, scan its files and report on it.
type region struct {
	*realm
	regionSite
	// state is nil while problem says why the region cannot be built.
	state       *regions.Region
	problem     error
	fingerprint uint64

	tasks     map[string]*task // by actor id
	byRequest map[string]*task
	// wanting counts the tasks that have, or are about to ask for, a permit.
	wanting int

	ahead
	scanner
	tallies
}

// regionSite is what a region is built from.
type regionSite struct {
	site      regions.Site
	temporary bool
}

// admitted is a request for a region to serve.
type admitted struct {
	*messages.Request
	deadline time.Time
}

// task is the region's record of a teleport.
type task struct {
	pid     *actor.PID
	request string
	// state is the one that dealt the task's draws. A reload may since have
	// replaced the region's.
	state *regions.Region
	hand  *regions.Hand
	// errand is the one draw of a task that works ahead of time. It has no hand.
	errand      regions.Offer
	pin         *reservations.Reservation
	wantsPermit bool
}

func newRegion(r *realm, site regionSite) *region {
	return &region{
		realm: r, regionSite: site, tasks: map[string]*task{}, byRequest: map[string]*task{},
		ahead: newAhead(), tallies: newTallies(),
		scanner: scanner{archive: &archive{env: r.env, region: r.store.Region(r.name, site.site.Settings.Name)}},
	}
}

func (r *region) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *actor.Started:
		r.regions.getOrPut(ctx.Self(), r.regionName())
		r.build(ctx, r.regionSite)
	case regionSite:
		r.build(ctx, m)
	case admitted:
		r.admit(ctx, m)
	case progress:
		r.follow(ctx, m)
	case *messages.Outcome:
		r.takeOutcome(ctx, m)
	case *actor.Terminated:
		r.finish(ctx, progress{teleport: m.Who}, internalError)
	case overdue:
		r.finish(ctx, progress{teleport: m.teleport}, pastDeadline)
	case writtenOff:
		r.quarantine(m.chunk)
	case vetted:
		r.takeVetted(ctx, m)
	case receipt:
		r.takePin(ctx, m)
	case restored:
		r.takeMemory(ctx, m)
	case binsChanged:
		r.takeBins(ctx, m)
	case headerRead:
		r.takeHeader(ctx, m)
	case binJudged:
		r.takeVerdicts(ctx, m)
	case inquiry:
		m(ctx, r)
	case pulse:
		r.pulse(ctx)
	case *actor.Stopping:
		r.stop(ctx)
	}
}

func (r *region) regionName() regionName { return regionName{r.name, r.key, r.site.Settings.Name} }

// build applies settings. What the region has learned stays unless it was
// learned under other rules.
func (r *region) build(ctx actor.Context, s regionSite) {
	if r.retune(ctx, s) {
		return
	}
	r.save()
	r.dropAhead()
	was := r.problem
	r.regionSite, r.fingerprint = s, s.site.Fingerprint()
	r.state, r.problem = regions.New(s.site, r.newRand(r.regionName()))
	r.restore(ctx)

	if r.problem == nil {
		for _, warning := range r.state.Engine.Warnings() {
			r.tellOperator("config", true, warning)
		}
	} else if was == nil || was.Error() != r.problem.Error() {
		r.tellOperator("config", true, r.problem.Error())
	}
}

// retune reports whether settings could be applied to the state that there is.
func (r *region) retune(ctx actor.Context, s regionSite) bool {
	if r.state == nil || s.temporary != r.temporary || s.site.Fingerprint() != r.fingerprint {
		return false
	}
	bounds, autoScan := r.state.Area.Bounds(), r.site.Settings.AutoScan
	if r.state.Retune(s.site) != nil {
		return false
	}
	r.regionSite = s
	if bounds != r.state.Area.Bounds() || autoScan != s.site.Settings.AutoScan {
		r.replan(ctx)
	}
	return true
}

func (r *region) admit(ctx actor.Context, m admitted) {
	biomes, refusal := r.check(m.Query)
	if refusal != nil {
		r.count(progress{}, *refusal)
		ctx.Send(r.world, searched{request: m.Request.Request, verdict: *refusal})
		return
	}
	switch {
	case len(biomes) > 0:
		r.mode = messages.ModePredicate
	case r.site.Performance.PregeneratedPreference > 0:
		r.mode = messages.ModeStratified
	default:
		r.mode = messages.ModeBlind
	}
	t := &task{request: m.Request.Request, hand: &regions.Hand{Biomes: biomes, Unqueued: m.Unqueued}}
	r.byRequest[t.request], r.lastAsked = t, time.Now()
	goal := r.goal()
	goal.Biomes = biomes
	r.launch(ctx, t, goal, m.deadline)
}

func (r *region) check(q messages.Query) (biomes []string, refusal *messages.Verdict) {
	switch {
	case errors.Is(r.problem, shape.ErrNoOverlap):
		return nil, &messages.Verdict{Result: messages.Failed, Reason: messages.ReasonOutsideBorder, Detail: r.problem.Error()}
	case r.problem != nil:
		return nil, &messages.Verdict{Result: messages.Failed, Reason: messages.ReasonNoSafeGround, Detail: r.problem.Error()}
	case len(r.byRequest) >= r.site.Performance.MaxWaiting:
		return nil, &overloaded
	}
	return r.state.Biomes(q.Biomes)
}

func (r *region) goal() search.Goal {
	limits := r.site.Performance
	goal := search.Goal{
		Noise: len(r.site.World.NoiseBiomes) > 0, Blind: r.files == nil,
		Substitute:  limits.PregeneratedPreference > 0,
		MaxAttempts: limits.MaxAttempts, PermitWait: limits.PermitTimeout,
	}
	if limits.BiomeHint && slices.ContainsFunc(r.site.World.NoiseBiomes, r.state.Engine.Denies) {
		goal.Denies = r.state.Engine.Denies
	}
	return goal
}

func (r *region) launch(ctx actor.Context, t *task, goal search.Goal, deadline time.Time) {
	t.state = r.state
	t.pid = ctx.Spawn(r.props("teleport", &teleport{
		realm: r.realm, regionName: r.site.Settings.Name, request: t.request,
		ground: r.state.Ground, biomes: goal.Biomes, deadline: deadline, search: search.New(goal),
	}))
	r.tasks[t.pid.Id] = t
	ctx.Send(r.watchdog, watched{t.pid, ctx.Self(), deadline.Add(outcomeGrace)})
}

// follow takes a teleport's notes, and serves its next step if that is the
// region's to serve.
func (r *region) follow(ctx actor.Context, p progress) {
	t, now := r.tasks[p.teleport.Id], time.Now()
	if t == nil {
		return
	}
	for _, n := range p.notes {
		r.note(now, t.state, t.hand, n)
	}
	switch step := p.step.(type) {
	case search.Draw:
		offer := r.deal(now, t)
		r.want(t, offer.NeedsPermit())
		ctx.Send(t.pid, offer)
		r.refill(ctx)
	case search.Substitute:
		ctx.Send(t.pid, t.state.Substitute(now, t.hand, step.Draw))
	case search.Load:
		r.want(t, step.Generate)
	case search.Move:
		r.want(t, false)
	case search.Finish:
		r.finish(ctx, p, step.Verdict)
	}
}

func (r *region) deal(now time.Time, t *task) regions.Offer {
	if t.hand == nil {
		return t.errand
	}
	offer := t.state.Next(now, t.hand, regions.Conditions{
		PermitFree: r.wanting-count(t.wantsPermit) < r.site.Performance.MaxGenerationsPerRegion && !r.jammed(r.key, r.site.Settings.Name),
		MSPT:       func(bin coord.Bin) float64 { return r.mspt(now, r.key, bin) },
	})
	t.pin.Close()
	t.pin = nil
	if t.state == r.state {
		t.pin = r.claimPin(offer.Draw)
	}
	offer.Pinned = t.pin != nil
	return offer
}

func (r *region) want(t *task, permit bool) {
	r.wanting += count(permit) - count(t.wantsPermit)
	t.wantsPermit = permit
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// finish ends a task, however it ended: its draws are owed, its pin is
// released, and its request is answered.
func (r *region) finish(ctx actor.Context, p progress, verdict messages.Verdict) {
	t := r.tasks[p.teleport.Id]
	if t == nil {
		return
	}
	delete(r.tasks, t.pid.Id)
	ctx.Stop(t.pid)
	t.pin.Close()
	r.want(t, false)
	r.countWork(p)
	if t.hand == nil {
		r.errandDone(ctx, t, verdict)
		return
	}
	delete(r.byRequest, t.request)
	t.state.Close(time.Now(), t.hand)
	r.count(p, verdict)
	ctx.Send(r.world, searched{t.request, verdict, p.spent, p.spot.Biome})
}

func (r *region) takeOutcome(ctx actor.Context, o *messages.Outcome) {
	if t := r.byRequest[o.Request]; t != nil {
		ctx.Send(t.pid, o)
	} else if r.state != nil && o.Spot != nil {
		r.state.ArrivedLate(*o.Spot)
	}
}

func (r *region) quarantine(c coord.Chunk) {
	if r.state != nil {
		r.state.Quarantine(time.Now(), c)
	}
}

func (r *region) pulse(ctx actor.Context) {
	now := time.Now()
	if r.state != nil {
		r.keepMemory(ctx, now)
		r.scan(ctx)
		r.refill(ctx)
		r.prepare(ctx)
	}
	r.publishTelemetry(ctx, now)
}

func (r *region) stop(ctx actor.Context) {
	r.regions.remove(ctx.Self())
	r.dropAhead()
	for _, t := range r.tasks {
		t.pin.Close()
	}
	r.save()
}

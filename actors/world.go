package actors

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/landfall-rtp/landfall/actors/permits"
	"github.com/landfall-rtp/landfall/actors/reservations"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions"
)

// watchFilesEvery is how often a world looks for region files that have changed.
const watchFilesEvery = 2 * time.Second

// world owns one world of one server. It runs the world's regions and tick
// regions, and sees to it that each request gets one answer.
type world struct {
	*realm
	path string

	regions     map[string]*regionActor
	tickRegions map[coord.Bin]*tickRegionActor
	ledger      ledger
	// bins is those that have files. It is nil until they have been listed.
	bins         map[coord.Bin]bool
	stopWatching context.CancelFunc
	// farewell answers the requests that are open when the world stops. It is
	// zero in a handover.
	farewell messages.Verdict
}

type regionActor struct {
	pid   *actor.PID
	ready int
	// retiring is set once the config has dropped the region.
	retiring bool
}

type tickRegionActor struct {
	pid *actor.PID
	// orders counts those sent to it, so that it is never stopped with one on the way.
	orders int
}

// binsChanged lists region files that are new or have changed.
type binsChanged []coord.Bin

func newWorld(b basis, key string) *world {
	r := &realm{server: b.server, key: key, fence: b.fence, resident: map[coord.Bin]*coord.ChunkSet{}, calls: map[string]*call{}}
	r.book = reservations.NewBook(func(ids []string) { r.command(&messages.Release{Reservations: ids}) })
	return &world{
		realm: r, path: b.folder, farewell: internalError, ledger: newLedger(), stopWatching: func() {},
		regions: map[string]*regionActor{}, tickRegions: map[coord.Bin]*tickRegionActor{},
	}
}

func (w *world) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *actor.Started:
		w.start(ctx)
	case *messages.Request:
		w.admit(ctx, m)
	case *order:
		w.dispatch(ctx, m)
	case permits.Grant:
		w.passGrant(ctx, m)
	case *messages.Completion:
		w.passCompletion(ctx, m)
	case *messages.Outcome:
		w.takeOutcome(ctx, m)
	case searched:
		w.takeSearch(m)
	case *messages.Resident:
		w.setResident(m)
	case *messages.Heartbeat:
		for _, t := range w.tickRegions {
			ctx.Send(t.pid, m)
		}
	case binsChanged:
		w.takeBins(ctx, m)
	case writtenOff:
		w.tellRegions(ctx, m)
	case readyCount:
		w.takeReady(m)
	case tickRegionIdle:
		w.retireTickRegion(ctx, m)
	case configChanged:
		w.configure(ctx)
	case pulse:
		w.pulse(ctx)
	case *actor.Terminated:
		w.bury(ctx, m.Who)
	case handOver:
		w.leave(ctx)
	case *actor.Stopping:
		w.stop()
	case *actor.Stopped:
		// Not sooner: a release could overtake a command that a tick region is still sending.
		w.book.CloseAll()
	}
}

func (w *world) start(ctx actor.Context) {
	w.world = ctx.Self()
	w.watchdog = ctx.Spawn(w.props("watchdog", &watchdog{realm: w.realm, tasks: map[string]watched{}}))
	if w.path != "" {
		w.files = w.pool.Open(w.path)
	} else {
		w.bins = map[coord.Bin]bool{}
	}
	w.configure(ctx)
	// What the last owner held would expire anyway, but need not wait for that.
	var orphans []string
	for _, r := range w.lastBeat().Reservations {
		if r.World == w.key {
			orphans = append(orphans, r.ID)
		}
	}
	w.command(&messages.Renew{Resync: true})
	if len(orphans) > 0 {
		w.command(&messages.Release{Reservations: orphans})
	}
	if w.files == nil && len(w.regions) > 0 {
		w.notice(w.name, messages.NoticeEvent{Topic: "route", Alarm: true, Text: w.key +
			" works through the bridge alone, at a native load for each draw; map its folder under 'folders' in the config: " +
			(*w.folders.Load())[w.key].problem})
	}
}

// configure brings the regions into line with the config and the server's hello.
// A region that changes keeps its actor, so no request is lost.
func (w *world) configure(ctx actor.Context) {
	for name, r := range w.regions {
		site, exists := w.site(name)
		r.retiring = !exists
		if exists {
			ctx.Send(r.pid, site)
		}
	}
	for _, p := range w.config.Load().On(w.name, w.profile.Load().Worlds) {
		if p.World == w.key {
			w.region(ctx, p.Settings.Name)
		}
	}
}

// site applies a config entry to this world: as a temporary region, if the
// entry is for another.
func (w *world) site(name string) (regionSite, bool) {
	config, p := w.config.Load(), w.profile.Load()
	here, loaded := regions.FindWorld(p.Worlds, w.key)
	for _, placed := range config.On(w.name, p.Worlds) {
		if placed.Settings.Name == name && loaded {
			site := regions.Site{Settings: placed.Settings, Performance: config.Performance, World: here, Catalog: p.catalog, Biomes: p.Biomes}
			if placed.World != w.key {
				site.Settings = site.Settings.Temporary()
			}
			return regionSite{site, placed.World != w.key}, true
		}
	}
	return regionSite{}, false
}

// region returns a region's actor, starting it if need be, or nil if the config
// has no such region.
func (w *world) region(ctx actor.Context, name string) *actor.PID {
	if r := w.regions[name]; r != nil && !r.retiring {
		return r.pid
	}
	site, exists := w.site(name)
	if !exists || w.regions[name] != nil {
		return nil
	}
	pid := ctx.Spawn(w.props("region", newRegion(w.realm, site)))
	w.regions[name] = &regionActor{pid: pid}
	if w.bins != nil {
		ctx.Send(pid, binsChanged(slices.Collect(maps.Keys(w.bins))))
	} else if len(w.regions) == 1 {
		w.watchFiles()
	}
	return pid
}

func (w *world) watchFiles() {
	w.stopWatching()
	watching, stop := context.WithCancel(w.ctx)
	w.stopWatching = stop
	w.files.Watch(watching, watchFilesEvery, func(bins []coord.Bin) { w.root.Send(w.world, binsChanged(bins)) })
}

func (w *world) takeBins(ctx actor.Context, bins binsChanged) {
	if w.bins == nil {
		w.bins = map[coord.Bin]bool{}
	}
	for _, b := range bins {
		w.bins[b] = true
	}
	w.tellRegions(ctx, bins)
}

func (w *world) takeReady(m readyCount) {
	if r := w.regions[m.region]; r != nil {
		r.ready = m.spots
	}
}

func (w *world) tellRegions(ctx actor.Context, message any) {
	for _, r := range w.regions {
		ctx.Send(r.pid, message)
	}
}

// dispatch passes an order to the tick region of its chunk.
func (w *world) dispatch(ctx actor.Context, o *order) {
	bin := o.chunk.Bin()
	t := w.tickRegions[bin]
	if t == nil {
		t = &tickRegionActor{pid: ctx.Spawn(w.props("tick region", newTickRegion(w.realm, bin)))}
		w.tickRegions[bin] = t
	}
	t.orders++
	ctx.Send(t.pid, o)
}

func (w *world) retireTickRegion(ctx actor.Context, m tickRegionIdle) {
	if t := w.tickRegions[m.bin]; t != nil && t.orders == m.orders {
		delete(w.tickRegions, m.bin)
		ctx.Stop(t.pid)
	}
}

func (w *world) passGrant(ctx actor.Context, g permits.Grant) {
	if t := w.tickRegions[g.Chunk.Bin()]; t != nil {
		ctx.Send(t.pid, g)
	}
}

func (w *world) passCompletion(ctx actor.Context, c *messages.Completion) {
	if caller := w.hangUp(c.ID); caller != nil {
		ctx.Send(caller, c)
	}
}

func (w *world) pulse(ctx actor.Context) {
	now := time.Now()
	renew := &messages.Renew{Reservations: w.book.IDs(), Ready: map[string]int{}}
	for name, r := range w.regions {
		if r.retiring && !w.ledger.searching(r.pid) {
			delete(w.regions, name)
			ctx.Stop(r.pid)
		} else if r.ready > 0 {
			renew.Ready[name] = r.ready
		}
	}
	w.command(renew)
	w.repeatCalls(now)
	w.expireRequests(now)
	w.tellRegions(ctx, pulse{})
	ctx.Send(w.watchdog, pulse{})
	for _, t := range w.tickRegions {
		ctx.Send(t.pid, pulse{})
	}
}

// bury deals with a child that stopped without being told to.
func (w *world) bury(ctx actor.Context, who *actor.PID) {
	for name, r := range w.regions {
		if r.pid.Equal(who) {
			delete(w.regions, name)
			w.endRequests(who, internalError)
			// Not at once, in case it fails again as soon as it starts.
			time.AfterFunc(rebuildPause, func() { w.root.Send(w.world, configChanged{}) })
		}
	}
	// Orders may have been lost with a tick region, and deadlines with the
	// watchdog. Only starting afresh accounts for them all.
	lost := who.Equal(w.watchdog)
	for _, t := range w.tickRegions {
		lost = lost || t.pid.Equal(who)
	}
	if lost {
		ctx.Stop(ctx.Self())
	}
}

func (w *world) leave(ctx actor.Context) {
	w.farewell = messages.Verdict{}
	if w.stopping.Load() {
		w.farewell = shuttingDown
	}
	ctx.Stop(ctx.Self())
}

func (w *world) stop() {
	if w.farewell != (messages.Verdict{}) {
		w.endRequests(nil, w.farewell)
	}
	w.stopWatching()
	if w.files != nil {
		w.files.Close()
	}
}

package actors

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/landfall-rtp/landfall/actors/placement"
	"github.com/landfall-rtp/landfall/messages"
)

// rebuildPause is the least time between two builds of a unit that keeps failing.
const rebuildPause = 200 * time.Millisecond

// units is the host's record of the worlds and governors that placement has
// granted it, and of the actors that run them.
type units struct {
	fences  map[placement.Unit]messages.Fence
	running map[placement.Unit]*unitActor
	built   map[placement.Unit]time.Time
	// served names the regions that any live server has.
	served map[string]bool
}

// unitActor is the actor for one unit.
type unitActor struct {
	pid *actor.PID
	basis
	leaving bool
	// whenGone are closed once it has stopped.
	whenGone []chan struct{}
}

// basis is all that a unit's actor is built on. If any of it changes, the actor
// is replaced.
type basis struct {
	server *server
	fence  messages.Fence
	folder string
}

type granted struct {
	unit  placement.Unit
	fence messages.Fence
}

type revoked struct {
	unit placement.Unit
	done chan struct{}
}

// handOver stops a world without ending its requests: the bridge sends them
// again to the next owner.
type handOver struct{}

func governorOf(server string) placement.Unit { return placement.Unit{Server: server} }

func (h *host) forward(ctx actor.Context, unit placement.Unit, message any) {
	if u := h.running[unit]; u != nil {
		ctx.Send(u.pid, message)
	}
}

// reconcile bids for every unit of the live servers, and brings the running
// actors into line.
func (h *host) reconcile(ctx actor.Context) {
	var bids []placement.Bid
	for _, s := range h.liveServers() {
		// A worker that has no seat yet sees no workers, and cannot tell.
		if h.member == nil || len(h.member.Roster().Workers) != 1 {
			s.governed.Store(true)
		}
		if folders := s.folders.Load(); folders != nil {
			bids = append(bids, placement.Bid{Unit: governorOf(s.name), Readable: true})
			for key, f := range *folders {
				bids = append(bids, placement.Bid{Unit: placement.Unit{Server: s.name, World: key}, Readable: f.path != ""})
			}
		}
	}
	if h.member != nil {
		h.member.Offer(bids)
	}
	for unit := range h.fences {
		h.reconcileUnit(ctx, unit)
	}
}

func (h *host) reconcileUnit(ctx actor.Context, unit placement.Unit) {
	want, wanted := h.basisFor(unit)
	switch u, now := h.running[unit], time.Now(); {
	case u != nil && u.basis != want && !u.leaving:
		u.leaving = true
		ctx.Send(u.pid, handOver{})
	case u == nil && wanted && now.Sub(h.built[unit]) >= rebuildPause:
		props := h.props("governor", &governor{server: want.server, fence: want.fence, served: h.served})
		if unit.World != "" {
			props = h.props("world", newWorld(want, unit.World))
		}
		h.running[unit], h.built[unit] = &unitActor{pid: ctx.Spawn(props), basis: want}, now
	}
}

func (h *host) basisFor(unit placement.Unit) (basis, bool) {
	fence, held := h.fences[unit]
	s := h.servers.get(unit.Server)
	if !held || s == nil || s.lastBeat() == nil || s.folders.Load() == nil {
		return basis{}, false
	}
	f, exists := (*s.folders.Load())[unit.World]
	if !exists && unit.World != "" {
		return basis{}, false
	}
	return basis{s, fence, f.path}, true
}

func (h *host) revoke(ctx actor.Context, m revoked) {
	delete(h.fences, m.unit)
	delete(h.built, m.unit)
	u := h.running[m.unit]
	if u == nil {
		close(m.done)
		return
	}
	u.whenGone = append(u.whenGone, m.done)
	h.reconcileUnit(ctx, m.unit)
}

func (h *host) ended(ctx actor.Context, who *actor.PID) {
	if who.Equal(h.router) {
		h.router = ctx.Spawn(h.props("router", newRouter(h.env)))
	}
	for unit, u := range h.running {
		if u.pid.Equal(who) {
			delete(h.running, unit)
			for _, done := range u.whenGone {
				close(done)
			}
			h.reconcileUnit(ctx, unit)
			return
		}
	}
}

// reconfigure tells the units of one server, or with no name of all, that what
// they were built from has changed. All governors hear of it, since a lobby
// offers the regions of other servers.
func (h *host) reconfigure(ctx actor.Context, name string) {
	config := h.config.Load()
	h.served = map[string]bool{}
	for _, s := range h.liveServers() {
		for _, p := range config.On(s.name, s.profile.Load().Worlds) {
			h.served[p.Settings.Name] = true
		}
	}
	for unit, u := range h.running {
		if unit.World == "" {
			ctx.Send(u.pid, regionsServed(h.served))
		} else if slices.Contains([]string{"", unit.Server}, name) {
			ctx.Send(u.pid, configChanged{})
		}
	}
}

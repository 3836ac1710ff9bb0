package actors

import (
	"fmt"
	"maps"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/landfall-rtp/landfall/actors/placement"
	"github.com/landfall-rtp/landfall/actors/roster"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/regions/safety"
)

// recheckFolders is how often a worker looks again at which worlds it can read.
const recheckFolders = 10 * time.Second

var protocol = messages.ProtocolRange{Min: messages.Version, Max: messages.Version}

// host is the root actor. It follows the servers on the network, and passes
// each one's reports to the world or governor that this worker runs for it.
type host struct {
	*env
	mappings []Folder
	member   *placement.Member

	roster   roster.Roster
	checking map[*server]bool
	checked  time.Time
	router   *actor.PID
	units
}

// heard is a report from a bridge.
type heard struct {
	server string
	report messages.FromBridge
}

// foldersFound ends a look at a server's folders.
type foldersFound struct {
	server  *server
	profile *profile
	folders map[string]folder
}

// joined gives the host its seat in placement.
type joined struct{ member *placement.Member }

// configChanged says that the config, or a server's hello, is new.
type configChanged struct{}

func (h *host) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *actor.Started, pulse:
		h.pulse(ctx)
	case joined:
		h.member = m.member
		h.reconcile(ctx)
	case heard:
		<-h.backlog
		h.hear(ctx, m)
	case foldersFound:
		h.takeFolders(ctx, m)
	case *grantMessage:
		h.forward(ctx, placement.Unit{Server: m.Server, World: m.World}, m.Grant)
	case granted:
		h.fences[m.unit] = m.fence
		h.reconcileUnit(ctx, m.unit)
	case revoked:
		h.revoke(ctx, m)
	case configChanged:
		h.reconfigure(ctx, "")
	case *actor.Terminated:
		h.ended(ctx, m.Who)
	}
}

func (h *host) hear(ctx actor.Context, m heard) {
	switch report := m.report.(type) {
	case *messages.Hello:
		if s := h.admit(ctx, m.server, report.Report); s != nil {
			h.takeHello(ctx, s, report)
		}
		return
	case *messages.Heartbeat:
		if s := h.admit(ctx, m.server, report.Report); s != nil {
			h.takeHeartbeat(ctx, s, report)
		}
		return
	}
	if s := h.servers.get(m.server); s == nil || s.boot != m.report.ReportHead().Boot {
		return
	}
	world := func(key string) placement.Unit { return placement.Unit{Server: m.server, World: key} }
	switch report := m.report.(type) {
	case *messages.Request:
		h.forward(ctx, world(report.World), report)
	case *messages.Completion:
		h.forward(ctx, world(report.World), report)
	case *messages.Outcome:
		h.forward(ctx, world(report.World), report)
	case *messages.Resident:
		h.forward(ctx, world(report.World), report)
	case *messages.RouteRequest:
		// Every worker hears it, and the one with the server's governor answers.
		// Its repeats then reach the same router, and get the same answer.
		if h.running[governorOf(m.server)] != nil {
			ctx.Send(h.router, m)
		}
	case *messages.Relay, *messages.HistoryRequest:
		ctx.Send(h.router, m)
	}
}

// admit returns the server that a hello or heartbeat is from, or nil if that
// boot does not hold the name.
func (h *host) admit(ctx actor.Context, name string, from messages.Report) *server {
	now := time.Now()
	switch h.roster.Heard(now, name, from) {
	case roster.Arrived:
		h.dropServer(ctx, name, "has been replaced by a new boot")
		s := &server{env: h.env, name: name, boot: from.Boot}
		s.clock.Observe(now, from.Uptime)
		return h.servers.getOrPut(name, s)
	case roster.Current:
		return h.servers.get(name)
	case roster.Duplicate:
		h.refuseBridge(name, from, messages.ReasonDuplicateName,
			fmt.Sprintf("another running server is already named %q; give each its own name in the bridge's config", name))
	}
	return nil
}

func (e *env) refuseBridge(name string, from messages.Report, reason messages.Reason, detail string) {
	e.noisy.Error().Str("server", name).Msg("refused a bridge: " + detail)
	e.publish(name, &messages.Refuse{
		Command: messages.Command{ID: e.newID(), Boot: from.Boot, SentAt: from.Uptime, TTL: commandTTL},
		Reason:  reason, Detail: detail, Protocol: protocol,
	})
}

func (h *host) takeHello(ctx actor.Context, s *server, hello *messages.Hello) {
	old := s.profile.Load()
	if old != nil && old.Revision >= hello.Revision {
		return
	}
	if old == nil {
		h.log.Info().Str("server", s.name).Str("platform", hello.Platform).Int("worlds", len(hello.Worlds)).Msg("a server has connected")
	}
	p := &profile{Hello: hello, catalog: safety.NewCatalog(hello.Blocks)}
	hello.Blocks = messages.BlockClasses{}
	// A network's servers mostly run the same game, so they share one catalog.
	for _, other := range h.liveServers() {
		if theirs := other.profile.Load().catalog; theirs.Digest() == p.catalog.Digest() {
			p.catalog = theirs
			break
		}
	}
	s.profile.Store(p)
	h.checkFolders(ctx, s)
	h.reconfigure(ctx, s.name)
}

func (h *host) takeHeartbeat(ctx actor.Context, s *server, beat *messages.Heartbeat) {
	if beat.Stopping {
		h.roster.Leave(s.name)
		h.dropServer(ctx, s.name, "has stopped")
		return
	}
	first := s.lastBeat() == nil
	if !s.observe(time.Now(), beat) {
		return
	}
	p := s.profile.Load()
	if p == nil || p.Revision < beat.Hello {
		s.send(&messages.Announce{})
	}
	if first {
		h.reconcile(ctx)
	}
	h.forward(ctx, governorOf(s.name), beat)
	if p != nil {
		for _, w := range p.Worlds {
			h.forward(ctx, placement.Unit{Server: s.name, World: w.Key}, beat)
		}
	}
}

func (h *host) dropServer(ctx actor.Context, name, why string) {
	if h.servers.get(name) == nil {
		return
	}
	h.log.Info().Str("server", name).Msg("a server " + why)
	h.servers.remove(name)
	h.reconcile(ctx)
	h.reconfigure(ctx, name)
}

func (h *host) checkFolders(ctx actor.Context, s *server) {
	if h.checking[s] {
		return
	}
	h.checking[s] = true
	found, self := foldersFound{s, s.profile.Load(), map[string]folder{}}, ctx.Self()
	// Not in the background group: a dead mount must not hold up a shutdown.
	go func() {
		for _, w := range found.profile.Worlds {
			found.folders[w.Key] = findFolder(h.mappings, s.name, w)
		}
		h.root.Send(self, found)
	}()
}

func (h *host) takeFolders(ctx actor.Context, m foldersFound) {
	delete(h.checking, m.server)
	if m.server.profile.Load() != m.profile {
		h.checkFolders(ctx, m.server)
		return
	}
	if old := m.server.folders.Swap(&m.folders); old == nil || !maps.Equal(*old, m.folders) {
		h.reconcile(ctx)
	}
}

func (h *host) pulse(ctx actor.Context) {
	now := time.Now()
	if h.router == nil {
		h.router = ctx.Spawn(h.props("router", newRouter(h.env)))
	}
	for _, name := range h.roster.Expire(now) {
		h.dropServer(ctx, name, "has gone silent")
	}
	if every(recheckFolders, &h.checked, now) {
		for _, s := range h.liveServers() {
			h.checkFolders(ctx, s)
		}
	}
	for unit := range h.fences {
		h.reconcileUnit(ctx, unit)
		h.forward(ctx, unit, pulse{})
	}
}

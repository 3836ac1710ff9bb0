package actors

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/landfall-rtp/landfall/actors/control"
	"github.com/landfall-rtp/landfall/actors/permits"
	"github.com/landfall-rtp/landfall/actors/roster"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/safety"
)

// commandTTL is how late a command may reach its bridge.
const commandTTL = messages.Millis(2000)

// server is one boot of one bridge, as last heard. The host writes it and any
// actor may read it, which spares every draw a round trip to ask for tick times.
type server struct {
	*env
	name, boot string
	// profile is nil until the bridge has said hello.
	profile atomic.Pointer[profile]
	// folders has, by world key, where this worker finds the world's files.
	folders atomic.Pointer[map[string]folder]
	// governed is set once this boot may have had a governor, here or elsewhere.
	// Its heartbeats cannot tell: they show the settings only some time later.
	governed atomic.Bool

	mu     sync.Mutex
	clock  roster.Clock
	health permits.Health
	beat   *messages.Heartbeat
	heard  time.Time
	// lingering is the generations that the last two heartbeats both showed.
	lingering []messages.Generation
	// routed counts the players sent here since the last heartbeat.
	routed                      int
	limiter                     *rate.Limiter
	permitsHeld, permitsWaiting int
}

// profile is a hello, made ready for use.
type profile struct {
	*messages.Hello
	catalog *safety.Catalog
}

// hasRegion reports whether the config gives the server a region with a name,
// or with no name any region.
func (s *server) hasRegion(name string) bool {
	p := s.profile.Load()
	return p != nil && slices.ContainsFunc(s.config.Load().On(s.name, p.Worlds), func(placed regions.Placed) bool {
		return name == "" || strings.EqualFold(placed.Settings.Name, name)
	})
}

// observe takes a heartbeat, unless a later one has overtaken it.
func (s *server) observe(now time.Time, beat *messages.Heartbeat) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.beat != nil {
		if beat.Uptime < s.beat.Uptime {
			return false
		}
		s.lingering = slices.DeleteFunc(slices.Clone(beat.Generations), func(g messages.Generation) bool {
			return !slices.Contains(s.beat.Generations, g)
		})
	}
	s.beat, s.heard, s.routed = beat, now, 0
	s.clock.Observe(now, beat.Uptime)
	s.health.Observe(now, beat, s.limits())
	return true
}

func (s *server) lastBeat() *messages.Heartbeat {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.beat
}

func (s *server) uptime(now time.Time) messages.Millis {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.clock.Uptime(now)
}

// send stamps a command for this boot and publishes it.
func (s *server) send(cmd messages.ToBridge) {
	s.sendBy(cmd, s.uptime(time.Now())+commandTTL)
}

// sendBy sends a command that the bridge must drop after an uptime.
func (s *server) sendBy(cmd messages.ToBridge, last messages.Millis) {
	head := cmd.CommandHead()
	if head.ID == "" {
		head.ID = s.newID()
	}
	head.Boot, head.SentAt = s.boot, min(last, s.uptime(time.Now()))
	head.TTL = last - head.SentAt
	s.publish(s.name, cmd)
}

// allow charges one request to the server's rate limit.
func (s *server) allow(now time.Time) bool {
	limit := rate.Limit(s.limits().RequestsPerSecond)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.limiter == nil || s.limiter.Limit() != limit {
		s.limiter = rate.NewLimiter(limit, max(1, int(2*limit)))
	}
	return limit == 0 || s.limiter.AllowN(now, 1)
}

func (s *server) mspt(now time.Time, world string, bin coord.Bin) float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.health.MSPT(now, world, bin, s.limits())
}

func (s *server) bookArrival(now time.Time, world string, bin coord.Bin) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.health.BookArrival(now, world, bin, s.limits())
}

func (s *server) strain(now time.Time) (distress, pressure bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.health.Distress(now, s.limits()), s.health.Pressure()
}

// jammed reports whether a region's ask for a permit would be sure to wait, for
// a reason that the region cannot see for itself.
func (s *server) jammed(world, region string) bool {
	limits := s.limits()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.health.Pressure() || len(s.lingering) >= limits.MaxGenerations ||
		countGenerations(s.lingering, world, region) >= limits.MaxGenerationsPerRegion
}

func countGenerations(all []messages.Generation, world, region string) (n int) {
	for _, g := range all {
		if g.World == world && g.Region == region {
			n++
		}
	}
	return n
}

func (s *server) notePermits(held, waiting int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.permitsHeld, s.permitsWaiting = held, waiting
}

func (s *server) noteRouted() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.routed++
}

func (s *server) candidate(now time.Time) roster.Candidate {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := roster.Candidate{
		Name: s.name, Silence: now.Sub(s.heard), Waiting: s.routed,
		MSPT: s.health.Worst(now, s.limits()), HeapPercent: s.health.HeapPercent(),
	}
	if s.beat != nil {
		c.Waiting += s.beat.Waiting
	}
	return c
}

func (s *server) describe(now time.Time) control.Server {
	hello := s.profile.Load()
	s.mu.Lock()
	defer s.mu.Unlock()
	out := control.Server{
		Name: s.name, Platform: hello.Platform, Bridge: hello.Bridge,
		Silent:      now.Sub(s.heard) > messages.SilenceLimit,
		HeapPercent: s.health.HeapPercent(),
		Distress:    s.health.Distress(now, s.limits()), Pressure: s.health.Pressure(),
		PermitsHeld: s.permitsHeld, PermitsWaiting: s.permitsWaiting,
	}
	if b := s.beat; b != nil {
		out.MSPT, out.Players, out.Waiting = b.Tick.MSPT, b.Players, b.Waiting
		out.Generations, out.Reservations = len(b.Generations), len(b.Reservations)
	}
	return out
}

package actors

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/nats-io/nats.go"

	"github.com/landfall-rtp/landfall/actors/permits"
	"github.com/landfall-rtp/landfall/messages"
)

// governor holds one server's generation limits, and keeps its bridge supplied
// with settings. Tick regions reach it over NATS wherever it runs, so one
// worker and twenty run the same code.
type governor struct {
	*server
	fence  messages.Fence
	served regionsServed

	rules              *permits.Governor
	settings           messages.Configure
	distress, pressure bool
	subscription       *nats.Subscription
	alarm              alarm
}

// regionsServed names the regions that any live server has. It is never changed once sent.
type regionsServed map[string]bool

func (g *governor) Receive(ctx actor.Context) {
	now := time.Now()
	switch m := ctx.Message().(type) {
	case *actor.Started:
		g.start(ctx, now)
	case *permitMessage:
		g.takeAsk(now, m)
	case *messages.Heartbeat:
		g.observe(now, m)
	case regionsServed:
		g.served = m
		g.configure()
	case pulse:
		g.announceStrain(now)
	case handOver:
		ctx.Stop(ctx.Self())
		return
	case *actor.Stopping:
		g.stop()
		return
	case *actor.Stopped:
		return
	}
	for _, grant := range g.rules.Grants(now, g.uptime(now)) {
		g.grant(grant)
	}
	g.notePermits(g.rules.Load())
	g.alarm.set(ctx, g.rules.Wake())
}

func (g *governor) start(ctx actor.Context, now time.Time) {
	g.rules = permits.NewGovernor(g.limits(), !g.governed.Swap(true) && g.lastBeat().Settings == "")
	g.rules.Observe(now, g.lastBeat())
	var err error
	if g.subscription, err = subscribe[permitMessage](g.env, governorSubject(g.name), ctx.Self()); err != nil {
		g.noisy.Error().Err(err).Str("server", g.name).Msg("the governor cannot listen for asks")
		ctx.Stop(ctx.Self())
		return
	}
	g.configure()
}

func (g *governor) stop() {
	g.alarm.stop()
	g.notePermits(0, 0)
	// It fails only if there is no subscription left to end.
	_ = g.subscription.Unsubscribe()
}

func (g *governor) takeAsk(now time.Time, m *permitMessage) {
	switch {
	case m.Boot != g.boot:
	case m.Release:
		g.rules.Release(now, m.Permit)
	default:
		if grant, again := g.rules.Ask(now, m.Ask); again {
			g.grant(grant)
		}
	}
}

func (g *governor) grant(grant permits.Grant) {
	g.tell(grantSubject(grant.From), &grantMessage{Server: g.name, Grant: grant})
}

func (g *governor) observe(now time.Time, beat *messages.Heartbeat) {
	g.rules.Observe(now, beat)
	g.announceStrain(now)
	if beat.Settings != g.settings.Revision {
		g.sendSettings()
	}
}

func (g *governor) configure() {
	g.rules.SetLimits(g.limits())
	settings := g.config.Load().ForBridge(g.name, g.profile.Load().Worlds, func(name string) bool { return g.served[name] })
	if revision := digest(settings); revision != g.settings.Revision {
		g.settings = messages.Configure{Revision: revision, Settings: settings}
		g.sendSettings()
	}
}

func (g *governor) sendSettings() {
	g.settings.Command = messages.Command{Fence: g.fence}
	g.send(&g.settings)
}

func (g *governor) announceStrain(now time.Time) {
	distress, pressure := g.strain(now)
	if distress != g.distress {
		text := "tick distress is over"
		if distress {
			text = fmt.Sprintf("tick distress (MSPT %.1f, or stale): one generation at a time, spaced out", g.lastBeat().Tick.MSPT)
		}
		g.notice(g.name, messages.NoticeEvent{Topic: "distress", Text: text})
	}
	if pressure != g.pressure {
		text := "heap pressure is over"
		if pressure {
			text = "heap pressure: no generation will start"
		}
		g.notice(g.name, messages.NoticeEvent{Topic: "pressure", Text: text})
	}
	g.distress, g.pressure = distress, pressure
}

// digest identifies plain data by its content.
func digest(v any) string {
	data, _ := json.Marshal(v) // Plain data cannot fail to encode.
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:6])
}

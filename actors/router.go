package actors

import (
	"context"
	"fmt"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/landfall-rtp/landfall/actors/roster"
	"github.com/landfall-rtp/landfall/actors/store"
	"github.com/landfall-rtp/landfall/messages"
)

const (
	rememberedRoutes = 4096
	// maxLookups bounds the history requests at the store. A bridge repeats one
	// that is dropped.
	maxLookups = 64
)

// router answers what bridges ask of the network as a whole: which server
// should take a player, how that is going, and what the player has used.
type router struct {
	*env
	// chosen keeps a repeated request from reserving a spot on a second server.
	chosen  *simplelru.LRU[messages.Origin, string]
	lookups chan struct{}
}

func newRouter(e *env) *router {
	chosen, _ := simplelru.NewLRU[messages.Origin, string](rememberedRoutes, nil) // It fails only for no size.
	return &router{env: e, chosen: chosen, lookups: make(chan struct{}, maxLookups)}
}

func (r *router) Receive(ctx actor.Context) {
	m, ok := ctx.Message().(heard)
	from := r.servers.get(m.server)
	if !ok || from == nil {
		return
	}
	switch ask := m.report.(type) {
	case *messages.RouteRequest:
		r.route(from, ask)
	case *messages.Relay:
		r.relay(from, ask)
	case *messages.HistoryRequest:
		r.lookUp(from, ask)
	}
}

func (r *router) route(from *server, ask *messages.RouteRequest) {
	now := time.Now()
	origin := messages.Origin{Server: from.name, Request: ask.Request}
	name, known := r.chosen.Get(origin)
	if !known && !from.allow(now) {
		from.send(&messages.End{Request: ask.Request, Verdict: rateLimited})
		return
	}
	if !known {
		name, _ = roster.Choose(r.candidates(now, from, ask.Query.Region))
	}
	switch target := r.servers.get(name); target {
	case nil:
		from.send(&messages.End{Request: ask.Request, Verdict: messages.Verdict{
			Result: messages.Failed, Reason: messages.ReasonNoServer,
			Detail: fmt.Sprintf("no running server has the region %q", ask.Query.Region),
		}})
	case from:
		r.choose(origin, target, known)
		from.send(&messages.Routed{Request: ask.Request, Server: name})
	default:
		r.choose(origin, target, known)
		// The id is the origin's, hashed: no other server can guess it, and a
		// repeat of the command is recognised.
		target.send(&messages.Teleport{
			Command: messages.Command{ID: "x-" + digest(origin)},
			Player:  ask.Player, Query: ask.Query, Origin: &origin,
		})
	}
}

func (r *router) choose(origin messages.Origin, target *server, known bool) {
	if !known {
		r.chosen.Add(origin, target.name)
		target.noteRouted()
	}
}

func (r *router) candidates(now time.Time, from *server, region string) (found []roster.Candidate) {
	for _, s := range r.liveServers() {
		if s.hasRegion(region) {
			c := s.candidate(now)
			c.Home = s == from
			found = append(found, c)
		}
	}
	return found
}

func (r *router) relay(from *server, m *messages.Relay) {
	switch origin := r.servers.get(m.Origin.Server); {
	case origin == nil:
	case m.Verdict == nil:
		origin.send(&messages.Routed{Request: m.Origin.Request, Server: from.name})
	default:
		origin.send(&messages.End{Request: m.Origin.Request, Verdict: *m.Verdict})
	}
}

func (r *router) lookUp(from *server, ask *messages.HistoryRequest) {
	select {
	case r.lookups <- struct{}{}:
	default:
		return
	}
	r.background.Go(func() {
		defer func() { <-r.lookups }()
		history, err := r.history(ask)
		if err != nil {
			r.noisy.Warn().Err(err).Str("server", from.name).Msg("a player's history is not available")
			return
		}
		answer := &messages.History{Answers: ask.ID, Player: ask.Player, Uses: history.Uses, Ago: map[string]messages.Millis{}}
		for region, last := range history.Last {
			answer.Ago[region] = messages.ToMillis(max(0, time.Since(last)))
		}
		from.send(answer)
	})
}

func (r *router) history(ask *messages.HistoryRequest) (store.History, error) {
	ctx, cancel := context.WithTimeout(r.ctx, storeTimeout)
	defer cancel()
	if a := ask.Arrival; a != nil {
		return r.store.AddArrival(ctx, ask.Player, ask.ID, a.Region, time.Now().Add(-a.Ago.Duration()), a.Free)
	}
	return r.store.History(ctx, ask.Player)
}

package actors

import (
	"fmt"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/landfall-rtp/landfall/messages"
)

const (
	// maxOpenRequests bounds a world's ledger, refused requests included.
	maxOpenRequests = 16384
	// longestRequest bounds a deadline, whatever warm-up the bridge allows for.
	longestRequest = 10 * time.Minute
	// outcomeGrace is how long after its deadline a request's outcome may still come.
	outcomeGrace = time.Second
	// rememberedRequests is how many ended requests are recognised if they repeat.
	rememberedRequests = 1024
)

var (
	overloaded    = messages.Verdict{Result: messages.Busy, Reason: messages.ReasonOverloaded, Detail: "too many requests are waiting"}
	rateLimited   = messages.Verdict{Result: messages.Busy, Reason: messages.ReasonRateLimited, Detail: "this server has sent too many requests"}
	shuttingDown  = messages.Verdict{Result: messages.Busy, Reason: messages.ReasonShutdown, Detail: "the worker is shutting down"}
	internalError = messages.Verdict{Result: messages.Failed, Reason: messages.ReasonInternal, Detail: "the worker hit an error; see its log"}
	pastDeadline  = messages.Verdict{Result: messages.Failed, Reason: messages.ReasonDeadline, Detail: "the request ran out of time"}
)

// ledger is a world's record of its requests. An entry closes once both sides
// are done with it: the search has stopped, and the bridge has given the outcome.
type ledger struct {
	open   map[string]*entry
	closed *simplelru.LRU[string, struct{}]
}

type entry struct {
	*messages.Request
	began, deadline time.Time
	region          *actor.PID
	search          *searched
	outcome         *messages.Outcome
}

// searched says that a request's search has stopped.
type searched struct {
	request string
	verdict messages.Verdict
	spent   messages.Search
	biome   string
}

func newLedger() ledger {
	closed, _ := simplelru.NewLRU[string, struct{}](rememberedRequests, nil) // It fails only for no size.
	return ledger{open: map[string]*entry{}, closed: closed}
}

func (l ledger) searching(region *actor.PID) bool {
	for _, e := range l.open {
		if e.search == nil && e.region.Equal(region) {
			return true
		}
	}
	return false
}

func (w *world) admit(ctx actor.Context, req *messages.Request) {
	if e := w.ledger.open[req.Request]; e != nil {
		// The bridge is still waiting, so any answer was lost.
		w.sendEnd(e)
		return
	}
	if w.ledger.closed.Contains(req.Request) {
		return
	}
	if len(w.ledger.open) >= maxOpenRequests {
		w.command(&messages.End{Request: req.Request, Verdict: overloaded})
		return
	}
	now := time.Now()
	left := min((req.Deadline - w.uptime(now)).Duration(), longestRequest)
	e := &entry{Request: req, began: now, deadline: now.Add(left)}
	w.ledger.open[req.Request] = e
	w.waiting.Add(1)

	if !w.allow(now) {
		w.takeSearch(searched{request: req.Request, verdict: rateLimited})
	} else if e.region = w.region(ctx, req.Region); e.region == nil {
		w.takeSearch(searched{request: req.Request, verdict: messages.Verdict{
			Result: messages.Failed, Reason: messages.ReasonUnknownRegion,
			Detail: fmt.Sprintf("this server has no region %q", req.Region),
		}})
	} else {
		ctx.Send(e.region, admitted{req, e.deadline})
	}
}

func (w *world) takeSearch(m searched) {
	e := w.ledger.open[m.request]
	if e == nil || e.search != nil {
		return
	}
	e.search = &m
	w.waiting.Add(-1)
	if e.outcome != nil {
		w.closeEntry(e)
	} else {
		w.sendEnd(e)
	}
}

func (w *world) sendEnd(e *entry) {
	if e.search != nil {
		w.command(&messages.End{Request: e.Request.Request, Verdict: e.search.verdict, Search: e.search.spent})
	}
}

func (w *world) takeOutcome(ctx actor.Context, o *messages.Outcome) {
	e := w.ledger.open[o.Request]
	if e == nil || e.outcome != nil {
		return
	}
	e.outcome = o
	if e.region != nil {
		ctx.Send(e.region, o)
	}
	if e.search != nil {
		w.closeEntry(e)
	}
}

// closeEntry reports a request to the operators, in the bridge's words if it has spoken.
func (w *world) closeEntry(e *entry) {
	delete(w.ledger.open, e.Request.Request)
	w.ledger.closed.Add(e.Request.Request, struct{}{})
	event := &messages.TeleportEvent{
		Request: e.Request.Request, Player: e.Player, Region: e.Region, World: w.key,
		Verdict: e.search.verdict, Search: e.search.spent,
		LatencyMs: float64(time.Since(e.began)) / float64(time.Millisecond),
	}
	if o := e.outcome; o != nil {
		event.Verdict, event.LatencyMs = o.Verdict, o.LatencyMs
		if o.Result == messages.Arrived {
			event.Spot, event.Biome = o.Spot, e.search.biome
		}
	}
	w.publish(w.name, event)
}

// endRequests answers for a region that no longer can, or with nil for all.
func (w *world) endRequests(region *actor.PID, verdict messages.Verdict) {
	for id, e := range w.ledger.open {
		if region == nil || region.Equal(e.region) {
			w.takeSearch(searched{request: id, verdict: verdict})
		}
	}
}

// expireRequests closes the entries whose outcomes were lost.
func (w *world) expireRequests(now time.Time) {
	for _, e := range w.ledger.open {
		if e.search != nil && now.After(e.deadline.Add(outcomeGrace)) {
			w.closeEntry(e)
		}
	}
}

package actors

import (
	"time"

	"github.com/landfall-rtp/landfall/actors/search"
	"github.com/landfall-rtp/landfall/anvilpool"
	"github.com/landfall-rtp/landfall/anvilpool/chunk"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/drawqueue"
)

// look finds out what the worker can tell of a chunk without the server, and
// calls done from any goroutine. It returns false if the pool is full.
func (r *realm) look(g regions.Ground, l search.Look, biomes []string, done func(search.Sight)) bool {
	at := l.Draw.Chunk()
	switch {
	case r.isResident(at):
		done(search.Sight{State: search.Resident})
		return true
	case r.files == nil:
		done(search.Sight{State: search.Unreadable})
		return true
	}
	return r.files.Look(at, l.Decode, func(read anvilpool.Reading) {
		sight := search.Sight{Route: messages.RouteDisk, Took: read.Took}
		if read.Cached {
			sight.Route = messages.RouteCached
		}
		switch read.State {
		case anvilpool.Absent:
			sight = search.Sight{State: search.Missing}
		case anvilpool.Present:
			sight.State = search.Present
		case anvilpool.Partial:
			sight.State = search.Missing
		case anvilpool.Full:
			began := time.Now()
			sight.State, sight.Verdict = search.Judged, g.Engine.Judge(read.View, g.Query(l.Draw, biomes))
			sight.Took += time.Since(began)
		}
		done(sight)
	})
}

// judgeReceipt puts a live sample to the same engine that judges the files.
func (r *realm) judgeReceipt(g regions.Ground, d drawqueue.Draw, biomes []string, rc receipt) search.Answer {
	c := rc.completion
	answer := search.Answer{Status: c.Status, Cost: c.Cost, Waited: rc.waited, Generated: rc.generated}
	if c.Status != messages.StatusOK && c.Status != messages.StatusChanged {
		return answer
	}
	err := messages.ErrMalformed
	if c.Sample != nil {
		var view *chunk.View
		if view, err = chunk.FromSample(d.Chunk(), c.Sample); err == nil {
			answer.Verdict = g.Engine.Judge(view, g.Query(d, biomes))
			return answer
		}
	}
	r.refuseMessage(messages.KindOf(c).On(r.name), err)
	answer.Status = messages.StatusFailed
	return answer
}

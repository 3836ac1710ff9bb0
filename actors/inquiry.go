package actors

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/nats-io/nats.go"

	"github.com/landfall-rtp/landfall/actors/control"
	"github.com/landfall-rtp/landfall/actors/placement"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/memory"
	"github.com/landfall-rtp/landfall/regions/shape"
)

const (
	maxInquiries   = 16
	inquiryTimeout = 1500 * time.Millisecond
	// regionsPerReply keeps a status reply well under the largest message.
	regionsPerReply = 200
)

// inquiry is a question from outside the tree. It runs inside a region's actor.
type inquiry func(actor.Context, *region)

// inquire puts a question to the regions with a server and a name, either of
// which may be empty for all. A region that is too slow is left out.
func inquire[T any](ctx context.Context, e *env, server, name string, ask func(actor.Context, *region) T) []T {
	asked := e.regions.snapshot()
	maps.DeleteFunc(asked, func(_ *actor.PID, n regionName) bool {
		return server != "" && n.server != server || name != "" && !strings.EqualFold(n.region, name)
	})
	answers := make(chan T, len(asked))
	for pid := range asked {
		e.root.Send(pid, inquiry(func(c actor.Context, r *region) { answers <- ask(c, r) }))
	}
	ctx, cancel := context.WithTimeout(ctx, inquiryTimeout)
	defer cancel()
	all := make([]T, 0, len(asked))
	for range asked {
		select {
		case answer := <-answers:
			all = append(all, answer)
		case <-ctx.Done():
		}
	}
	return all
}

// Status returns this worker's view of the network, and its own regions.
func (w *Worker) Status(ctx context.Context) control.Status {
	e, now, seats := w.env, time.Now(), w.member.Roster()
	status := control.Status{
		Regions: inquire(ctx, e, "", "", func(_ actor.Context, r *region) control.Region { return r.describe(time.Now()) }),
		Counters: control.Counters{
			Malformed: e.malformed.Load(), Panics: e.panics.Load(), Leaks: e.leaks.Load(),
			Unreadable: e.pool.Stats().Unreadable,
		},
	}
	for i := range status.Regions {
		status.Regions[i].Worker = w.ID()
	}
	slices.SortFunc(status.Regions, control.CompareRegions)
	for _, peer := range seats.Workers {
		status.Workers = append(status.Workers, control.Worker{ID: peer.ID, Name: peer.Name, Version: peer.Version, ConfigDigest: peer.ConfigDigest})
	}
	for _, s := range e.liveServers() {
		described := s.describe(now)
		described.Governor = seats.Owners[governorOf(s.name)]
		for _, world := range s.profile.Load().Worlds {
			var f folder
			if folders := s.folders.Load(); folders != nil {
				f = (*folders)[world.Key]
			}
			owner := seats.Owners[placement.Unit{Server: s.name, World: world.Key}]
			described.Worlds = append(described.Worlds, control.World{Key: world.Key, Owner: owner, Folder: f.path, Problem: f.problem})
		}
		status.Servers = append(status.Servers, described)
	}
	return status
}

// Atlas is what a map of a region is drawn from. It names no unused spot, though
// a lone safe chunk in its memory may betray one.
type Atlas struct {
	Shape  shape.Spec
	Area   *shape.Area
	Border coord.Border
	Memory *memory.Picture
	// Folder holds the region files, if they can be read, and Bins lists them.
	Folder string
	Bins   []coord.Bin
	// Surveyed is set once the scan has been over them all.
	Surveyed bool
	// Landings are the most recent arrivals.
	Landings []coord.Column
}

// Atlas returns a snapshot of a region, if this worker runs it in its own world.
func (w *Worker) Atlas(ctx context.Context, server, name string) (*Atlas, bool) {
	found := inquire(ctx, w.env, server, name, func(_ actor.Context, r *region) *Atlas {
		if r.state == nil || r.temporary {
			return nil
		}
		a := &Atlas{
			Shape: r.site.Settings.Shape, Area: r.state.Area, Border: r.site.World.Border, Memory: r.state.Memory.Picture(),
			Folder: (*r.folders.Load())[r.key].path, Bins: slices.Collect(maps.Keys(r.bins)), Surveyed: r.state.Surveyed,
		}
		for _, arrived := range r.recent {
			a.Landings = append(a.Landings, arrived.at)
		}
		return a
	})
	if i := slices.IndexFunc(found, func(a *Atlas) bool { return a != nil }); i >= 0 {
		return found[i], true
	}
	return nil, false
}

// obey carries out a verb on this worker's share of the network.
func (w *Worker) obey(req control.Request) []control.Result {
	if req.Verb == messages.VerbReload {
		return []control.Result{result("worker "+w.options.Name, "reloaded its config", w.Reread())}
	}
	results := inquire(w.env.ctx, w.env, req.Server, req.Region, func(ctx actor.Context, r *region) control.Result {
		switch label := r.name + "/" + r.site.Settings.Name; {
		case r.temporary:
			return control.Result{}
		case req.Verb == messages.VerbInfo:
			return result(label, control.DescribeRegion(r.describe(time.Now())), nil)
		default:
			text, err := r.commandScan(ctx, req)
			return result(label, text, err)
		}
	})
	slices.SortFunc(results, func(a, b control.Result) int { return strings.Compare(a.Text, b.Text) })
	return slices.DeleteFunc(results, func(r control.Result) bool { return r.Text == "" })
}

func result(label, text string, err error) control.Result {
	if err != nil {
		text = err.Error()
	}
	return control.Result{OK: err == nil, Text: label + ": " + text}
}

// inBackground runs an answer off the subscription, unless too many are running.
func (w *Worker) inBackground(answer func()) {
	select {
	case w.inquiries <- struct{}{}:
		go func() {
			defer func() { <-w.inquiries }()
			answer()
		}()
	default:
	}
}

// answerStaff serves /rtp info, /rtp reload and /rtp scan.
func (w *Worker) answerStaff(name string, c *messages.Control) {
	s := w.env.servers.get(name)
	if s == nil || s.boot != c.Boot || !s.allow(time.Now()) {
		return
	}
	w.inBackground(func() {
		reply := &messages.Reply{Answers: c.ID, OK: true}
		for _, r := range w.obey(control.Request{Server: name, Region: c.Region, Verb: c.Verb, Generate: c.Generate, Confirm: c.Confirm}) {
			reply.OK, reply.Lines = reply.OK && r.OK, append(reply.Lines, strings.Split(r.Text, "\n")...)
		}
		// Silence could mean another worker's region, so only the governor's
		// worker says that there is none.
		if len(reply.Lines) == 0 && w.member.Roster().Owners[governorOf(name)] == w.ID() && !s.hasRegion(c.Region) {
			reply.OK, reply.Lines = false, []string{strings.TrimSpace("this server has no region " + c.Region)}
		}
		if len(reply.Lines) > 0 {
			s.send(reply)
		}
	})
}

// answerControl serves the command line and the console.
func (w *Worker) answerControl(msg *nats.Msg) {
	var req control.Request
	// The sender names the reply subject, and must not aim it at a bridge.
	if err := json.Unmarshal(msg.Data, &req); err != nil || !strings.HasPrefix(msg.Reply, "_INBOX") {
		w.env.refuseMessage(msg.Subject, errors.Join(err, errors.New("a control request is JSON, with an inbox to reply to")))
		return
	}
	w.inBackground(func() {
		reply := control.Reply{V: control.Version, Worker: w.ID()}
		for _, peer := range w.member.Roster().Workers {
			reply.Peers = append(reply.Peers, peer.ID)
		}
		switch s := w.env.servers.get(req.Server); {
		case req.V != control.Version:
		case req.Teleport != nil:
			if s != nil {
				s.send(req.Teleport)
				reply.Results = []control.Result{result(req.Server, "asked", nil)}
			}
		case req.Verb != "":
			reply.Results = w.obey(req)
		default:
			status := w.Status(w.env.ctx)
			for part := range slices.Chunk(status.Regions, regionsPerReply) {
				w.respond(msg, control.Reply{V: control.Version, Worker: w.ID(), More: true, Status: &control.Status{Regions: part}})
			}
			status.Regions, reply.Status = nil, &status
		}
		w.respond(msg, reply)
	})
}

func (w *Worker) respond(msg *nats.Msg, reply control.Reply) {
	data, err := json.Marshal(reply)
	if err = errors.Join(err, msg.Respond(data)); err != nil {
		w.env.noisy.Warn().Err(err).Msg("could not answer a control request")
	}
}

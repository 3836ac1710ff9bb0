package console

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/nats-io/nats.go"

	"github.com/landfall-rtp/landfall/actors"
	"github.com/landfall-rtp/landfall/cmd/landfall/internal/console/chart"
	"github.com/landfall-rtp/landfall/messages"
)

const (
	// mapVersion is that of the requests and replies on [mapSubject].
	mapVersion = 1
	mapTimeout = 5 * time.Second
	// chartLife is how long one snapshot of a region serves all who look at it.
	chartLife = 1500 * time.Millisecond
	// maxMapRequests bounds those that wait their turn. The rest time out.
	maxMapRequests = 256
)

func mapSubject(worker string) string { return "landfall.console.map." + messages.Escape(worker) }

// Place says which region is meant, and which worker runs it.
type Place struct {
	Worker string `json:"-"`
	Server string `json:"server"`
	Region string `json:"region"`
}

// mapRequest asks for a tile, or else for the sheet.
type mapRequest struct {
	V int `json:"v"`
	Place
	Tile *chart.Tile `json:"tile,omitempty"`
}

type mapReply struct {
	V       int          `json:"v"`
	Problem string       `json:"problem,omitempty"`
	Sheet   *chart.Sheet `json:"sheet,omitempty"`
	// Tile is gzipped. At its worst it is about a third of the largest message.
	Tile []byte `json:"tile,omitempty"`
}

// AskSheet gets a region's sheet from the worker that runs it.
func AskSheet(ctx context.Context, nc *nats.Conn, p Place) (*chart.Sheet, error) {
	reply, err := ask(ctx, nc, mapRequest{Place: p})
	if err == nil && reply.Sheet == nil {
		err = errors.New("the region's worker sent no map")
	}
	return reply.Sheet, err
}

func ask(ctx context.Context, nc *nats.Conn, req mapRequest) (reply mapReply, err error) {
	ctx, cancel := context.WithTimeout(ctx, mapTimeout)
	defer cancel()
	req.V = mapVersion
	data, _ := json.Marshal(req) // Plain data cannot fail to encode.
	msg, err := nc.RequestWithContext(ctx, mapSubject(req.Worker), data)
	if err != nil {
		return reply, fmt.Errorf("asking the region's worker for its map: %w", err)
	}
	switch err := json.Unmarshal(msg.Data, &reply); {
	case err != nil || reply.V != mapVersion:
		return reply, fmt.Errorf("the region's worker draws maps in version %d, and this program reads %d: use one release for both", reply.V, mapVersion)
	case reply.Problem != "":
		return reply, errors.New(reply.Problem)
	}
	return reply, nil
}

// Source is the part of an [actors.Worker] that maps are drawn from.
type Source interface {
	ID() string
	Atlas(ctx context.Context, server, region string) (*actors.Atlas, bool)
}

// ServeMaps draws a worker's regions for every console on the network, until
// stop is called. It draws one thing at a time, and so takes one core at most.
func ServeMaps(ctx context.Context, nc *nats.Conn, source Source) (stop func(), err error) {
	d := &drafter{source: source}
	sub, err := nc.Subscribe(mapSubject(source.ID()), func(msg *nats.Msg) {
		// The sender names the reply subject, and must not aim it at a bridge.
		if strings.HasPrefix(msg.Reply, "_INBOX") {
			reply := d.answer(ctx, msg.Data)
			reply.V = mapVersion
			data, _ := json.Marshal(reply) // If either fails, the asker says that nothing came.
			_ = msg.Respond(data)
		}
	})
	if err == nil {
		err = sub.SetPendingLimits(maxMapRequests, 1<<20)
	}
	if err != nil {
		return nil, fmt.Errorf("subscribing to requests for maps: %w", err)
	}
	return func() { _ = sub.Unsubscribe() }, nil // It fails only once the connection has closed.
}

type drafter struct {
	source Source
	// charts has a *chart.Chart by Place, each for chartLife.
	charts sync.Map
}

func (d *drafter) answer(ctx context.Context, data []byte) mapReply {
	var req mapRequest
	if err := json.Unmarshal(data, &req); err != nil || req.V != mapVersion || req.Server == "" || req.Region == "" {
		return mapReply{Problem: fmt.Sprintf("a request for a map is JSON of version %d, with a server and a region", mapVersion)}
	}
	switch c := d.chart(ctx, req.Place); {
	case c == nil:
		return mapReply{Problem: "its worker has no map of this region now"}
	case req.Tile == nil:
		return mapReply{Sheet: new(c.Sheet())}
	default:
		if err := req.Tile.Validate(); err != nil {
			return mapReply{Problem: err.Error()}
		}
		return mapReply{Tile: compress(c.Draw(*req.Tile))}
	}
}

func (d *drafter) chart(ctx context.Context, p Place) *chart.Chart {
	if c, ok := d.charts.Load(p); ok {
		return c.(*chart.Chart)
	}
	atlas, ok := d.source.Atlas(ctx, p.Server, p.Region)
	if !ok {
		return nil
	}
	c := chart.New(atlas)
	d.charts.Store(p, c)
	time.AfterFunc(chartLife, func() { d.charts.Delete(p) })
	return c
}

func compress(data []byte) []byte {
	// The level is valid, and a buffer takes every write.
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

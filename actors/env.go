package actors

import (
	"context"
	cryptorand "crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"

	"github.com/landfall-rtp/landfall/actors/store"
	"github.com/landfall-rtp/landfall/anvilpool"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/bus"
	"github.com/landfall-rtp/landfall/regions"
)

// logTag marks the log lines that report a change in how loads are governed.
const logTag = "[RTP][immediate-gov] "

// env is what all of a worker's actors share. All of it is safe for concurrent use.
type env struct {
	// id is random, and prefixes every id that this worker makes.
	id    string
	nc    *nats.Conn
	root  *actor.RootContext
	run   *dispatcher
	pool  *anvilpool.Pool
	store *store.Store
	log   zerolog.Logger
	// noisy is the log for what a peer can cause at will.
	noisy zerolog.Logger
	trace func(actor string, message any)
	seed  uint64

	// ctx ends, and background is waited for, when the worker stops.
	ctx        context.Context
	background sync.WaitGroup

	// backlog has a token for each report that the host has still to take.
	backlog chan struct{}

	config  atomic.Pointer[regions.Config]
	servers directory[string, *server]
	regions directory[*actor.PID, regionName]
	streams directory[regionName, *atomic.Uint64]

	stopping                 atomic.Bool
	sequence                 atomic.Uint64
	malformed, panics, leaks atomic.Int64
}

type regionName struct{ server, world, region string }

func (e *env) limits() regions.Performance { return e.config.Load().Performance }

func (e *env) newID() string { return e.id + "-" + strconv.FormatUint(e.sequence.Add(1), 36) }

// newRand returns a region's generator. Unless the worker has a seed nobody can
// predict it, and so nobody can lay a trap where the next player will land.
func (e *env) newRand(name regionName) *rand.Rand {
	seed := cryptorand.Text()
	if e.seed != 0 {
		// A region that is rebuilt must not repeat its landings.
		seed = fmt.Sprint(e.seed, name, e.streams.getOrPut(name, new(atomic.Uint64)).Add(1))
	}
	return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed))))
}

// publish sends a message that is safe to lose, as all of them are.
func (e *env) publish(server string, m messages.Message) {
	if err := bus.Publish(e.nc, server, m); err != nil {
		e.noisy.Debug().Err(err).Str("server", server).Msg("a message was not sent")
	}
}

// notice tells the operator of a change, in the log and on NATS.
func (e *env) notice(server string, n messages.NoticeEvent) {
	line := e.log.Info()
	if n.Alarm {
		line = e.log.Warn()
	}
	if n.Region != "" {
		line = line.Str("region", n.Region)
	}
	line.Str("server", server).Msg(logTag + n.Text)
	e.publish(server, &n)
}

func (e *env) refuseMessage(subject string, err error) {
	e.malformed.Add(1)
	e.noisy.Warn().Err(err).Str("subject", subject).Msg("refused a message")
}

// directory is a map that is safe for concurrent use. The zero value is empty.
type directory[K comparable, V any] struct {
	mu      sync.RWMutex
	entries map[K]V
}

func (d *directory[K, V]) get(key K) V {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.entries[key]
}

func (d *directory[K, V]) getOrPut(key K, value V) V {
	d.mu.Lock()
	defer d.mu.Unlock()
	if old, ok := d.entries[key]; ok {
		return old
	}
	if d.entries == nil {
		d.entries = map[K]V{}
	}
	d.entries[key] = value
	return value
}

func (d *directory[K, V]) remove(key K) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.entries, key)
}

func (d *directory[K, V]) snapshot() map[K]V {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return maps.Clone(d.entries)
}

// liveServers returns the servers that have introduced themselves, by name.
func (e *env) liveServers() []*server {
	all := e.servers.snapshot()
	var live []*server
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if all[name].profile.Load() != nil {
			live = append(live, all[name])
		}
	}
	return live
}

package actors

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/micro"
	"github.com/rs/zerolog"

	"github.com/landfall-rtp/landfall/actors/control"
	"github.com/landfall-rtp/landfall/actors/placement"
	"github.com/landfall-rtp/landfall/actors/store"
	"github.com/landfall-rtp/landfall/anvilpool"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/regions"
)

const (
	// revokeTimeout bounds the wait for a unit to stop, should an actor be stuck.
	// It fits in the margin that placement leaves before a lease runs out.
	revokeTimeout = 600 * time.Millisecond
	flushTimeout  = 2 * time.Second
	// maxBacklog bounds the reports in the host's mailbox.
	maxBacklog = 1024
)

// Options configure a worker.
type Options struct {
	Conn   *nats.Conn
	Config regions.Config
	// Reread, if set, gives the config afresh when staff ask for a reload.
	Reread func() (regions.Config, error)
	// Name is for people, and need not be unique. Version must be SemVer.
	Name, Version string
	// Replicas is the number of copies that JetStream keeps.
	Replicas int
	Folders  []Folder
	// Seed makes the draws repeatable. Leave it zero wherever there are players.
	Seed uint64
	Log  zerolog.Logger
	// Trace, if set, runs inside each actor before it handles a message. Tests
	// use it to make actors stall and panic.
	Trace func(actor string, message any)
}

// Worker is one running worker.
type Worker struct {
	env     *env
	options Options
	host    *actor.PID
	member  *placement.Member
	service micro.Service
	// inquiries bounds the control requests being answered at once.
	inquiries     chan struct{}
	subscriptions []*nats.Subscription
	cancel        context.CancelFunc
	stopOnce      sync.Once
}

// Start joins the network and serves its share of every server that it hears.
// The context bounds only the start.
func Start(ctx context.Context, o Options) (*Worker, error) {
	o.Name, o.Version = cmp.Or(o.Name, "worker"), cmp.Or(o.Version, "0.0.0")
	records, err := store.Open(ctx, o.Conn, o.Replicas, o.Log)
	if err != nil {
		return nil, err
	}
	e := &env{
		id: strings.ToLower(rand.Text()[:10]), nc: o.Conn, store: records, trace: o.Trace, seed: o.Seed,
		root: newSystem(o.Log).Root, pool: anvilpool.New(anvilpool.Options{Log: o.Log}),
		backlog: make(chan struct{}, maxBacklog),
		log:     o.Log, noisy: o.Log.Sample(&zerolog.BurstSampler{Burst: 5, Period: 10 * time.Second}),
	}
	e.config.Store(&o.Config)
	w := &Worker{env: e, options: o, inquiries: make(chan struct{}, maxInquiries)}
	e.ctx, w.cancel = context.WithCancel(context.WithoutCancel(ctx))
	e.run = &dispatcher{ctx: e.ctx, work: make(chan func())}

	h := &host{env: e, mappings: o.Folders, checking: map[*server]bool{}, units: units{
		fences:  map[placement.Unit]messages.Fence{},
		running: map[placement.Unit]*unitActor{},
		built:   map[placement.Unit]time.Time{},
	}}
	w.host = e.root.WithGuardian(resume).Spawn(e.props("host", h))
	go w.beat()
	if err := w.join(ctx); err != nil {
		return nil, errors.Join(err, w.Stop(ctx))
	}
	return w, nil
}

// beat sends the pulse from outside the tree, where no panic can stop it.
func (w *Worker) beat() {
	ticker := time.NewTicker(messages.HeartbeatEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			w.env.root.Send(w.host, pulse{})
		case <-w.env.ctx.Done():
			return
		}
	}
}

func newSystem(log zerolog.Logger) *actor.ActorSystem {
	// Below warnings the library logs dead letters whole, unused spots and all.
	quiet := log.Level(max(log.GetLevel(), zerolog.WarnLevel))
	return actor.NewActorSystem(actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger {
		return slog.New(zerolog.NewSlogHandler(quiet))
	}))
}

func (w *Worker) join(ctx context.Context) (err error) {
	e, o := w.env, w.options
	w.member, err = placement.Join(ctx, e.nc, placement.Options{
		Name: o.Name, Version: o.Version, ConfigDigest: digest(o.Config), Replicas: o.Replicas, Log: o.Log,
		Granted: func(u placement.Unit, f messages.Fence) { e.root.Send(w.host, granted{u, f}) },
		Revoked: w.revoke,
	})
	if err != nil {
		return err
	}
	e.root.Send(w.host, joined{w.member})

	keep := func(s *nats.Subscription, subscribeErr error) {
		w.subscriptions, err = append(w.subscriptions, s), errors.Join(err, subscribeErr)
	}
	keep(e.nc.Subscribe(messages.AllReports.Anywhere(), w.hear))
	keep(e.nc.Subscribe(messages.KindOf(&messages.RouteRequest{}).Anywhere(), w.hear))
	keep(e.nc.QueueSubscribe(messages.KindOf(&messages.Relay{}).Anywhere(), "workers", w.hear))
	keep(e.nc.QueueSubscribe(messages.KindOf(&messages.HistoryRequest{}).Anywhere(), "workers", w.hear))
	keep(subscribe[grantMessage](e, grantSubject(e.id), w.host))
	keep(e.nc.Subscribe(control.Subject, w.answerControl))
	if err == nil {
		w.service, err = micro.AddService(e.nc, micro.Config{
			Name: "landfall", Version: o.Version, Description: "Landfall worker " + o.Name,
			Metadata: map[string]string{"worker": w.member.ID()},
		})
	}
	if err = errors.Join(err, e.nc.Flush()); err != nil {
		return fmt.Errorf("subscribing to the bridges: %w", err)
	}
	return nil
}

// hear decodes a report off the actors, and passes it to the host.
func (w *Worker) hear(msg *nats.Msg) {
	name, m, err := messages.Decode(msg.Subject, msg.Data)
	report, _ := m.(messages.FromBridge)
	hello, _ := m.(*messages.Hello)
	switch {
	case errors.Is(err, messages.ErrUnknownKind):
		// A newer bridge may send what this worker has no use for.
	case errors.Is(err, messages.ErrVersion):
		w.env.refuseBridge(name, *report.ReportHead(), messages.ReasonProtocol, err.Error()+"; upgrade the older of the bridge and the worker")
	case err != nil:
		w.env.refuseMessage(msg.Subject, err)
	case hello != nil && (hello.Protocol.Min > protocol.Max || hello.Protocol.Max < protocol.Min):
		w.env.refuseBridge(name, hello.Report, messages.ReasonProtocol, fmt.Sprintf(
			"the bridge speaks protocol %d to %d, and the worker %d to %d; upgrade the older",
			hello.Protocol.Min, hello.Protocol.Max, protocol.Min, protocol.Max))
	default:
		if c, ok := m.(*messages.Control); ok {
			w.answerStaff(name, c)
		} else {
			w.pass(heard{name, report})
		}
	}
}

// pass waits while the host is behind. A flood then piles up in the
// subscription, which has a bound, and not in a mailbox, which has none.
func (w *Worker) pass(m heard) {
	select {
	case w.env.backlog <- struct{}{}:
		w.env.root.Send(w.host, m)
	case <-w.env.ctx.Done():
	}
}

func (w *Worker) revoke(u placement.Unit) {
	done := make(chan struct{})
	w.env.root.Send(w.host, revoked{u, done})
	timeout := time.NewTimer(revokeTimeout)
	defer timeout.Stop()
	select {
	case <-done:
	case <-timeout.C:
	}
}

// ID returns the name by which the network knows this worker.
func (w *Worker) ID() string { return w.member.ID() }

// Reload applies a new config. Requests in progress finish under the old one.
func (w *Worker) Reload(config regions.Config) {
	w.env.config.Store(&config)
	w.member.SetConfigDigest(digest(config))
	w.env.root.Send(w.host, configChanged{})
}

// Reread reloads the config from [Options.Reread]. If that fails, the old one stays.
func (w *Worker) Reread() error {
	config, err := regions.Config{}, errors.New("it was started with no config file")
	if w.options.Reread != nil {
		config, err = w.options.Reread()
	}
	if err != nil {
		w.env.log.Error().Msg("kept the old config: " + err.Error())
		return fmt.Errorf("kept its old config: %w", err)
	}
	w.Reload(config)
	w.env.log.Info().Msg("reloaded the config")
	return nil
}

// Stop answers every waiting request, releases every reservation, saves what
// was learned, and hands the worker's worlds to the others. The context bounds
// the waiting. It leaves the connection open.
func (w *Worker) Stop(ctx context.Context) (err error) {
	w.stopOnce.Do(func() {
		e := w.env
		e.stopping.Store(true)
		defer context.AfterFunc(ctx, w.cancel)()
		if w.member != nil {
			err = w.member.Leave(ctx)
		}
		// These fail only if the connection is gone, which has ended them anyway.
		for _, s := range w.subscriptions {
			_ = s.Unsubscribe()
		}
		if w.service != nil {
			_ = w.service.Stop()
		}
		err = errors.Join(err, w.stopActors(ctx))
		e.background.Wait()
		w.cancel()
		e.pool.Close()
		if e.nc.IsConnected() {
			err = errors.Join(err, e.nc.FlushTimeout(flushTimeout))
		}
	})
	return err
}

// stopActors avoids the library's futures, which race with their own timeouts.
func (w *Worker) stopActors(ctx context.Context) error {
	stopped := make(chan struct{})
	w.env.root.Spawn(actor.PropsFromFunc(func(c actor.Context) {
		switch c.Message().(type) {
		case *actor.Started:
			c.Watch(w.host)
			c.Stop(w.host)
		case *actor.Terminated:
			close(stopped)
			c.Stop(c.Self())
		}
	}))
	select {
	case <-stopped:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("waiting for the actors to stop: %w", ctx.Err())
	}
}

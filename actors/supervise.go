package actors

import (
	"runtime/debug"
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

// stopChild is every actor's strategy. The parent then sees Terminated.
var stopChild = actor.NewOneForOneStrategy(0, 0, func(any) actor.Directive { return actor.StopDirective })

// resume is the strategy over the host alone, which has no parent to rebuild it.
// Its state is derived afresh from each heartbeat, so it can afford to go on.
var resume = actor.NewOneForOneStrategy(0, 0, func(any) actor.Directive { return actor.ResumeDirective })

// shell wraps each actor, to close two traps in the library. An actor that is
// stopping still gets its mail, and if it then spawns a child it never ends.
// One that panics while stopping never ends either, and nor does its parent.
type shell struct {
	env      *env
	kind     string
	inner    actor.Actor
	stopping bool
}

func (e *env) props(kind string, a actor.Actor) *actor.Props {
	s := &shell{env: e, kind: kind, inner: a}
	return actor.PropsFromProducer(func() actor.Actor { return s }, actor.WithSupervisor(stopChild), actor.WithDispatcher(e.run))
}

func (s *shell) Receive(ctx actor.Context) {
	switch ctx.Message().(type) {
	case *actor.Stopping, *actor.Stopped:
		s.stopping = true
	default:
		if s.stopping {
			return
		}
	}
	defer func() {
		if reason := recover(); reason != nil {
			s.env.panics.Add(1)
			s.env.log.Error().Str("actor", s.kind).Type("handling", ctx.Message()).Any("panic", reason).
				Bytes("stack", debug.Stack()).Msg("an actor panicked; please report this")
			if !s.stopping {
				panic(reason)
			}
		}
	}()
	if s.env.trace != nil && !s.stopping {
		s.env.trace(s.kind, ctx.Message())
	}
	s.inner.Receive(ctx)
}

// wake is an alarm going off.
type wake struct{}

// alarm wakes an actor no later than it was asked to, and sometimes earlier.
type alarm struct {
	timer *time.Timer
	at    time.Time
}

// set takes the zero time to mean that no alarm is needed.
func (a *alarm) set(ctx actor.Context, at time.Time) {
	now := time.Now()
	if at.IsZero() || a.at.After(now) && !at.Before(a.at) {
		return
	}
	a.stop()
	root, self := ctx.ActorSystem().Root, ctx.Self()
	a.at, a.timer = at, time.AfterFunc(at.Sub(now), func() { root.Send(self, wake{}) })
}

func (a *alarm) stop() {
	if a.timer != nil {
		a.timer.Stop()
	}
}

// pulse is the slow beat that the host sends down the tree, for all that is periodic.
type pulse struct{}

// every reports whether a period has passed since *last, and if so restarts it.
func every(period time.Duration, last *time.Time, now time.Time) bool {
	if now.Sub(*last) < period {
		return false
	}
	*last = now
	return true
}

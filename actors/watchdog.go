package actors

import (
	"fmt"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/landfall-rtp/landfall/messages"
)

// watchdog ends the work in one world that has outlived its deadline. Each
// teleport minds its own deadline, so whatever is found here is a leak.
type watchdog struct {
	*realm
	tasks map[string]watched
}

// watched puts a teleport under watch until its actor ends.
type watched struct {
	teleport, region *actor.PID
	deadline         time.Time
}

// overdue tells a region to give up on a teleport.
type overdue struct{ teleport *actor.PID }

func (w *watchdog) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case watched:
		w.tasks[m.teleport.Id] = m
		ctx.Watch(m.teleport)
	case *actor.Terminated:
		delete(w.tasks, m.Who.Id)
	case pulse:
		w.sweep(ctx, time.Now())
	}
}

func (w *watchdog) sweep(ctx actor.Context, now time.Time) {
	timeout := w.limits().WatchdogTimeout
	for id, t := range w.tasks {
		if now.After(t.deadline.Add(timeout)) {
			delete(w.tasks, id)
			w.book.CloseOwner(id)
			ctx.Send(t.region, overdue{t.teleport})
			w.leak(fmt.Sprintf("cancelled a search in %s that was %s past its deadline", w.key, timeout))
		}
	}
	if leaked := w.book.Sweep(now); len(leaked) > 0 {
		w.leak(fmt.Sprintf("released %d abandoned reservations in %s", len(leaked), w.key))
	}
}

func (w *watchdog) leak(text string) {
	w.leaks.Add(1)
	w.notice(w.name, messages.NoticeEvent{Topic: "leak", Alarm: true, Text: "leak: " + text})
}

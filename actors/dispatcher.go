package actors

import (
	"context"
	"sync/atomic"
)

// maxSpare bounds the goroutines that wait for an actor to run.
const maxSpare = 16

// dispatcher runs mailboxes on goroutines that have run one before. The
// library's starts a new one each time an actor wakes, and growing their stacks
// took an eighth of a worker's CPU. No mailbox ever waits for a goroutine.
type dispatcher struct {
	// ctx ends the spare goroutines.
	ctx   context.Context
	work  chan func()
	spare atomic.Int32
}

func (d *dispatcher) Schedule(mailbox func()) {
	select {
	case d.work <- mailbox:
	default:
		go d.run(mailbox)
	}
}

func (d *dispatcher) run(mailbox func()) {
	for mailbox != nil {
		mailbox()
		mailbox = d.next()
	}
}

// next returns nil if the goroutine is no longer wanted.
func (d *dispatcher) next() (mailbox func()) {
	defer d.spare.Add(-1)
	if d.spare.Add(1) <= maxSpare {
		select {
		case mailbox = <-d.work:
		case <-d.ctx.Done():
		}
	}
	return mailbox
}

// Throughput is how many messages an actor handles before it yields: the library's default.
func (*dispatcher) Throughput() int { return 300 }

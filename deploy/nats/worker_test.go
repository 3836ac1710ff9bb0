package nats_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/landfall-rtp/landfall/actors/placement"
	"github.com/landfall-rtp/landfall/messages"
)

type worker struct {
	*placement.Member
	running, revoked atomic.Int64
}

func join(t testing.TB, nc *nats.Conn, replicas, units int) *worker {
	w := new(worker)
	var err error
	w.Member, err = placement.Join(t.Context(), nc, placement.Options{
		Replicas: replicas,
		Granted:  func(placement.Unit, messages.Fence) { w.running.Add(1) },
		Revoked:  func(placement.Unit) { w.running.Add(-1); w.revoked.Add(1) },
	})
	check(t, err)
	bids := make([]placement.Bid, units)
	for i := range bids {
		bids[i] = placement.Bid{Unit: placement.Unit{Server: fmt.Sprint("server", i), World: "world"}, Readable: true}
	}
	w.Offer(bids)
	return w
}

func (w *worker) await(t testing.TB, units int64) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); w.running.Load() != units; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the worker runs %d units, want %d", w.running.Load(), units)
		}
	}
}

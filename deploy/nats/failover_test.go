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

// BenchmarkClusterHandover times how long half of 400 units go unserved on the
// shipped cluster, and counts the units that the surviving worker loses meanwhile.
func BenchmarkClusterHandover(b *testing.B) {
	for name, fault := range map[string]func(*testing.B, network, *worker, *nats.Conn){
		"leave": func(b *testing.B, _ network, w *worker, _ *nats.Conn) { check(b, w.Leave(b.Context())) },
		"kill":  func(_ *testing.B, _ network, _ *worker, nc *nats.Conn) { nc.Close() },
		"kill and stop the leading server": func(b *testing.B, n network, _ *worker, nc *nats.Conn) {
			nc.Close()
			for _, s := range n.servers {
				if s.JetStreamIsStreamLeader("LANDFALL", "KV_landfall-leases") {
					s.Shutdown()
					return
				}
			}
			b.Fatal("the leases have no leader")
		},
	} {
		b.Run(name, func(b *testing.B) {
			var disturbed int64
			for b.Loop() {
				b.StopTimer()
				n := cluster(b)
				nc := n.connect(b, "worker")
				stays, goes := join(b, n.connect(b, "worker"), 3, 400), join(b, nc, 3, 400)
				goes.await(b, 200)
				stays.await(b, 200)
				stays.revoked.Store(0)
				b.StartTimer()
				fault(b, n, goes, nc)
				stays.await(b, 400)
				disturbed += stays.revoked.Load()
			}
			b.ReportMetric(float64(disturbed), "disturbed")
		})
	}
}

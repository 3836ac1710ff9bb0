package sandbox_test

import (
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/landfall-rtp/landfall/deploy/sandbox"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/bus"
	"github.com/landfall-rtp/landfall/messages/bus/bustest"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// BenchmarkTeleport is a Fast sandbox, NATS, and a worker that answers at once.
func BenchmarkTeleport(b *testing.B) {
	srv := bustest.StartInProcess(b)
	own := bustest.Connect(b, srv)
	s, err := sandbox.Start(own, sandbox.Options{Fast: true, Worlds: flat()})
	if err != nil {
		b.Fatal(err)
	}
	defer s.Close()
	if err := own.Flush(); err != nil {
		b.Fatal(err)
	}

	nc, boot := bustest.Connect(b, srv), s.Boot()
	var serial atomic.Int32
	send := func(m messages.ToBridge) {
		*m.CommandHead() = messages.Command{
			ID: strconv.Itoa(int(serial.Add(1))), Boot: boot, TTL: messages.ToMillis(time.Hour),
			World: overworld, Fence: messages.Fence{Epoch: 1},
		}
		_ = bus.Publish(nc, s.Name(), m) // a loss fails the teleport
	}
	var renewed time.Time
	_, err = nc.Subscribe("rtp.*.bridge.request", func(msg *nats.Msg) {
		if time.Since(renewed) > messages.HeartbeatEvery {
			renewed = time.Now()
			send(&messages.Renew{})
		}
		if _, m, err := messages.Decode(msg.Subject, msg.Data); err == nil {
			n := serial.Load()
			send(moveTo(m.(*messages.Request).Request, coord.Block{X: n % 120, Y: 64, Z: n % 113}))
		}
	})
	if err != nil {
		b.Fatal(err)
	}
	send(&messages.Configure{Revision: "r1", Settings: messages.Settings{
		MaxGenerations: 2, Regions: []messages.Region{{Name: "default", World: overworld}}, Defaults: map[string]string{overworld: "default"},
	}})
	send(&messages.Renew{})
	if err := s.WaitReady(b.Context()); err != nil {
		b.Fatal(err)
	}

	b.SetParallelism(16)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for name := "player" + strconv.Itoa(int(serial.Add(1))); pb.Next(); {
			if r := s.Teleport(b.Context(), name, messages.Query{}); r.Outcome != messages.Arrived {
				b.Errorf("%+v", r)
				return
			}
		}
	})
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "teleports/s")
}

// BenchmarkIdleServer reports the heap that a server holds while nothing happens.
func BenchmarkIdleServer(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	nc := bustest.Connect(b, bustest.StartInProcess(b))
	before := heap()
	for i := 0; b.Loop(); i++ {
		s, err := sandbox.Start(nc, sandbox.Options{Name: strconv.Itoa(i)})
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { _ = s.Close() })
	}
	b.ReportMetric((heap()-before)/float64(b.N), "B/server")
}

package benchmarks

import (
	"context"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/landfall-rtp/landfall/actors"
	"github.com/landfall-rtp/landfall/actors/control"
	"github.com/landfall-rtp/landfall/deploy/sandbox"
	"github.com/landfall-rtp/landfall/deploy/sandbox/terrain"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/bus/bustest"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/shape"
)

const megabyte = 1e6

// config has one region, a square, and no limit on the rate of requests.
func config(radius float64) regions.Config {
	c, region := regions.DefaultConfig(), regions.DefaultSettings("default")
	region.Shape = shape.Ring(shape.Square, 0, radius)
	c.Regions, c.Performance.RequestsPerSecond = []regions.Settings{region}, 0
	return c
}

// meadows is 16,384 generated chunks, of which 40% are unsafe. The sandbox has
// them decoded already, and a worker reads them from their files.
func meadows() sandbox.WorldOptions {
	return sandbox.WorldOptions{
		Terrain:      terrain.Scatter(1, terrain.Mix{Unsafe: 0.4}),
		Pregenerated: sandbox.Chunks(sandbox.Square(1024), nil),
	}
}

// meadowsRadius leaves room for the chunks around a pin.
const meadowsRadius = 992

// rig is a worker and a sandbox with no delays.
type rig struct {
	*testing.B
	worker *actors.Worker
	server *sandbox.Server
}

// inProcess joins the two by a NATS server with no port.
func inProcess(b *testing.B, c regions.Config, world sandbox.WorldOptions) rig {
	broker := bustest.StartInProcess(b)
	return start(b, bustest.Connect(b, broker), bustest.Connect(b, broker), c, world)
}

// overTCP puts the sandbox on a loopback socket, as a bridge would be.
func overTCP(b *testing.B, c regions.Config, world sandbox.WorldOptions) rig {
	broker := bustest.Start(b)
	bridge, err := nats.Connect(broker.URL(), nats.Token(broker.Token()))
	must(b, err)
	b.Cleanup(bridge.Close)
	return start(b, bustest.Connect(b, broker), bridge, c, world)
}

func start(b *testing.B, worker, bridge *nats.Conn, c regions.Config, world sandbox.WorldOptions) rig {
	r := rig{B: b, server: startSandbox(b, bridge, "sandbox", world), worker: startWorker(b, worker, c)}
	must(b, r.server.WaitReady(b.Context()))
	r.awaitScan()
	return r
}

func startWorker(b *testing.B, nc *nats.Conn, c regions.Config) *actors.Worker {
	w, err := actors.Start(b.Context(), actors.Options{Conn: nc, Config: c, Seed: 1})
	must(b, err)
	b.Cleanup(func() { must(b, w.Stop(context.Background())) })
	return w
}

func startSandbox(b *testing.B, nc *nats.Conn, name string, world sandbox.WorldOptions) *sandbox.Server {
	s, err := sandbox.Start(nc, sandbox.Options{Name: name, Fast: true, CachedChunks: 1 << 15, Worlds: []sandbox.WorldOptions{world}})
	must(b, err)
	b.Cleanup(func() {
		must(b, s.Audit().Err())
		must(b, s.Close())
	})
	return s
}

func (r rig) region() (region control.Region) {
	if all := r.worker.Status(r.Context()).Regions; len(all) > 0 {
		region = all[0]
	}
	return region
}

func (r rig) awaitScan() {
	await(r.B, "the scan", func() bool { return !scanning(r.region()) })
}

func scanning(r control.Region) bool {
	return r.Scan.State == "" || r.Scan.State == messages.ScanRunning
}

func await(b *testing.B, what string, done func() bool) {
	for began := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > 5*time.Minute {
			b.Fatalf("gave up waiting for %s", what)
		}
	}
}

func teleport(b *testing.B, s *sandbox.Server, player string, q messages.Query) {
	if r := s.Teleport(b.Context(), player, q); r.Outcome != messages.Arrived {
		b.Errorf("a request ended %s: %s: %s", r.Outcome, r.Reason, r.Detail)
	}
}

// rush makes n teleports, 32 at a time.
func (r rig) rush(n int) {
	var (
		players sync.WaitGroup
		asked   atomic.Int64
	)
	for i := range 32 {
		players.Go(func() {
			for name := "player" + strconv.Itoa(i); asked.Add(1) <= int64(n) && !r.Failed(); {
				teleport(r.B, r.server, name, messages.Query{})
			}
		})
	}
	players.Wait()
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// liveHeap returns the bytes that are in use after a collection.
func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// proc returns a file on a process from Linux's /proc, and skips elsewhere.
func proc(b *testing.B, pid int, file string) string {
	text, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + file)
	if runtime.GOOS != "linux" {
		b.Skip("this benchmark reads Linux's /proc")
	}
	must(b, err)
	return string(text)
}

// resident returns a field of a process's status that is a size, in bytes.
func resident(b *testing.B, pid int, field string) float64 {
	_, rest, _ := strings.Cut(proc(b, pid, "status"), field+":")
	kibibytes, err := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	must(b, err)
	return 1024 * kibibytes
}

// cpuTime returns what a process has used so far, to a hundredth of a second.
func cpuTime(b *testing.B, pid int) (total time.Duration) {
	_, rest, _ := strings.Cut(proc(b, pid, "stat"), ") ")
	for _, field := range strings.Fields(rest)[11:13] {
		ticks, err := strconv.Atoi(field)
		must(b, err)
		total += time.Duration(ticks) * 10 * time.Millisecond
	}
	return total
}

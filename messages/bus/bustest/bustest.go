// Package bustest gives a test a real NATS server that ends with it.
package bustest

import (
	"runtime"
	"testing"
	"testing/synctest"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"

	"github.com/landfall-rtp/landfall/messages/bus"
)

// Start runs a server on a free loopback port.
func Start(t testing.TB) *bus.Server {
	t.Helper()
	return StartAt(t, t.TempDir(), "127.0.0.1:0")
}

// StartInProcess runs a server with no port, which works inside a [Bubble].
func StartInProcess(t testing.TB) *bus.Server {
	t.Helper()
	return StartAt(t, t.TempDir(), bus.ListenNone)
}

// StartAt runs a server on a given data folder and address, as a restart needs.
func StartAt(t testing.TB, dataDir, listen string) *bus.Server {
	t.Helper()
	srv, err := bus.Embed(dataDir, bus.Options{Listen: listen}, zerolog.Nop())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(srv.Close)
	return srv
}

// Connect opens an in-process connection with every right.
func Connect(t testing.TB, srv *bus.Server) *nats.Conn {
	t.Helper()
	nc, err := srv.Connect(t.Name())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(nc.Close)
	return nc
}

// Bubble is [synctest.Test] for a test that uses NATS, and that does not run in
// parallel with another that does. The client keeps timers in a process-wide
// pool, and it is fatal for one to cross the edge of a bubble.
func Bubble(t *testing.T, test func(*testing.T)) {
	t.Helper()
	emptyPools()
	defer emptyPools()
	synctest.Test(t, test)
}

// A sync.Pool keeps its contents through one collection, but not two.
func emptyPools() {
	runtime.GC()
	runtime.GC()
}

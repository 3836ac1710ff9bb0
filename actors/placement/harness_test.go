package placement

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"

	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/bus"
	"github.com/landfall-rtp/landfall/messages/bus/bustest"
)

// network is a NATS server and a record of every grant, kept apart from the
// table. It fails the test if a unit ever runs twice or a fence does not rise.
type network struct {
	t   testing.TB
	dir string
	srv *bus.Server

	mu      sync.Mutex
	dial    nats.InProcessConnProvider
	login   nats.Options
	running map[Unit]*node
	fences  map[Unit]messages.Fence
	log     bytes.Buffer
}

// node is a worker, on a link to NATS that a test can stall or cut.
type node struct {
	*Member
	net     *network
	name    string
	revoked int
	killed  bool
	// flowing holds a token while bytes may pass.
	flowing chan struct{}
	conn    net.Conn
}

func newNetwork(t testing.TB) *network {
	n := &network{t: t, dir: t.TempDir(), running: map[Unit]*node{}, fences: map[Unit]messages.Fence{}}
	n.startNATS()
	return n
}

func (n *network) startNATS() {
	srv, err := bus.Embed(n.dir, bus.Options{Listen: bus.ListenNone}, zerolog.Nop())
	if err != nil {
		n.t.Fatal(err)
	}
	n.t.Cleanup(srv.Close)
	opts := bustest.Connect(n.t, srv).Opts
	n.mu.Lock()
	defer n.mu.Unlock()
	n.srv, n.dial, n.login = srv, opts.InProcessServer, opts
}

func (n *network) Write(line []byte) (int, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.log.Write(line)
}

// logged counts the log's lines that hold all of words.
func (n *network) logged(words ...string) (count int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for line := range strings.Lines(n.log.String()) {
		found := 1
		for _, word := range words {
			if !strings.Contains(line, word) {
				found = 0
			}
		}
		count += found
	}
	return count
}

func (n *network) join(name string, bids []Bid, tweaks ...func(*Options)) *node {
	w := &node{net: n, name: name, flowing: make(chan struct{}, 1)}
	w.resume()
	opts := n.login
	opts.InProcessServer, opts.CustomDialer = nil, w
	nc, err := opts.Connect()
	if err != nil {
		n.t.Fatal(err)
	}
	w.joinOn(nc, bids, tweaks...)
	return w
}

// joinEmbedded adds a worker that lives in the NATS server's process.
func (n *network) joinEmbedded(name string, bids []Bid) *node {
	w := &node{net: n, name: name, flowing: make(chan struct{}, 1)}
	w.joinOn(bustest.Connect(n.t, n.srv), bids)
	return w
}

func (w *node) joinOn(nc *nats.Conn, bids []Bid, tweaks ...func(*Options)) {
	o := Options{Name: w.name, Log: zerolog.New(w.net), Granted: w.granted, Revoked: w.stopped}
	for _, tweak := range tweaks {
		tweak(&o)
	}
	var err error
	if w.Member, err = Join(context.Background(), nc, o); err != nil {
		w.net.t.Fatal(err)
	}
	w.net.t.Cleanup(func() {
		w.resume()
		w.kill()
	})
	w.Offer(bids)
}

func (w *node) granted(u Unit, fence messages.Fence) {
	n := w.net
	n.mu.Lock()
	defer n.mu.Unlock()
	if other := n.running[u]; other != nil {
		n.t.Errorf("%v was granted to %s while %s runs it", u, w.name, other.name)
	}
	if fence.Compare(n.fences[u]) <= 0 {
		n.t.Errorf("%v was granted fence %v after %v", u, fence, n.fences[u])
	}
	n.running[u], n.fences[u] = w, fence
}

func (w *node) stopped(u Unit) {
	time.Sleep(20 * time.Millisecond) // a unit runs until Revoked returns
	n := w.net
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.running[u] != w {
		n.t.Errorf("%v was revoked from %s, which does not run it", u, w.name)
		return
	}
	delete(n.running, u)
	w.revoked++
}

// Dial connects w to NATS through two queues.
func (w *node) Dial(string, string) (net.Conn, error) {
	w.net.mu.Lock()
	dial := w.net.dial
	w.net.mu.Unlock()
	server, err := dial.InProcessConn()
	if err != nil {
		return nil, err
	}
	client, near := net.Pipe()
	go w.carry(server, near, "PING")
	go w.carry(near, server, "PONG")
	w.net.mu.Lock()
	defer w.net.mu.Unlock()
	w.conn = near
	return client, nil
}

type queue chan []byte

func (q queue) Write(p []byte) (int, error) {
	q <- bytes.Clone(p)
	return len(p), nil
}

// carry never stalls the handshake, which ends with a given word. The client
// holds a mutex throughout it, and a wait for a mutex stops virtual time.
func (w *node) carry(to, from net.Conn, lastWord string) {
	q := make(queue, 4096)
	go func() {
		_, _ = io.Copy(q, from)
		close(q)
	}()
	greeted := false
	for p := range q {
		if greeted {
			<-w.flowing
			w.resume()
		}
		greeted = greeted || bytes.Contains(p, []byte(lastWord))
		_, _ = to.Write(p)
	}
	to.Close()
}

// stall holds back every byte in both directions, to be delivered on resume.
func (w *node) stall() { <-w.flowing }

func (w *node) resume() {
	select {
	case w.flowing <- struct{}{}:
	default:
	}
}

func (w *node) cut() {
	w.net.mu.Lock()
	defer w.net.mu.Unlock()
	w.conn.Close()
}

// kill ends w without a word to the others.
func (w *node) kill() {
	w.killed = true
	w.nc.Close()
	<-w.done
}

func (w *node) revocations() int {
	w.net.mu.Lock()
	defer w.net.mu.Unlock()
	return w.revoked
}

// shares counts the units that each worker runs.
func (n *network) shares() map[string]int {
	n.mu.Lock()
	defer n.mu.Unlock()
	shares := map[string]int{}
	for _, w := range n.running {
		shares[w.name]++
	}
	return shares
}

// await waits for the shares to be as wanted.
func (n *network) await(within time.Duration, want map[string]int) {
	n.t.Helper()
	start := time.Now()
	for !maps.Equal(n.shares(), want) {
		if time.Since(start) > within {
			n.t.Fatalf("after %v the shares are %v, want %v", within, n.shares(), want)
		}
		time.Sleep(max(time.Millisecond, min(within/100, 10*time.Millisecond)))
	}
}

func worlds(count int, readable bool) []Bid {
	bids := make([]Bid, count)
	for i := range bids {
		bids[i] = Bid{Unit{fmt.Sprint("server", i/3), fmt.Sprint("minecraft:world", i%3)}, readable}
	}
	return bids
}

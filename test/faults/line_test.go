//go:build unix

package faults

import (
	"net"
	"sync"
	"testing"
)

// line is a TCP relay from one client to one NATS server.
type line struct {
	listener net.Listener
	target   string
	// flow is locked while the line is stalled. Bytes wait, and arrive late.
	flow sync.RWMutex

	mu    sync.Mutex
	down  bool
	conns map[net.Conn]bool
}

func newLine(t testing.TB, target string) *line {
	l := &line{listener: must(net.Listen("tcp", "127.0.0.1:0")), target: target, conns: map[net.Conn]bool{}}
	t.Cleanup(func() {
		l.listener.Close()
		l.setDown(true)
	})
	go func() {
		for {
			client, err := l.listener.Accept()
			if err != nil {
				return
			}
			go l.connect(client)
		}
	}()
	return l
}

func (l *line) url() string { return "nats://" + l.listener.Addr().String() }

// setDown drops every connection and refuses new ones, or lets them in again.
func (l *line) setDown(down bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.down = down; down {
		for c := range l.conns {
			c.Close()
		}
	}
}

func (l *line) connect(client net.Conn) {
	defer client.Close()
	l.mu.Lock()
	down := l.down
	l.conns[client] = true
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.conns, client)
	}()
	if down {
		return
	}
	if server, err := net.Dial("tcp", l.target); err == nil {
		go l.pump(client, server)
		l.pump(server, client)
	}
}

func (l *line) pump(to, from net.Conn) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, readErr := from.Read(buffer)
		l.flow.RLock()
		_, writeErr := to.Write(buffer[:n])
		l.flow.RUnlock()
		if readErr != nil || writeErr != nil {
			return
		}
	}
}

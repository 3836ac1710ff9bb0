// Package nats_test loads the shipped NATS configuration into real servers on
// loopback, and uses them as each kind of user.
package nats_test

import (
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"

	"github.com/landfall-rtp/landfall/messages/bus"
	"github.com/landfall-rtp/landfall/messages/bus/bustest"
)

var passwordVariables = map[string]string{
	"worker":          "LANDFALL_WORKER_PASSWORD",
	"bridge-lobby":    "LANDFALL_BRIDGE_LOBBY_PASSWORD",
	"bridge-survival": "LANDFALL_BRIDGE_SURVIVAL_PASSWORD",
	"observer":        "LANDFALL_OBSERVER_PASSWORD",
}

func password(user string) string { return fmt.Sprintf("p%x", user) }

// network is a running NATS, and how each user logs in to it.
type network struct{ login func(user string) bus.Options }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func setPasswords(t testing.TB) {
	for user, variable := range passwordVariables {
		t.Setenv(variable, password(user))
	}
}

// run starts a server on a free port, and returns its URL.
func run(t testing.TB, config, dir string) string {
	opts := must(server.ProcessConfigFile(config))
	if opts.Host != "127.0.0.1" {
		t.Fatalf("the server would listen on %q", opts.Host)
	}
	opts.Port, opts.StoreDir, opts.NoSigs = server.RANDOM_PORT, dir, true
	s := must(server.NewServer(opts))
	s.Start()
	t.Cleanup(func() {
		s.Shutdown()
		s.WaitForShutdown()
	})
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the server did not start")
	}
	return s.ClientURL()
}

func shipped(urls ...string) network {
	return network{func(user string) bus.Options {
		return bus.Options{URL: strings.Join(urls, ","), User: user, Password: password(user), Replicas: len(urls)}
	}}
}

func single(t testing.TB) network {
	setPasswords(t)
	return shipped(run(t, "server.conf", t.TempDir()))
}

func cluster(t testing.TB) network {
	return clusterOf(t, func() string { return run(t, "cluster.conf", t.TempDir()) })
}

// clusterOf calls start three times, each with one server's environment.
func clusterOf(t testing.TB, start func() (url string)) network {
	setPasswords(t)
	t.Setenv("NATS_ROUTE_PASSWORD", password("route"))
	t.Setenv("NATS_LISTEN", "127.0.0.1:4222")
	// Routes must be known beforehand, so hold each port until its server starts.
	var ports [3]net.Listener
	for i := range ports {
		ports[i] = must(net.Listen("tcp", "127.0.0.1:0"))
	}
	route := func(i int) string { return fmt.Sprintf("nats://route:%s@%s", password("route"), ports[i%3].Addr()) }
	var urls []string
	for i, port := range ports {
		t.Setenv("NATS_NAME", fmt.Sprint("nats", i+1))
		t.Setenv("NATS_CLUSTER_LISTEN", port.Addr().String())
		t.Setenv("NATS_ROUTES", fmt.Sprintf("[%s, %s]", route(i+1), route(i+2)))
		port.Close()
		urls = append(urls, start())
	}
	return shipped(urls...)
}

func embedded(t testing.TB) network {
	srv := bustest.Start(t)
	return network{login: func(user string) bus.Options {
		if user == "worker" {
			return bus.Options{URL: srv.URL(), Token: srv.Token()}
		}
		return bus.Options{URL: srv.URL(), User: user, Password: bus.Password(srv.Token(), user)}
	}}
}

func (n network) connect(t testing.TB, user string) *nats.Conn {
	t.Helper()
	nc, err := bus.Dial(user, "", n.login(user), zerolog.Nop())
	check(t, err)
	t.Cleanup(nc.Close)
	return nc
}

package bus_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"

	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/bus"
	"github.com/landfall-rtp/landfall/messages/bus/bustest"
)

func TestValidate(t *testing.T) {
	const url = "nats://127.0.0.1:1"
	for o, want := range map[bus.Options]string{
		{URL: "http://a"}:                            "address 1 is not",
		{URL: url + ","}:                             "address 2 is not",
		{Listen: "4222"}:                             "nats.listen",
		{Listen: "127.0.0.1:70000"}:                  "nats.listen",
		{URL: url, Replicas: 6}:                      "nats.replicas is 6",
		{Replicas: 3}:                                "needs a NATS cluster",
		{URL: url, Token: "t", CredsFile: "c"}:       "more than one login",
		{URL: url, User: "u"}:                        "go together",
		{URL: url, TLS: bus.TLS{KeyFile: "k"}}:       "go together",
		{User: "u", Password: "p"}:                   "set nats.url",
		{Token: "short"}:                             "too short",
		{TLS: bus.TLS{CAFile: "ca"}}:                 "does not encrypt",
		{}:                                           "",
		{Listen: "[::1]:0", Replicas: 1}:             "",
		{URL: "a:1, tls://b, wss://c/d", Token: "t"}: "",
	} {
		if err := o.Validate(); want != "" {
			wantError(t, err, want)
		} else if err != nil {
			t.Error(err)
		}
	}
}

func TestSecretsStayOutOfErrors(t *testing.T) {
	stopped := bustest.Start(t)
	stopped.Close()
	for _, url := range []string{bustest.Start(t).URL(), stopped.URL()} {
		host := strings.TrimPrefix(url, "nats://")
		for _, o := range []bus.Options{
			{URL: url, Token: "hunter2"},
			{URL: url, User: "u", Password: "hunter2"},
			{URL: "nats://hunter2@" + host},
			{URL: "u:hunter2@" + host},
			{URL: "nats://u:hunter2%zz@" + host},
			{URL: "nats://hunter2/x@" + host},
			{URL: "nats://hunter2#@" + host},
			{URL: "nats://u:hunter2 @" + host},
			{URL: "nats://u:hunter2,x@" + host},
			{URL: "hunter2://" + host},
			{Listen: "u:hunter2@" + host},
		} {
			var log logBuffer
			_, err := bus.Dial("test", "", o, zerolog.New(&log))
			if said := fmt.Sprintf("%v %+v %s", err, o, &log); err == nil || strings.Contains(said, "hunter2") {
				t.Errorf("%s: %s", o.URL, said)
			}
		}
	}
}

func TestConnectionOutlivesTheServerAndBuffersNothing(t *testing.T) {
	dir := t.TempDir()
	srv := bustest.StartAt(t, dir, anyPort.Listen)
	o := bus.Options{URL: srv.URL(), Token: srv.Token()}
	nc := must(bus.Dial("test", "", o, quiet))
	defer nc.Close()
	sub := must(nc.SubscribeSync(messages.AllEvents.Anywhere()))

	srv.Close()
	eventually(t, "the disconnection", nc.IsReconnecting)
	if err := bus.Publish(nc, "lobby", &messages.NoticeEvent{Topic: "late", Text: "late"}); err == nil {
		t.Error("a publish succeeded with no server")
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := bus.Await(ended, "test", "", o, quiet); !errors.Is(err, bus.ErrUnreachable) {
		t.Errorf("Await with no time: %v", err)
	}
	var log logBuffer
	awaited := make(chan *nats.Conn)
	go func() { awaited <- must(bus.Await(t.Context(), "test", "", o, zerolog.New(&log))) }()
	eventually(t, "a warning", func() bool { return strings.Contains(log.String(), "waiting for NATS") })

	bustest.StartAt(t, dir, strings.TrimPrefix(o.URL, "nats://"))
	(<-awaited).Close()
	eventually(t, "the reconnection", nc.IsConnected)
	must(0, bus.Publish(nc, "lobby", &messages.NoticeEvent{Topic: "route", Text: "fresh"}))
	if got := must(sub.NextMsg(time.Minute)); !strings.Contains(string(got.Data), "fresh") {
		t.Errorf("received %s", got.Data)
	}
}

func TestAsynchronousErrorsAreLoggedWithTheirCause(t *testing.T) {
	srv := bustest.Start(t)
	user := bus.BridgeUser("lobby")
	var log logBuffer
	nc := must(bus.Dial("test", "", bus.Options{URL: srv.URL(), User: user, Password: bus.Password(srv.Token(), user)}, zerolog.New(&log)))
	defer nc.Close()

	must(0, nc.Publish("rtp.survival.cmd.move", nil))
	must(0, must(nc.SubscribeSync("rtp.lobby.cmd.*")).SetPendingLimits(1, -1))
	must(0, nc.Flush())
	worker := bustest.Connect(t, srv)
	for range 3 {
		must(0, worker.Publish("rtp.lobby.cmd.move", nil))
	}
	for _, want := range []string{"rtp.survival.cmd.move", "check this user's permissions", "rtp.lobby.cmd.*", "too slowly"} {
		eventually(t, want, func() bool { return strings.Contains(log.String(), want) })
	}
}

package main

import (
	"bytes"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/nats-io/nats.go"

	"github.com/landfall-rtp/landfall/messages/bus/bustest"
)

func TestPairPrintsALoginThatWorks(t *testing.T) {
	const name = `wüste: "1" \ #2`
	dir := t.TempDir()
	srv := bustest.StartAt(t, dir, "127.0.0.1:0")
	var out bytes.Buffer
	root := newRoot()
	root.SetOut(&out)
	root.SetArgs([]string{"pair", name, "--data", dir})
	if err := root.Execute(); err != nil {
		t.Fatal(err)
	}
	var printed struct {
		Server string
		NATS   struct{ URL, User, Password string }
	}
	if err := yaml.Unmarshal(out.Bytes(), &printed); err != nil || printed.Server != name || strings.Contains(out.String(), srv.Token()) {
		t.Fatalf("pair printed (%v):\n%s", err, &out)
	}
	nc, err := nats.Connect(printed.NATS.URL, nats.UserInfo(printed.NATS.User, printed.NATS.Password))
	if err != nil {
		t.Fatal(err)
	}
	nc.Close()
}

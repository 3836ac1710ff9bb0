package main

import (
	"net"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"github.com/landfall-rtp/landfall/cmd/landfall/internal/config"
)

func TestATakenConsoleAddressIsAnErrorOnlyIfItWasChosen(t *testing.T) {
	holder, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer holder.Close()
	taken := holder.Addr().String()
	for name, tc := range map[string]struct {
		flag, usual  string
		fails, warns bool
	}{
		"the usual one": {usual: taken, warns: true},
		"in the config": {usual: "another", fails: true},
		"by the flag":   {flag: taken, usual: taken, fails: true},
		"switched off":  {flag: config.ConsoleOff},
	} {
		var log strings.Builder
		web, err := (&serveFlags{console: tc.flag}).openConsole(config.Console{Listen: taken}, tc.usual, zerolog.New(&log))
		if web != nil || (err != nil) != tc.fails || strings.Contains(log.String(), "going on") != tc.warns {
			t.Errorf("%s: got error %v and log %q", name, err, &log)
		}
	}
}

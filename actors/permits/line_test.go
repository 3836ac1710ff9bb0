package permits

import (
	"slices"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
)

var start = time.Unix(1e9, 0)

func at(ms messages.Millis) time.Time { return start.Add(ms.Duration()) }

// ask is for a chunk in the bin at x.
func ask(permit, region string, x int32) Ask {
	return Ask{Permit: permit, World: "world", Region: region, Chunk: coord.Chunk{X: 32 * x}, Wait: 1200}
}

func wantTurns(t *testing.T, turns []Turn, want ...string) {
	t.Helper()
	names := map[Action]string{AskGovernor: "ask", Generate: "generate", JustLoad: "load", GiveUp: "give up", Lost: "lose", Release: "release"}
	var got []string
	for _, turn := range turns {
		got = append(got, names[turn.Do]+" "+turn.Permit)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the turns are %q, want %q", got, want)
	}
}

// It may be a second copy, for a generation that the world's last owner started.
func TestAGrantThatNobodyAwaitsIsNotReleased(t *testing.T) {
	l := Line{Limit: 1}
	wantTurns(t, l.Granted(Grant{Ask: ask("a", "east", 0), StartBy: 1000}))
}

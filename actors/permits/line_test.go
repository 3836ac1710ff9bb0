package permits

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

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

// generating returns a line in which "a" has started.
func generating(t *testing.T) *Line {
	l, a := &Line{Limit: 1}, ask("a", "east", 0)
	wantTurns(t, l.Join(start, a), "ask a")
	wantTurns(t, l.Granted(Grant{Ask: a, StartBy: 1000}), "generate a")
	wantTurns(t, l.Granted(Grant{Ask: a, StartBy: 1000}))
	return l
}

func TestAnAskIsRepeatedUntilItsWaitIsOver(t *testing.T) {
	l := Line{Limit: 1}
	l.Join(start, ask("a", "east", 0))
	for range 4 {
		wantTurns(t, l.Tick(l.Wake()), "ask a")
	}
	if !l.Wake().Equal(at(1200)) {
		t.Errorf("it wakes at %v", l.Wake())
	}
	wantTurns(t, l.Tick(l.Wake()), "release a", "give up a")
}

func TestAGenerationKeepsItsPlaceToItsEnd(t *testing.T) {
	l, b := generating(t), ask("b", "east", 0)
	b.Chunk.Z++
	wantTurns(t, l.Leave(start, "a"))
	wantTurns(t, l.Close())
	wantTurns(t, l.Join(start, b))
	wantTurns(t, l.Ended(at(100), "a", true), "release a", "ask b")
}

func TestTwoAsksForOneChunkShareTheGeneration(t *testing.T) {
	l := generating(t)
	l.Join(start, ask("b", "west", 0))
	wantTurns(t, l.Tick(at(5000)))
	wantTurns(t, l.Ended(at(5000), "a", true), "release a", "load b")
}

func TestAGenerationIsLostAfterTwoHeartbeatsThatShouldShowIt(t *testing.T) {
	l := generating(t)
	observe := func(uptime messages.Millis, running ...messages.Generation) []Turn {
		return l.Observe(at(uptime), &messages.Heartbeat{Report: messages.Report{Uptime: uptime}, Generations: running})
	}
	wantTurns(t, observe(500))
	wantTurns(t, observe(1000))
	wantTurns(t, observe(1500, messages.Generation{Permit: "a"}))
	wantTurns(t, observe(2000))
	wantTurns(t, observe(2500), "release a", "lose a")
}

func TestAPlayerSendsAwayWorkAheadOfTime(t *testing.T) {
	l, ahead := Line{Limit: 1}, ask("ahead", "east", 0)
	ahead.Ahead = true
	l.Join(start, ahead)
	wantTurns(t, l.Join(start, ask("player", "east", 0)), "release ahead", "give up ahead", "ask player")
}

func TestEveryAskIsAnsweredOnceAndEveryPermitReleased(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l, now := Line{Limit: rapid.IntRange(1, 2).Draw(t, "limit")}, start
		permits := []string{"unknown"}
		answers, held := map[string]int{}, map[string]bool{}
		take := func(turns []Turn) {
			for _, turn := range turns {
				switch turn.Do {
				case AskGovernor:
					held[turn.Permit] = true
				case Release:
					delete(held, turn.Permit)
				case Generate, JustLoad, GiveUp:
					answers[turn.Permit]++
				}
			}
			if len(held) > l.Limit {
				t.Fatalf("%v are at the governor", held)
			}
		}
		some := func(t *rapid.T) string { return rapid.SampledFrom(permits).Draw(t, "permit") }
		t.Repeat(map[string]func(*rapid.T){
			"join": func(t *rapid.T) {
				a := ask(strconv.Itoa(len(permits)), "east", 0)
				a.Ahead, a.Chunk.Z = rapid.Bool().Draw(t, "ahead"), rapid.Int32Range(0, 2).Draw(t, "z")
				permits = append(permits, a.Permit)
				take(l.Join(now, a))
			},
			"grant": func(t *rapid.T) { take(l.Granted(Grant{Ask: Ask{Permit: some(t)}})) },
			"leave": func(t *rapid.T) { take(l.Leave(now, some(t))) },
			"end": func(t *rapid.T) {
				if permit := some(t); answers[permit] > 0 {
					take(l.Ended(now, permit, rapid.Bool().Draw(t, "generated")))
				}
			},
			"tick": func(*rapid.T) {
				now = now.Add(400 * time.Millisecond)
				take(l.Tick(now))
			},
		})
		take(l.Close())
		for range 2 {
			take(l.Observe(now, &messages.Heartbeat{Report: messages.Report{Uptime: 1}}))
		}
		if !l.Empty() || len(held) > 0 || slices.ContainsFunc(permits[1:], func(p string) bool { return answers[p] != 1 }) {
			t.Fatalf("of %v, the answers are %v, and %v are held", permits[1:], answers, held)
		}
	})
}

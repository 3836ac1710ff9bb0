package simulation

import (
	"flag"
	"fmt"
	"slices"
	"testing"
)

var (
	schedules = flag.Uint64("schedules", 1000, "how many schedules to run; a tenth with -short")
	first     = flag.Uint64("first", 1, "the seed of the first")
	replay    = flag.Uint64("seed", 0, "run this schedule alone, and tell its story")
)

func TestSchedules(t *testing.T) {
	if *replay != 0 {
		s := newSchedule(*replay, "")
		s.tell = func(line string) { fmt.Fprintln(t.Output(), line) }
		if broken := s.play(); broken != nil {
			t.Fatal(broken)
		}
		return
	}
	n := *schedules
	if testing.Short() {
		n /= 10
	}
	totals, failures := map[string]int{}, 0
	for seed := *first; seed < *first+n && failures < 10; seed++ {
		s := newSchedule(seed, "")
		if broken := s.play(); broken != nil {
			failures++
			t.Errorf("%v\nreplay: go test ./test/simulation -run Schedules -seed %d -v", broken, seed)
		}
		for what, count := range s.counts {
			totals[what] += count
		}
	}
	for what, count := range inOrder(totals) {
		t.Logf("%10d %s", count, what)
	}
	for _, what := range []string{"request: arrived", "request: busy", "generations beside another", "owed draws taken up"} {
		if totals[what] == 0 {
			t.Errorf("the schedules prove little: they had no %q", what)
		}
	}
}

func TestASeedReplaysExactly(t *testing.T) {
	story := func(seed uint64) (lines []string) {
		s := newSchedule(seed, "")
		s.tell = func(line string) { lines = append(lines, line) }
		s.play()
		return append(lines, fmt.Sprint(s.serial, s.dice.Uint64()))
	}
	for seed := range uint64(30) {
		if !slices.Equal(story(seed), story(seed)) {
			t.Errorf("seed %d tells two stories", seed)
		}
	}
}

func TestPlantedBugsAreCaught(t *testing.T) {
	for planted, want := range map[bug]invariant{
		doubleGrant:       generationBounded,
		leakedReservation: reservationsEnd,
		droppedDraw:       drawsKept,
		leakedPermit:      permitsReturn,
		secondMove:        movedOnce,
	} {
		t.Run(string(planted), func(t *testing.T) {
			for seed := range uint64(1000) {
				if broken := newSchedule(seed+1, planted).play(); broken != nil && broken.invariant == want {
					t.Logf("seed %d: %v", seed+1, broken)
					return
				}
			}
			t.Errorf("no schedule breaks %q", want)
		})
	}
}

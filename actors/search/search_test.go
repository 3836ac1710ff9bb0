package search_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/actors/search"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/drawqueue"
	"github.com/landfall-rtp/landfall/regions/safety"
)

var (
	spot  = safety.Spot{At: coord.Block{X: 5, Y: 64, Z: 5}}
	safe  = safety.Verdict{Found: true, Spot: spot}
	ocean = safety.Verdict{Cause: safety.CauseBiome}
	facts = []string{"judged", "ungenerated", "unreadable", "hinted out", "pruned", "vetoed", "faulted", "landed"}
)

// events are what a story can say happened.
var events = map[string]func(*search.Search) search.Step{
	"drew":          drew(regions.Offer{}),
	"drew, bypass":  drew(regions.Offer{Bypass: true}),
	"drew, unsaved": drew(regions.Offer{Finished: true}),
	"drew, prune":   drew(regions.Offer{Prune: true}),
	"drew, vetted":  drew(regions.Offer{Draw: drawqueue.Draw{Stage: drawqueue.Vetted, Spot: spot}}),
	"file safe":     looked(search.Sight{State: search.Judged, Verdict: safe}),
	"file unsafe":   looked(search.Sight{State: search.Judged, Verdict: ocean}),
	"file missing":  looked(search.Sight{State: search.Missing}),
	"file present":  looked(search.Sight{State: search.Present}),
	"file damaged":  looked(search.Sight{State: search.Unreadable}),
	"noise ocean":   hinted([]string{"ocean"}),
	"noise coast":   hinted([]string{"ocean", "beach"}),
	"noise silent":  hinted(),
	"noise 2nd":     hinted([]string{"ocean"}, []string{"desert"}),
	"substituted":   func(s *search.Search) search.Step { return s.Substituted(regions.Offer{Finished: true}) },
	"kept":          func(s *search.Search) search.Step { return s.Substituted(regions.Offer{}) },
	"sample safe":   loaded(search.Answer{Status: messages.StatusOK, Verdict: safe}),
	"sample unsafe": loaded(search.Answer{Status: messages.StatusOK, Verdict: ocean, Waited: 700 * time.Millisecond}),
	"unfinished":    loaded(search.Answer{Status: messages.StatusUnfinished}),
	"no permit":     loaded(search.Answer{Status: search.StatusNoPermit}),
	"load failed":   loaded(search.Answer{Status: messages.StatusFailed}),
	"changed":       refused(search.Answer{Status: messages.StatusChanged, Verdict: safe}),
	"now unsafe":    refused(search.Answer{Status: messages.StatusChanged, Verdict: ocean}),
	"vetoed":        refused(search.Answer{Status: messages.StatusVetoed}),
}

type event = func(*search.Search) search.Step

func drew(o regions.Offer) event   { return func(s *search.Search) search.Step { return s.Drew(o) } }
func looked(v search.Sight) event  { return func(s *search.Search) search.Step { return s.Looked(v) } }
func hinted(b ...[]string) event   { return func(s *search.Search) search.Step { return s.Hinted(b) } }
func loaded(a search.Answer) event { return func(s *search.Search) search.Step { return s.Loaded(a) } }
func refused(a search.Answer) event {
	return func(s *search.Search) search.Step { return s.Refused(a) }
}

func describe(step search.Step, notes []regions.Note) string {
	text := strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%T", step), "search."))
	switch step := step.(type) {
	case search.Look:
		if !step.Decode {
			text = "header"
		}
	case search.Hint:
		text += fmt.Sprint(" ", len(step.Chunks))
	case search.Load:
		if step.Generate {
			text = fmt.Sprint("generate ", step.Wait)
		}
	case search.Finish:
		text = strings.TrimSpace(text + " " + string(step.Verdict.Reason))
	}
	for _, n := range notes {
		text += " (" + facts[n.Fact] + ")"
	}
	return text
}

// Each line of a story is what happened, then the next step and the notes made.
func TestStories(t *testing.T) {
	denied := func(biome string) bool { return biome == "ocean" }
	for name, c := range map[string]struct {
		goal  search.Goal
		story string
	}{
		"vetted on disk": {story: `
			drew          → look
			file unsafe   → draw (judged)
			drew          → look
			file safe     → move (judged)`},
		"a bypass never generates": {story: `
			drew, bypass  → header
			file present  → load
			unfinished    → generate 1.2s (ungenerated)
			sample safe   → move (judged)`},
		"what the file cannot tell is asked of the server": {story: `
			drew          → look
			file damaged  → load
			load failed   → draw (faulted)
			drew, unsaved → look
			file missing  → load`},
		"waits for permits add up": {story: `
			drew          → look
			file missing  → generate 1.2s (ungenerated)
			sample unsafe → draw (judged)
			drew          → look
			file missing  → generate 500ms (ungenerated)
			no permit     → finish permit-timeout`},
		"the live world has the last word": {story: `
			drew, vetted  → move
			now unsafe    → draw (judged)
			drew, vetted  → move
			vetoed        → draw (vetoed)`},
		"a bridge that keeps refusing is not argued with": {story: `
			drew, vetted  → move
			changed       → move (judged)
			changed       → move (judged)
			changed       → draw (faulted)`},
		"attempts run out": {goal: search.Goal{MaxAttempts: 1}, story: `
			drew, bypass  → header
			file present  → load
			sample unsafe → finish no-safe-ground (judged)`},
		"only a chunk that is all denied is hinted out": {goal: search.Goal{Noise: true, Denies: denied}, story: `
			drew          → look
			file missing  → hint 1 (ungenerated)
			noise ocean   → draw (hinted out)
			drew          → look
			file missing  → hint 1 (ungenerated)
			noise coast   → generate 1.2s`},
		"no hint is no reason to reject": {goal: search.Goal{Noise: true, Denies: denied}, story: `
			drew          → look
			file missing  → hint 1 (ungenerated)
			noise silent  → generate 1.2s`},
		"the preference comes after the hint": {goal: search.Goal{Noise: true, Denies: denied, Substitute: true}, story: `
			drew          → look
			file missing  → hint 1 (ungenerated)
			noise coast   → substitute
			substituted   → look
			file unsafe   → draw (judged)
			drew          → look
			file missing  → hint 1 (ungenerated)
			noise coast   → substitute
			kept          → generate 1.2s`},
		"a biome query spends a permit only on a likely match": {goal: search.Goal{Noise: true, Biomes: []string{"desert"}}, story: `
			drew, prune   → look
			file missing  → draw (ungenerated) (pruned)
			drew          → look
			file missing  → hint 1 (ungenerated)
			noise coast   → draw (pruned)
			drew          → look
			file missing  → draw (ungenerated)
			drew          → look
			file missing  → hint 2 (ungenerated)
			noise 2nd     → generate 1.2s (pruned)`},
		"work ahead of time moves nobody": {goal: search.Goal{Ahead: true}, story: `
			drew          → look
			file missing  → generate 1.2s (ungenerated)
			sample safe   → finish (judged)`},
	} {
		t.Run(name, func(t *testing.T) {
			if c.goal.PermitWait = 1200 * time.Millisecond; c.goal.MaxAttempts == 0 {
				c.goal.MaxAttempts = 32
			}
			s := search.New(c.goal)
			for line := range strings.Lines(strings.TrimSpace(c.story)) {
				happened, want, _ := strings.Cut(line, "→")
				step := events[strings.TrimSpace(happened)](s)
				if got := describe(step, s.TakeNotes()); got != strings.TrimSpace(want) {
					t.Fatalf("%s\ngot %s", strings.TrimSpace(line), got)
				}
			}
		})
	}
}

func TestASlowMoveThatArrivesSettlesItsOwnDraw(t *testing.T) {
	s := search.New(search.Goal{MaxAttempts: 32})
	other := safety.Spot{At: coord.Block{X: 900, Y: 70}}
	s.Drew(regions.Offer{Draw: drawqueue.Draw{ID: 1, Stage: drawqueue.Vetted, Spot: spot}})
	s.Refused(search.Answer{Status: messages.StatusFailed})
	s.Drew(regions.Offer{Draw: drawqueue.Draw{ID: 2, Stage: drawqueue.Vetted, Spot: other}})
	s.TakeNotes()

	landed, _ := s.Ended(&messages.Outcome{Verdict: messages.Verdict{Result: messages.Arrived}, Spot: &spot.At})
	if notes := s.TakeNotes(); landed != spot || len(notes) != 1 || notes[0].Draw.ID != 1 || notes[0].Fact != regions.Landed {
		t.Errorf("landed at %v, with notes %+v", landed.At, notes)
	}
}

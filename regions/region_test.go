package regions_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/safety"
	"github.com/landfall-rtp/landfall/regions/shape"
)

var (
	now  = time.Unix(1000, 0)
	calm = regions.Conditions{PermitFree: true, MSPT: func(coord.Bin) float64 { return 10 }}
)

// oneBin returns a region that is bin 0,0, of which two rows are known to have a verdict.
func oneBin(t *testing.T, preference float64, known safety.Verdict) *regions.Region {
	site := regions.Site{
		Settings: regions.DefaultSettings("r"), Performance: regions.DefaultConfig().Performance, Catalog: safety.Builtin(),
		World: messages.World{MaxY: 255, LogicalHeight: 256, Border: coord.DefaultBorder},
	}
	site.Settings.Shape = shape.Ring(shape.Square, 0, 256)
	site.Settings.Shape.CenterX, site.Settings.Shape.CenterZ = 256, 256
	site.Performance.PregeneratedPreference = preference
	r, err := regions.New(site, rand.New(rand.NewPCG(1, 2)))
	if err != nil {
		t.Fatal(err)
	}
	for slot := range 64 {
		r.Learn(coord.Bin{}.Chunk(slot), known)
	}
	return r
}

func TestThePreferenceGetsOneChanceAtADraw(t *testing.T) {
	r := oneBin(t, 0.5, safety.Verdict{Biomes: []string{"minecraft:plains"}})
	const draws = 1000
	for range draws {
		hand := &regions.Hand{}
		offer := r.Next(now, hand, calm)
		// As after one permit timeout upon another.
		for range 10 {
			offer = r.Substitute(now, hand, offer.Draw)
		}
	}
	if got := r.Counts().Substitutions; got < 450 || got > 550 {
		t.Errorf("%d of %d draws were substituted at a preference of 0.5", got, draws)
	}
}

func TestASubstituteThatIsKnownToBeBadIsNotLookedAt(t *testing.T) {
	r, hand := oneBin(t, 1, safety.Verdict{Cause: safety.CauseLava}), &regions.Hand{}
	offer := r.Substitute(now, hand, r.Next(now, hand, calm).Draw)
	r.Close(now, hand)
	if !offer.Void || r.Owed() > 0 {
		t.Errorf("%+v, with %d owed", offer, r.Owed())
	}
}

func TestASpotThatWasLandedOnLateIsNotOwed(t *testing.T) {
	r, hand := oneBin(t, 0, safety.Verdict{}), &regions.Hand{}
	d := r.Next(now, hand, calm).Draw
	spot := safety.Spot{At: d.Column.At(64)}
	r.Note(now, hand, regions.Note{Draw: d, Route: messages.RouteDisk, Verdict: safety.Verdict{Found: true, Spot: spot}})
	r.Close(now, hand)
	before := r.Owed()
	r.ArrivedLate(spot.At)
	if before != 1 || r.Owed() != 0 {
		t.Errorf("%d owed, and then %d", before, r.Owed())
	}
}

package sandbox_test

import (
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/anvilpool/mca"
	"github.com/landfall-rtp/landfall/deploy/sandbox"
	"github.com/landfall-rtp/landfall/deploy/sandbox/audit"
	"github.com/landfall-rtp/landfall/deploy/sandbox/terrain"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
)

func everywhere(coord.Chunk) bool { return true }

func (w *worker) onDisk(at coord.Chunk) bool {
	header, err := mca.ReadHeader(w.world.Folder(), at.Bin())
	w.must(err)
	return header.Present.Has(at.Slot())
}

// residents applies the reports that have come to a count of chunks by bin, and returns the total.
func (w *worker) residents(bins map[coord.Bin]int) (total int) {
	for _, report := range all[*messages.Resident](w) {
		if report.Reset {
			clear(bins)
		}
		for _, b := range report.Bins {
			bins[b.Bin] = b.Chunks.Len()
		}
	}
	for _, n := range bins {
		total += n
	}
	return total
}

func TestOnlyAPermitGenerates(t *testing.T) {
	scenario(t, sandbox.Options{}, func(w *worker) {
		w.expect(load(wild, ""), messages.StatusUnfinished)
		same(w, "generated", w.world.Generated(wild), false)

		generate := load(wild, "permit")
		first := w.expect(generate, messages.StatusOK)
		same(w, "a repeat's cost", w.expect(generate, messages.StatusOK).Cost, first.Cost)
		same(w, "generated, and on disk", [2]bool{w.world.Generated(wild), w.onDisk(wild)}, [2]bool{true, false})
		time.Sleep(10*time.Second + time.Millisecond)
		same(w, "on disk after the delay", w.onDisk(wild), true)

		ahead := w.Account().Ahead
		same(w, "loads and generations", [2]int{ahead.NativeLoads, ahead.Generations}, [2]int{2, 1})
		same(w, "reservations", w.Audit().Reservations, audit.Reservations{Opened: 2, Ended: 1, Expired: 1})
	})
}

func TestLoadsOfOneChunkShareTheWork(t *testing.T) {
	scenario(t, sandbox.Options{}, func(w *worker) {
		for _, permit := range []string{"", "first", "second"} {
			w.send(load(wild, permit))
		}
		time.Sleep(time.Second)
		var statuses []messages.Status
		for _, c := range all[*messages.Completion](w) {
			statuses = append(statuses, c.Status)
		}
		same(w, "statuses", statuses, []messages.Status{messages.StatusUnfinished, messages.StatusOK, messages.StatusOK})
		same(w, "generations", w.Account().Ahead.Generations, 1)
	})
}

func TestReservationsKeepAChunkResident(t *testing.T) {
	scenario(t, sandbox.Options{UnloadDelay: 2 * time.Second}, func(w *worker) {
		bins := map[coord.Bin]int{}
		released, renewed := load(home, ""), load(home, "")
		renewed.Reservation = "renewed"
		w.expect(released, messages.StatusOK)
		same(w, "the cost of a resident chunk", w.expect(renewed, messages.StatusOK).Cost, messages.Cost{})
		w.send(&messages.Release{Reservations: []string{released.Reservation, released.Reservation, "unknown"}})
		time.Sleep(4 * time.Second)
		w.send(&messages.Renew{Reservations: []string{"renewed"}})
		time.Sleep(4 * time.Second)
		same(w, "listed", w.heartbeat().Reservations, []messages.Reservation{{ID: "renewed", World: overworld, Chunk: home}})

		time.Sleep(1500 * time.Millisecond)
		same(w, "reservations", w.Audit().Reservations, audit.Reservations{Opened: 2, Released: 1, Expired: 1})
		same(w, "resident within the delay", w.residents(bins), 1)
		time.Sleep(2 * time.Second)
		same(w, "resident after it", w.residents(bins), 0)
	})
}

func TestAPinLoadsAndGeneratesAround(t *testing.T) {
	scenario(t, sandbox.Options{UnloadDelay: -1}, func(w *worker) {
		bins := map[coord.Bin]int{}
		pin := func(at coord.Chunk, permit string) {
			m := load(at, permit)
			m.Pin = true
			w.expect(m, messages.StatusOK)
			w.send(&messages.Renew{Resync: true})
			same(w, "resident", w.residents(bins), 25)
			w.send(&messages.Release{Reservations: []string{m.Reservation}})
			w.send(&messages.Renew{Resync: true})
			same(w, "resident after the release", w.residents(bins), 0)
		}
		pin(home, "")
		pin(wild, "permit")
		same(w, "generations", w.Account().Ahead.Generations, 25)
		w.faults()

		pin(coord.Chunk{X: 7}, "") // at the edge of what is generated
		same(w, "generations", w.Account().Ahead.Generations, 35)
		w.faults(audit.NoPermit)
	})
}

func TestTheCapCountsWhatWasAsked(t *testing.T) {
	scenario(t, sandbox.Options{Fast: true, GenerateTime: time.Second}, func(w *worker) {
		elsewhere := load(coord.Chunk{X: 500}, "b")
		elsewhere.Region = "other"
		w.send(load(wild, "a"))
		w.send(elsewhere)
		w.faults()
		third := load(coord.Chunk{X: 900}, "c")
		w.expect(third, messages.StatusLimit)
		w.expect(third, messages.StatusLimit)
		w.send(&messages.Release{Reservations: []string{elsewhere.Reservation}})
		same(w, "listed", len(w.heartbeat().Generations), 2)

		time.Sleep(time.Second)
		same(w, "generations", w.Audit().Generations, audit.Generations{Asked: 3, Refused: 1, MostPerServer: 3, MostPerRegion: 2, MostPerBin: 1})
		w.faults(audit.OverLimit)
	})
}

func TestAGenerationThatHangsIsWrittenOff(t *testing.T) {
	scenario(t, sandbox.Options{}, func(w *worker) {
		w.world.HangGenerations(everywhere)
		w.expect(load(home, ""), messages.StatusOK)
		w.send(load(wild, "permit"))
		none[*messages.Completion](w, 59*time.Second)
		same(w, "listed", w.heartbeat().Generations, []messages.Generation{{Permit: "permit", World: overworld, Region: "default", Chunk: wild}})
		same(w, "status", one[*messages.Completion](w).Status, messages.StatusWrittenOff)
		same(w, "listed afterwards", w.heartbeat().Generations, nil)

		w.world.HangGenerations(nil)
		none[*messages.Completion](w, time.Second)
		same(w, "written off", w.Audit().Generations.WrittenOff, 1)
		w.world.FailLoads(everywhere)
		w.expect(load(coord.Chunk{}, ""), messages.StatusFailed)
	})
}

func TestGenerationUnderHeapPressureIsAFault(t *testing.T) {
	scenario(t, sandbox.Options{Fast: true}, func(w *worker) {
		w.SetHeap(0.9)
		w.expect(load(wild, "granted before the news"), messages.StatusOK)
		time.Sleep(time.Second)
		heap := w.heartbeat().Heap
		within(w.T, "heap", float64(heap.Used)/float64(heap.Max), 0.89, 0.91)
		w.expect(load(home, ""), messages.StatusOK)
		w.faults()
		w.expect(load(wild, "granted after it"), messages.StatusOK)
		w.SetHeap(0.5)
		w.expect(load(wild, "granted once it has passed"), messages.StatusOK)
		w.faults(audit.UnderPressure)
	})
}

func TestTheLookupAgreesWithWhatIsGenerated(t *testing.T) {
	ground := terrain.Scatter(1, terrain.Mix{Unsafe: 0.5, Hazard: terrain.Ocean})
	scenario(t, sandbox.Options{Fast: true, Worlds: []sandbox.WorldOptions{{Terrain: ground}}}, func(w *worker) {
		lookup := &messages.BiomeLookup{}
		for x := range int32(8) {
			lookup.Chunks = append(lookup.Chunks, coord.Chunk{X: x})
		}
		for i, biomes := range w.expect(lookup, messages.StatusOK).Biomes {
			same(w, "generated by the lookup", w.world.Generated(lookup.Chunks[i]), false)
			same(w, "biomes", w.expect(load(lookup.Chunks[i], "permit"), messages.StatusOK).Sample.Biomes.Palette, biomes)
		}
		same(w, "generations", w.Account().Ahead.Generations, 8)
	})
}

package sandbox_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/deploy/sandbox"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
)

func fixed(d time.Duration) sandbox.Range { return sandbox.Range{Min: d, Max: d} }

var fixedCosts = sandbox.Costs{DiskLoad: fixed(4 * time.Millisecond), TickLoad: fixed(2 * time.Millisecond), Arrival: fixed(15 * time.Millisecond)}

// burst teleports ten players at once, to ten chunks of one bin.
func (w *worker) burst() {
	var results []<-chan sandbox.Result
	for i := range int32(10) {
		r, done := w.ask("player" + strconv.Itoa(int(i)))
		w.send(moveTo(r.Request, coord.Chunk{X: -1 - i%5, Z: i / 5}.Column(8, 8).At(64)))
		results = append(results, done)
	}
	for _, done := range results {
		same(w, "a request's CPU", w.ends(done, messages.Arrived, "").CPUMs(), 6)
	}
}

func TestABurstIsChargedToTheTick(t *testing.T) {
	scenario(t, sandbox.Options{Costs: fixedCosts}, func(w *worker) {
		w.burst()
		account := w.Account()
		same(w, "search", account.Search, sandbox.Work{NativeLoads: 10, AsyncMs: 40, SyncMs: 20})
		same(w, "arrivals", account.Arrival, sandbox.Work{SyncMs: 150})
		same(w, "the worst tick", account.WorstTickMs, 5+20+150)
		within(w.T, "the search's rise", account.PeakRise.Search, 0.199, 0.201)
		within(w.T, "the arrivals' rise", account.PeakRise.Arrival, 1.499, 1.501)

		tick := w.heartbeat().Tick
		within(w.T, "MSPT", tick.MSPT, 6.699, 6.701)
		same(w, "regions", tick.Regions, []messages.TickRegion{{World: overworld, Bin: coord.Bin{X: -1}, MSPT: tick.MSPT}})

		w.ResetAccount()
		w.expect(load(coord.Chunk{X: -7}, ""), messages.StatusOK)
		same(w, "the rise since the reset", w.Account().PeakRise, sandbox.Shares{Ahead: 0.02, Loads: 0.02, All: 0.02})
		time.Sleep(5 * time.Second)
		tick = w.heartbeat().Tick
		same(w, "MSPT and regions once idle", []any{tick.MSPT, len(tick.Regions)}, []any{5.0, 0})
	})
}

func TestArrivalsAreSpreadInDistress(t *testing.T) {
	var ticks []sandbox.Tick
	o := sandbox.Options{Costs: fixedCosts, SharedTick: true, OnTick: func(tick sandbox.Tick) { ticks = append(ticks, tick) }}
	scenario(t, o, func(w *worker) {
		w.SetMSPT(40)
		w.burst()
		w.Account() // for its lock
		same(w, "ticks", len(ticks), 10)
		same(w, "the gap after a long tick", ticks[1].At.Sub(ticks[0].At), (40+20+15)*time.Millisecond)
	})
}

func TestHopsKeepToTheBeat(t *testing.T) {
	scenario(t, sandbox.Options{Costs: fixedCosts}, func(w *worker) {
		first := w.expect(load(coord.Chunk{}, ""), messages.StatusOK).Uptime
		for x := range int32(5) {
			time.Sleep(37 * time.Millisecond * time.Duration(x))
			sent := messages.ToMillis(time.Since(w.start))
			done := w.expect(load(coord.Chunk{X: 1 + x}, ""), messages.StatusOK).Uptime
			same(w, "the time since the first tick, modulo 50", (done-first)%50, 0)
			within(w.T, "the wait", float64(done-sent), 4, 54)
		}
	})
}

func TestInjectedTickTimes(t *testing.T) {
	for _, fast := range []bool{false, true} {
		scenario(t, sandbox.Options{Fast: fast}, func(w *worker) {
			w.world.SetMSPT(coord.Bin{X: 3}, 45)
			tick := w.heartbeat().Tick
			same(w, "the worst region", tick.Regions, []messages.TickRegion{{World: overworld, Bin: coord.Bin{X: 3}, MSPT: 45}})
			same(w, "MSPT", tick.MSPT, 45)

			w.Stall(3 * time.Second)
			w.send(load(home, ""))
			none[*messages.Completion](w, 2*time.Second)
			within(w.T, "the tick's age", float64(w.heartbeat().Tick.Age), 2000, 2500)
			one[*messages.Completion](w)
			within(w.T, "the age afterwards", float64(w.heartbeat().Tick.Age), 0, 50)
		})
	}
}

func TestGenerationsQueueForAThread(t *testing.T) {
	o := sandbox.Options{Fast: true, GenerateTime: time.Second, Costs: sandbox.Costs{GenerationThreads: 1}}
	scenario(t, o, func(w *worker) {
		w.send(load(wild, "a"))
		w.send(load(coord.Chunk{X: 500}, "b"))
		same(w, "the first ends at", one[*messages.Completion](w).Uptime, 1000)
		same(w, "the second ends at", one[*messages.Completion](w).Uptime, 2000)
	})
}

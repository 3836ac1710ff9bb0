package sandbox_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/deploy/sandbox"
	"github.com/landfall-rtp/landfall/deploy/sandbox/audit"
	"github.com/landfall-rtp/landfall/deploy/sandbox/voxel"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/bus/bustest"
	"github.com/landfall-rtp/landfall/messages/coord"
)

func TestATeleportFromDisk(t *testing.T) {
	scenario(t, sandbox.Options{}, func(w *worker) {
		r, done := w.ask("Alex")
		same(w, "query", r.Query, messages.Query{Region: "default", World: overworld})
		same(w, "deadline", r.Deadline-r.Uptime, 10_000)
		move := moveTo(r.Request, homeSpot)
		w.send(move)
		w.send(move)

		got := w.ends(done, messages.Arrived, "")
		same(w, "landing", sandbox.Spot{At: got.Spot, Biome: got.Biome}, sandbox.Spot{At: homeSpot, Biome: "minecraft:plains"})
		same(w, "loads and generations", [2]int{got.NativeLoads, got.Generations}, [2]int{1, 0})
		same(w, "search", got.Search, move.Search)
		within(w.T, "latency", got.Latency.Seconds(), 0.002, 0.110)
		outcome := one[*messages.Outcome](w)
		within(w.T, "async cost", outcome.Cost.AsyncMs, 2, 10)
		within(w.T, "sync cost", outcome.Cost.SyncMs, 0.5, 3)

		w.send(move)
		same(w, "the repeated outcome", one[*messages.Outcome](w).Spot, &homeSpot)
		w.expect(moveTo("never opened", homeSpot), messages.StatusClosed)
		same(w, "audit", w.Audit(), audit.Report{
			Requests: 1, Outcomes: 1, Landings: 1, Reservations: audit.Reservations{Opened: 1, Ended: 1}, Faults: map[audit.Kind]int{},
		})
		same(w, "the guest is online", w.Online("Alex"), false)
	})
}

func TestATeleportIntoNewLand(t *testing.T) {
	scenario(t, sandbox.Options{Fast: true}, func(w *worker) {
		r, done := w.ask("Alex")
		generate := load(wild, "permit")
		generate.Request = r.Request
		within(w.T, "the cost that Fast reports", w.expect(generate, messages.StatusOK).Cost.AsyncMs, 10, 50)
		move := moveTo(r.Request, wild.Column(3, 3).At(64))
		move.Reservation = generate.Reservation
		w.send(move)

		got := w.ends(done, messages.Arrived, "")
		same(w, "loads and generations", [2]int{got.NativeLoads, got.Generations}, [2]int{1, 1})
		same(w, "latency", got.Latency, 0)
		same(w, "the cost of a resident chunk", one[*messages.Outcome](w).Cost, messages.Cost{})
		same(w, "reservations", w.Audit().Reservations, audit.Reservations{Opened: 1, Ended: 1})
	})
}

func TestARequestIsRepeatedUntilItsDeadline(t *testing.T) {
	scenario(t, sandbox.Options{}, func(w *worker) {
		_, done := w.ask("Alex")
		w.ends(w.typeRTP("alex", messages.Query{}), messages.Failed, messages.ReasonInProgress)
		same(w, "latency", w.ends(done, messages.Failed, messages.ReasonDeadline).Latency, 10*time.Second)
		same(w, "repeats", len(all[*messages.Request](w)), 9)
		w.faults()
	})
}

func TestRequestsThatEndWithoutAMove(t *testing.T) {
	scenario(t, sandbox.Options{}, func(w *worker) {
		w.ends(w.typeRTP("Alex", messages.Query{Region: "moon"}), messages.Failed, messages.ReasonUnknownRegion)
		w.ends(w.typeRTP("Alex", messages.Query{World: "moon"}), messages.Failed, messages.ReasonUnknownWorld)

		r, done := w.ask("Alex")
		w.send(&messages.End{Request: r.Request, Verdict: messages.Verdict{Result: messages.Arrived}})
		w.send(&messages.End{Request: r.Request, Verdict: messages.Verdict{Result: messages.Busy, Reason: messages.ReasonOverloaded}})
		w.ends(done, messages.Busy, messages.ReasonOverloaded)

		r, done = w.ask("Alex")
		w.send(moveTo(r.Request, homeSpot))
		w.Quit("Alex")
		w.ends(done, messages.Cancelled, messages.ReasonQuit)

		ctx, cancel := context.WithTimeout(w.Context(), time.Second)
		defer cancel()
		same(w, "the outcome when the caller gives up", w.Teleport(ctx, "Alex", messages.Query{}).Outcome, messages.Cancelled)

		_, done = w.ask("Alex")
		w.silent.Store(true)
		within(w.T, "the wait for a silent owner", w.ends(done, messages.Failed, messages.ReasonUnavailable).Latency.Seconds(), 1.5, 2.5)
		same(w, "latency when unserved", w.ends(w.typeRTP("Alex", messages.Query{}), messages.Failed, messages.ReasonUnavailable).Latency, 0)

		report := w.Audit()
		same(w, "landings and reservations left", [2]int{report.Landings, report.Reservations.Left}, [2]int{})
		w.faults()
	})
}

func TestTheLiveWorldHasTheLastWord(t *testing.T) {
	scenario(t, sandbox.Options{}, func(w *worker) {
		w.must(w.world.Edit(home, func(c *voxel.Chunk) {
			c.Set(8, 63, 8, "minecraft:sand")
			c.Set(2, 65, 2, lava)
		}))
		w.world.Veto(func(b coord.Block) bool { return b.X == 0 })
		w.world.SetBorder(coord.Border{Size: 200})
		r, done := w.ask("Alex")

		changed := moveTo(r.Request, homeSpot)
		if sample := w.expect(changed, messages.StatusChanged).Sample; !strings.Contains(strings.Join(sample.Blocks.Palette, " "), "sand") {
			w.Errorf("the sample is not fresh: %v", sample.Blocks.Palette)
		}
		w.expect(changed, messages.StatusChanged)
		w.expect(moveTo(r.Request, home.Column(3, 3).At(64)), messages.StatusChanged)
		snowy := moveTo(r.Request, home.Column(12, 12).At(64))
		snowy.Floor = "minecraft:grass_block[snowy=true]"
		w.expect(snowy, messages.StatusChanged)
		w.expect(moveTo(r.Request, coord.Block{X: 0, Y: 64, Z: 5}), messages.StatusVetoed)
		w.expect(moveTo(r.Request, coord.Block{X: 100, Y: 64, Z: 5}), messages.StatusVetoed)
		w.expect(moveTo(r.Request, wild.Column(3, 3).At(64)), messages.StatusUnfinished)
		w.send(moveTo(r.Request, home.Column(12, 12).At(64)))

		w.ends(done, messages.Arrived, "")
		report := w.Audit()
		same(w, "refused, vetoed and left", [3]int{report.RefusedSpots, report.VetoedSpots, report.Reservations.Left}, [3]int{3, 2, 0})
		same(w, "a move has generated", w.world.Generated(wild), false)
		w.faults()
	})
}

func TestANewerMoveReplacesOneThatWaits(t *testing.T) {
	scenario(t, sandbox.Options{}, func(w *worker) {
		w.world.HangLoads(func(c coord.Chunk) bool { return c == home })
		r, done := w.ask("Alex")
		stuck, other := moveTo(r.Request, homeSpot), coord.Block{X: 70, Y: 64, Z: 70}
		w.send(stuck)
		none[*messages.Request](w, 3*time.Second)
		w.send(moveTo(r.Request, other))
		w.send(stuck)
		w.world.HangLoads(nil)

		same(w, "spot", w.ends(done, messages.Arrived, "").Spot, other)
		none[*messages.Completion](w, time.Second)
		same(w, "reservations", w.Audit().Reservations, audit.Reservations{Opened: 2, Ended: 2})
		w.faults()
	})
}

func TestAMoveIsCheckedWhenTheWarmUpIsOver(t *testing.T) {
	scenario(t, sandbox.Options{}, func(w *worker) {
		w.configure(messages.Region{Name: "default", World: overworld, Terms: messages.Terms{Warmup: 8000}})
		start := time.Now()
		r, done := w.ask("Alex")
		w.send(moveTo(r.Request, homeSpot))
		none[*messages.Completion](w, 7*time.Second)
		same(w, "reservations past their time to live", len(w.heartbeat().Reservations), 1)
		w.must(w.world.Edit(home, sandbox.Resurface(lava)))
		same(w, "status", one[*messages.Completion](w).Status, messages.StatusChanged)
		w.send(moveTo(r.Request, coord.Block{X: 70, Y: 64, Z: 70}))

		within(w.T, "latency", w.ends(done, messages.Arrived, "").Latency.Seconds(), 0, 0.2)
		within(w.T, "time", time.Since(start).Seconds(), 8, 8.2)
	})
}

func TestWorkersCanTeleportAPlayer(t *testing.T) {
	scenario(t, sandbox.Options{Fast: true}, func(w *worker) {
		w.send(&messages.Teleport{Player: messages.Player{Name: "Alex"}})
		same(w, "reason", one[*messages.Outcome](w).Reason, messages.ReasonOffline)

		w.Join("Alex")
		teleport := &messages.Teleport{Player: messages.Player{Name: "alex"}, Query: messages.Query{World: "world"}}
		w.send(teleport)
		w.send(teleport)
		r := one[*messages.Request](w)
		same(w, "request", []string{r.Request, r.Player.Name, r.World}, []string{teleport.ID, "Alex", overworld})
		w.send(moveTo(r.Request, homeSpot))
		one[*messages.Outcome](w)
		w.send(teleport)
		same(w, "the repeated outcome", one[*messages.Outcome](w).Result, messages.Arrived)
		none[*messages.Request](w, time.Second)
		same(w, "online", w.Online("Alex"), true)
	})
}

func TestAPlayerCrossesServers(t *testing.T) {
	bustest.Bubble(t, func(t *testing.T) {
		nats, proxy := bustest.StartInProcess(t), &sandbox.Proxy{Delay: 2500 * time.Millisecond}
		lobby := serve(t, nats, sandbox.Options{Name: "lobby", Proxy: proxy})
		target := serve(t, nats, sandbox.Options{Name: "target", Proxy: proxy})
		lobby.configure(messages.Region{Name: "default", Routed: true})
		lobby.Join("Alex")

		done := lobby.typeRTP("Alex", messages.Query{})
		ask := one[*messages.RouteRequest](lobby)
		origin := messages.Origin{Server: "lobby", Request: ask.Request}
		for range 2 {
			target.send(&messages.Teleport{Player: ask.Player, Query: ask.Query, Origin: &origin})
		}
		r := one[*messages.Request](target)
		same(target, "deadline", r.Deadline-r.Uptime, 30_000)
		target.send(moveTo(r.Request, homeSpot))
		same(target, "the first relay's verdict", one[*messages.Relay](target).Verdict, nil)
		lobby.send(&messages.Routed{Request: ask.Request, Server: "target"})
		lobby.send(&messages.Routed{Request: ask.Request, Server: "lobby"})

		time.Sleep(3 * time.Second)
		relays := all[*messages.Relay](target)
		same(target, "further relays", len(relays), 3)
		lobby.send(&messages.End{Request: ask.Request, Verdict: *relays[2].Verdict})
		got := lobby.ends(done, messages.Arrived, "")
		same(lobby, "result", []any{got.Request, got.Server, got.Spot, got.NativeLoads}, []any{ask.Request, "target", homeSpot, 1})
		same(lobby, "online", [2]bool{lobby.Online("Alex"), target.Online("Alex")}, [2]bool{false, true})

		target.send(&messages.Teleport{Player: messages.Player{Name: "Sam"}, Origin: &messages.Origin{Server: "lobby", Request: "unclaimed"}})
		target.send(moveTo(one[*messages.Request](target).Request, homeSpot))
		all[*messages.Outcome](target)
		none[*messages.Outcome](target, 29*time.Second)
		same(target, "an unclaimed spot", one[*messages.Outcome](target).Reason, messages.ReasonDeadline)
		same(target, "reservations left", target.Audit().Reservations.Left, 0)
		lobby.faults()
		target.faults()
	})
}

func TestARoutedRequestThatStays(t *testing.T) {
	scenario(t, sandbox.Options{}, func(w *worker) {
		w.configure(messages.Region{Name: "default", World: overworld, Routed: true})
		done := w.typeRTP("Alex", messages.Query{})
		w.send(&messages.Routed{Request: one[*messages.RouteRequest](w).Request, Server: "test"})
		w.send(moveTo(one[*messages.Request](w).Request, homeSpot))
		w.ends(done, messages.Arrived, "")

		done = w.typeRTP("Alex", messages.Query{})
		w.send(&messages.Routed{Request: one[*messages.RouteRequest](w).Request, Server: "beyond the proxy"})
		w.ends(done, messages.Failed, messages.ReasonMoveRefused)
	})
}

func TestControlGathersReplies(t *testing.T) {
	scenario(t, sandbox.Options{}, func(w *worker) {
		done := make(chan []messages.Reply)
		go func() {
			replies, _ := w.Control(w.Context(), messages.Control{Verb: messages.VerbInfo})
			done <- replies
		}()
		id := one[*messages.Control](w).ID
		for _, answers := range []string{id, "another", id} {
			w.send(&messages.Reply{Answers: answers, OK: true})
		}
		same(w, "replies", len(<-done), 2)

		ctx, cancel := context.WithTimeout(w.Context(), time.Second)
		defer cancel()
		if _, err := w.Control(ctx, messages.Control{Verb: messages.VerbInfo}); err == nil {
			w.Error("an unanswered control did not fail")
		}
	})
}

package placement

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/landfall-rtp/landfall/messages"
	_ "github.com/landfall-rtp/landfall/test/seeded"
)

// model runs the table's rules for some workers, with no NATS.
type model struct {
	table   table
	workers []*stance
	acted   map[*stance]messages.Fence
	fences  map[Unit]messages.Fence
	stops   int
	joined  int
}

func newModel() *model {
	return &model{acted: map[*stance]messages.Fence{}, fences: map[Unit]messages.Fence{}}
}

func (m *model) add(bids []Bid) *stance {
	m.joined++
	id := fmt.Sprint("w", m.joined)
	s := &stance{seat: seat{Worker: Worker{ID: id}, Lease: id}, bids: map[Unit]bool{}, running: map[Unit]bool{}, voided: map[string]bool{}}
	for _, b := range bids {
		s.bids[b.Unit] = b.Readable
	}
	m.workers = append(m.workers, s)
	return s
}

func (m *model) kill(i int) {
	dead := m.workers[i]
	m.workers = slices.Delete(m.workers, i, i+1)
	for _, s := range m.workers {
		s.voided[dead.seat.Lease] = true
	}
}

// step is one worker's turn. Unless writes is set, its amendment is lost.
func (m *model) step(t *rapid.T, s *stance, writes bool) bool {
	var start []row
	var stop []Unit
	if m.table.seated(s.seat.Lease) {
		start, stop = m.table.duties(*s, m.acted[s])
		m.acted[s] = m.table.Fence
	}
	for _, r := range start {
		if slices.ContainsFunc(m.workers, func(o *stance) bool { return o.running[r.Unit] }) || r.Fence.Compare(m.fences[r.Unit]) <= 0 {
			t.Fatalf("%s starts %+v, which is running or had fence %v", s.seat.ID, r, m.fences[r.Unit])
		}
		s.running[r.Unit], m.fences[r.Unit] = true, r.Fence
	}
	for _, u := range stop {
		delete(s.running, u)
		m.stops++
	}
	next, changed := m.table.amend(*s)
	if writes {
		m.table = next
	}
	return changed || len(start)+len(stop) > 0
}

func (m *model) settle(t *rapid.T) {
	for range 10 {
		busy := false
		for _, s := range m.workers {
			busy = m.step(t, s, true) || busy
		}
		if !busy {
			return
		}
	}
	t.Fatal("the workers never agree")
}

func TestTableSettlesFairlyFromAnyHistory(t *testing.T) {
	units := []Unit{{"a", ""}, {"b", ""}, {"c", ""}}
	for _, b := range worlds(9, true) {
		units = append(units, b.Unit)
	}
	rapid.Check(t, func(t *rapid.T) {
		m := newModel()
		m.add(nil)
		pick := func(t *rapid.T) int { return rapid.IntRange(0, len(m.workers)-1).Draw(t, "worker") }
		t.Repeat(map[string]func(*rapid.T){
			"join": func(*rapid.T) { m.add(worlds(9, true)) },
			"step": func(t *rapid.T) { m.step(t, m.workers[pick(t)], rapid.Bool().Draw(t, "writes")) },
			"bid": func(t *rapid.T) {
				m.workers[pick(t)].bids = rapid.MapOf(rapid.SampledFrom(units), rapid.Bool()).Draw(t, "bids")
			},
			"kill": func(t *rapid.T) {
				if len(m.workers) > 1 {
					m.kill(pick(t))
				}
			},
		})
		for _, s := range m.workers { // newcomers learn of earlier deaths
			for _, o := range m.table.Seats {
				s.voided[o.Lease] = !slices.ContainsFunc(m.workers, func(w *stance) bool { return w.seat == o })
			}
			maps.DeleteFunc(s.voided, func(_ string, dead bool) bool { return !dead })
		}
		m.settle(t)
		for _, u := range units {
			m.checkOwner(t, u)
		}
	})
}

func (m *model) checkOwner(t *rapid.T, u Unit) {
	load := func(s *stance) (n int) {
		for o := range s.running {
			if (o.World == "") == (u.World == "") {
				n++
			}
		}
		return n
	}
	i := slices.IndexFunc(m.workers, func(s *stance) bool { return s.running[u] })
	for _, rival := range m.workers {
		reads, bids := rival.bids[u]
		switch {
		case !bids && rival.running[u]:
			t.Fatalf("%s runs %v without a bid", rival.seat.ID, u)
		case !bids:
		case i < 0:
			t.Fatalf("nobody runs %v", u)
		case reads && !m.workers[i].bids[u]:
			t.Fatalf("%s could read %v, and its owner cannot", rival.seat.ID, u)
		case reads == m.workers[i].bids[u] && load(rival)+2 <= load(m.workers[i]):
			t.Fatalf("%s has %d units, and the owner of %v has %d", rival.seat.ID, load(rival), u, load(m.workers[i]))
		}
	}
}

func TestMovementIsMinimal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newModel()
		count, workers := rapid.IntRange(1, 40).Draw(t, "units"), rapid.IntRange(1, 6).Draw(t, "workers")
		for range workers {
			m.add(worlds(count, true))
		}
		m.settle(t)

		m.stops = 0
		m.add(worlds(count, true))
		m.settle(t)
		if want := count / (workers + 1); m.stops != want {
			t.Fatalf("a newcomer moved %d units, want %d", m.stops, want)
		}
		m.stops = 0
		m.kill(rapid.IntRange(0, workers).Draw(t, "victim"))
		m.settle(t)
		if m.stops != 0 {
			t.Fatalf("a death moved %d of the survivors' units", m.stops)
		}
	})
}

func TestUnitThatWasLetGoNeedsANewFence(t *testing.T) {
	bids := worlds(1, true)
	s := newModel().add(bids)
	read, _ := table{}.amend(*s)
	if start, _ := read.duties(*s, messages.Fence{}); len(start) != 1 {
		t.Fatalf("start = %v", start)
	}
	// The worker stopped the unit, heard nothing of its release, and bids again.
	if start, _ := read.duties(*s, read.Fence); len(start) != 0 {
		t.Errorf("started %v on the old fence", start)
	}
	next, _ := read.amend(*s)
	if start, _ := next.duties(*s, read.Fence); len(start) != 1 {
		t.Errorf("start = %v", start)
	}
}

func TestFencesRiseWhenTheTableIsLostAndTheClockIsBehind(t *testing.T) {
	seen := messages.Fence{Epoch: time.Now().Add(time.Hour).UnixMilli(), Revision: 900}
	s := newModel().add(worlds(1, true))
	s.floor = floorAt(time.Now(), seen)
	if next, _ := (table{}).amend(*s); next.Rows[0].Fence.Compare(seen) <= 0 {
		t.Errorf("fence %v follows %v", next.Rows[0].Fence, seen)
	}
}

func TestLapsedTenureStaysLapsed(t *testing.T) {
	at := func(ms int) time.Time { return time.Unix(1, 0).Add(time.Duration(ms) * time.Millisecond) }
	held := tenure{timing: timing{singleTTL}}.renewed(at(0), at(900))
	if !held.holds(at(2799)) || held.holds(at(2800)) {
		t.Errorf("the lease holds until %v, want 2.8 s after it was sent", held.until.Sub(at(0)))
	}
	if held.renewed(at(2700), at(2900)).holds(at(2900)) {
		t.Error("a late acknowledgement revived the lease")
	}
}

const tableV1 = `{"v":1,"fence":{"epoch":7,"revision":2},` +
	`"workers":[{"id":"w1","name":"north","version":"0.1.0","configDigest":"ab","protocol":1,"lease":"lease.w1.1","ttlMs":3500,"embeds":"N1"}],` +
	`"units":[{"server":"lobby","world":"minecraft:overworld","readers":["w1"],"others":["w2"],"choice":"w1","owner":"w1","fence":{"epoch":7,"revision":2}}]}`

func TestVersion1TableIsStillReadAndWritten(t *testing.T) {
	decoded, err := decodeTable([]byte(tableV1))
	check(t, err)
	if again, _ := json.Marshal(decoded); string(again) != tableV1 {
		t.Errorf("got  %s\nwant %s", again, tableV1)
	}
}

// Whatever the stored table holds, a worker's amendments come to an end.
func FuzzTable(f *testing.F) {
	f.Add([]byte(tableV1))
	f.Add([]byte(`{"v":1,"workers":[{"id":""},{"id":"x"}],"units":[{"owner":"x"},{"readers":["","x","x"]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		current, err := decodeTable(data)
		if err != nil {
			return
		}
		s := newModel().add(nil)
		for range 5 {
			var changed bool
			if current, changed = current.amend(*s); !changed {
				return
			}
		}
		t.Errorf("the table never settles: %+v", current)
	})
}

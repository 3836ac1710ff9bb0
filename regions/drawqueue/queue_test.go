package drawqueue_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/landfall-rtp/landfall/regions/drawqueue"
	_ "github.com/landfall-rtp/landfall/test/seeded"
)

var now = time.Unix(1000, 0)

func owe(q *drawqueue.Queue, draws ...drawqueue.Draw) {
	for _, d := range draws {
		q.Owe(d)
	}
}

func TestAnOwedDrawWaitsForItsPermitUntilTheDebtIsFull(t *testing.T) {
	q := drawqueue.New(0, 3)
	owe(q, drawqueue.Draw{ID: 1, Stage: drawqueue.Ungenerated}, drawqueue.Draw{ID: 2, Stage: drawqueue.Vetted})

	vetted, _ := q.TakeOwed(now, false)
	if _, again := q.TakeOwed(now, false); vetted.ID != 2 || again {
		t.Fatalf("with no permit free it gave draw %d, and then another: %v", vetted.ID, again)
	}
	owe(q, drawqueue.Draw{ID: 3, Stage: drawqueue.Ungenerated})
	if d, ok := q.TakeOwed(now, false); !ok || d.ID != 1 || !q.DebtFull() {
		t.Fatalf("with the debt full it gave draw %d", d.ID)
	}
	if q.Settle(vetted); q.DebtFull() {
		t.Error("settling a draw did not lower the debt")
	}
}

func TestADrawThatFailedRests(t *testing.T) {
	q := drawqueue.New(0, 64)
	owe(q, drawqueue.Draw{ID: 1, Rest: now.Add(time.Second)})
	if _, ok := q.TakeOwed(now, true); ok {
		t.Error("it was taken at once")
	}
	if _, ok := q.TakeOwed(now.Add(time.Second), true); !ok {
		t.Error("it was not taken after its rest")
	}
}

func TestNoDrawIsLostOrRepeatedAndTheDebtIsBounded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const maxOwed, requests = 4, 3
		q := drawqueue.New(5, maxOwed)
		var (
			made, front uint64
			out         []drawqueue.Draw
			resolved    []uint64
		)
		giveBack := func(t *rapid.T) drawqueue.Draw {
			if len(out) == 0 {
				t.Skip("no draw is out")
			}
			i := rapid.IntRange(0, len(out)-1).Draw(t, "which")
			d := out[i]
			out = slices.Delete(out, i, i+1)
			return d
		}
		t.Repeat(map[string]func(*rapid.T){
			"refill": func(*rapid.T) {
				if q.HasRoom() {
					made++
					q.Push(drawqueue.Draw{ID: made, Stage: drawqueue.Ungenerated})
				}
			},
			"take": func(t *rapid.T) {
				if len(out) == requests {
					t.Skip("all requests are busy")
				}
				d, ok := q.TakeOwed(now, rapid.Bool().Draw(t, "permit free"))
				if !ok && !q.DebtFull() {
					if d, ok = q.Take(); ok {
						if front++; d.ID != front {
							t.Fatalf("draw %d came before %d", d.ID, front)
						}
					}
				}
				if ok {
					out = append(out, d)
				}
			},
			"resolve": func(t *rapid.T) {
				d := giveBack(t)
				q.Settle(d)
				resolved = append(resolved, d.ID)
			},
			"time out": func(t *rapid.T) { q.Owe(giveBack(t)) },
			"": func(t *rapid.T) {
				all := slices.Clone(resolved)
				for d := range q.All() {
					all = append(all, d.ID)
				}
				for _, d := range out {
					all = append(all, d.ID)
				}
				slices.Sort(all)
				if len(all) != int(made) || len(slices.Compact(all)) != int(made) || q.Debt() >= maxOwed+requests {
					t.Fatalf("of %d draws, these are accounted for: %v; the debt is %d", made, all, q.Debt())
				}
			},
		})
	})
}

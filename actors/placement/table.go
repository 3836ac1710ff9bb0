package placement

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/landfall-rtp/landfall/messages"
)

const tableVersion = 1

var errNewerTable = errors.New("a newer Landfall wrote the placement table; upgrade this worker")

// table is the stored record of who runs what. No method changes one in place.
type table struct {
	Version int `json:"v"`
	// Fence is the newest that has been given out.
	Fence messages.Fence `json:"fence"`
	Seats []seat         `json:"workers"` // by ID
	Rows  []row          `json:"units"`   // by server and world
}

// seat is a worker's place in the table, for one term.
type seat struct {
	Worker
	// Lease is the key of the term's lease.
	Lease string          `json:"lease"`
	TTL   messages.Millis `json:"ttlMs"`
	// Embeds is the id of the NATS server in the worker's own process, if any.
	Embeds string `json:"embeds,omitempty"`
}

// row is one unit. Workers are named by ID, and lists of them are sorted.
type row struct {
	Unit
	Readers []string `json:"readers,omitempty"`
	Others  []string `json:"others,omitempty"`
	// Choice is who should own the unit. It differs from Owner during a handover.
	Choice string         `json:"choice,omitempty"`
	Owner  string         `json:"owner,omitempty"`
	Fence  messages.Fence `json:"fence,omitzero"`
}

// stance is all that one worker has to say about the table.
type stance struct {
	seat    seat
	leaving bool
	bids    map[Unit]bool // whether it can read each
	running map[Unit]bool
	voided  map[string]bool // others' leases
	// floor is a fence that a new seat's fences must pass. It keeps them rising
	// when the table has been lost, or restored from a backup.
	floor messages.Fence
}

func decodeTable(data []byte) (table, error) {
	var t table
	err := json.Unmarshal(data, &t)
	switch {
	case t.Version > tableVersion:
		return table{}, errNewerTable
	case err != nil:
		return table{}, err
	case !t.sound():
		return table{}, errors.New("the placement table is damaged")
	}
	return t, nil
}

// sound reports whether t is one that amend could have made.
func (t table) sound() bool {
	for i, s := range t.Seats {
		if !isLeaseKey(s.Lease, s.ID) || !validTTL(s.TTL.Duration()) || i > 0 && t.Seats[i-1].ID >= s.ID {
			return false
		}
	}
	for i := 1; i < len(t.Rows); i++ {
		if t.Rows[i-1].compare(t.Rows[i]) >= 0 {
			return false
		}
	}
	return t.Version == tableVersion
}

func (t table) seated(lease string) bool {
	return slices.ContainsFunc(t.Seats, func(s seat) bool { return s.Lease == lease })
}

// amend returns t as a worker with stance s would have it, and whether that is a change.
func (t table) amend(s stance) (table, bool) {
	next := table{Version: tableVersion, Fence: t.Fence}
	if !t.seated(s.seat.Lease) && s.floor.Compare(t.Fence) > 0 {
		next.Fence = s.floor
	}
	next.Fence.Revision++

	me := s.seat.ID
	next.Seats = slices.DeleteFunc(slices.Clone(t.Seats), func(o seat) bool { return o.ID == me || s.voided[o.Lease] })
	others := map[string]bool{}
	for _, o := range next.Seats {
		others[o.ID] = true
	}
	if !s.leaving {
		next.Seats = append(next.Seats, s.seat)
		slices.SortFunc(next.Seats, func(a, b seat) int { return cmp.Compare(a.ID, b.ID) })
	}

	for _, r := range t.rowsWith(s.bids) {
		readable, bids := s.bids[r.Unit]
		r.Readers = relist(r.Readers, others, me, bids && readable)
		r.Others = relist(r.Others, others, me, bids && !readable)
		if kept := others[r.Owner] || r.Owner == me && s.running[r.Unit]; !kept {
			r.Owner, r.Fence = "", messages.Fence{}
		}
		if r.Owner != "" || len(r.candidates()) > 0 {
			next.Rows = append(next.Rows, r)
		}
	}
	balance(next.Rows)
	for i := range next.Rows {
		if r := &next.Rows[i]; r.Owner == "" {
			r.Owner, r.Fence = r.Choice, next.Fence
		}
	}
	if slices.Equal(t.Seats, next.Seats) && slices.EqualFunc(t.Rows, next.Rows, row.equal) {
		return t, false
	}
	return next, true
}

// rowsWith returns a copy of t's rows, with an empty one for each unit that is new.
func (t table) rowsWith(bids map[Unit]bool) []row {
	rows, missing := slices.Clone(t.Rows), maps.Clone(bids)
	for _, r := range rows {
		delete(missing, r.Unit)
	}
	for u := range missing {
		rows = append(rows, row{Unit: u})
	}
	slices.SortFunc(rows, row.compare)
	return rows
}

// relist returns those of ids that are in keep, and me if I belong.
func relist(ids []string, keep map[string]bool, me string, belongs bool) []string {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !keep[id] })
	if belongs {
		ids = append(ids, me)
		slices.Sort(ids)
	}
	return ids
}

func (r row) compare(o row) int {
	return cmp.Or(cmp.Compare(r.Server, o.Server), cmp.Compare(r.World, o.World))
}

func (r row) equal(o row) bool {
	return r.Unit == o.Unit && r.Choice == o.Choice && r.Owner == o.Owner && r.Fence == o.Fence &&
		slices.Equal(r.Readers, o.Readers) && slices.Equal(r.Others, o.Others)
}

// duties returns the units that a seated worker must start and stop. since is the
// fence of the last table that it acted on in this term.
//
// A fence starts its unit on first sight or never. A worker that has once let
// a unit go cannot know whether its release was written, whatever it reads.
func (t table) duties(s stance, since messages.Fence) (start []row, stop []Unit) {
	unwanted := maps.Clone(s.running)
	for _, r := range t.Rows {
		if _, bids := s.bids[r.Unit]; !bids || r.Owner != s.seat.ID || r.Choice != s.seat.ID {
			continue
		}
		delete(unwanted, r.Unit)
		if !s.running[r.Unit] && r.Fence.Compare(since) > 0 {
			start = append(start, r)
		}
	}
	return start, slices.Collect(maps.Keys(unwanted))
}

// floorAt returns a fence above seen, and above any given out before now by the wall clock.
func floorAt(now time.Time, seen messages.Fence) messages.Fence {
	return messages.Fence{Epoch: max(now.UnixMilli(), seen.Epoch+1)}
}

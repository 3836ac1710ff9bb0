package actors

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/landfall-rtp/landfall/actors/reservations"
	"github.com/landfall-rtp/landfall/anvilpool"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// repeatEvery is how often an unanswered command is sent again.
const repeatEvery = time.Second

// realm is what the actors of one world share: its files, and its line to the
// bridge. It is safe for concurrent use.
type realm struct {
	*server
	key   string
	fence messages.Fence
	// files is nil if this worker cannot read the world.
	files           *anvilpool.Source
	book            *reservations.Book
	world, watchdog *actor.PID
	// waiting counts the world's open requests.
	waiting atomic.Int32

	residentMu sync.RWMutex
	resident   map[coord.Bin]*coord.ChunkSet

	callsMu sync.Mutex
	calls   map[string]*call
}

// call is a command that awaits a completion.
type call struct {
	caller *actor.PID
	// again is nil for a command that must not be repeated.
	again messages.ToBridge
	sent  time.Time
}

// command sends the bridge a command in the name of the world's owner.
func (r *realm) command(cmd messages.ToBridge) {
	head := cmd.CommandHead()
	head.World, head.Fence = r.key, r.fence
	r.send(cmd)
}

// call sends a command that has an id, and repeats it until its completion has
// gone to the caller or the caller hangs up.
func (r *realm) call(caller *actor.PID, cmd messages.ToBridge) {
	r.callsMu.Lock()
	defer r.callsMu.Unlock()
	r.calls[cmd.CommandHead().ID] = &call{caller, cmd, time.Now()}
	r.command(cmd)
}

// callOnce is call for a generation, which may start only while its grant lasts.
func (r *realm) callOnce(caller *actor.PID, cmd *messages.ChunkRequest, startBy messages.Millis) {
	r.callsMu.Lock()
	defer r.callsMu.Unlock()
	r.calls[cmd.ID] = &call{caller: caller}
	cmd.World, cmd.Fence = r.key, r.fence
	r.sendBy(cmd, startBy)
}

func (r *realm) hangUp(id string) (caller *actor.PID) {
	r.callsMu.Lock()
	defer r.callsMu.Unlock()
	if c := r.calls[id]; c != nil {
		caller = c.caller
		delete(r.calls, id)
	}
	return caller
}

func (r *realm) repeatCalls(now time.Time) {
	r.callsMu.Lock()
	defer r.callsMu.Unlock()
	for _, c := range r.calls {
		if c.again != nil && every(repeatEvery, &c.sent, now) {
			r.command(c.again)
		}
	}
}

func (r *realm) isResident(c coord.Chunk) bool {
	r.residentMu.RLock()
	defer r.residentMu.RUnlock()
	set := r.resident[c.Bin()]
	return set != nil && set.Has(c.Slot())
}

func (r *realm) setResident(m *messages.Resident) {
	r.residentMu.Lock()
	defer r.residentMu.Unlock()
	if m.Reset {
		clear(r.resident)
	}
	for _, b := range m.Bins {
		if b.Chunks == (coord.ChunkSet{}) {
			delete(r.resident, b.Bin)
		} else {
			r.resident[b.Bin] = &b.Chunks
		}
	}
}

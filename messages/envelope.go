package messages

import (
	"cmp"
	"time"
)

// Version is the protocol version that this package speaks. Fields and kinds
// may be added within a version; a receiver ignores those it does not know.
const Version = 1

// The protocol's timing. Both sides rely on these.
const (
	// HeartbeatEvery is the period of a bridge's [Heartbeat] and of a world
	// owner's [Renew].
	HeartbeatEvery = 500 * time.Millisecond
	// SilenceLimit is how long either side may be silent before the other
	// takes it for gone.
	SilenceLimit = 2 * time.Second
	// RequestDeadline is the time a request has to end, after any warm-up.
	RequestDeadline = 10 * time.Second
	// JoinDeadline is the time a request has to end when its player is still
	// on another server.
	JoinDeadline = 30 * time.Second
	// ReservationTTL is how long a reservation outlives its last renewal.
	ReservationTTL = 5 * time.Second
	// GenerationWriteOff is when a bridge stops counting a generation that
	// has not ended.
	GenerationWriteOff = 60 * time.Second
	// FenceMemory is how long a bridge remembers a fence whose holder is silent.
	FenceMemory = 30 * time.Second
)

// Millis is a duration, or a reading of a bridge's uptime clock, in whole
// milliseconds.
type Millis int64

// ToMillis rounds d down to whole milliseconds.
func ToMillis(d time.Duration) Millis { return Millis(d.Milliseconds()) }

// Duration converts m.
func (m Millis) Duration() time.Duration { return time.Duration(m) * time.Millisecond }

// Envelope is the part that every message has. [Encode] fills it in.
type Envelope struct {
	V int `json:"v"`
}

func (e *Envelope) envelope() *Envelope { return e }

// Report is the head of every message from a bridge.
type Report struct {
	Envelope
	// Boot is random, and new each time the bridge starts.
	Boot string `json:"boot"`
	// Uptime is the bridge's monotonic clock. All deadlines are on this clock,
	// so the machines' wall clocks need not agree.
	Uptime Millis `json:"uptimeMs"`
}

// ReportHead gives access to the head of any report.
func (r *Report) ReportHead() *Report { return r }

// Command is the head of every message to a bridge.
type Command struct {
	Envelope
	// ID is the same in each copy of a command that is sent again.
	ID string `json:"id"`
	// Boot names the bridge that the command is for. Any other ignores it.
	Boot string `json:"boot"`
	// SentAt is the sender's estimate of the bridge's uptime. The bridge drops
	// a command that reaches it after SentAt + TTL.
	SentAt Millis `json:"sentAtMs"`
	TTL    Millis `json:"ttlMs"`
	// World is the key of the world whose owner sent the command, and Fence is
	// that owner's token. With no World, Fence is the governor's. Commands that
	// any worker may send have neither.
	World string `json:"world,omitempty"`
	Fence Fence  `json:"fence,omitzero"`
}

// CommandHead gives access to the head of any command.
func (c *Command) CommandHead() *Command { return c }

// Fence orders the successive owners of one world, or of one governor. A bridge
// drops a command whose fence is older than the newest it has seen for that owner.
type Fence struct {
	// Epoch identifies the lease store, whose revisions restart if it is remade.
	Epoch    int64  `json:"epoch"`
	Revision uint64 `json:"revision"`
}

// Compare returns -1, 0 or +1 as f is older than, the same as or newer than g.
func (f Fence) Compare(g Fence) int {
	return cmp.Or(cmp.Compare(f.Epoch, g.Epoch), cmp.Compare(f.Revision, g.Revision))
}

package roster

import (
	"cmp"
	"slices"
	"time"

	"github.com/landfall-rtp/landfall/messages"
)

// Candidate is a server that has the region that a player asked for.
type Candidate struct {
	Name string
	// Silence is the time since its last heartbeat.
	Silence     time.Duration
	MSPT        float64
	HeapPercent float64
	// Waiting counts its open requests, with those sent to it since that heartbeat.
	Waiting int
	// Home is set on the server that the player is on.
	Home bool
}

// strain is in milliseconds of tick time. A waiting request is an arrival still
// to come, a heap past 70% is close to stopping generation, and staying at home
// spares the player a change of server.
func (c Candidate) strain() float64 {
	strain := c.MSPT + 2*float64(c.Waiting) + 2*max(0, c.HeapPercent-70)
	if c.Home {
		strain -= 2
	}
	return strain
}

// Choose returns the least strained of the candidates that are not silent.
func Choose(candidates []Candidate) (name string, ok bool) {
	live := slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return c.Silence > messages.SilenceLimit })
	if len(live) == 0 {
		return "", false
	}
	return slices.MinFunc(live, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(a.strain(), b.strain()), cmp.Compare(a.Name, b.Name))
	}).Name, true
}

package roster

import (
	"slices"
	"time"

	"github.com/landfall-rtp/landfall/messages"
)

// Clock estimates a bridge's uptime. A report can only be late, so each one
// gives a latest moment at which the bridge can have started, and the earliest
// of those is the best. Only recent reports count, as the two clocks drift.
type Clock struct{ starts []time.Time }

const clockReports = 16

// Observe takes the uptime in a report that has just arrived.
func (c *Clock) Observe(now time.Time, uptime messages.Millis) {
	if len(c.starts) == clockReports {
		c.starts = slices.Delete(c.starts, 0, 1)
	}
	c.starts = append(c.starts, now.Add(-uptime.Duration()))
}

// Uptime returns what the bridge's clock reads at now, erring early. It needs
// at least one report.
func (c *Clock) Uptime(now time.Time) messages.Millis {
	return max(0, messages.ToMillis(now.Sub(slices.MinFunc(c.starts, time.Time.Compare))))
}

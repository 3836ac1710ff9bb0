//go:build unix

package faults

import (
	"slices"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/actors/control"
	"github.com/landfall-rtp/landfall/messages"
)

// BenchmarkHandover takes away the worker that owns one server's world, while
// players on two servers each ask 50 times a second. It reports the worst of its
// runs: the longest time in which nobody arrived, and how many were turned away.
// The bystander is the server that had nothing on that worker.
func BenchmarkHandover(b *testing.B) {
	b.Run("one/stop", func(b *testing.B) { handover(b, steady, 1, stop) })
	b.Run("one/kill", func(b *testing.B) { handover(b, steady, 1, kill) })
	b.Run("cluster/stop", func(b *testing.B) { handover(b, steady, 3, stop) })
	b.Run("cluster/kill", func(b *testing.B) { handover(b, steady, 3, kill) })
	// Here nearly every request needs a permit, and so a governor that can grant.
	fresh := steady
	fresh.config = "regions: {near: {minRadius: 0, maxRadius: 1000, activeChunkCap: 0}}\n"
	b.Run("one/stop-ungenerated", func(b *testing.B) { handover(b, fresh, 1, stop) })
}

func handover(b *testing.B, load workload, servers int, h harm) {
	n := newNetwork(b, load, servers, 3, "lobby", "survival")
	n.start()
	worst := map[string]float64{}
	for b.Loop() {
		victim, affected, bystander := n.chooseVictim()
		start := time.Now()
		h.inflict(victim)
		all := n.workers
		n.workers = slices.DeleteFunc(slices.Clone(all), func(p *process) bool { return p == victim })
		n.awaitService()
		for prefix, p := range map[string]*process{"": affected, "bystander-": bystander} {
			gap, refused := interruption(start, p.record.since(start))
			worst[prefix+"gap-s"] = max(worst[prefix+"gap-s"], gap.Seconds())
			worst[prefix+"refused"] = max(worst[prefix+"refused"], float64(refused))
		}
		n.workers = all
		h.fix(victim)
		n.awaitService()
	}
	n.judge()
	b.ReportMetric(0, "ns/op")
	for unit, figure := range worst {
		b.ReportMetric(figure, unit)
	}
}

// chooseVictim finds a worker that has one server's world and nothing of the
// other server. If there is none, it restarts a worker to deal the units again.
func (n *network) chooseVictim() (victim, affected, bystander *process) {
	for deal := range 20 {
		time.Sleep(2 * time.Second) // for any handover to end
		status := must(n.survey())
		for i, s := range status.Servers {
			if owner, other := s.Worlds[0].Owner, status.Servers[1-i]; owner != other.Governor && owner != other.Worlds[0].Owner {
				w := slices.IndexFunc(status.Workers, func(w control.WorkerStatus) bool { return w.ID == owner })
				return n.named(status.Workers[w].Name), n.named(s.Name), n.named(other.Name)
			}
		}
		n.suffer(fault{harm: stop, victim: n.workers[deal%len(n.workers)]})
	}
	n.Fatal("every worker has a part of both servers")
	return nil, nil, nil
}

func (n *network) named(name string) *process {
	all := n.all()
	return all[slices.IndexFunc(all, func(p *process) bool { return p.name == name })]
}

func interruption(start time.Time, outcomes []entry) (gap time.Duration, refused int) {
	for _, e := range outcomes {
		if e.Outcome.Outcome == messages.Arrived {
			gap, start = max(gap, e.Time.Sub(start)), e.Time
		} else {
			refused++
		}
	}
	return gap, refused
}

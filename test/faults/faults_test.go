//go:build unix

package faults

import (
	"flag"
	"math/rand/v2"
	"sync"
	"syscall"
	"testing"
	"time"
)

var (
	faultCount = flag.Int("faults", 0, "how many random faults to inject")
	faultSeed  = flag.Uint64("seed", 0, "which random faults; the timing of a run cannot be repeated")
	natsCount  = flag.Int("nats", 3, "how many NATS servers meet the random faults: 1 or 3")
)

// harm is something that can be done to a process, and undone.
type harm struct {
	name         string
	inflict, fix func(*process)
}

var (
	kill   = harm{"kill", (*process).kill, (*process).start}
	stop   = harm{"stop", func(p *process) { p.stop() }, (*process).start}
	freeze = harm{"freeze", func(p *process) { p.signal(syscall.SIGSTOP) }, thaw}
	cut    = harm{"cut off", eachLine(func(l *line) { l.setDown(true) }), eachLine(func(l *line) { l.setDown(false) })}
	stall  = harm{"stall the lines of", eachLine(func(l *line) { l.flow.Lock() }), eachLine(func(l *line) { l.flow.Unlock() })}
)

func thaw(p *process) {
	if p.record != nil {
		p.record.thawing()
	}
	p.signal(syscall.SIGCONT)
}

func eachLine(do func(*line)) func(*process) {
	return func(p *process) {
		for _, l := range p.lines {
			do(l)
		}
	}
}

type fault struct {
	harm
	victim       *process
	after, lasts time.Duration
}

// suffer runs faults side by side, each on a process of its own. Service must
// then resume, with no promise broken.
func (n *network) suffer(faults ...fault) {
	var all sync.WaitGroup
	for _, f := range faults {
		all.Go(func() {
			time.Sleep(f.after)
			n.Logf("%s %s %s for %s", time.Now().UTC().Format(time.TimeOnly), f.name, f.victim.name, f.lasts.Round(time.Millisecond))
			f.inflict(f.victim)
			time.Sleep(f.lasts)
			f.fix(f.victim)
		})
	}
	all.Wait()
	healed := time.Now()
	n.awaitService()
	n.Logf("all is at work %s after the last repair", time.Since(healed).Round(100*time.Millisecond))
	n.judge()
}

func TestAClusterSurvivesEachKindOfFault(t *testing.T) {
	t.Parallel()
	const s = time.Second
	n := newNetwork(t, mixed, 3, 3, "lobby", "survival")
	n.start()
	n.suffer(
		fault{kill, n.workers[0], 0, 2 * s},
		fault{freeze, n.workers[1], 0, 17 * s}, // It wakes up after its worlds have gone to others.
		fault{cut, n.workers[2], 1 * s, 2 * s},
		fault{kill, n.nats[0], 4 * s, 3 * s},
		fault{freeze, n.nats[1], 17 * s, 2 * s},
		fault{kill, n.sandboxes[0], 12 * s, 1 * s},
		fault{stall, n.sandboxes[1], 6 * s, 3 * s},
	)
	n.finish()
}

func TestRandomFaults(t *testing.T) {
	if *faultCount == 0 {
		t.Skip("set -faults")
	}
	seed := *faultSeed
	if seed == 0 {
		seed = rand.Uint64()
	}
	t.Logf("-seed %d", seed)
	dice := rand.New(rand.NewPCG(seed, 0))
	n := newNetwork(t, mixed, *natsCount, 3, "lobby", "survival")
	n.start()
	for done := 0; done < *faultCount; {
		faults := n.randomFaults(dice, min(1+dice.IntN(6), *faultCount-done))
		n.suffer(faults...)
		done += len(faults)
		t.Logf("%d faults survived", done)
	}
	n.finish()
}

func (n *network) randomFaults(dice *rand.Rand, count int) (faults []fault) {
	upTo := func(d time.Duration) time.Duration { return time.Duration(dice.Int64N(int64(d))) }
	all := n.all()
	for _, i := range dice.Perm(len(all))[:count] {
		harms := []harm{kill, freeze}
		if all[i].lines != nil {
			harms = append(harms, kill, cut, stall, stop)
		}
		// A blip, an outage, or one that may outlast a cluster's lease.
		longest := []time.Duration{time.Second, 6 * time.Second, 22 * time.Second}[dice.IntN(3)]
		faults = append(faults, fault{harms[dice.IntN(len(harms))], all[i], upTo(4 * time.Second), upTo(longest)})
	}
	return faults
}

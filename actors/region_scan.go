package actors

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/landfall-rtp/landfall/actors/control"
	"github.com/landfall-rtp/landfall/actors/store"
	"github.com/landfall-rtp/landfall/anvilpool"
	"github.com/landfall-rtp/landfall/anvilpool/mca"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/drawqueue"
	"github.com/landfall-rtp/landfall/regions/memory"
	"github.com/landfall-rtp/landfall/regions/safety"
	"github.com/landfall-rtp/landfall/regions/scan"
)

const (
	// saveEvery bounds what a killed worker has to learn again.
	saveEvery    = 2 * time.Second
	restoreRetry = 5 * time.Second
)

// scanner is the part of a region that fills its spatial memory from the files,
// keeps it true as they change, and saves it.
type scanner struct {
	archive *archive
	// plan is nil until the saved memory has been restored. Nothing is saved
	// before that, since a bin is written whole.
	plan      *scan.Plan
	restoring bool
	// bins is those that have files. It is nil until they have been listed.
	bins      map[coord.Bin]bool
	savedScan store.Scan
	lastStore time.Time
}

type restored struct {
	state  *regions.Region
	memory *memory.Map
	scan   store.Scan
	err    error
}

// A bin is read in two steps, its header and then the chunks that memory lacks,
// because only the actor may look at memory.
type headerRead struct {
	plan   *scan.Plan
	job    scan.Job
	header *mca.Header
}

type binJudged struct {
	headerRead
	verdicts map[coord.Chunk]safety.Verdict
	// whole is false if a chunk could not be read, and so may be worth another try.
	whole bool
}

func (r *region) restore(ctx actor.Context) {
	r.plan, r.restoring, r.lastStore = nil, false, time.Now()
	switch state, self := r.state, ctx.Self(); {
	case state == nil:
	case r.temporary:
		r.takeMemory(ctx, restored{state: state, memory: state.Memory})
	default:
		r.restoring = true
		r.archive.load(r.fingerprint, func(m *memory.Map, s store.Scan, err error) {
			r.root.Send(self, restored{state, m, s, err})
		})
	}
}

func (r *region) takeMemory(ctx actor.Context, m restored) {
	if m.state != r.state {
		return
	}
	r.restoring = false
	if m.err == nil {
		r.state.Memory, r.savedScan = m.memory, m.scan
		r.startPlan(ctx)
	}
	r.refill(ctx)
}

// startPlan starts the scan in its saved state or, with none, as autoScan says.
func (r *region) startPlan(ctx actor.Context) {
	state := r.savedScan.State
	switch {
	case state != "":
	case r.site.Settings.AutoScan:
		state = messages.ScanRunning
	default:
		state = messages.ScanCancelled
	}
	r.plan, r.state.Surveyed = scan.New(time.Now(), r.state.Area, state, r.savedScan.Generate), false
	if r.bins == nil {
		return
	}
	r.plan.Changed(slices.Collect(maps.Keys(r.bins)))
	// Files may have been deleted while no worker was watching.
	for bin := range r.state.Memory.Bins() {
		if r.files != nil && !r.bins[bin] {
			r.plan.LookAgain(bin, time.Time{})
		}
	}
	r.scan(ctx)
}

// replan starts the scan over, as for an area that the border has changed.
func (r *region) replan(ctx actor.Context) {
	if r.plan != nil {
		r.save()
		r.startPlan(ctx)
	}
}

func (r *region) scanState() (s store.Scan) {
	s.State, s.Generate = r.plan.State()
	return s
}

func (r *region) keepMemory(ctx actor.Context, now time.Time) {
	if r.plan == nil && !r.restoring && every(restoreRetry, &r.lastStore, now) {
		r.restore(ctx)
	}
	if r.plan != nil && every(saveEvery, &r.lastStore, now) {
		r.save()
	}
}

func (r *region) save() {
	if r.plan == nil || r.temporary {
		return
	}
	var changed *store.Scan
	// A scan that was never asked for is not saved as cancelled, so that
	// switching autoScan on later starts it.
	if s := r.scanState(); s != r.savedScan && (r.savedScan.State != "" || s.State != messages.ScanCancelled) {
		r.savedScan, changed = s, &s
	}
	r.archive.save(r.fingerprint, r.state.Memory.TakeDirty(), changed)
}

func (r *region) takeBins(ctx actor.Context, bins binsChanged) {
	first := r.bins == nil
	if first {
		r.bins = map[coord.Bin]bool{}
	}
	for _, b := range bins {
		r.bins[b] = true
	}
	if first {
		r.replan(ctx)
	} else if r.plan != nil {
		r.plan.Changed(bins)
		r.scan(ctx)
	}
}

func (r *region) scanLoad(now time.Time) scan.Load {
	distress, _ := r.strain(now)
	return scan.Load{PlayersWaiting: r.waiting.Load() > 0, Distress: distress}
}

// scan starts reading as many bins as the plan allows.
func (r *region) scan(ctx actor.Context) {
	if r.plan == nil {
		return
	}
	now, self := time.Now(), ctx.Self()
	for {
		job, ok := r.plan.Next(now, r.scanLoad(now))
		if !ok {
			break
		}
		read := headerRead{plan: r.plan, job: job}
		keep := func(h *mca.Header) coord.ChunkSet {
			read.header = new(*h)
			return coord.ChunkSet{}
		}
		if !r.files.Survey(job.Bin, keep, func(coord.Chunk, anvilpool.Reading) {}, func(error) { r.root.Send(self, read) }) {
			r.plan.Done(job, 0, true)
			break
		}
	}
	r.state.Surveyed = r.files != nil && r.scanState().State == messages.ScanFollowing
}

func (r *region) takeHeader(ctx actor.Context, m headerRead) {
	if m.plan != r.plan {
		return
	}
	var wanted coord.ChunkSet
	if m.header != nil {
		now, bin, header := time.Now(), m.job.Bin, memory.Header(*m.header)
		if r.state.Reconcile(now, bin, header); r.state.Memory.Unsettled(bin) {
			r.plan.LookAgain(bin, now.Add(memory.SettleTime))
		}
		if m.job.Judge {
			wanted = r.state.Unsurveyed(bin, header)
		}
	}
	if wanted.Len() == 0 {
		r.plan.Done(m.job, 0, false)
		r.scan(ctx)
		return
	}
	judged := binJudged{m, make(map[coord.Chunk]safety.Verdict, wanted.Len()), true}
	ground, self := r.state.Ground, ctx.Self()
	each := func(c coord.Chunk, read anvilpool.Reading) {
		if read.State == anvilpool.Full {
			judged.verdicts[c] = ground.Engine.Judge(read.View, ground.Query(centreOf(c), nil))
		}
		judged.whole = judged.whole && read.State != anvilpool.Unreadable
	}
	done := func(err error) {
		judged.whole = judged.whole && err == nil
		r.root.Send(self, judged)
	}
	if !r.files.Survey(m.job.Bin, func(*mca.Header) coord.ChunkSet { return wanted }, each, done) {
		r.plan.Done(m.job, 0, true)
	}
}

// centreOf stands in for a draw where a chunk is judged for its own sake. Its
// id of zero is in no queue.
func centreOf(c coord.Chunk) drawqueue.Draw { return drawqueue.Draw{Column: c.Column(8, 8)} }

func (r *region) takeVerdicts(ctx actor.Context, m binJudged) {
	if m.plan != r.plan {
		return
	}
	for c, v := range m.verdicts {
		// A verdict that came meanwhile may be from the live world.
		if !r.state.Memory.Get(c).Known {
			r.state.Learn(c, v)
		}
	}
	if m.whole {
		r.state.MarkSurveyed(m.job.Bin, memory.Header(*m.header))
	}
	r.totals.FileReads += int64(len(m.verdicts))
	r.plan.Done(m.job, len(m.verdicts), false)
	r.scan(ctx)
}

// advanceFrontier generates the next chunk of a scan that was told to.
func (r *region) advanceFrontier(ctx actor.Context) {
	if r.plan == nil {
		return
	}
	known := func(c coord.Chunk) bool { return r.state.Memory.Get(c).Known }
	if c, ok := r.plan.Frontier(r.scanLoad(time.Now()), known); ok {
		goal := r.goal()
		goal.Substitute = false
		r.runErrand(ctx, centreOf(c), goal)
	}
}

func (r *region) commandScan(ctx actor.Context, req control.Request) (string, error) {
	now := time.Now()
	switch {
	case r.problem != nil:
		return "", r.problem
	case r.plan == nil:
		return "", errors.New("its saved memory has not loaded yet; try again shortly")
	case req.Generate && !req.Confirm:
		known := r.state.Memory.Totals()
		chunks, bytes := scan.Estimate(r.state.Area, known.Safe+known.Bad)
		return fmt.Sprintf("this would generate up to %d chunks, about %.2f GB of disk; nothing starts until you confirm", chunks, float64(bytes)/1e9), nil
	}
	if err := r.plan.Command(now, req.Verb, req.Generate); err != nil {
		return "", err
	}
	r.savedScan = r.scanState()
	if req.Verb == messages.VerbScanReset {
		r.state.Forget()
		r.archive.clear()
		r.startPlan(ctx)
	}
	r.archive.save(r.fingerprint, nil, new(r.savedScan))
	r.scan(ctx)
	return "scan " + control.DescribeScan(r.plan.Progress(now)), nil
}

package actors

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/landfall-rtp/landfall/actors/control"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions"
	"github.com/landfall-rtp/landfall/regions/safety"
)

const (
	telemetryEvery = 5 * time.Second
	scanEventEvery = time.Second
	// recentArrivals is how many arrivals the latencies and the map go by.
	recentArrivals = 2000
)

// tallies is what a region keeps only to report it.
type tallies struct {
	mode      messages.Mode
	totals    control.Totals
	throttled int64
	// recent is a ring of the latest arrivals.
	recent []arrival

	bypassing, barren      bool
	ready                  int
	scanReported           messages.ScanState
	lastRow, lastScanEvent time.Time
}

type arrival struct {
	at        coord.Column
	latencyMs float32
}

// readyCount tells the world how many vetted spots a region has.
type readyCount struct {
	region string
	spots  int
}

func newTallies() tallies {
	return tallies{mode: messages.ModeBlind, totals: control.Totals{
		Outcomes: map[messages.Result]int64{}, Reasons: map[messages.Reason]int64{}, Routes: map[messages.Route]int64{},
	}}
}

func (r *region) note(now time.Time, state *regions.Region, h *regions.Hand, n regions.Note) {
	if n.Route == messages.RouteDisk {
		r.totals.FileReads++
	}
	state.Note(now, h, n)
}

func (r *region) countWork(p progress) {
	r.totals.Attempts += int64(p.spent.Attempts)
	r.totals.Generations += int64(p.spent.Generations)
	r.throttled += int64(p.throttled)
}

func (r *region) count(p progress, verdict messages.Verdict) {
	t := &r.totals
	t.Outcomes[verdict.Result]++
	// A bridge may make up reasons without end.
	if _, seen := t.Reasons[verdict.Reason]; verdict.Reason != "" && (seen || len(t.Reasons) < 64) {
		t.Reasons[verdict.Reason]++
	}
	o := p.outcome
	if verdict.Result != messages.Arrived || o == nil || o.Spot == nil {
		return
	}
	t.Routes[p.spent.Route]++
	t.LatencySumMs += o.LatencyMs
	for i, bound := range control.LatencyBoundsMs {
		t.Latency[i] += int64(count(o.LatencyMs <= bound))
	}
	latest := arrival{o.Spot.Column(), float32(o.LatencyMs)}
	if len(r.recent) < recentArrivals {
		r.recent = append(r.recent, latest)
	} else {
		r.recent[(t.Outcomes[messages.Arrived]-1)%recentArrivals] = latest
	}
}

func (r *region) row() messages.ImmediateGovernorRow {
	row := messages.ImmediateGovernorRow{
		Region: r.site.Settings.Name, Mode: r.mode, ThrottledGenerations: r.throttled,
		ActiveGenerations: countGenerations(r.lastBeat().Generations, r.key, r.site.Settings.Name),
	}
	if len(r.recent) > 0 {
		latencies := make([]float64, len(r.recent))
		for i, a := range r.recent {
			latencies[i] = math.Round(float64(a.latencyMs)*1000) / 1000
		}
		slices.Sort(latencies)
		rank := func(q float64) *float64 { return new(latencies[int(math.Ceil(q*float64(len(latencies))))-1]) }
		row.LatencyP50Ms, row.LatencyP95Ms = rank(0.5), rank(0.95)
	}
	if r.state == nil {
		return row
	}
	f := r.state.Cost.Figures()
	row.PSafeFile, row.PSafeNative = f.PSafeFile, f.PSafeNative
	row.EWMAFileReadMs, row.EWMANativeLoadMs, row.EWMACPUCoreMsPerTp = f.FileReadMs, f.NativeLoadMs, f.CPUMsPerTeleport
	row.MCAHeaderSkips = r.state.Counts().HeaderSkips
	if p, ok := r.state.Fidelity(); ok {
		row.DistributionFidelityPValue = &p
	}
	return row
}

func (r *region) describe(now time.Time) control.Region {
	out := control.Region{
		Server: r.name, World: r.key, ImmediateGovernorRow: r.row(),
		Temporary: r.temporary, BridgeOnly: r.files == nil, Bypass: r.bypassing,
		Waiting: len(r.byRequest), Pinned: len(r.pins), Totals: r.totals,
	}
	t := &out.Totals
	t.Outcomes, t.Reasons, t.Routes = maps.Clone(t.Outcomes), maps.Clone(t.Reasons), maps.Clone(t.Routes)
	if r.state == nil {
		out.Problem = r.problem.Error()
		return out
	}
	if refusal := r.state.Barren(now); refusal != nil {
		out.Problem = refusal.Detail
	}
	out.Queued, out.Ready, out.Owed = len(r.state.Ahead()), r.state.Ready(), r.state.Owed()
	c := r.state.Counts()
	t.MemorySkips, t.HintSkips, t.Substitutions = c.MemorySkips, c.HintSkips, c.Substitutions
	t.Vetoes, t.Quarantines = c.Vetoes, c.Quarantines

	known := r.state.Memory.Totals()
	out.Memory = control.Memory{Safe: known.Safe, Bad: known.Bad, Causes: map[string]int64{}}
	for cause, n := range known.ByCause {
		if cause > 0 && n > 0 {
			out.Memory.Causes[safety.Cause(cause).String()] = n
		}
	}
	if r.plan != nil {
		out.Scan = r.plan.Progress(now)
	}
	return out
}

func (r *region) publishTelemetry(ctx actor.Context, now time.Time) {
	if every(telemetryEvery, &r.lastRow, now) {
		r.publish(r.name, &messages.TelemetryEvent{World: r.key, Rows: []messages.ImmediateGovernorRow{r.row()}})
	}
	if r.state == nil {
		return
	}
	if ready := r.state.Ready(); ready != r.ready {
		r.ready = ready
		ctx.Send(r.world, readyCount{r.site.Settings.Name, ready})
	}
	if r.plan != nil && !r.temporary {
		p := r.plan.Progress(now)
		if p.State != r.scanReported || p.State == messages.ScanRunning && every(scanEventEvery, &r.lastScanEvent, now) {
			r.scanReported = p.State
			r.publish(r.name, &messages.ScanEvent{Region: r.site.Settings.Name, ScanProgress: p})
		}
	}
	r.announceChanges(now)
}

func (r *region) announceChanges(now time.Time) {
	if bypassing := r.state.Bypassing(); bypassing != r.bypassing {
		r.bypassing = bypassing
		route := "route: chunks are judged from their files first"
		if bypassing {
			route = "route: chunks go straight to a native load"
		}
		f := r.state.Cost.Figures()
		r.tellOperator("route", false, fmt.Sprintf("%s (%.2f%% rejected; break-even %.2f%%)", route, 100*f.PReject, 100*f.Threshold))
	}
	refusal := r.state.Barren(now)
	if refusal != nil && !r.barren {
		r.tellOperator("barren", true, "failing requests for a while: "+refusal.Detail)
	}
	r.barren = refusal != nil
}

func (r *region) tellOperator(topic string, alarm bool, text string) {
	r.notice(r.name, messages.NoticeEvent{Topic: topic, Region: r.site.Settings.Name, Alarm: alarm, Text: text})
}

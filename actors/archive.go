package actors

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/landfall-rtp/landfall/actors/store"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/memory"
)

// storeTimeout bounds one call on the store.
const storeTimeout = 30 * time.Second

// archive does one region's calls on the store, in order and off its actor.
type archive struct {
	env    *env
	region *store.Region

	mu   sync.Mutex
	todo []func(context.Context) error
	// unsaved is what has changed since the last save that succeeded.
	unsaved     map[coord.Bin][]byte
	unsavedScan *store.Scan
	fingerprint uint64
	flushing    bool
}

// load reads the memory that was saved under a fingerprint. Any other is cleared.
func (a *archive) load(fingerprint uint64, done func(*memory.Map, store.Scan, error)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.queue(func(ctx context.Context) error {
		learned := memory.New()
		scan, err := a.region.Load(ctx, fingerprint, learned.Restore)
		done(learned, scan, err)
		return err
	})
}

// save writes bins, and a scan's state if there is one, together with whatever
// an earlier save failed to write.
func (a *archive) save(fingerprint uint64, bins map[coord.Bin][]byte, scan *store.Scan) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.unsaved == nil || fingerprint != a.fingerprint {
		a.unsaved, a.unsavedScan, a.fingerprint = map[coord.Bin][]byte{}, nil, fingerprint
	}
	maps.Copy(a.unsaved, bins)
	if scan != nil {
		a.unsavedScan = scan
	}
	if !a.flushing && (len(a.unsaved) > 0 || a.unsavedScan != nil) {
		a.flushing = true
		a.queue(a.flush)
	}
}

func (a *archive) flush(ctx context.Context) error {
	a.mu.Lock()
	fingerprint, bins, scan := a.fingerprint, a.unsaved, a.unsavedScan
	later := map[coord.Bin][]byte{}
	a.unsaved, a.unsavedScan, a.flushing = later, nil, false
	a.mu.Unlock()

	err := a.region.Save(ctx, fingerprint, bins)
	if err == nil && scan != nil {
		err = a.region.SaveScan(ctx, fingerprint, *scan)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if err != nil && bins != nil && a.unsaved != nil && a.fingerprint == fingerprint {
		maps.Copy(bins, a.unsaved)
		a.unsaved = bins
		if a.unsavedScan == nil {
			a.unsavedScan = scan
		}
	}
	return err
}

// clear discards all that is saved, or waiting to be.
func (a *archive) clear() {
	a.mu.Lock()
	defer a.mu.Unlock()
	// A flush that is already queued runs before the clearing, so the next save
	// must queue its own.
	a.unsaved, a.unsavedScan, a.flushing = nil, nil, false
	a.queue(a.region.Clear)
}

// queue is called with the lock held.
func (a *archive) queue(call func(context.Context) error) {
	a.todo = append(a.todo, call)
	if len(a.todo) == 1 {
		a.env.background.Go(func() { a.drain(call) })
	}
}

func (a *archive) drain(call func(context.Context) error) {
	for call != nil {
		ctx, cancel := context.WithTimeout(a.env.ctx, storeTimeout)
		if err := call(ctx); err != nil && a.env.ctx.Err() == nil {
			a.env.noisy.Warn().Err(err).Msg("spatial memory is out of reach for now; teleports go on without it")
		}
		cancel()
		a.mu.Lock()
		a.todo, call = a.todo[1:], nil
		if len(a.todo) > 0 {
			call = a.todo[0]
		}
		a.mu.Unlock()
	}
}

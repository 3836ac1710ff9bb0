package anvilpool

import (
	"context"
	"time"

	"github.com/landfall-rtp/landfall/anvilpool/mca"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// The headers that one period of a watch may read: of files that look the same
// as before, in rotation, and of files that it is about to report.
const (
	rotatingChecks = 16
	baselineChecks = 256
)

// Watch tells fn which bins to read again, from a goroutine of its own, until
// ctx ends or the source is closed. The first call gives every bin that has a
// file, even if none has. After that, in each period in which there are any, fn
// gets the bins whose header has changed or may have. The slice is fn's to keep.
//
// A new, deleted, resized or touched file is reported within one period. Windows
// and network shares can leave both size and time alone, so each period also
// compares a few headers in rotation.
func (s *Source) Watch(ctx context.Context, every time.Duration, fn func([]coord.Bin)) {
	p := s.pool
	p.gate.RLock()
	defer p.gate.RUnlock()
	if s.ctx.Err() != nil {
		return
	}
	p.running.Go(func() {
		ticker := time.NewTicker(max(every, time.Millisecond))
		defer ticker.Stop()
		w := watcher{source: s}
		for first := true; ctx.Err() == nil && s.ctx.Err() == nil; first = false {
			// A panic is logged, and the watch goes on.
			_ = p.guard(func() {
				if changed := w.poll(); first || len(changed) > 0 {
					fn(changed)
				}
			})
			select {
			case <-ticker.C:
			case <-ctx.Done():
			case <-s.ctx.Done():
			}
		}
	})
}

type watcher struct {
	source *Source
	files  map[coord.Bin]watched
	// turn is where in the listing the rotation has got to.
	turn int
}

type watched struct {
	mca.Listed
	// digest is that of a header read no later than the bin was last reported. If
	// none was read it is 0, and the rotation will report the bin once more.
	digest uint64
}

func (w *watcher) poll() (changed []coord.Bin) {
	listing, err := mca.List(w.source.folder)
	if err != nil {
		// Say nothing: a share that is away for a while has not lost its files.
		w.source.pool.faults.Warn().Err(err).Msg("cannot watch for new chunks")
		return nil
	}
	files := make(map[coord.Bin]watched, len(listing))
	baselines := 0
	for i, now := range listing {
		b, due := now.Bin, (i+len(listing)-w.turn%len(listing))%len(listing) < rotatingChecks
		file, seen := w.files[b]
		switch {
		case !seen || file.Listed != now:
			file = watched{Listed: now}
			if baselines++; now.InPlace && baselines <= baselineChecks {
				file.digest = w.digest(b)
			}
			changed = append(changed, b)
		case now.InPlace && due:
			if digest := w.digest(b); digest != file.digest {
				file.digest = digest
				changed = append(changed, b)
			}
		}
		files[b] = file
		delete(w.files, b)
	}
	for b := range w.files {
		changed = append(changed, b)
	}
	for _, b := range changed {
		w.source.pool.occupancy.Remove(binKey{w.source, b})
	}
	w.files, w.turn = files, (w.turn+rotatingChecks)%max(1, len(listing))
	return changed
}

// digest returns that of a bin's header, or 0 if it cannot be read. It does not
// count as use of the pool, which must still fall idle.
func (w *watcher) digest(b coord.Bin) uint64 {
	header, _ := mca.ReadHeader(w.source.folder, b)
	return header.Digest
}

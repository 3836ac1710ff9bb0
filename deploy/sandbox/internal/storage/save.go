package storage

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"time"

	"github.com/landfall-rtp/landfall/anvilpool/mca"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// unsaved is the generated chunks of a bin that its file lacks.
type unsaved struct{ finished, begun coord.ChunkSet }

// unsaved returns a bin's entry to add to, and sees to it that a save is due.
func (s *Store) unsaved(b coord.Bin) *unsaved {
	if s.timer == nil && !s.closed {
		s.timer = time.AfterFunc(s.opts.SaveDelay, func() {
			if err := s.Save(); err != nil {
				s.opts.Failed(err)
			}
		})
	}
	if s.dirty[b] == nil {
		s.dirty[b] = new(unsaved)
	}
	return s.dirty[b]
}

// Save writes all that has been generated.
func (s *Store) Save() error {
	s.saving.Lock()
	defer s.saving.Unlock()
	return s.save()
}

func (s *Store) save() error {
	s.mu.Lock()
	dirty := s.dirty
	s.dirty = map[coord.Bin]*unsaved{}
	maps.DeleteFunc(dirty, func(b coord.Bin, _ *unsaved) bool { return s.closed || s.bins[b].volatile })
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
	s.mu.Unlock()

	var errs []error
	for b, chunks := range dirty {
		if err := updateRegion(s.opts.Folder, b, func(r *regionFile) error { return s.write(r, b, chunks) }); err != nil {
			errs = append(errs, fmt.Errorf("saving %v: %w", b, err))
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.bins) > maxBins && errs == nil {
		maps.DeleteFunc(s.bins, func(at coord.Bin, b *bin) bool { return !b.volatile && s.dirty[at] == nil })
	}
	return errors.Join(errs...)
}

func (s *Store) write(r *regionFile, b coord.Bin, chunks *unsaved) error {
	for slot := range coord.BinChunks {
		finished := chunks.finished.Has(slot)
		if !finished && !chunks.begun.Has(slot) {
			continue
		}
		at := b.Chunk(slot)
		s.mu.Lock()
		c, cached := s.cache.Peek(at)
		s.mu.Unlock()
		if !cached {
			c = s.opts.Terrain.Generate(at, s.opts.Heights)
		}
		if err := r.add(at, c, finished); err != nil {
			return err
		}
	}
	return nil
}

// isLinear reports whether a bin is in a Linear file, which an Anvil file beside it would hide.
func isLinear(folder string, b coord.Bin) bool {
	info, err := mca.Stat(folder, b)
	return err == nil && filepath.Ext(info.Name()) == ".linear"
}

// Close drops what is unsaved. Nothing is written once it has returned.
func (s *Store) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	_ = s.Save() // it waits for a save in progress, and has nothing left to fail at
}

// Package storage keeps the chunks of one sandbox world: a real world's files
// seen through a scratch folder, and what has been generated or edited since.
package storage

import (
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/landfall-rtp/landfall/anvilpool/mca"
	"github.com/landfall-rtp/landfall/deploy/sandbox/internal/gate"
	"github.com/landfall-rtp/landfall/deploy/sandbox/terrain"
	"github.com/landfall-rtp/landfall/deploy/sandbox/voxel"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// Options describe a world's storage.
type Options struct {
	// Folder is the scratch folder, and Source the real region files, if any.
	Folder, Source string
	Heights        voxel.Heights
	Terrain        terrain.Terrain
	// SaveDelay is the longest that a generated chunk stays off the disk.
	SaveDelay time.Duration
	// Unfinished saves the missing neighbours of a generated chunk as unfinished ones.
	Unfinished bool
	// Cached is how many decoded chunks are kept.
	Cached int
	// Failed is told of a background save that failed.
	Failed func(error)
}

// Store is safe for concurrent use.
//
// A generated chunk is only a bit in its bin, since the terrain can make it
// again for less than reading it would cost. So what the sandbox checks is what
// it meant to save, and a fault in the saving shows up as a refused spot.
type Store struct {
	opts Options

	saving gate.Gate // held while writing, and taken before mu

	mu     gate.Gate
	bins   map[coord.Bin]*bin
	dirty  map[coord.Bin]*unsaved
	edited map[coord.Chunk]*voxel.Chunk
	cache  *simplelru.LRU[coord.Chunk, *voxel.Chunk]
	timer  *time.Timer // set while a save is due
	closed bool
}

type bin struct {
	// stored is the chunks in the file, other than those in generated.
	stored    coord.ChunkSet
	generated coord.ChunkSet
	// finished and unfinished are those of stored that have been read.
	finished, unfinished coord.ChunkSet
	// volatile is set if the file cannot be written, so that only this remembers.
	volatile bool
}

// maxBins is when bins are forgotten, to be read from their files again.
const maxBins = 1 << 14

// Open makes the scratch folder, or goes on with the one that is there.
func Open(o Options) (*Store, error) {
	if err := overlay(o.Folder, o.Source); err != nil {
		return nil, fmt.Errorf("making the scratch world in %s: %w", o.Folder, err)
	}
	cache, err := simplelru.NewLRU[coord.Chunk, *voxel.Chunk](o.Cached, nil)
	return &Store{
		opts: o, saving: gate.New(), mu: gate.New(), cache: cache,
		bins: map[coord.Bin]*bin{}, dirty: map[coord.Bin]*unsaved{}, edited: map[coord.Chunk]*voxel.Chunk{},
	}, err
}

// State is how far a chunk has been generated.
type State uint8

// The states.
const (
	Absent State = iota
	Unfinished
	Finished
)

// State returns the state of a chunk, reading it if need be.
func (s *Store) State(at coord.Chunk) (State, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state(at)
}

func (s *Store) state(at coord.Chunk) (State, error) {
	b, err := s.bin(at.Bin())
	if err != nil {
		return Absent, err
	}
	switch slot := at.Slot(); {
	case b.generated.Has(slot) || b.finished.Has(slot):
		return Finished, nil
	case b.unfinished.Has(slot):
		return Unfinished, nil
	case !b.stored.Has(slot):
		return Absent, nil
	}
	switch _, err := s.read(at); {
	case errors.Is(err, voxel.ErrUnfinished):
		b.unfinished.Add(at.Slot())
		return Unfinished, nil
	case err != nil:
		return Absent, err
	}
	b.finished.Add(at.Slot())
	return Finished, nil
}

func (s *Store) bin(at coord.Bin) (*bin, error) {
	if b := s.bins[at]; b != nil {
		return b, nil
	}
	header, err := mca.ReadHeader(s.opts.Folder, at)
	if err != nil {
		return nil, err
	}
	b := &bin{stored: header.Present, volatile: header.Digest != 0 && isLinear(s.opts.Folder, at)}
	s.bins[at] = b
	return b, nil
}

func (s *Store) read(at coord.Chunk) (*voxel.Chunk, error) {
	data, err := mca.ReadChunk(s.opts.Folder, at)
	if err != nil {
		return nil, err
	}
	c, err := voxel.Decode(data, s.opts.Heights)
	if err != nil {
		return nil, fmt.Errorf("reading %v: %w", at, err)
	}
	s.cache.Add(at, c)
	return c, nil
}

// Chunk returns a chunk as it is now, or as it will be once it is generated.
func (s *Store) Chunk(at coord.Chunk) (*voxel.Chunk, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.edited[at]; c != nil {
		return c, nil
	}
	state, err := s.state(at)
	if err != nil {
		return nil, err
	}
	if c, ok := s.cache.Get(at); ok {
		return c, nil
	}
	if state == Finished && !s.bins[at.Bin()].generated.Has(at.Slot()) {
		return s.read(at)
	}
	c := s.opts.Terrain.Generate(at, s.opts.Heights)
	s.cache.Add(at, c)
	return c, nil
}

// Generate finishes a chunk, if it is not finished, and saves it after the delay.
func (s *Store) Generate(at coord.Chunk) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if state, err := s.state(at); state == Finished || err != nil {
		return err
	}
	s.bins[at.Bin()].generated.Add(at.Slot())
	s.unsaved(at.Bin()).finished.Add(at.Slot())
	if !s.opts.Unfinished {
		return nil
	}
	for i := range int32(9) {
		near := coord.Chunk{X: at.X + i%3 - 1, Z: at.Z + i/3 - 1}
		b, err := s.bin(near.Bin())
		if err != nil {
			return err
		}
		if slot := near.Slot(); !b.stored.Has(slot) && !b.generated.Has(slot) {
			b.stored.Add(slot)
			b.unfinished.Add(slot)
			s.unsaved(near.Bin()).begun.Add(slot)
		}
	}
	return nil
}

// Edit changes a chunk in memory, generating it first if need be. With save, it
// also writes the result.
func (s *Store) Edit(at coord.Chunk, change func(*voxel.Chunk), save bool) error {
	if err := s.Generate(at); err != nil {
		return err
	}
	c, err := s.Chunk(at)
	if err != nil {
		return err
	}
	c = c.Clone()
	change(c)
	s.mu.Lock()
	s.edited[at] = c
	s.mu.Unlock()
	if !save {
		return nil
	}

	s.saving.Lock()
	defer s.saving.Unlock()
	if isLinear(s.opts.Folder, at.Bin()) {
		return fmt.Errorf("saving %v: the sandbox does not write Linear files", at)
	}
	// The chunk as it was generated must not be written over the edit later.
	if err := s.save(); err != nil {
		return err
	}
	return updateRegion(s.opts.Folder, at.Bin(), func(r *regionFile) error { return r.add(at, c, true) })
}

package storage

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/landfall-rtp/landfall/deploy/sandbox/voxel"
	"github.com/landfall-rtp/landfall/messages/coord"
)

const (
	sector   = 4096
	zlibType = 2
)

// regionFile saves chunks in the order that the game does: into the first free
// sectors while the old ones stay reserved, and only then the whole header. The
// last sector is not padded.
type regionFile struct {
	file   *os.File
	header [2 * sector]byte
	used   []bool // by sector
	lowest int    // no sector under this one is free
	// run is payloads for adjacent sectors from runAt, to be written as one.
	run, payload []byte
	runAt        int
}

var regionFiles = sync.Pool{New: func() any { return new(regionFile) }}

// updateRegion lets update add chunks to the file of a bin.
func updateRegion(folder string, b coord.Bin, update func(*regionFile) error) (err error) {
	path := filepath.Join(folder, fmt.Sprintf("r.%d.%d.mca", b.X, b.Z))
	if err := own(path); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()

	r := regionFiles.Get().(*regionFile)
	defer regionFiles.Put(r)
	*r = regionFile{file: file, used: r.used[:0], run: r.run[:0], payload: r.payload}
	if _, err := file.ReadAt(r.header[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	r.reserve(0, 2)
	for slot := range coord.BinChunks {
		entry := r.entry(slot)
		r.reserve(int(entry>>8), int(entry&0xff))
	}
	if err := errors.Join(update(r), r.flush()); err != nil {
		return err
	}
	_, err = file.WriteAt(r.header[:], 0)
	return err
}

func (r *regionFile) entry(slot int) uint32 { return binary.BigEndian.Uint32(r.header[4*slot:]) }

func (r *regionFile) reserve(first, count int) {
	r.used = append(r.used, make([]bool, max(first+count-len(r.used), 0))...)
	for i := range count {
		r.used[first+i] = true
	}
}

func (r *regionFile) allocate(count int) (first int) {
	for r.lowest < len(r.used) && r.used[r.lowest] {
		r.lowest++
	}
	for first = r.lowest; first < len(r.used) && slices.Contains(r.used[first:min(first+count, len(r.used))], true); {
		first++
	}
	r.reserve(first, count)
	return first
}

func (r *regionFile) add(at coord.Chunk, c *voxel.Chunk, finished bool) error {
	r.payload = c.AppendZlib(append(r.payload[:0], 0, 0, 0, 0, zlibType), at, finished)
	binary.BigEndian.PutUint32(r.payload, uint32(len(r.payload)-4))
	count := (len(r.payload) + sector - 1) / sector
	if count > 0xff {
		return fmt.Errorf("%v has %d bytes, too many for a region file", at, len(r.payload))
	}
	first := r.allocate(count)
	if first != r.runAt+(len(r.run)+sector-1)/sector || len(r.run) >= 64*sector {
		if err := r.flush(); err != nil {
			return err
		}
		r.runAt = first
	}
	r.run = append(r.run, make([]byte, (first-r.runAt)*sector-len(r.run))...)
	r.run = append(r.run, r.payload...)
	binary.BigEndian.PutUint32(r.header[4*at.Slot():], uint32(first<<8|count))
	binary.BigEndian.PutUint32(r.header[sector+4*at.Slot():], uint32(time.Now().Unix()))
	return nil
}

func (r *regionFile) flush() error {
	_, err := r.file.WriteAt(r.run, int64(r.runAt)*sector)
	r.run = r.run[:0]
	return err
}

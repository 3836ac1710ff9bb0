package mca

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/landfall-rtp/landfall/messages/coord"
)

// maxAttempts bounds the reads of a chunk that saves keep overtaking.
const maxAttempts = 8

// A Reader owns the buffers and decompressors that reading takes, so that a
// chunk costs no allocation. It serves one goroutine and one open file at a time.
type Reader struct {
	file   File
	anvil  anvilFile
	linear linearFile
	codecs codecs
}

// NewReader returns a Reader that keeps what it unpacks of Linear files in cache.
func NewReader(cache *Cache) *Reader {
	r := new(Reader)
	r.anvil.codecs = &r.codecs
	r.linear.codecs = &r.codecs
	r.linear.cache = cache
	return r
}

// A container is an open file of one format.
type container interface {
	stamp(slot int) Stamp
	// read makes one attempt. It returns [ErrChanging] if another may do better.
	read(slot int) ([]byte, error)
	close()
}

// A File is the region file of one bin. Close it soon: it does not notice being
// replaced by another of the same name.
type File struct {
	path      string
	bin       coord.Bin
	header    Header
	container container // nil if the bin has nothing on disk
	retries   int
}

// Open reads the header of a bin in a folder of region files. A bin with no
// file, or an empty one, opens as a file with no chunks.
func (r *Reader) Open(folder string, b coord.Bin) (*File, error) {
	f := &r.file
	*f = File{bin: b}
	for attempt := 1; ; attempt++ {
		err := r.open(folder)
		switch {
		case err == nil, errors.Is(err, fs.ErrNotExist):
			return f, nil
		case !errors.Is(err, ErrChanging) || attempt == maxAttempts:
			return nil, fmt.Errorf("reading the header of %s: %w", f.path, err)
		}
		f.retries++
	}
}

func (r *Reader) open(folder string) error {
	f := &r.file
	info, err := Stat(folder, f.bin)
	if err != nil {
		f.path = filepath.Join(folder, fileStem(f.bin)+extAnvil)
		return err
	}
	f.path = filepath.Join(folder, info.Name())
	if info.Mode().IsRegular() && info.Size() == 0 {
		return nil
	}

	var opened container
	switch filepath.Ext(f.path) {
	case extAnvil:
		opened, err = &r.anvil, r.anvil.open(f.path, info, f.bin, &f.header)
	case extLinear:
		opened, err = &r.linear, r.linear.open(f.path, &f.header)
	default:
		return fmt.Errorf("%w: only %s and %s files can be read", ErrUnsupported, extAnvil, extLinear)
	}
	if err != nil {
		opened.close()
		f.header = Header{}
		return err
	}
	f.container = opened
	return nil
}

// Header returns the header as it was when f was opened. It is valid until f is closed.
func (f *File) Header() *Header { return &f.header }

// Stamp identifies the save of a present chunk that f last saw.
func (f *File) Stamp(slot int) Stamp {
	if f.container == nil {
		return Stamp{}
	}
	return f.container.stamp(slot)
}

// Retries returns how many reads f has had to repeat.
func (f *File) Retries() int { return f.retries }

// Read hands the uncompressed NBT of the chunk in a slot to accept, and returns
// the stamp of that save. The NBT is valid until the next call on f.
//
// Sectors that the server has reused can hold another chunk with a good
// checksum, so accept should check the position inside. If it fails, the chunk
// is read again like a torn one.
func (f *File) Read(slot int, accept func(nbt []byte) error) (Stamp, error) {
	if f.container == nil {
		return Stamp{}, ErrAbsent
	}
	doubted := false
	for attempt := 1; ; attempt++ {
		nbt, err := f.container.read(slot)
		if err == nil {
			err = accept(nbt)
		}
		if err == nil || errors.Is(err, ErrAbsent) {
			return f.Stamp(slot), err
		}

		again := errors.Is(err, ErrChanging)
		if again {
			// The writer may have been descheduled between two of its steps.
			time.Sleep(time.Duration(attempt-1) * time.Millisecond)
		} else {
			// Two saves can bring an entry back to what it was, so one failure
			// under an unchanged entry does not yet prove damage.
			again, doubted = !doubted && !errors.Is(err, ErrTooLarge), true
		}
		if !again || attempt == maxAttempts {
			return f.Stamp(slot), fmt.Errorf("reading %v from %s: %w", f.bin.Chunk(slot), f.path, err)
		}
		f.retries++
	}
}

// Close releases the file, and frees its Reader for another.
func (f *File) Close() {
	if f.container != nil {
		f.container.close()
		f.container = nil
	}
}

// Package mcatest writes region files for tests, in the order and the formats
// that servers do. It shares no code with the readers.
package mcatest

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/messages/coord"
)

// The compression types of an Anvil chunk, and the flag for an external one.
const (
	Gzip     = 1
	Zlib     = 2
	Plain    = 3
	LZ4      = 4
	External = 0x80
)

// Sector is the unit of an Anvil file, in bytes.
const Sector = 4096

// Anvil is a region file that a server has open. One goroutine may use it.
type Anvil struct {
	Path string
	// Now stamps each save. By default saves are an hour old, and a second apart.
	Now func() time.Time

	t      testing.TB
	file   *os.File
	header [2 * Sector]byte
	used   []bool
}

// NewAnvil creates a bin's file, empty, as a server does on opening it.
func NewAnvil(t testing.TB, folder string, b coord.Bin) *Anvil {
	t.Helper()
	clock := time.Now().Add(-time.Hour)
	a := &Anvil{
		Path: filepath.Join(folder, fmt.Sprintf("r.%d.%d.mca", b.X, b.Z)),
		Now:  func() time.Time { clock = clock.Add(time.Second); return clock },
		t:    t,
		used: []bool{true, true},
	}
	Write(t, a.Path, nil)
	var err error
	if a.file, err = os.OpenFile(a.Path, os.O_RDWR, 0); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.file.Close() })
	return a
}

// Save compresses a chunk and stores it.
func (a *Anvil) Save(c coord.Chunk, how byte, nbt []byte) {
	a.Store(c, how, Compress(how&^External, nbt))
}

// Store saves a payload as the game does. It writes to the first free sectors,
// without padding, rewrites the whole header, moves or deletes the external
// file, and only then frees the old sectors.
func (a *Anvil) Store(c coord.Chunk, how byte, payload []byte) {
	external := filepath.Join(filepath.Dir(a.Path), fmt.Sprintf("c.%d.%d.mcc", c.X, c.Z))
	if how&External != 0 {
		a.check(os.WriteFile(external+".tmp", payload, 0o600))
		payload = nil
	}
	record := append(binary.BigEndian.AppendUint32(nil, uint32(len(payload)+1)), how)
	record = append(record, payload...)
	count := (len(record) + Sector - 1) / Sector
	first := a.allocate(count)
	a.WriteAt(record, first*Sector)

	old := a.Location(c)
	a.SetLocation(c, uint32(first<<8|min(count, 255)))
	if how&External != 0 {
		a.check(os.Rename(external+".tmp", external))
	} else {
		_ = os.Remove(external) // there is seldom one
	}
	clear(a.used[old>>8 : old>>8+old&0xff])
}

func (a *Anvil) allocate(count int) (first int) {
	a.used = append(a.used, make([]bool, count)...)
	for slices.Contains(a.used[first:first+count], true) {
		first++
	}
	for i := range count {
		a.used[first+i] = true
	}
	return first
}

// Location returns a chunk's header entry: first sector<<8 | sector count.
func (a *Anvil) Location(c coord.Chunk) uint32 { return binary.BigEndian.Uint32(a.header[4*c.Slot():]) }

// SetLocation stamps a chunk's header entry, and rewrites the header.
func (a *Anvil) SetLocation(c coord.Chunk, location uint32) {
	binary.BigEndian.PutUint32(a.header[4*c.Slot():], location)
	binary.BigEndian.PutUint32(a.header[Sector+4*c.Slot():], uint32(a.Now().Unix()))
	a.WriteAt(a.header[:], 0)
}

// WriteAt overwrites part of the file.
func (a *Anvil) WriteAt(data []byte, offset int) {
	_, err := a.file.WriteAt(data, int64(offset))
	a.check(err)
}

// Truncate cuts the file short.
func (a *Anvil) Truncate(size int) { a.check(a.file.Truncate(int64(size))) }

func (a *Anvil) check(err error) {
	if err != nil {
		a.t.Error(err)
	}
}

// Compress packs data with Gzip or Zlib. Any other type leaves it as it is.
func Compress(how byte, data []byte) []byte {
	var out bytes.Buffer
	var w io.WriteCloser
	switch how {
	case Gzip:
		w, _ = gzip.NewWriterLevel(&out, gzip.BestSpeed)
	case Zlib:
		w, _ = zlib.NewWriterLevel(&out, zlib.BestSpeed)
	default:
		return data
	}
	_, _ = w.Write(data) // a buffer cannot fail
	w.Close()
	return out.Bytes()
}

// Write puts a whole file in place by renaming, and makes its folders.
func Write(t testing.TB, path string, data []byte) {
	t.Helper()
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path+".tmp", data, 0o600)
	}
	if err == nil {
		err = os.Rename(path+".tmp", path)
	}
	if err != nil {
		t.Fatal(err)
	}
}

package mca

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/landfall-rtp/landfall/messages/coord"
)

// A Linear file begins and ends with the magic. Between lie a version byte, a
// head, and zstd streams of plain NBT, which are called buckets here. Version 1
// has one bucket for the whole bin. Version 2 has a square grid of them.
const (
	linearMagic = "\xc3\xff\x13\x18\x3c\xca\x9d\x9a"

	v1CountOffset = 18
	v1HeadBytes   = 32

	v2GridOffset     = 17
	v2FeaturesOffset = 26 + coord.BinChunks/8
	v2EntryBytes     = 4 + 1 + 8 // size, compression level, XXH64

	// maxHeadBytes leaves 19 KB for features beside the finest grid.
	maxHeadBytes = 32 << 10
	// tailBytes covers the magic, and the zstd checksum before it.
	tailBytes = 16
)

// A frame says where the buckets of a Linear file are.
type frame struct {
	v1      bool
	grid    int
	buckets []extent
	// v1Chunks is how many chunks the head of a version 1 file counts.
	v1Chunks int
}

// An extent is the place of one bucket. One of size 0 has no chunks.
type extent struct {
	offset, size int64
	// hash is the XXH64 of the bucket in version 2. Version 1 has none, so there
	// it covers the file's head and tail.
	hash uint64
}

// bucketChunks returns the number of slots in each bucket.
func (f *frame) bucketChunks() int { return coord.BinChunks / (f.grid * f.grid) }

// locate returns the bucket that holds a slot, and the slot's index in it.
// Version 2 runs along z first, unlike Anvil.
func (f *frame) locate(slot int) (bucket, index int) {
	if f.v1 {
		return 0, slot
	}
	x, z, side := slot%coord.BinWidth, slot/coord.BinWidth, coord.BinWidth/f.grid
	return x/side*f.grid + z/side, x%side*side + z%side
}

func readFrame(file io.ReaderAt, size int64, buf *buffer) (frame, error) {
	switch {
	case size > MaxLinearBytes:
		return frame{}, errLinearTooLarge
	case size < v1HeadBytes+tailBytes:
		return frame{}, damaged("%d bytes are too few for a Linear file", size)
	}
	both := buf.sized(int(min(size, maxHeadBytes)) + tailBytes)
	head, tail := both[:len(both)-tailBytes], both[len(both)-tailBytes:]
	if _, err := file.ReadAt(head, 0); err != nil {
		return frame{}, err
	}
	if _, err := file.ReadAt(tail, size-tailBytes); err != nil {
		return frame{}, err
	}
	if !bytes.HasPrefix(head, []byte(linearMagic)) || !bytes.HasSuffix(tail, []byte(linearMagic)) {
		return frame{}, damaged("the Linear signature is missing from its start or its end")
	}

	end := size - int64(len(linearMagic))
	switch version := head[len(linearMagic)]; version {
	case 1, 2:
		whole := extent{v1HeadBytes, end - v1HeadBytes, xxhash.Sum64(both)}
		return frame{v1: true, grid: 1, buckets: []extent{whole}, v1Chunks: int(binary.BigEndian.Uint16(head[v1CountOffset:]))}, nil
	case 3:
		return parseV2(head, end)
	default:
		return frame{}, fmt.Errorf("%w: Linear version byte %d", ErrUnsupported, version)
	}
}

// parseV2 parses the head of a file whose buckets must reach exactly to end.
//
// It passes over the bitmap of present chunks. Servers clear the bits of each
// bucket that they did not unpack before saving, so it cannot be believed.
func parseV2(head []byte, end int64) (frame, error) {
	grid := head[v2GridOffset]
	if bits.OnesCount8(grid) != 1 || grid > coord.BinWidth {
		return frame{}, damaged("a grid of %d does not divide a bin", grid)
	}
	f := frame{grid: int(grid), buckets: make([]extent, int(grid)*int(grid))}

	// Each feature is a name, after its length, and a number. A zero ends them.
	at := v2FeaturesOffset
	for at < len(head) && head[at] != 0 {
		at += 1 + int(head[at]) + 4
	}
	at++

	offset := int64(at + len(f.buckets)*v2EntryBytes)
	if offset > int64(len(head)) {
		return frame{}, damaged("the list of buckets is cut short")
	}
	for i := range f.buckets {
		entry := head[at+i*v2EntryBytes:]
		f.buckets[i] = extent{offset, int64(binary.BigEndian.Uint32(entry)), binary.BigEndian.Uint64(entry[5:])}
		offset += f.buckets[i].size
	}
	if offset != end {
		return frame{}, damaged("the buckets end at byte %d, not at %d", offset, end)
	}
	return f, nil
}

package mca

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/pierrec/lz4/v4"

	"github.com/landfall-rtp/landfall/messages/coord"
)

const (
	// A version 1 bucket starts with a size and a time for each slot. In version
	// 2 they come before each chunk, and the size counts the time's 8 bytes.
	v1TableBytes   = coord.BinChunks * 8
	v2PrefixBytes  = 4 + 8
	v2WrittenBytes = 8
)

// A table is what a bucket adds to the header.
type table struct {
	rows []row
	// inflated is how many bytes the bucket's chunks claim.
	inflated int64
	// err, if set, is why the rows are not known.
	err error
}

// A row describes one chunk. One of size 0 is absent.
type row struct{ size, written uint32 }

func (t *table) add(r row) error {
	t.rows = append(t.rows, r)
	if t.inflated += int64(r.size); t.inflated > MaxLinearBytes {
		return errLinearTooLarge
	}
	return nil
}

// A bucket is a zstd stream, unpacked. Reaching a chunk in the stream means
// inflating all before it, so each is packed again by itself, lightly.
type bucket struct {
	table
	chunks [][]byte // LZ4 blocks; nil where absent or too large
	bytes  int
}

// readV1Table reads only as far as the end of a version 1 bucket's table. That
// is far short of the checksum, so it must agree with the frame's count instead.
func (c *codecs) readV1Table(f *frame, stream io.Reader) (t table) {
	raw := c.plain.sized(v1TableBytes)
	if _, err := io.ReadFull(stream, raw); err != nil {
		return table{err: damaged("the table of chunks: %w", err)}
	}
	t.rows = make([]row, 0, coord.BinChunks)
	present := 0
	for ; len(raw) > 0; raw = raw[8:] {
		r := row{binary.BigEndian.Uint32(raw), binary.BigEndian.Uint32(raw[4:])}
		if t.err = t.add(r); t.err != nil {
			return t
		}
		if r.size > 0 {
			present++
		}
	}
	if present != f.v1Chunks {
		t.err = damaged("its head counts %d chunks, and its table %d", f.v1Chunks, present)
	}
	return t
}

// unpack inflates a bucket. It is all or nothing, because the checksum comes last.
func (c *codecs) unpack(f *frame, packed []byte) *bucket {
	b := new(bucket)
	stream, err := c.zstdStream(packed)
	if err == nil {
		err = c.fill(b, f, stream)
	}
	if err == nil {
		return b
	}
	if !errors.Is(err, ErrTooLarge) && !errors.Is(err, ErrDamaged) {
		err = damaged("a zstd stream: %w", err)
	}
	return &bucket{table: table{inflated: b.inflated, err: err}}
}

func (c *codecs) fill(b *bucket, f *frame, stream io.Reader) error {
	if f.v1 {
		if b.table = c.readV1Table(f, stream); b.err != nil {
			return b.err
		}
	}
	b.chunks = make([][]byte, f.bucketChunks())
	var scratch buffer
	for i := range b.chunks {
		if !f.v1 {
			if err := c.readV2Row(&b.table, stream); err != nil {
				return err
			}
		}
		switch size := b.rows[i].size; {
		case size > MaxChunkBytes:
			if _, err := io.CopyN(io.Discard, stream, int64(size)); err != nil {
				return err
			}
		case size > 0:
			nbt := c.plain.sized(int(size))
			if _, err := io.ReadFull(stream, nbt); err != nil {
				return err
			}
			n, err := lz4.CompressBlock(nbt, scratch.sized(lz4.CompressBlockBound(len(nbt))), nil)
			if err != nil {
				return err
			}
			b.chunks[i] = bytes.Clone(scratch[:n])
			b.bytes += cap(b.chunks[i])
		}
	}
	switch n, err := io.ReadFull(stream, c.plain.sized(1)); {
	case n > 0:
		return damaged("a zstd stream goes on after its last chunk")
	case errors.Is(err, io.EOF):
		return nil
	default:
		return err
	}
}

func (c *codecs) readV2Row(t *table, stream io.Reader) error {
	prefix := c.plain.sized(v2PrefixBytes)
	if _, err := io.ReadFull(stream, prefix); err != nil {
		return err
	}
	size, written := binary.BigEndian.Uint32(prefix), binary.BigEndian.Uint64(prefix[4:])
	if size == 0 {
		return t.add(row{})
	}
	if size < v2WrittenBytes {
		return damaged("a chunk has a size of %d", size)
	}
	if written > math.MaxUint32 {
		written /= 1000 // too late to be seconds, so milliseconds
	}
	return t.add(row{size - v2WrittenBytes, uint32(written)})
}

// chunk returns the NBT at an index of b.
func (c *codecs) chunk(b *bucket, index int) ([]byte, error) {
	if b.err != nil {
		return nil, b.err
	}
	switch size := b.rows[index].size; {
	case size == 0:
		return nil, ErrAbsent
	case size > MaxChunkBytes:
		return nil, errChunkTooLarge
	default:
		n, err := lz4.UncompressBlock(b.chunks[index], c.plain.sized(int(size)))
		return c.plain[:n], err
	}
}

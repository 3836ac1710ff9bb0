package mca

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"

	"github.com/cespare/xxhash/v2"

	"github.com/landfall-rtp/landfall/anvilpool/internal/lru"
	"github.com/landfall-rtp/landfall/messages/coord"
)

const (
	tableCacheBytes  = 6 << 20
	bucketCacheBytes = 24 << 20

	// v1TableReach is enough of a stream to decode its table: that, and the
	// largest zstd block, with room to spare.
	v1TableReach = 192 << 10
)

// A Cache keeps what has been unpacked of Linear files, in at most 30 MiB. It
// costs nothing while only Anvil files are read. It is safe for concurrent use.
type Cache struct {
	tables  *lru.Cache[bucketKey, table]
	buckets *lru.Cache[bucketKey, *bucket]
}

// A bucketKey identifies the contents of a bucket, so no entry can go stale.
type bucketKey struct {
	hash   uint64
	size   int64
	chunks int
	// A version 1 hash does not cover every byte, so these stand in for the rest.
	path     string
	modified int64
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	return &Cache{lru.New[bucketKey, table](tableCacheBytes), lru.New[bucketKey, *bucket](bucketCacheBytes)}
}

// Trim drops the chunks. It keeps the headers, which are small and dear.
func (c *Cache) Trim() { c.buckets.Clear() }

// A linearFile is an open .linear file.
//
// The server saves one by renaming a new file over it, which Windows refuses
// while anyone has it open. So no handle is kept: each is closed once its bytes
// are read, before they are inflated.
type linearFile struct {
	*codecs
	cache *Cache

	path   string
	info   fs.FileInfo
	frame  frame
	stamps []Stamp
	// held is the buckets used so far, so that none is inflated twice even if it
	// is too large for the cache.
	held map[int]*bucket
}

func (l *linearFile) open(path string, h *Header) error {
	l.path, l.stamps, l.held = path, make([]Stamp, coord.BinChunks), map[int]*bucket{}
	if err := l.readFrame(); err != nil {
		return err
	}
	tables := make([]table, len(l.frame.buckets))
	var inflated int64
	for i := range tables {
		var err error
		if tables[i], err = l.table(i); err != nil {
			return err
		}
		if inflated += tables[i].inflated; inflated > MaxLinearBytes {
			return errLinearTooLarge
		}
	}
	if l.frame.v1 && tables[0].err != nil {
		return tables[0].err
	}

	rows := l.plain.sized(0)
	for slot := range coord.BinChunks {
		i, index := l.frame.locate(slot)
		var r row
		if t := tables[i]; t.rows != nil {
			r = t.rows[index]
		}
		// Any slot of a damaged bucket may have held a chunk.
		if r.size > 0 || tables[i].err != nil {
			h.Present.Add(slot)
			h.Written[slot] = r.written
			l.stamps[slot] = Stamp{r.written, l.frame.buckets[i].hash}
		}
		rows = binary.BigEndian.AppendUint64(rows, uint64(r.size)<<32|uint64(r.written))
	}
	h.Digest = max(1, xxhash.Sum64(append(rows, h.Present[:]...)))
	return nil
}

func (l *linearFile) readFrame() error {
	info, err := os.Stat(l.path)
	if err != nil {
		return err
	}
	file, err := openRegular(l.path, info)
	if err != nil {
		return err
	}
	defer file.Close()
	if l.info, err = file.Stat(); err != nil {
		return err
	}
	l.frame, err = readFrame(file, l.info.Size(), &l.stored)
	return err
}

func (l *linearFile) close() {
	l.trim()
	*l = linearFile{codecs: l.codecs, cache: l.cache}
}

func (l *linearFile) stamp(slot int) Stamp { return l.stamps[slot] }

func (l *linearFile) read(slot int) ([]byte, error) {
	if l.stamps[slot] == (Stamp{}) {
		return nil, ErrAbsent
	}
	i, index := l.frame.locate(slot)
	b, err := l.bucket(i)
	if errors.Is(err, ErrChanging) {
		// Move to the new file, or else stay wholly with the old one.
		next := linearFile{codecs: l.codecs, cache: l.cache}
		if err := next.open(l.path, new(Header)); err != nil {
			return nil, err
		}
		*l = next
	}
	if err != nil {
		return nil, err
	}
	return l.chunk(b, index)
}

func (l *linearFile) key(i int) bucketKey {
	e := l.frame.buckets[i]
	key := bucketKey{hash: e.hash, size: e.size, chunks: l.frame.bucketChunks()}
	if l.frame.v1 {
		key.path, key.modified = l.path, l.info.ModTime().UnixNano()
	}
	return key
}

// table returns the table of bucket i, at the least cost.
func (l *linearFile) table(i int) (table, error) {
	e, key := l.frame.buckets[i], l.key(i)
	if e.size == 0 {
		return table{}, nil
	}
	if t, ok := l.cache.tables.Get(key); ok {
		return t, nil
	}
	if !l.frame.v1 {
		b, err := l.bucket(i)
		if err != nil {
			return table{}, err
		}
		if !errors.Is(b.err, errBucketHash) {
			l.keepTable(key, b.table)
		}
		return b.table, nil
	}

	packed, err := l.fetch(e.offset, min(e.size, v1TableReach))
	if err != nil {
		return table{}, err
	}
	stream, err := l.zstdStream(packed)
	if err != nil {
		return table{}, damaged("a zstd stream: %w", err)
	}
	t := l.readV1Table(&l.frame, stream)
	l.keepTable(key, t)
	return t, nil
}

func (l *linearFile) keepTable(key bucketKey, t table) {
	l.cache.tables.Put(key, t, 8*cap(t.rows)+len(key.path)+64)
}

// errBucketHash is never cached, because the repaired bucket has the same key.
var errBucketHash = damaged("a bucket fails its checksum")

func (l *linearFile) bucket(i int) (*bucket, error) {
	if b, ok := l.held[i]; ok {
		return b, nil
	}
	e, key := l.frame.buckets[i], l.key(i)
	b, ok := l.cache.buckets.Get(key)
	if !ok {
		packed, err := l.fetch(e.offset, e.size)
		if err != nil {
			return nil, err
		}
		if l.frame.v1 || xxhash.Sum64(packed) == e.hash {
			b = l.unpack(&l.frame, packed)
			l.cache.buckets.Put(key, b, b.bytes+32*len(b.chunks)+len(key.path)+128)
		} else {
			b = &bucket{table: table{err: errBucketHash}}
		}
	}
	l.held[i] = b
	return b, nil
}

// fetch reads part of the file that the frame came from, or returns
// [ErrChanging] if another has taken its name.
func (l *linearFile) fetch(offset, size int64) ([]byte, error) {
	file, err := openShared(l.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !os.SameFile(info, l.info) || info.Size() != l.info.Size() || !info.ModTime().Equal(l.info.ModTime()) {
		return nil, ErrChanging
	}
	return readUpTo(file, l.stored.sized(int(size)), offset)
}

package voxel

import (
	"bytes"
	"encoding/binary"
	"hash"
	"hash/adler32"
	"math/bits"
	"strings"
	"sync"

	"github.com/Tnze/go-mc/nbt"
	"github.com/klauspost/compress/flate"

	"github.com/landfall-rtp/landfall/deploy/sandbox/internal/block"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// dataVersion is that of generated chunks: 26.1.2.
const dataVersion = 4790

// deflated is the start of a zlib stream, up to the end of a block.
type deflated struct {
	stream []byte
	sum    hash.Cloner
}

// AppendZlib appends c as a region file holds it, at a position.
//
// All but the position and the status is compressed once and kept. Those come
// last, in a stored block, so a chunk that stands for many costs little to save.
func (c *Chunk) AppendZlib(dst []byte, at coord.Chunk, finished bool) []byte {
	c.body.Do(func() { c.body.deflated = c.deflate() })
	status := "minecraft:carvers"
	if finished {
		status = "minecraft:full"
	}
	tail := make(writer, 0, 64).int("xPos", at.X).int("zPos", at.Z).string("Status", status).end()
	clone, _ := c.body.sum.Clone() // Adler-32 can always be cloned
	clone.Write(tail)

	const lastStoredBlock = 1
	dst = append(append(dst, c.body.stream...), lastStoredBlock)
	dst = binary.LittleEndian.AppendUint16(dst, uint16(len(tail)))
	dst = binary.LittleEndian.AppendUint16(dst, ^uint16(len(tail)))
	return clone.Sum(append(dst, tail...))
}

type compressor struct {
	plain writer
	out   bytes.Buffer
	flate *flate.Writer
}

var compressors = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.BestSpeed) // it fails only for a bad level
	return &compressor{flate: w}
}}

func (c *Chunk) deflate() deflated {
	z := compressors.Get().(*compressor)
	defer compressors.Put(z)
	z.plain = c.appendBody(z.plain[:0])
	z.out.Reset()
	z.out.WriteString("\x78\x01") // zlib's header
	z.flate.Reset(&z.out)
	// Neither can fail, as a bytes.Buffer does not.
	_, _ = z.flate.Write(z.plain)
	_ = z.flate.Flush()
	sum := adler32.New()
	sum.Write(z.plain)
	return deflated{bytes.Clone(z.out.Bytes()), sum.(hash.Cloner)}
}

// appendBody writes the root compound, and leaves it open.
func (c *Chunk) appendBody(w writer) writer {
	w = w.tag(nbt.TagCompound, "").list("sections", nbt.TagCompound, len(c.sections))
	for i, s := range c.sections {
		w = append(w.tag(nbt.TagByte, "Y"), byte(c.MinY>>4+i))

		w = w.tag(nbt.TagCompound, "block_states").list("palette", nbt.TagCompound, len(s.blocks.palette))
		for _, state := range s.blocks.palette {
			w = w.state(state)
		}
		w = w.longs("data", s.blocks.data).end()

		w = w.tag(nbt.TagCompound, "biomes").list("palette", nbt.TagString, len(s.biomes.palette))
		for _, biome := range s.biomes.palette {
			w = w.text(biome)
		}
		w = w.longs("data", s.biomes.data).end().end()
	}

	surface := cells{bits: bits.Len(uint(c.Height))}
	surface.data = make([]uint64, layout{count: 256}.longs(surface.bits))
	for column, top := range c.Tops() {
		surface.put(column, top+1-c.MinY)
	}
	w = w.tag(nbt.TagCompound, "Heightmaps").longs("WORLD_SURFACE", surface.data).end()
	w = binary.BigEndian.AppendUint64(w.tag(nbt.TagLong, "InhabitedTime"), uint64(c.inhabited))
	return w.int("yPos", int32(c.MinY>>4)).int("DataVersion", c.version)
}

// writer appends NBT. go-mc's encoder cannot leave a compound open.
type writer []byte

func (w writer) text(s string) writer {
	return append(binary.BigEndian.AppendUint16(w, uint16(len(s))), s...)
}

func (w writer) count(n int) writer                { return binary.BigEndian.AppendUint32(w, uint32(n)) }
func (w writer) tag(kind byte, name string) writer { return append(w, kind).text(name) }
func (w writer) end() writer                       { return append(w, nbt.TagEnd) }
func (w writer) int(name string, v int32) writer   { return w.tag(nbt.TagInt, name).count(int(v)) }
func (w writer) string(name, v string) writer      { return w.tag(nbt.TagString, name).text(v) }

func (w writer) list(name string, of byte, n int) writer {
	return append(w.tag(nbt.TagList, name), of).count(n)
}

func (w writer) longs(name string, values []uint64) writer {
	if values == nil {
		return w
	}
	w = w.tag(nbt.TagLongArray, name).count(len(values))
	for _, v := range values {
		w = binary.BigEndian.AppendUint64(w, v)
	}
	return w
}

func (w writer) state(state string) writer {
	name, properties := block.Split(state)
	if w = w.string("Name", name); properties != nil {
		w = w.tag(nbt.TagCompound, "Properties")
		for _, property := range properties {
			key, value, _ := strings.Cut(property, "=")
			w = w.string(key, value)
		}
		w = w.end()
	}
	return w.end()
}

package mcatest

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"

	"github.com/landfall-rtp/landfall/messages/coord"
)

const linearMagic = 0xc3ff13183cca9d9a

// LinearWritten is the time of every chunk in a Linear file, in Unix seconds.
const LinearWritten = 1_700_000_000

var be = binary.BigEndian

// Zstd packs data as one stream, with a checksum.
func Zstd(data []byte) []byte {
	w, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<16))
	return w.EncodeAll(data, nil)
}

// LinearV1 returns a version 1 file of the chunks, given by slot.
func LinearV1(chunks map[int][]byte) []byte {
	var table, bodies []byte
	for slot := range coord.BinChunks {
		table = be.AppendUint32(be.AppendUint32(table, uint32(len(chunks[slot]))), LinearWritten)
		bodies = append(bodies, chunks[slot]...)
	}
	return FrameV1(len(chunks), Zstd(append(table, bodies...)))
}

// FrameV1 returns a version 1 file around a zstd stream.
func FrameV1(chunks int, stream []byte) []byte {
	file := append(be.AppendUint64(nil, linearMagic), 1)
	file = be.AppendUint16(append(be.AppendUint64(file, LinearWritten), 1), uint16(chunks))
	file = be.AppendUint64(be.AppendUint32(file, uint32(len(stream))), 0)
	return be.AppendUint64(append(file, stream...), linearMagic)
}

// LinearV2 returns a version 2 file of the chunks, given by slot.
func LinearV2(grid int, chunks map[int][]byte) []byte {
	side := coord.BinWidth / grid
	streams := make([][]byte, grid*grid)
	for i := range streams {
		var plain []byte
		for j := range side * side {
			x, z := i/grid*side+j/side, i%grid*side+j%side
			nbt, size := chunks[x+z*coord.BinWidth], 0
			if nbt != nil {
				size = len(nbt) + 8
			}
			plain = append(be.AppendUint64(be.AppendUint32(plain, uint32(size)), LinearWritten), nbt...)
		}
		if len(plain) > 12*side*side {
			streams[i] = Zstd(plain)
		}
	}
	return FrameV2(grid, streams)
}

// FrameV2 returns a version 2 file around its zstd streams. It has one feature.
// Its bitmap of present chunks is empty, as servers leave it for the buckets
// that they have not touched.
func FrameV2(grid int, streams [][]byte) []byte {
	file := append(be.AppendUint64(nil, linearMagic), 3)
	file = append(be.AppendUint64(file, LinearWritten), byte(grid))
	file = append(file, make([]byte, 8+coord.BinChunks/8)...)
	file = append(file, "\x04test\x00\x00\x00\x07\x00"...)
	for _, stream := range streams {
		file = be.AppendUint64(append(be.AppendUint32(file, uint32(len(stream))), 1), xxhash.Sum64(stream))
	}
	return be.AppendUint64(append(file, slices.Concat(streams...)...), linearMagic)
}

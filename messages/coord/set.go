package coord

import (
	"encoding/base64"
	"fmt"
	"math/bits"
)

// ChunkSet is a set of the chunks of one bin: slot i is bit i%8 of byte i/8.
// Its text form is those 128 bytes in base64.
type ChunkSet [BinChunks / 8]byte

// Has reports whether the chunk in slot is in the set.
func (s *ChunkSet) Has(slot int) bool { return s[slot>>3]>>(slot&7)&1 != 0 }

// Add puts the chunk in slot into the set.
func (s *ChunkSet) Add(slot int) { s[slot>>3] |= 1 << (slot & 7) }

// Remove takes the chunk in slot out of the set.
func (s *ChunkSet) Remove(slot int) { s[slot>>3] &^= 1 << (slot & 7) }

// Len returns the number of chunks in the set.
func (s *ChunkSet) Len() int {
	n := 0
	for _, b := range s {
		n += bits.OnesCount8(b)
	}
	return n
}

// MarshalText implements [encoding.TextMarshaler].
func (s ChunkSet) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, s[:]), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *ChunkSet) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return fmt.Errorf("chunk set: %w", err)
	}
	if len(raw) != len(s) {
		return fmt.Errorf("chunk set has %d bytes, want %d", len(raw), len(s))
	}
	copy(s[:], raw)
	return nil
}

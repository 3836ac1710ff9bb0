package nbt

import (
	"bytes"
	"encoding/binary"
)

// fixedSize is the size of each type that has one, and zero for the rest.
var fixedSize = [256]uint8{Byte: 1, Short: 2, Int: 4, Long: 8, Float: 4, Double: 8}

// Skip consumes a value of any type.
func (c *Cursor) Skip(t Type) { c.skip(t, MaxDepth) }

// SkipRepeat consumes a value if it is, byte for byte, an earlier one of the same
// type, and reports whether it did.
func (c *Cursor) SkipRepeat(earlier []byte) bool {
	if len(earlier) == 0 || !bytes.HasPrefix(c.data[c.pos:], earlier) {
		return false
	}
	c.pos += len(earlier)
	return true
}

func (c *Cursor) skip(t Type, depth int) {
	switch t {
	case Byte, Short, Int, Long, Float, Double:
		c.take(int(fixedSize[t]))
	case String:
		c.Text(t)
	case ByteArray:
		c.take(c.count(1))
	case IntArray:
		c.take(4 * c.count(4))
	case LongArray:
		c.Longs(t)
	case List:
		c.skipList(depth)
	case Compound:
		c.skipCompound(depth)
	default:
		c.fail(ErrType)
	}
}

func (c *Cursor) skipList(depth int) {
	if depth == 0 {
		c.fail(ErrTooDeep)
		return
	}
	elem, n := c.List(List)
	if size := int(fixedSize[elem]); size > 0 {
		c.take(n * size)
		return
	}
	for ; n > 0 && c.err == nil; n-- {
		c.skip(elem, depth-1)
	}
}

// skipCompound is where a chunk's skim spends its time, and nearly all on
// strings and numbers. It steps over those with its position in a register, and
// learns that one was cut short when it looks for the next field.
func (c *Cursor) skipCompound(depth int) {
	if depth == 0 {
		c.fail(ErrTooDeep)
		return
	}
	data, pos := c.data, c.pos
	for pos < len(data) {
		t := Type(data[pos])
		if t == End {
			c.pos = pos + 1
			return
		}
		if pos+3 > len(data) {
			break
		}
		pos += 3 + int(binary.BigEndian.Uint16(data[pos+1:]))
		switch size := int(fixedSize[t]); {
		case size > 0:
			pos += size
		case t == String && pos+2 <= len(data):
			pos += 2 + int(binary.BigEndian.Uint16(data[pos:]))
		case pos < len(data):
			c.pos = pos
			c.skip(t, depth-1)
			pos = c.pos
		}
	}
	c.fail(ErrCutShort)
}

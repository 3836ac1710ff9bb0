// Package nbt skims Minecraft's Named Binary Tag format without allocating.
//
// A [Cursor] walks a document once, front to back. The caller reads the values
// that it wants and skips the rest. Strings and arrays are slices of the
// document. To decode a whole document into structs, use a general decoder.
package nbt

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// The limits of a document. Skimming takes time in proportion to its size,
// whatever lengths it claims.
const (
	// MaxSize is the size of the largest document, in bytes.
	MaxSize = 256 << 20
	// MaxDepth is how deeply lists and compounds may nest within a skipped
	// value. It is the game's own limit.
	MaxDepth = 512
)

// The faults of a document. [Cursor.Err] wraps one of them.
var (
	ErrCutShort = errors.New("a value runs past the end")
	ErrType     = errors.New("a value has the wrong type")
	ErrTooDeep  = fmt.Errorf("values are nested more than %d deep", MaxDepth)
	ErrTooLarge = fmt.Errorf("the document is larger than %d MiB", MaxSize>>20)
)

// Type is the type of a value.
type Type byte

// The types, as the format numbers them.
const (
	End Type = iota
	Byte
	Short
	Int
	Long
	Float
	Double
	ByteArray
	String
	List
	Compound
	IntArray
	LongArray
)

// Cursor is a position in a document. Each method that takes a [Type] consumes
// one value, whose type the caller has from [Cursor.Field] or [Cursor.List].
//
// The first fault sticks: after it every method returns zero values, so loops
// end by themselves and the caller checks [Cursor.Err] once.
type Cursor struct {
	data    []byte
	pos     int
	err     error
	faultAt int
}

// Open returns a cursor inside a document's root compound, before its first field.
func Open(document []byte) Cursor {
	c := At(document)
	t, _ := c.Field()
	c.Enter(t)
	return c
}

// At returns a cursor before a value that has no type or name in front of it.
func At(value []byte) Cursor {
	c := Cursor{data: value}
	if len(value) > MaxSize {
		c.fail(ErrTooLarge)
	}
	return c
}

// Err returns the first fault that the cursor met.
func (c *Cursor) Err() error {
	if c.err == nil {
		return nil
	}
	return fmt.Errorf("at byte %d: %w", c.faultAt, c.err)
}

// Offset returns the number of bytes consumed.
func (c *Cursor) Offset() int { return c.pos }

// Enter begins a compound. Call [Cursor.Field] until it returns [End].
func (c *Cursor) Enter(t Type) { c.expect(t, Compound) }

// Field returns the type and name of a compound's next field, whose value the
// caller must then consume. After the last field it returns [End].
func (c *Cursor) Field() (Type, []byte) {
	rest := c.data[c.pos:]
	if len(rest) > 0 && Type(rest[0]) == End {
		c.pos++
		return End, nil
	}
	if len(rest) >= 3 {
		if end := 3 + int(binary.BigEndian.Uint16(rest[1:])); end <= len(rest) {
			c.pos += end
			return Type(rest[0]), rest[3:end]
		}
	}
	c.fail(ErrCutShort)
	return End, nil
}

// List begins a list, whose n elements the caller must then consume. There are
// never more elements than bytes left.
func (c *Cursor) List(t Type) (elem Type, n int) {
	c.expect(t, List)
	head := c.take(1)
	if head == nil {
		return End, 0
	}
	return Type(head[0]), c.count(1)
}

// Integer reads a value of any of the four integer types.
func (c *Cursor) Integer(t Type) int64 {
	if t < Byte || t > Long {
		c.fail(ErrType)
		return 0
	}
	switch b := c.take(int(fixedSize[t])); len(b) {
	case 1:
		return int64(int8(b[0]))
	case 2:
		return int64(int16(binary.BigEndian.Uint16(b)))
	case 4:
		return int64(int32(binary.BigEndian.Uint32(b)))
	case 8:
		return int64(binary.BigEndian.Uint64(b))
	}
	return 0
}

// Text reads a string, and leaves it in Java's modified UTF-8.
func (c *Cursor) Text(t Type) []byte {
	c.expect(t, String)
	head := c.take(2)
	if head == nil {
		return nil
	}
	return c.take(int(binary.BigEndian.Uint16(head)))
}

// Longs reads an array of longs, and leaves each as eight big-endian bytes.
func (c *Cursor) Longs(t Type) []byte {
	c.expect(t, LongArray)
	return c.take(8 * c.count(8))
}

// count reads the length of a list or array whose elements take at least size bytes.
func (c *Cursor) count(size int) int {
	head := c.take(4)
	if head == nil {
		return 0
	}
	n := int64(binary.BigEndian.Uint32(head))
	if n*int64(size) > int64(len(c.data)-c.pos) {
		c.fail(ErrCutShort)
		return 0
	}
	return int(n)
}

func (c *Cursor) take(n int) []byte {
	rest := c.data[c.pos:]
	if n > len(rest) {
		c.fail(ErrCutShort)
		return nil
	}
	c.pos += n
	return rest[:n:n]
}

func (c *Cursor) expect(got, want Type) {
	if got != want {
		c.fail(ErrType)
	}
}

// fail records the first fault, and leaves nothing more to read.
func (c *Cursor) fail(err error) {
	if c.err == nil {
		c.err, c.faultAt = err, c.pos
	}
	c.pos = len(c.data)
}

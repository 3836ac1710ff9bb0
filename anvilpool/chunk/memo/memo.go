// Package memo remembers, in bounded memory, what was worked out from a name.
//
// A world has a few thousand distinct block states, but a damaged or hostile
// one can have no end of them. A full table therefore forgets everything and
// starts again, which costs time and never changes an answer.
package memo

import (
	"strings"
	"sync"
)

const (
	// budget bounds the bytes of one table's keys, with overhead added for each.
	budget   = 2 << 20
	overhead = 64
)

// Table maps names to values whose size is in proportion to their name's. The
// zero value is empty and safe for concurrent use.
type Table[V any] struct {
	mu     sync.RWMutex
	values map[string]V
	spent  int
}

// Get returns the value of key, from compute if it is not remembered.
func (t *Table[V]) Get(key string, compute func(string) V) V {
	t.mu.RLock()
	value, ok := t.values[key]
	t.mu.RUnlock()
	if ok {
		return value
	}
	return t.add(strings.Clone(key), compute)
}

// GetBytes is [Table.Get] for a key that it copies only if it is new.
func (t *Table[V]) GetBytes(key []byte, compute func(string) V) V {
	t.mu.RLock()
	value, ok := t.values[string(key)]
	t.mu.RUnlock()
	if ok {
		return value
	}
	return t.add(string(key), compute)
}

func (t *Table[V]) add(key string, compute func(string) V) V {
	value, cost := compute(key), len(key)+overhead
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.values == nil || t.spent+cost > budget {
		t.values, t.spent = map[string]V{}, 0
	}
	t.values[key] = value
	t.spent += cost
	return value
}

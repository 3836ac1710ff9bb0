package memory

import (
	"iter"
	"slices"
)

// table is an ordered map that wastes little room: sorted pages, each with at
// most a quarter to spare. A Go map takes two to four times as much for entries
// this small, and cannot list one bin's.
type table[V any] struct {
	// limits[i] is above every key of pages[i], and no more than any of pages[i+1].
	limits []uint64
	pages  []page[V]
}

type page[V any] struct {
	keys []uint64
	vals []V
}

const pageSize = 256

// rank counts the keys below key. It has no branch on the keys, since a random
// draw would mispredict half of them. Keys are under 2^63.
func rank(keys []uint64, key uint64) int {
	if len(keys) == 0 {
		return 0
	}
	base := 0
	for n := len(keys); n > 1; n -= n / 2 {
		base += n / 2 & int(int64(keys[base+n/2-1]-key)>>63)
	}
	return base + int((keys[base]-key)>>63)
}

// find returns the page and place at which key is, or belongs.
func (t *table[V]) find(key uint64) (p, i int, found bool) {
	if len(t.pages) == 0 {
		return 0, 0, false
	}
	p = rank(t.limits, key+1)
	keys := t.pages[p].keys
	i = rank(keys, key)
	return p, i, i < len(keys) && keys[i] == key
}

// get returns the value at key, or zero.
func (t *table[V]) get(key uint64) (v V) {
	if p, i, found := t.find(key); found {
		return t.pages[p].vals[i]
	}
	return v
}

func (t *table[V]) put(key uint64, v V) {
	if len(t.pages) == 0 {
		t.pages = make([]page[V], 1)
	}
	p, i, found := t.find(key)
	pg := &t.pages[p]
	if found {
		pg.vals[i] = v
		return
	}
	if len(pg.keys) == cap(pg.keys) {
		*pg = pg.part(0, len(pg.keys))
	}
	pg.keys, pg.vals = slices.Insert(pg.keys, i, key), slices.Insert(pg.vals, i, v)
	if n := len(pg.keys); n > pageSize {
		t.limits = slices.Insert(t.limits, p, pg.keys[n/2])
		t.pages = slices.Replace(t.pages, p, p+1, pg.part(0, n/2), pg.part(n/2, n))
	}
}

func (t *table[V]) remove(key uint64) {
	p, i, found := t.find(key)
	if !found {
		return
	}
	pg := &t.pages[p]
	pg.keys, pg.vals = slices.Delete(pg.keys, i, i+1), slices.Delete(pg.vals, i, i+1)
	if n := len(pg.keys); cap(pg.keys) > n+n/4+1 {
		*pg = pg.part(0, n)
	}
	t.merge(p)
	t.merge(p - 1)
}

// merge joins page p to the next if the two are small, or one is empty.
func (t *table[V]) merge(p int) {
	if p < 0 || p+1 >= len(t.pages) {
		return
	}
	a, b := t.pages[p], t.pages[p+1]
	if len(a.keys)+len(b.keys) > pageSize/2 && len(a.keys) > 0 && len(b.keys) > 0 {
		return
	}
	both := page[V]{slices.Concat(a.keys, b.keys), slices.Concat(a.vals, b.vals)}
	t.limits = slices.Delete(t.limits, p, p+1)
	t.pages = slices.Replace(t.pages, p, p+2, both)
}

// part copies some of a page, with a little room to grow.
func (pg *page[V]) part(from, to int) page[V] {
	room := (to-from)*9/8 + 1
	return page[V]{
		append(make([]uint64, 0, room), pg.keys[from:to]...),
		append(make([]V, 0, room), pg.vals[from:to]...),
	}
}

// between yields the entries from lo up to but not including hi, in order.
func (t *table[V]) between(lo, hi uint64) iter.Seq2[uint64, V] {
	return func(yield func(uint64, V) bool) {
		for p, i, _ := t.find(lo); p < len(t.pages); p, i = p+1, 0 {
			for pg := t.pages[p]; i < len(pg.keys); i++ {
				if pg.keys[i] >= hi || !yield(pg.keys[i], pg.vals[i]) {
					return
				}
			}
		}
	}
}

func (t *table[V]) clone() table[V] {
	c := table[V]{slices.Clone(t.limits), make([]page[V], len(t.pages))}
	for i, pg := range t.pages {
		c.pages[i] = page[V]{slices.Clone(pg.keys), slices.Clone(pg.vals)}
	}
	return c
}

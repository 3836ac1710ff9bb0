package lru

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/landfall-rtp/landfall/test/seeded"
)

func TestCacheMatchesAListInOrderOfUse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const budget = 2000
		type item struct{ key, size int }
		var model []item // the least recently used first
		total := func() (sum int) {
			for _, it := range model {
				sum += it.size + overhead
			}
			return sum
		}
		take := func(key int) (it item, ok bool) {
			if i := slices.IndexFunc(model, func(it item) bool { return it.key == key }); i >= 0 {
				it, ok = model[i], true
				model = slices.Delete(model, i, i+1)
			}
			return it, ok
		}
		c, keys := New[int, int](budget), rapid.IntRange(0, 12)

		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				it := item{keys.Draw(t, "key"), rapid.IntRange(0, budget).Draw(t, "size")}
				c.Put(it.key, it.size, it.size)
				if take(it.key); it.size+overhead <= budget {
					model = append(model, it)
				}
				for total() > budget {
					model = model[1:]
				}
			},
			"get": func(t *rapid.T) {
				key := keys.Draw(t, "key")
				want, held := take(key)
				if held {
					model = append(model, want)
				}
				if got, ok := c.Get(key); ok != held || got != want.size {
					t.Fatalf("got %d, %v; want %d, %v", got, ok, want.size, held)
				}
			},
			"remove the odd": func(*rapid.T) {
				c.RemoveFunc(func(key int) bool { return key%2 == 1 })
				model = slices.DeleteFunc(model, func(it item) bool { return it.key%2 == 1 })
			},
			"": func(t *rapid.T) {
				if c.Bytes() != total() {
					t.Fatalf("holds %d bytes, want %d", c.Bytes(), total())
				}
			},
		})
	})
}

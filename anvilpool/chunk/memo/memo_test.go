package memo

import (
	"strconv"
	"strings"
	"sync"
	"testing"
)

func TestComputesOnce(t *testing.T) {
	var table Table[int]
	calls := 0
	length := func(key string) int { calls++; return len(key) }
	key := []byte("stone")
	first := table.GetBytes(key, length)
	copy(key, "xxxxx") // the table must have made its own copy
	if second := table.Get("stone", length); first != 5 || second != 5 || calls != 1 {
		t.Errorf("got %d and %d in %d calls", first, second, calls)
	}
}

func TestStaysBounded(t *testing.T) {
	var table Table[string]
	var users sync.WaitGroup
	padding := strings.Repeat("x", 1000)
	for range 4 {
		users.Go(func() {
			for i := range 3 * budget / len(padding) {
				key := padding + strconv.Itoa(i)
				if got := table.Get(key, func(key string) string { return key }); got != key {
					t.Errorf("key %d gave another's value", i)
				}
			}
		})
	}
	users.Wait()
	if held := len(table.values) * len(padding); held == 0 || held > budget {
		t.Errorf("the table holds %d bytes", held)
	}
}

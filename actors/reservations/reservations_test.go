package reservations_test

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/actors/reservations"
	"github.com/landfall-rtp/landfall/messages/coord"
)

var (
	now  = time.Unix(1000, 0)
	here = coord.Chunk{X: -1, Z: 40}
)

func newBook() (*reservations.Book, *[]string) {
	released := new([]string)
	return reservations.NewBook(func(ids []string) { *released = append(*released, ids...) }), released
}

func TestAChunkIsReservedUntilItsLastHolderCloses(t *testing.T) {
	book, released := newBook()
	a, b := book.Open(reservations.Terms{ID: "a", Chunk: here}), book.Open(reservations.Terms{ID: "b", Chunk: here})
	a.Close()
	a.Close()
	if !book.Reserved(here) || !book.Holds(here.Bin()) || !slices.Equal(book.IDs(), []string{"b"}) {
		t.Errorf("after one close, open: %v", book.IDs())
	}
	b.Close()
	book.CloseAll()
	if book.Reserved(here) || book.Holds(here.Bin()) || !slices.Equal(*released, []string{"a", "b"}) {
		t.Errorf("released: %v", *released)
	}
}

func TestWhatAnOwnerLeavesIsReleased(t *testing.T) {
	book, released := newBook()
	held := []*reservations.Reservation{
		book.Open(reservations.Terms{ID: "dead", Owner: "x"}),
		book.Open(reservations.Terms{ID: "overdue", Owner: "y", Due: now}),
		book.Open(reservations.Terms{ID: "pin", Owner: "z"}),
	}
	book.CloseOwner("x")
	early, late := book.Sweep(now), book.Sweep(now.Add(time.Hour))
	if len(early) != 0 || len(late) != 1 || !slices.Equal(*released, []string{"dead", "overdue"}) {
		t.Errorf("released: %v", *released)
	}
	runtime.KeepAlive(held)
}

func TestAnAbandonedHandleIsReleasedOnceCollected(t *testing.T) {
	book, released := newBook()
	book.Open(reservations.Terms{ID: "dropped"})
	kept := book.Open(reservations.Terms{ID: "kept"})
	for i := 0; i < 1000 && len(*released) == 0; i++ {
		runtime.GC()
		time.Sleep(time.Millisecond)
		book.Sweep(now)
	}
	if !slices.Equal(*released, []string{"dropped"}) {
		t.Errorf("released: %v", *released)
	}
	kept.Close()
}

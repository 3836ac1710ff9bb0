package anvilpool

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/rs/zerolog"
	"go.uber.org/goleak"

	"github.com/landfall-rtp/landfall/anvilpool/internal/mcatest"
	"github.com/landfall-rtp/landfall/anvilpool/mca"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var bin = coord.Bin{X: -1, Z: 2}

// A world is a pool, and one region file that a server has open.
type world struct {
	*Source
	file *mcatest.Anvil
}

func newWorld(t testing.TB, o Options) world {
	folder, pool := t.TempDir(), New(o)
	t.Cleanup(pool.Close)
	return world{pool.Open(folder), mcatest.NewAnvil(t, folder, bin)}
}

// save stores c in a slot, and returns where that is.
func (w world) save(slot int, c mcatest.Chunk) coord.Chunk {
	c.At = bin.Chunk(slot)
	w.file.Save(c.At, mcatest.Zlib, c.NBT())
	return c.At
}

func (w world) await(t testing.TB, c coord.Chunk, decode bool) Reading {
	t.Helper()
	answer := make(chan Reading, 1)
	if !w.Look(c, decode, func(r Reading) { answer <- r }) {
		t.Fatal("the look was refused")
	}
	return <-answer
}

func everything(h *mca.Header) coord.ChunkSet { return h.Present }

func TestAFullQueueRefusesAndCloseAnswersTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, Options{Workers: 2, Surveyors: 1, Queue: 3})
		c := w.save(0, mcatest.Chunk{})
		release := make(chan struct{})
		var answered, closed atomic.Int32
		var looks, surveys int
		for range 10 {
			if w.Look(c, true, func(r Reading) {
				if <-release; r.State == Full {
					answered.Add(1)
				}
			}) {
				looks++
			}
			if w.Survey(bin, everything, func(coord.Chunk, Reading) { <-release }, func(err error) {
				if errors.Is(err, ErrClosed) {
					closed.Add(1)
				}
			}) {
				surveys++
			}
			synctest.Wait()
		}
		if s := w.pool.Stats(); looks != 2+3 || surveys != 1+3 || s.Refused != 11 || s.Queued != 6 {
			t.Fatalf("accepted %d looks and %d surveys; %+v", looks, surveys, s)
		}

		var closing sync.WaitGroup
		closing.Go(w.pool.Close)
		synctest.Wait()
		if w.Look(c, true, func(Reading) { t.Error("a refused look ran") }) {
			t.Error("a closed pool accepted a look")
		}
		close(release)
		closing.Wait()
		if answered.Load() != 5 || closed.Load() != 3 {
			t.Errorf("%d looks were answered and %d surveys cut short", answered.Load(), closed.Load())
		}
	})
}

func TestEveryAcceptedLookIsAnsweredOnceWhileClosing(t *testing.T) {
	w := newWorld(t, Options{Queue: 4})
	var accepted, answered atomic.Int32
	var askers sync.WaitGroup
	for i := range 4 {
		askers.Go(func() {
			for n := range 300 {
				if w.Look(bin.Chunk(n), false, func(Reading) { answered.Add(1) }) {
					accepted.Add(1)
				}
				if i == 0 && n == 150 {
					w.pool.Close()
				}
			}
		})
	}
	askers.Wait()
	if accepted.Load() == 0 || answered.Load() != accepted.Load() {
		t.Errorf("accepted %d looks and answered %d", accepted.Load(), answered.Load())
	}
}

func TestPanicsCostNoGoroutineAndNoAnswer(t *testing.T) {
	var log bytes.Buffer
	w := newWorld(t, Options{Workers: 1, Surveyors: 1, Log: zerolog.New(zerolog.SyncWriter(&log))})
	c := w.save(0, mcatest.Chunk{})

	w.Look(c, true, func(Reading) { panic("in a look") })
	done := make(chan error)
	w.Survey(bin, everything, func(coord.Chunk, Reading) { panic("in a survey") }, func(err error) { done <- err })
	if err := <-done; err == nil || !strings.Contains(err.Error(), "in a survey") {
		t.Errorf("the survey ended with %v", err)
	}
	if r := w.await(t, c, true); r.State != Full {
		t.Errorf("after a panic got %v", r.State)
	}

	// Scratch with no reader panics in the middle of reading.
	broken := newWorld(t, Options{})
	broken.pool.scratches.New = func() any { return new(scratch) }
	if r := broken.await(t, c, true); r.State != Unreadable || r.Err == nil {
		t.Errorf("a panic while reading gave %v", r.State)
	}

	w.pool.Close()
	if w.pool.Stats().Panics != 2 || !strings.Contains(log.String(), "in a look") {
		t.Errorf("%+v; logged %s", w.pool.Stats(), &log)
	}
}

func TestConfirm(t *testing.T) {
	folder := t.TempDir()
	if err := Confirm(folder, "secret"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with no marker file got %v", err)
	}
	for _, tc := range []struct {
		file, marker string
		ok           bool
	}{
		{"secret", "secret", true},
		{" secret\r\n", "secret\n", true},
		{"other", "secret", false},
		{"", "", false},
		{"secret" + strings.Repeat(" ", maxMarkerBytes), "secret", false},
	} {
		mcatest.Write(t, filepath.Join(folder, messages.MarkerFile), []byte(tc.file))
		if err := Confirm(folder, tc.marker); (err == nil) != tc.ok {
			t.Errorf("file %.10q, marker %q: got %v", tc.file, tc.marker, err)
		}
	}
}

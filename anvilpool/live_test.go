package anvilpool

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/anvilpool/internal/mcatest"
	"github.com/landfall-rtp/landfall/anvilpool/mca"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// A writer saves a few chunks over and over, as fast as it can, so that they
// keep taking each other's sectors. Each save carries its number near both of
// its ends, which gives away a torn read even where there is no checksum.
func TestReadingBesideABusyWriter(t *testing.T) {
	const chunks, gameTick = 6, 50 * time.Millisecond
	saves := 1500
	if testing.Short() {
		saves = 200
	}
	w := newWorld(t, Options{})
	w.file.Now = time.Now
	random := rand.New(rand.NewPCG(1, 2))
	kinds := []byte{mcatest.Zlib, mcatest.Plain, mcatest.Plain, mcatest.Plain}
	if runtime.GOOS != "windows" { // where a rename fails while the target is being read
		kinds = append(kinds, mcatest.Plain|mcatest.External)
	}
	var latest [chunks]atomic.Int64
	signature := func(slot int, save int64) string { return fmt.Sprintf("test:slot_%d_save_%d", slot, save) }
	save := func(slot int) {
		c := mcatest.Chunk{At: bin.Chunk(slot), Inhabited: latest[slot].Load() + 1, Padding: random.IntN(4 * mcatest.Sector)}
		c.Sections = []string{signature(slot, c.Inhabited)}
		w.file.Save(c.At, kinds[random.IntN(len(kinds))], c.NBT())
		latest[slot].Add(1)
	}
	for slot := range chunks {
		save(slot)
	}

	var good, overtaken atomic.Int64
	check := func(c coord.Chunk, r Reading, atLeast int64) {
		if r.State != Full {
			if overtaken.Add(1); !errors.Is(r.Err, mca.ErrChanging) {
				t.Errorf("%v is %v: %v", c, r.State, r.Err)
			}
			return
		}
		good.Add(1)
		if n := int64(r.View.Inhabited() / gameTick); blockOf(r) != signature(c.Slot(), n) || n < atLeast {
			t.Errorf("%v: read save %d with %s, after save %d was complete", c, n, blockOf(r), atLeast)
		}
	}

	var stop atomic.Bool
	var readers sync.WaitGroup
	readers.Go(func() {
		for i := 0; !stop.Load(); i++ {
			c, atLeast := bin.Chunk(i%chunks), latest[i%chunks].Load()
			check(c, w.Read(c), atLeast)
			runtime.Gosched()
		}
	})
	readers.Go(func() {
		done := make(chan error)
		for !stop.Load() {
			// Yielding lets the header that the survey began with go stale.
			each := func(c coord.Chunk, r Reading) { check(c, r, 1); runtime.Gosched() }
			w.Survey(bin, everything, each, func(err error) { done <- err })
			if err := <-done; err != nil {
				t.Error(err)
			}
		}
	})
	for n := 0; !t.Failed() && (n < saves || w.pool.Stats().Retries < 20); n++ {
		if n > 100*saves {
			t.Error("no read was ever overtaken")
		}
		save(random.IntN(chunks))
		runtime.Gosched()
	}
	stop.Store(true)
	readers.Wait()

	t.Logf("%d good readings, %d given up, %d retries", good.Load(), overtaken.Load(), w.pool.Stats().Retries)
	if overtaken.Load() > good.Load()/10 {
		t.Error("too many readings were given up")
	}
}

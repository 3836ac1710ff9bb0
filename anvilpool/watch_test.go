package anvilpool

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/landfall-rtp/landfall/anvilpool/internal/mcatest"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// watch returns a function that lets periods pass, and gives the reports so far.
func watch(ctx context.Context, s *Source) func(periods int) [][]coord.Bin {
	reports := make(chan []coord.Bin, 1000)
	s.Watch(ctx, time.Second, func(bins []coord.Bin) { reports <- bins })
	return func(periods int) (got [][]coord.Bin) {
		time.Sleep(time.Duration(periods) * time.Second)
		for synctest.Wait(); len(reports) > 0; {
			got = append(got, <-reports)
		}
		return got
	}
}

func wantReports(t *testing.T, when string, got [][]coord.Bin, want ...[]coord.Bin) {
	t.Helper()
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("%s: got %v, want %v", when, got, want)
	}
}

func TestWatchReportsNewChangedAndDeletedFiles(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := New(Options{})
		defer pool.Close()
		folder := filepath.Join(t.TempDir(), "region")
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		after := watch(ctx, pool.Open(folder))
		wantReports(t, "with no folder", after(3), nil)

		file := mcatest.NewAnvil(t, folder, bin)
		wantReports(t, "created", after(3), []coord.Bin{bin})
		file.Save(bin.Chunk(0), mcatest.Zlib, mcatest.Chunk{}.NBT())
		wantReports(t, "saved", after(1), []coord.Bin{bin})

		linear := filepath.Join(folder, "r.0.0.linear")
		mcatest.Write(t, linear, mcatest.LinearV1(nil))
		wantReports(t, "Linear", after(3), []coord.Bin{{}})
		if err := os.Remove(linear); err != nil {
			t.Fatal(err)
		}
		wantReports(t, "deleted", after(3), []coord.Bin{{}})

		cancel()
		mcatest.Write(t, linear, nil)
		wantReports(t, "cancelled", after(3))
	})
}

func TestWatchFindsASaveThatLeftSizeAndTimeAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const others = 3 * rotatingChecks
		w := newWorld(t, Options{})
		c := w.save(0, mcatest.Chunk{})
		for x := range others {
			mcatest.Write(t, filepath.Join(w.folder, fmt.Sprintf("r.%d.0.mca", x)), nil)
		}
		after := watch(t.Context(), w.Source)
		if first := after(10); len(first) != 1 || len(first[0]) != others+1 {
			t.Fatalf("at first got %v", first)
		}

		before, err := os.Stat(w.file.Path)
		if err != nil {
			t.Fatal(err)
		}
		w.file.SetLocation(c, w.file.Location(c))
		if err := os.Chtimes(w.file.Path, time.Time{}, before.ModTime()); err != nil {
			t.Fatal(err)
		}
		wantReports(t, "in one rotation", after(4), []coord.Bin{bin})
		wantReports(t, "afterwards", after(10))
	})
}

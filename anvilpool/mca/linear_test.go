package mca

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/landfall-rtp/landfall/anvilpool/internal/mcatest"
	"github.com/landfall-rtp/landfall/messages/coord"
)

var linearFormats = map[string]func(map[int][]byte) []byte{
	"v1":         mcatest.LinearV1,
	"v2 grid 1":  func(chunks map[int][]byte) []byte { return mcatest.LinearV2(1, chunks) },
	"v2 grid 8":  func(chunks map[int][]byte) []byte { return mcatest.LinearV2(8, chunks) },
	"v2 grid 32": func(chunks map[int][]byte) []byte { return mcatest.LinearV2(32, chunks) },
}

func writeLinear(t *testing.T, folder string, file []byte) string {
	t.Helper()
	path := filepath.Join(folder, "r.-1.1.linear")
	mcatest.Write(t, path, file)
	return path
}

func TestLinearPutsEachChunkInItsSlot(t *testing.T) {
	chunks := map[int][]byte{}
	for slot := 0; slot < coord.BinChunks; slot += 11 {
		chunks[slot] = fmt.Appendf(nil, "slot %d", slot)
	}
	for name, encode := range linearFormats {
		folder := t.TempDir()
		writeLinear(t, folder, encode(chunks))
		f := open(t, NewReader(NewCache()), folder, here.Bin())
		for slot := range coord.BinChunks {
			want, present := chunks[slot]
			got, err := contents(f, slot)
			h := f.Header()
			if !bytes.Equal(got, want) || errors.Is(err, ErrAbsent) == present ||
				h.Present.Has(slot) != present || (h.Written[slot] == mcatest.LinearWritten) != present {
				t.Fatalf("%s, slot %d: got %q and error %v, want %q", name, slot, got, err, want)
			}
		}
	}
}

func TestLinearIsInflatedOnce(t *testing.T) {
	for name, encode := range linearFormats {
		folder, cache := t.TempDir(), NewCache()
		writeLinear(t, folder, encode(map[int][]byte{here.Slot(): mcatest.Noise(400_000), there.Slot(): []byte("small")}))
		reader := NewReader(cache)
		// A reader makes a zstd decoder when it needs one, and drops it on closing.
		inflates := func(slots ...int) bool {
			f := open(t, reader, folder, here.Bin())
			defer f.Close()
			for _, slot := range slots {
				if _, err := contents(f, slot); err != nil {
					t.Fatal(err)
				}
			}
			return reader.codecs.zstd != nil
		}

		if !inflates() || name == "v1" && cache.buckets.Bytes() > 0 {
			t.Errorf("%s: the first header left %d bytes of chunks", name, cache.buckets.Bytes())
		}
		inflates(here.Slot())
		if inflates(here.Slot(), there.Slot()) {
			t.Errorf("%s: a cached file was inflated again", name)
		}
		if cache.Trim(); inflates() || !inflates(here.Slot()) {
			t.Errorf("%s: trimming should keep the header and drop the chunks", name)
		}
	}
}

func TestAReplacedLinearFileIsNoticed(t *testing.T) {
	for name, encode := range linearFormats {
		folder, cache := t.TempDir(), NewCache()
		writeLinear(t, folder, encode(map[int][]byte{here.Slot(): []byte("one")}))
		wantChunk(t, folder, here, []byte("one"))
		f := open(t, NewReader(cache), folder, here.Bin())
		writeLinear(t, folder, encode(map[int][]byte{here.Slot(): []byte("two")}))
		wantChunk(t, folder, here, []byte("two"))
		f.Close()

		// Now between the header, which is cached, and the chunk, which is not.
		open(t, NewReader(cache), folder, here.Bin()).Close()
		cache.Trim()
		f = open(t, NewReader(cache), folder, here.Bin())
		writeLinear(t, folder, encode(map[int][]byte{here.Slot(): []byte("three")}))
		if got, err := contents(f, here.Slot()); string(got) != "three" || f.Retries() != 1 {
			t.Errorf("%s: got %q and error %v after %d retries", name, got, err, f.Retries())
		}
	}
}

func TestAHarmedLinearFileIsNeverMisread(t *testing.T) {
	nbt := mcatest.Noise(60)
	chunks := map[int][]byte{here.Slot(): nbt}
	step := 1
	if testing.Short() {
		step = 7
	}
	for _, whole := range [][]byte{mcatest.LinearV1(chunks), mcatest.LinearV2(2, chunks)} {
		folder := t.TempDir()
		for at := 0; at < len(whole); at += step {
			harmed := bytes.Clone(whole)
			harmed[at] ^= 0x14
			for _, file := range [][]byte{harmed, whole[:at+1]} {
				writeLinear(t, folder, file)
				f, err := NewReader(NewCache()).Open(folder, here.Bin())
				if err != nil {
					continue
				}
				if got, err := contents(f, here.Slot()); errors.Is(err, ErrAbsent) || err == nil && !bytes.Equal(got, nbt) {
					t.Fatalf("version byte %d, harmed at %d: got %q and error %v", whole[8], at, got, err)
				}
				f.Close()
			}
		}
	}
}

func TestAV1TableThatHasLostAChunkIsDamaged(t *testing.T) {
	folder := t.TempDir()
	writeLinear(t, folder, mcatest.FrameV1(1, mcatest.Zstd(make([]byte, v1TableBytes))))
	wantError(t, folder, here, ErrDamaged)
}

func TestADamagedBucketSparesTheOthers(t *testing.T) {
	folder := t.TempDir()
	whole := mcatest.LinearV2(8, map[int][]byte{here.Slot(): []byte("here"), there.Slot(): []byte("there")})
	harmed := bytes.Clone(whole)
	harmed[len(harmed)-12]++ // in the last bucket, which has the greater x
	writeLinear(t, folder, harmed)
	wantError(t, folder, here, ErrDamaged)
	wantChunk(t, folder, there, []byte("there"))

	writeLinear(t, folder, whole)
	wantChunk(t, folder, here, []byte("here"))
}

func TestLinearBombsAreRefusedByWhatTheyClaim(t *testing.T) {
	claim := binary.BigEndian.AppendUint32(nil, MaxLinearBytes+9)
	stream := mcatest.Zstd(append(claim, make([]byte, v1TableBytes)...))
	for _, file := range [][]byte{mcatest.FrameV1(1, stream), mcatest.FrameV2(1, [][]byte{stream})} {
		folder := t.TempDir()
		writeLinear(t, folder, file)
		wantError(t, folder, here, ErrTooLarge)
	}

	folder := t.TempDir()
	if err := os.Truncate(writeLinear(t, folder, nil), MaxLinearBytes+1); err != nil {
		t.Fatal(err)
	}
	wantError(t, folder, here, ErrTooLarge)
}

func TestOneOversizedLinearChunkSparesTheOthers(t *testing.T) {
	if testing.Short() {
		t.Skip("packs 32 MiB")
	}
	folder := t.TempDir()
	writeLinear(t, folder, mcatest.LinearV1(map[int][]byte{here.Slot(): make([]byte, MaxChunkBytes+1), there.Slot(): []byte("small")}))
	wantError(t, folder, here, ErrTooLarge)
	wantChunk(t, folder, there, []byte("small"))
}

func TestTheNewerOfTwoContainersIsRead(t *testing.T) {
	folder := t.TempDir()
	anvil := mcatest.NewAnvil(t, folder, here.Bin())
	linear := writeLinear(t, folder, mcatest.LinearV1(map[int][]byte{here.Slot(): []byte("linear")}))
	age := func(path string, by time.Duration) {
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-by)); err != nil {
			t.Fatal(err)
		}
	}
	age(linear, time.Hour)
	wantChunk(t, folder, here, []byte("linear")) // the Anvil file is newer, but empty
	anvil.Save(here, mcatest.Zlib, []byte("anvil"))
	wantChunk(t, folder, here, []byte("anvil"))
	age(anvil.Path, 2*time.Hour)
	wantChunk(t, folder, here, []byte("linear"))
}

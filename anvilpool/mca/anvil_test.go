package mca

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/landfall-rtp/landfall/anvilpool/internal/mcatest"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// Two chunks of one bin. Negative coordinates test the arithmetic.
var (
	here  = coord.Chunk{X: -3, Z: 40}
	there = coord.Chunk{X: -32, Z: 63}
)

func wantChunk(t *testing.T, folder string, c coord.Chunk, want []byte) {
	t.Helper()
	if got, err := ReadChunk(folder, c); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%v: got %d bytes and error %v, want the %d that were saved", c, len(got), err, len(want))
	}
}

func wantError(t *testing.T, folder string, c coord.Chunk, want error) {
	t.Helper()
	if _, err := ReadChunk(folder, c); !errors.Is(err, want) {
		t.Errorf("%v: got error %v, want %v", c, err, want)
	}
}

func open(t testing.TB, r *Reader, folder string, b coord.Bin) *File {
	t.Helper()
	f, err := r.Open(folder, b)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f
}

func contents(f *File, slot int) (nbt []byte, err error) {
	_, err = f.Read(slot, func(data []byte) error { nbt = bytes.Clone(data); return nil })
	return nbt, err
}

func TestEachCompressionInlineAndExternal(t *testing.T) {
	folder := t.TempDir()
	file := mcatest.NewAnvil(t, folder, here.Bin())
	for _, size := range []int{1, mcatest.Sector - 5, 70_000, startBytes, 300_000} {
		nbt := append(mcatest.Noise(size/2), make([]byte, size-size/2)...)
		for _, where := range []byte{0, mcatest.External} {
			for _, how := range []byte{mcatest.Gzip, mcatest.Zlib, mcatest.Plain} {
				file.Save(here, how|where, nbt)
				wantChunk(t, folder, here, nbt)
			}
			file.Store(here, mcatest.LZ4|where, lz4Stream(nbt))
			wantChunk(t, folder, here, nbt)
		}
	}
	wantError(t, folder, there, ErrAbsent)
}

func TestACountOf255TakesItsSizeFromTheLength(t *testing.T) {
	folder, nbt := t.TempDir(), mcatest.Noise(300*mcatest.Sector)
	mcatest.NewAnvil(t, folder, here.Bin()).Save(here, mcatest.Zlib, nbt)
	wantChunk(t, folder, here, nbt)
}

func TestNothingOnDiskIsAbsent(t *testing.T) {
	empty := t.TempDir()
	mcatest.NewAnvil(t, empty, here.Bin())
	for _, folder := range []string{empty, t.TempDir(), filepath.Join(empty, "none")} {
		if h, err := ReadHeader(folder, here.Bin()); err != nil || h != (Header{}) {
			t.Errorf("%s: got digest %d and error %v", folder, h.Digest, err)
		}
		wantError(t, folder, here, ErrAbsent)
	}
}

func TestHeaderFollowsEachSave(t *testing.T) {
	folder := t.TempDir()
	file := mcatest.NewAnvil(t, folder, here.Bin())
	seen := map[uint64]bool{0: true}
	for range 4 {
		file.Save(here, mcatest.Zlib, []byte("the same"))
		h, err := ReadHeader(folder, here.Bin())
		if err != nil || h.Present.Len() != 1 || !h.Present.Has(here.Slot()) || h.Written[here.Slot()] == 0 || seen[h.Digest] {
			t.Fatalf("got %d chunks, digest %d (seen: %v) and error %v", h.Present.Len(), h.Digest, seen[h.Digest], err)
		}
		seen[h.Digest] = true
	}
}

func TestDamageIsNeverAbsence(t *testing.T) {
	const start = 3 * mcatest.Sector // of here, which is saved second
	nbt := mcatest.Noise(1000)
	length := func(n int32) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }
	for name, tc := range map[string]struct {
		harm func(*mcatest.Anvil)
		want error
	}{
		"entry inside the header":  {func(a *mcatest.Anvil) { a.SetLocation(here, 1<<8|1) }, ErrDamaged},
		"entry with no sectors":    {func(a *mcatest.Anvil) { a.SetLocation(here, 3<<8) }, ErrDamaged},
		"entry past the end":       {func(a *mcatest.Anvil) { a.SetLocation(here, 0xffffff01) }, ErrDamaged},
		"zero length":              {func(a *mcatest.Anvil) { a.WriteAt(length(0), start) }, ErrDamaged},
		"negative length":          {func(a *mcatest.Anvil) { a.WriteAt(length(-1), start) }, ErrDamaged},
		"length past its sectors":  {func(a *mcatest.Anvil) { a.WriteAt(length(5000), start) }, ErrDamaged},
		"cut inside the chunk":     {func(a *mcatest.Anvil) { a.Truncate(start + 500) }, ErrDamaged},
		"one byte of zlib changed": {func(a *mcatest.Anvil) { a.WriteAt([]byte{^nbt[500-12]}, start+500) }, ErrDamaged},
		"gzip that is not":         {func(a *mcatest.Anvil) { a.Store(here, mcatest.Gzip, nbt) }, ErrDamaged},
		"gzip with no payload":     {func(a *mcatest.Anvil) { a.Store(here, mcatest.Gzip, nil) }, ErrDamaged},
		"unknown compression":      {func(a *mcatest.Anvil) { a.Store(here, 9, nbt) }, ErrUnsupported},
		"a mod's compression":      {func(a *mcatest.Anvil) { a.Store(here, 127, nbt) }, ErrUnsupported},
		"external file lost":       {func(a *mcatest.Anvil) { a.WriteAt([]byte{0x82}, start+4) }, ErrChanging},
		"huge length under 255": {func(a *mcatest.Anvil) {
			a.SetLocation(here, 3<<8|255)
			a.WriteAt(length(1<<31-1), start)
		}, ErrTooLarge},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			file := mcatest.NewAnvil(t, folder, here.Bin())
			file.Save(there, mcatest.Zlib, nbt)
			file.Save(here, mcatest.Zlib, nbt)
			tc.harm(file)

			if h, err := ReadHeader(folder, here.Bin()); err != nil || !h.Present.Has(here.Slot()) {
				t.Errorf("the header lost the chunk; error %v", err)
			}
			wantError(t, folder, here, tc.want)
			wantChunk(t, folder, there, nbt)
		})
	}
}

func TestAnUnreadableHeaderIsAnError(t *testing.T) {
	for name, tc := range map[string]struct {
		size int
		want error
	}{
		"r.-1.1.mca":      {2*mcatest.Sector - 1, ErrDamaged},
		"r.-1.1.mca/file": {1, ErrDamaged},
		"r.-1.1.linear":   {100, ErrDamaged},
		"r.-1.1.b_linear": {100, ErrUnsupported},
	} {
		folder := t.TempDir()
		mcatest.Write(t, filepath.Join(folder, name), make([]byte, tc.size))
		if _, err := ReadHeader(folder, here.Bin()); !errors.Is(err, tc.want) {
			t.Errorf("%s: got %v, want %v", name, err, tc.want)
		}
		wantError(t, folder, here, tc.want)
	}
}

func TestBombsAreRefusedAtTheLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("inflates hundreds of megabytes")
	}
	folder := t.TempDir()
	file := mcatest.NewAnvil(t, folder, here.Bin())
	reader := NewReader(NewCache())
	refuses := func(what string) {
		t.Helper()
		f := open(t, reader, folder, here.Bin())
		if _, err := contents(f, here.Slot()); !errors.Is(err, ErrTooLarge) || f.Retries() != 0 {
			t.Errorf("%s: got %v after %d retries", what, err, f.Retries())
		}
		f.Close()
		if held := cap(reader.codecs.plain) + cap(reader.codecs.stored); held > 2*keepBytes {
			t.Errorf("%s: the reader still holds %d bytes", what, held)
		}
	}

	zeros := make([]byte, MaxChunkBytes+1)
	file.Save(here, mcatest.Zlib, zeros[1:])
	wantChunk(t, folder, here, zeros[1:])
	file.Save(here, mcatest.Zlib, zeros)
	refuses("zlib")
	file.Save(here, mcatest.Gzip|mcatest.External, zeros)
	refuses("gzip")
	file.Store(here, mcatest.LZ4, lz4Stream(zeros))
	refuses("LZ4")
	file.Save(here, mcatest.Plain|mcatest.External, nil)
	if err := os.Truncate(filepath.Join(folder, "c.-3.40.mcc"), MaxChunkBytes+1); err != nil {
		t.Fatal(err)
	}
	refuses("a large external file")
}

func TestAStaleEntryIsReadAgain(t *testing.T) {
	for _, how := range []byte{mcatest.Zlib, mcatest.Plain} {
		folder := t.TempDir()
		file := mcatest.NewAnvil(t, folder, here.Bin())
		file.Save(here, how, []byte("old"))
		f := open(t, NewReader(NewCache()), folder, here.Bin())
		stale, sectors := f.Stamp(here.Slot()), file.Location(here)

		file.Save(here, how, []byte("new"))
		file.Save(there, how, []byte("another chunk, with a good checksum"))
		if file.Location(there) != sectors {
			t.Fatal("the sectors were not reused")
		}
		got, err := contents(f, here.Slot())
		if string(got) != "new" || err != nil || f.Retries() != 1 || f.Stamp(here.Slot()) == stale {
			t.Errorf("type %d: got %q and error %v after %d retries", how, got, err, f.Retries())
		}

		file.SetLocation(here, 0)
		if _, err := contents(f, here.Slot()); !errors.Is(err, ErrAbsent) {
			t.Errorf("type %d: after deletion got %v", how, err)
		}
	}
}

func TestReadingZlibDoesNotAllocate(t *testing.T) {
	folder := t.TempDir()
	file := mcatest.NewAnvil(t, folder, here.Bin())
	file.Save(here, mcatest.Zlib, bytes.Repeat(mcatest.Noise(5000), 40))
	f := open(t, NewReader(NewCache()), folder, here.Bin())
	allocs := testing.AllocsPerRun(20, func() {
		if _, err := f.Read(here.Slot(), func([]byte) error { return nil }); err != nil {
			t.Fatal(err)
		}
	})
	if allocs != 0 {
		t.Errorf("a read allocates %v times", allocs)
	}
}

func TestBinsAreTheNamesThatAServerWouldOpen(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{
		"r.0.0.mca", "r.0.0.linear", "r.-2.1.linear", "r.5.-1.mca", "r.7.7.b_linear",
		"r.1.1.mca.123.backup", "r.01.1.mca", "r.+1.1.mca", "r.-0.3.mca", "r.1.mca", "r.1.2.3.mca", "1.2.mca",
		"r.99999999.0.mca", "c.1.1.mcc", "r.1.1.oversized.nbt", "r.3.3.linear.tmp",
	} {
		mcatest.Write(t, filepath.Join(folder, name), nil)
	}
	want := []coord.Bin{{X: 5, Z: -1}, {}, {X: -2, Z: 1}, {X: 7, Z: 7}}
	if got, err := Bins(folder); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v and error %v, want %v", got, err, want)
	}
	if got, err := Bins(filepath.Join(folder, "none")); err != nil || got != nil {
		t.Errorf("a missing folder gave %v and error %v", got, err)
	}
}

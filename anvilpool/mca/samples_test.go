package mca

import (
	"bytes"
	"testing"

	"github.com/Tnze/go-mc/nbt"

	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/test/shared"
)

// These files come from lz4-java and from Linear's reference writer. The Anvil
// file that they were made from ends in the middle of a sector.
func TestReencodedSamplesMatchTheOriginal(t *testing.T) {
	folder := func(world string) string {
		return shared.Path(t, "worlds", world, "dimensions", "minecraft", "overworld", "region")
	}
	bin := coord.Bin{X: 6, Z: 4}
	for _, world := range []string{"reencoded-compression", "reencoded-linear-v1", "reencoded-linear-v2"} {
		h, err := ReadHeader(folder(world), bin)
		if err != nil || h.Present.Len() != 36 {
			t.Fatalf("%s: got %d chunks and error %v", world, h.Present.Len(), err)
		}
		for c := range bin.Chunks() {
			if !h.Present.Has(c.Slot()) {
				continue
			}
			want, err := ReadChunk(folder("paper-26.1"), c)
			if err != nil {
				t.Fatal(err)
			}
			wantChunk(t, folder(world), c, want)
		}
	}
}

func TestTheExternalSample(t *testing.T) {
	data, err := ReadChunk(shared.Path(t, "worlds", "external-mcc-1.21.4", "region"), coord.Chunk{})
	if err != nil {
		t.Fatal(err)
	}
	var root struct{ DataVersion int32 }
	if _, err := nbt.NewDecoder(bytes.NewReader(data)).Decode(&root); err != nil || root.DataVersion != 4189 {
		t.Errorf("got DataVersion %d and error %v", root.DataVersion, err)
	}
}

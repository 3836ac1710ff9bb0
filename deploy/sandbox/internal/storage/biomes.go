package storage

import (
	"maps"
	"slices"

	"github.com/landfall-rtp/landfall/anvilpool/mca"
	"github.com/landfall-rtp/landfall/deploy/sandbox/voxel"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// surveyChunks is about the most that [Biomes] reads, so that a huge world starts quickly.
const surveyChunks = 1024

// Biomes returns the biomes in an even sample of a folder's chunks. It passes
// over whatever it cannot read.
func Biomes(folder string) []string {
	bins, _ := mca.Bins(folder)
	found := map[string]bool{}
	reader := mca.NewReader(mca.NewCache())
	for i := 0; i < len(bins); i += 1 + len(bins)/surveyChunks {
		file, err := reader.Open(folder, bins[i])
		if err != nil {
			continue
		}
		present := &file.Header().Present
		every, seen := 1+present.Len()*min(len(bins), surveyChunks)/(surveyChunks+1), 0
		for slot := range coord.BinChunks {
			if !present.Has(slot) {
				continue
			}
			if seen++; seen%every == 0 {
				_, _ = file.Read(slot, func(nbt []byte) error {
					voxel.StoredBiomes(nbt, func(biome string) { found[biome] = true })
					return nil
				})
			}
		}
		file.Close()
	}
	return slices.Sorted(maps.Keys(found))
}

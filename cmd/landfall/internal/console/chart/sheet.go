package chart

import (
	"math/rand/v2"

	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/memory"
	"github.com/landfall-rtp/landfall/regions/shape"
)

const (
	bands = 16
	// samples puts a band's share within about 0.3 points.
	samples = 30_000
)

// Sheet is all of a map but its tiles.
type Sheet struct {
	Shape        shape.Kind   `json:"shape"`
	Distribution shape.Law    `json:"distribution"`
	Bounds       coord.Rect   `json:"bounds"`
	Border       coord.Border `json:"border"`
	// Outline is the outer edge, and then the inner one if there is a hole.
	Outline  [][]Point      `json:"outline"`
	Landings []coord.Column `json:"landings"`
	// Bands run from the inner edge to the outer.
	Bands []Band `json:"bands"`
	// Judged is the share of draws that fall on ground with a verdict, and Clipped
	// the share that the world border takes from the configured shape.
	Judged  float64 `json:"judged"`
	Clipped float64 `json:"clipped"`
}

// Band is a bar of the radial histogram.
type Band struct {
	Landings int `json:"landings"`
	// Configured is the band's share of draws, and Target its share of landings:
	// unsafe ground gets none, and ground with no verdict is taken to be as safe
	// as the rest.
	Configured float64 `json:"configured"`
	Target     float64 `json:"target"`
}

// Sheet works out the outline and the histogram.
func (c *Chart) Sheet() Sheet {
	a := c.atlas
	s := Sheet{
		Shape: a.Shape.Kind, Distribution: a.Shape.Distribution.Law, Bounds: a.Area.Bounds(), Border: a.Border,
		Outline: outline(a.Shape), Landings: append([]coord.Column{}, a.Landings...), Clipped: c.clipped(),
	}
	s.Bands, s.Judged = c.targets()
	for _, at := range a.Landings {
		// The shape may have changed since.
		if a.Area.Contains(at) {
			s.Bands[band(a.Area, at)].Landings++
		}
	}
	return s
}

func band(area *shape.Area, at coord.Column) int { return min(int(area.Radial(at)*bands), bands-1) }

// sample draws the same columns every time, so that the figures hold still.
func sample(area *shape.Area) []coord.Column {
	random, columns := rand.New(rand.NewPCG(1, 2)), make([]coord.Column, 0, samples)
	for len(columns) < samples {
		if d := area.Draw(random); d.Inside {
			columns = append(columns, d.Column)
		}
	}
	return columns
}

func (c *Chart) targets() (all []Band, judged float64) {
	area, byBin := c.atlas.Area, map[coord.Bin][]coord.Column{}
	var drawn, safe, bad [bands]float64
	for _, at := range sample(area) {
		drawn[band(area, at)]++
		byBin[at.Chunk().Bin()] = append(byBin[at.Chunk().Bin()], at)
	}
	for _, b := range c.bins {
		if len(byBin[b]) == 0 {
			continue
		}
		known := c.atlas.Memory.Cells(b)
		for _, at := range byBin[b] {
			switch known[at.Chunk().Slot()] {
			case memory.Unknown:
			case memory.Safe:
				safe[band(area, at)]++
			default:
				bad[band(area, at)]++
			}
		}
	}
	// Adding one keeps this above zero, and makes it one with nothing judged.
	likely := (sum(safe) + 1) / (sum(safe) + sum(bad) + 1)
	var kept [bands]float64
	for i := range kept {
		if drawn[i] > 0 {
			kept[i] = (safe[i] + likely*(drawn[i]-safe[i]-bad[i])) / drawn[i]
		}
	}
	configured := area.RadialShares(bands)
	for i := range kept {
		kept[i] *= configured[i]
	}
	for i, share := range configured {
		if all = append(all, Band{Configured: share}); kept[i] > 0 {
			all[i].Target = kept[i] / sum(kept)
		}
	}
	return all, (sum(safe) + sum(bad)) / samples
}

func sum(counts [bands]float64) (total float64) {
	for _, n := range counts {
		total += n
	}
	return total
}

func (c *Chart) clipped() float64 {
	whole, err := shape.New(c.atlas.Shape, coord.DefaultBorder)
	if err != nil || whole.Bounds() == c.atlas.Area.Bounds() {
		return 0
	}
	inside, outside := c.atlas.Border.Columns(), 0.0
	for _, at := range sample(whole) {
		if !inside.Contains(at) {
			outside++
		}
	}
	return outside / samples
}

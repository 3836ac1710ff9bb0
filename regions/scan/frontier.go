package scan

import (
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/shape"
)

// chunkBytes is what a generated chunk takes on disk: two 4 KiB sectors hold
// the median Overworld chunk, and entities and points of interest add to it.
const chunkBytes = 10 << 10

// frontier is where a generating scan stands in the spiral.
type frontier struct {
	passed    int64 // bins finished
	resumedAt int64 // bins passed before the first chunk that needed work
	working   bool
	coming    []coord.Bin // the current bin and some after it
	slot      int
}

func (f *frontier) fraction() float64 { return float64(f.slot) / coord.BinChunks }

// Frontier returns the next chunk that a generating scan should resolve. That
// starts once the files have been read, and never while it must yield. It
// returns the same chunk until that is known or [Plan.Pass] is called.
func (p *Plan) Frontier(load Load, known func(coord.Chunk) bool) (coord.Chunk, bool) {
	idle := p.listed && len(p.pending.order) == 0 && len(p.reading) == 0
	if p.state != messages.ScanRunning || !p.generate || !idle || load.Distress || load.PlayersWaiting {
		return coord.Chunk{}, false
	}
	// The bound keeps one call short in a region that is mostly known.
	for range 256 * coord.BinChunks {
		if p.slot == coord.BinChunks {
			p.passed, p.coming, p.slot = p.passed+1, p.coming[1:], 0
		}
		if len(p.coming) == 0 && !p.lookAhead() {
			p.generate = false
			break
		}
		if c := p.coming[0].Chunk(p.slot); !known(c) && p.area.Touches(c.Columns()) {
			if !p.working {
				p.working, p.resumedAt = true, p.passed
			}
			return c, true
		}
		p.slot++
	}
	return coord.Chunk{}, false
}

// Pass moves the frontier past a chunk that has been dealt with.
func (p *Plan) Pass(c coord.Chunk) {
	if len(p.coming) > 0 && p.slot < coord.BinChunks && p.coming[0].Chunk(p.slot) == c {
		p.slot++
		p.chunks++
	}
}

func (p *Plan) lookAhead() bool {
	skip := p.passed
	for b := range p.area.Spiral() {
		if skip--; skip >= 0 {
			continue
		}
		if p.coming = append(p.coming, b); len(p.coming) == 1024 {
			break
		}
	}
	return len(p.coming) > 0
}

// Estimate returns about how many chunks a generating scan would add to an area
// of which some are known, and how many bytes of disk they would take.
func Estimate(area *shape.Area, known int64) (chunks, bytes int64) {
	const steps = 128
	box := area.Bounds()
	width, depth := float64(box.Max.X-box.Min.X+1), float64(box.Max.Z-box.Min.Z+1)
	inside := 0.0
	for i := range steps * steps {
		x, z := (float64(i%steps)+0.5)/steps, (float64(i/steps)+0.5)/steps
		if area.Contains(coord.Column{X: box.Min.X + int32(x*width), Z: box.Min.Z + int32(z*depth)}) {
			inside++
		}
	}
	chunks = max(0, int64(inside/(steps*steps)*width*depth/(coord.ChunkWidth*coord.ChunkWidth))-known)
	return chunks, chunks * chunkBytes
}

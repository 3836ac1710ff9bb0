package worlddir

import (
	"errors"

	mcnbt "github.com/Tnze/go-mc/nbt"

	"github.com/landfall-rtp/landfall/anvilpool/chunk"
	"github.com/landfall-rtp/landfall/anvilpool/mca"
	"github.com/landfall-rtp/landfall/anvilpool/nbt"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// A profile is the vertical shape of a dimension, as a dimension type states it.
type profile struct {
	MinY          int32 `nbt:"min_y"`
	Height        int32 `nbt:"height"`
	LogicalHeight int32 `nbt:"logical_height"`
	Roofed        bool  `nbt:"has_ceiling"`
}

var (
	builtinTypes = map[string]profile{
		Overworld:                   {-64, 384, 384, false},
		"minecraft:overworld_caves": {-64, 384, 384, true},
		Nether:                      {0, 256, 128, true},
		End:                         {0, 256, 256, false},
	}
	// oldHeights is every dimension's before 1.18.
	oldHeights = profile{0, 256, 256, false}
)

// The chunks that are enough to learn a profile from, and how far to look for them.
const (
	enoughChunks = 16
	chunksPerBin = 4
	maxReads     = 2048
	maxBins      = 256
)

func (p profile) apply(d *Dimension) {
	d.MinY, d.MaxY, d.LogicalHeight, d.Roofed = p.MinY, p.MinY+p.Height-1, p.LogicalHeight, p.Roofed
}

// span returns p with other limits. A roof stays where it is.
func (p profile) span(bottom, top int32) profile {
	roof := top
	if p.Roofed {
		roof = min(top, p.MinY+p.LogicalHeight)
	}
	return profile{bottom, top - bottom, roof - bottom, p.Roofed}
}

// measure returns a dimension's profile. The type that the world names is only a
// start, because a datapack can redefine even the game's own.
func measure(declared mcnbt.RawMessage, key, folder string) profile {
	var inline profile
	if declared.Type == mcnbt.TagCompound && declared.Unmarshal(&inline) == nil && inline.Height > 0 {
		return inline
	}
	name := key
	if declared.Type == mcnbt.TagString {
		_ = declared.Unmarshal(&name) // a string always decodes
	}
	p, builtin := builtinTypes[name]
	if !builtin {
		p = builtinTypes[Overworld]
	}

	seen := sampleChunks(folder)
	switch {
	case seen.finished == 0 && seen.old > 0:
		return p.span(oldHeights.MinY, oldHeights.Height)
	case seen.finished == 0:
		return p
	case builtin:
		// Tools may leave out empty sections, so chunks prove only that it is taller.
		p = p.span(min(p.MinY, seen.bottom), max(p.MinY+p.Height, seen.top))
	default:
		p = p.span(seen.bottom, seen.top)
	}
	if 2*seen.roofed > seen.finished {
		p.Roofed, p.LogicalHeight = true, seen.roof-p.MinY
	}
	return p
}

// evidence is what some of a dimension's chunks show.
type evidence struct {
	reads, old, finished, roofed int
	// bottom is the lowest block. Top and roof are just above the highest block,
	// and the highest bedrock of a roof.
	bottom, top, roof int32
}

func sampleChunks(folder string) evidence {
	var e evidence
	reader := mca.NewReader(mca.NewCache())
	bins, _ := mca.Bins(folder)
	// The first files are the world's edge, where few chunks are finished.
	for i := 0; i < min(len(bins), maxBins) && !e.enough(); i++ {
		if f, err := reader.Open(folder, bins[(len(bins)/2+i)%len(bins)]); err == nil {
			e.sampleFile(f)
			f.Close()
		}
	}
	return e
}

func (e *evidence) enough() bool { return e.finished >= enoughChunks || e.reads >= maxReads }

func (e *evidence) sampleFile(f *mca.File) {
	const stride = 389 // odd, so it visits every slot, and scattered
	var view chunk.View
	before := e.finished + e.old
	for i := 0; i < coord.BinChunks && !e.enough() && e.finished+e.old-before < chunksPerBin; i++ {
		_, err := f.Read(i*stride%coord.BinChunks, func(data []byte) error {
			switch err := view.Parse(data); {
			case err == nil && view.Finished():
				e.add(&view)
			case errors.Is(err, chunk.ErrUnsupported) && predates118(data):
				e.old++
			}
			return nil
		})
		if errors.Is(err, mca.ErrTooLarge) {
			e.reads += maxReads / chunksPerBin // each is dear to refuse
		} else if !errors.Is(err, mca.ErrAbsent) {
			e.reads++
		}
	}
}

func (e *evidence) add(v *chunk.View) {
	sections := v.Sections()
	bottom, top := int32(sections[0].Y), int32(sections[len(sections)-1].Y+chunk.SectionHeight)
	if e.finished++; e.finished == 1 {
		e.bottom, e.top, e.roof = bottom, top, bottom
	}
	e.bottom, e.top = min(e.bottom, bottom), max(e.top, top)
	if y, ok := roofOf(v); ok {
		e.roofed++
		e.roof = max(e.roof, int32(y)+1)
	}
}

// roofOf finds a roof: bedrock on top of most columns, with air somewhere beneath.
func roofOf(v *chunk.View) (roof int, ok bool) {
	bottom := v.Sections()[0].Y
	roof, covered, hollow := bottom, 0, false
	for i := range coord.ChunkWidth {
		y, ok := v.Top(i, i)
		if !ok || v.Block(i, y, i).Name() != "minecraft:bedrock" {
			continue
		}
		roof, covered = max(roof, y), covered+1
		// Air counts only above a block, or a floor in the sky would pass for a roof.
		for grounded, below := false, bottom; below < y && !hollow; below++ {
			air := v.Block(i, below, i).IsAir()
			hollow, grounded = grounded && air, grounded || !air
		}
	}
	return roof, hollow && 2*covered > coord.ChunkWidth
}

func predates118(data []byte) bool {
	c := nbt.Open(data)
	for t, name := c.Field(); t != nbt.End; t, name = c.Field() {
		if string(name) == "Level" {
			return true
		}
		c.Skip(t)
	}
	return false
}

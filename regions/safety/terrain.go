package safety

import (
	"sync"

	"github.com/landfall-rtp/landfall/anvilpool/chunk"
)

// terrain is a view as one engine sees it: traits in place of block states. It
// works out a section's traits on first use, and most sections are never used.
type terrain struct {
	*Engine
	layers []layer
	// bottom is the height of the view's lowest block. Nothing above top is
	// ground, nor a roof.
	bottom, top int
	// air is the traits of all that lies above the view.
	air traits

	// These back the layers' tables, and the names in a verdict.
	traitSpace []traits
	biomeSpace []biome
	names      []string
	joined     []byte
}

// layer is one section of a terrain.
type layer struct {
	*chunk.Section
	// traits and biomes are indexed by palette entry, and are nil until needed.
	traits []traits
	biomes []biome
	// some is the traits that any entry has.
	some traits
}

type biome struct {
	name   string
	denied bool
}

var terrains = sync.Pool{New: func() any { return new(terrain) }}

// survey returns the terrain of a view. The caller must release it.
func (e *Engine) survey(v *chunk.View) *terrain {
	t := terrains.Get().(*terrain)
	t.Engine, t.air = e, e.traitsOf(string(chunk.Air))
	t.bottom = 0
	sections := v.Sections()
	for i := range sections {
		t.layers = append(t.layers, layer{Section: &sections[i]})
		t.bottom = sections[0].Y
	}
	t.top = t.findTop()
	return t
}

func (t *terrain) release() {
	clear(t.layers)
	t.Engine, t.layers, t.traitSpace, t.biomeSpace = nil, t.layers[:0], t.traitSpace[:0], t.biomeSpace[:0]
	terrains.Put(t)
}

func (e *Engine) traitsOf(state string) traits { return e.traits.Get(state, e.classify) }

// findTop passes over the empty sky once, so that no column need do so.
func (t *terrain) findTop() int {
	for i := len(t.layers) - 1; i >= 0; i-- {
		l := &t.layers[i]
		entry, from := l.Blocks.Cap()
		if state := l.Blocks.Name(entry); state != string(chunk.Air) || !t.air.has(isClear) {
			from = chunk.SectionHeight
		}
		if from > 0 {
			return l.Y + from - 1
		}
	}
	return t.bottom - 1
}

// layerAt returns the layer that holds a height within the view, with its traits.
func (t *terrain) layerAt(y int) *layer {
	l := &t.layers[(y-t.bottom)>>4]
	if l.traits == nil {
		t.readBlocks(l)
	}
	return l
}

func (t *terrain) readBlocks(l *layer) {
	first := len(t.traitSpace)
	for entry := range l.Blocks.Len() {
		block := t.traitsOf(l.Blocks.Name(entry))
		l.some |= block
		t.traitSpace = append(t.traitSpace, block)
	}
	for range l.Blocks.Limit() - l.Blocks.Len() {
		t.traitSpace = append(t.traitSpace, isUnknown|isRock)
	}
	l.traits = t.traitSpace[first:]
}

// block returns the traits at a position. Below the view there are none.
func (t *terrain) block(x, y, z int) traits {
	switch {
	case y > t.top:
		return t.air
	case y < t.bottom:
		return 0
	}
	l := t.layerAt(y)
	return l.traits[l.Blocks.At(x, y, z)]
}

// mayHold reports whether a block at this height could have one of some traits.
func (t *terrain) mayHold(y int, some traits) bool {
	if y > t.top {
		return t.air.has(some)
	}
	return y >= t.bottom && t.layerAt(y).some.has(some)
}

// descend goes down a column from y, which is at most t.top, for as long as the
// blocks have a trait. It returns the first that lacks it, or a height below t.bottom.
func (t *terrain) descend(x, y, z int, through traits) (int, traits) {
	for y >= t.bottom {
		l := t.layerAt(y)
		if len(l.traits) == 1 && l.some.has(through) {
			y = l.Y - 1
		}
		for ; y >= l.Y; y-- {
			if block := l.traits[l.Blocks.At(x, y, z)]; !block.has(through) {
				return y, block
			}
		}
	}
	return y, 0
}

// biome returns the biome at a position, or at the nearest height in the view.
func (t *terrain) biome(x, y, z int) *biome {
	y = min(y, t.bottom+len(t.layers)*chunk.SectionHeight-1)
	l := &t.layers[(y-t.bottom)>>4]
	if l.biomes == nil {
		t.readBiomes(l)
	}
	return &l.biomes[l.Biomes.At(x, y, z)]
}

func (t *terrain) readBiomes(l *layer) {
	first := len(t.biomeSpace)
	for entry := range l.Biomes.Limit() {
		name := l.Biomes.Name(entry)
		t.biomeSpace = append(t.biomeSpace, biome{name: name, denied: name == "" || t.Denies(name)})
	}
	l.biomes = t.biomeSpace[first:]
}

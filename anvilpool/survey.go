package anvilpool

import (
	"runtime"
	"time"

	"github.com/landfall-rtp/landfall/anvilpool/chunk"
	"github.com/landfall-rtp/landfall/anvilpool/mca"
	"github.com/landfall-rtp/landfall/messages/coord"
)

// Survey reads many chunks of a bin with one opening of its file. It has
// goroutines of its own, so it never holds up a look, and it leaves the cache of
// views alone. It never blocks. If the queue is full or the source is closed, it
// returns false and runs nothing.
//
// The callbacks run in turn on one goroutine. First want picks the chunks from
// the header, which it must copy to keep. Then each gets them in slot order.
// Last, and always, done gets nil or what cut the survey short: an unreadable
// header, a panic, or [ErrClosed].
func (s *Source) Survey(b coord.Bin, want func(*mca.Header) coord.ChunkSet, each func(coord.Chunk, Reading), done func(error)) bool {
	return s.ctx.Err() == nil && s.pool.submit(s.pool.surveys, func() { done(s.survey(b, want, each)) })
}

func (s *Source) survey(b coord.Bin, want func(*mca.Header) coord.ChunkSet, each func(coord.Chunk, Reading)) (cut error) {
	if s.ctx.Err() != nil {
		return ErrClosed
	}
	err := s.withFile(b, func(f *mca.File, view *chunk.View) {
		wanted := want(f.Header())
		for c := range b.Chunks() {
			if !wanted.Has(c.Slot()) {
				continue
			}
			if s.ctx.Err() != nil {
				cut = ErrClosed
				return
			}
			if len(s.pool.looks) > 0 {
				runtime.Gosched() // a player may be waiting for this core
			}
			start := time.Now()
			var r Reading
			if err := s.pool.guard(func() { r = s.decode(f, c, view) }); err != nil {
				r = s.pool.fail(err)
			}
			r.Took = time.Since(start)
			each(c, r)
		}
	})
	if err != nil {
		return s.pool.fail(err).Err
	}
	return cut
}

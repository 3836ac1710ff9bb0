// Package survey judges every chunk in a world's region files, with no server,
// and reports what it found as text, as JSON and as a map.
package survey

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/landfall-rtp/landfall/anvilpool"
	"github.com/landfall-rtp/landfall/anvilpool/chunk"
	"github.com/landfall-rtp/landfall/anvilpool/mca"
	"github.com/landfall-rtp/landfall/anvilpool/worlddir"
	"github.com/landfall-rtp/landfall/messages/coord"
	"github.com/landfall-rtp/landfall/regions/safety"
)

// A Job is what to survey, and by which rules.
type Job struct {
	Dimension worlddir.Dimension
	Engine    *safety.Engine
	// Area is where a landing counts. Nil is everywhere inside the world border.
	Area Area
	// Map keeps each chunk's verdict for [Result.WritePNG], at 1 KB a file.
	Map bool
	// Workers is how many files are read at once. Zero is one for each core.
	Workers int
	// Progress, if set, hears how many bytes of the files have been judged.
	Progress func(done, total int64)
}

// An Area is a part of the world.
type Area interface {
	Contains(coord.Column) bool
	Covers(coord.Rect) bool
}

type rectangle struct{ coord.Rect }

func (r rectangle) Covers(s coord.Rect) bool { return r.Intersect(s) == s }

// Run surveys a dimension. A damaged file is counted, and is no error.
func Run(ctx context.Context, job Job) (*Result, error) {
	start := time.Now()
	if job.Area == nil {
		job.Area = rectangle{job.Dimension.Border.Columns()}
	}
	folder := job.Dimension.Folder
	bins, err := mca.Bins(folder)
	if err != nil {
		return nil, err
	}
	sizes, total := fileSizes(folder, bins)

	workers := cmp.Or(job.Workers, runtime.GOMAXPROCS(0))
	// With no more files under way than the queue holds, none is ever refused.
	window := 2 * workers
	pool := anvilpool.New(anvilpool.Options{Workers: 1, Surveyors: workers, Queue: window})
	defer pool.Close()
	source := pool.Open(folder)

	result := newResult(job)
	finished := make(chan *sheet, window)
	var started int
	var done int64
	for result.Files < len(bins) {
		for ; started < len(bins) && started-result.Files < window; started++ {
			s := newSheet(&job, bins[started])
			if !source.Survey(s.bin, everyChunk, s.judge, func(err error) { s.err = err; finished <- s }) {
				return nil, fmt.Errorf("scanning %s: the pool refused %v", folder, s.bin)
			}
		}
		select {
		case s := <-finished:
			result.add(s)
			if done += sizes[s.bin]; job.Progress != nil {
				job.Progress(done, total)
			}
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return nil, fmt.Errorf("the scan was stopped after %d of %d files: %w", result.Files, len(bins), context.Cause(ctx))
		}
	}
	result.Seconds = time.Since(start).Seconds()
	return result, nil
}

func everyChunk(h *mca.Header) coord.ChunkSet { return h.Present }

// fileSizes weighs the files, which differ a thousandfold, for a fair estimate of the time left.
func fileSizes(folder string, bins []coord.Bin) (sizes map[coord.Bin]int64, total int64) {
	sizes = make(map[coord.Bin]int64, len(bins))
	for _, b := range bins {
		sizes[b] = 1
		if info, err := mca.Stat(folder, b); err == nil {
			sizes[b] += info.Size()
		}
		total += sizes[b]
	}
	return sizes, total
}

// A mark is what became of one chunk: nothing on disk, unreadable, or a cause.
type mark uint8

const (
	markAbsent mark = iota
	markUnreadable
	firstCauseMark
	marks = int(firstCauseMark) + safety.Causes
)

func markOf(cause safety.Cause) mark { return firstCauseMark + mark(cause) }

// A tile is the marks of one bin, by slot.
type tile [coord.BinChunks]mark

// A sheet is the tally of one file, which one goroutine fills in.
type sheet struct {
	job      *Job
	bin      coord.Bin
	tile     *tile
	biomes   map[string]BiomeCount
	problems problems
	// err is why the file could not be read to its end.
	err error
}

func newSheet(job *Job, b coord.Bin) *sheet {
	return &sheet{job: job, bin: b, tile: new(tile), biomes: map[string]BiomeCount{}, problems: problems{}}
}

func (s *sheet) judge(c coord.Chunk, r anvilpool.Reading) {
	switch r.State {
	case anvilpool.Unreadable:
		s.tile[c.Slot()] = markUnreadable
		s.problems.add(r.Err, 1)
	case anvilpool.Partial:
		s.tile[c.Slot()] = markOf(safety.CauseUnfinished)
	case anvilpool.Full:
		query := safety.Query{Column: c.Column(middle, middle)}
		if !s.job.Area.Covers(c.Columns()) {
			query.Within = s.job.Area.Contains
		}
		verdict := s.job.Engine.Judge(r.View, query)
		s.tile[c.Slot()] = markOf(verdict.Cause)

		name, count := verdict.Spot.Biome, BiomeCount{Full: 1, Safe: 1}
		if !verdict.Found {
			name, count = surfaceBiome(r.View), BiomeCount{Full: 1}
		}
		s.biomes[name] = s.biomes[name].plus(count)
	}
}

const middle = coord.ChunkWidth / 2

func surfaceBiome(v *chunk.View) string {
	y, _ := v.Top(middle, middle)
	return v.Biome(middle, y+1, middle)
}

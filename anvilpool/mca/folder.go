package mca

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/landfall-rtp/landfall/messages/coord"
)

const (
	extAnvil  = ".mca"
	extLinear = ".linear"
	// extBuffered is not read, but is known so that its chunks do not pass for absent.
	extBuffered = ".b_linear"

	// maxBin lies a little past the edge of the world.
	maxBin = 1 << 16
)

// Bins returns the bins that have a file in folder, north to south and then
// west to east. A folder that does not exist yet has none.
func Bins(folder string) ([]coord.Bin, error) {
	files, err := fileNames(folder)
	return slices.SortedFunc(maps.Keys(files), byRow), err
}

// Listed is the file from which a bin is read, as seen from outside.
type Listed struct {
	Bin  coord.Bin
	Size int64
	// Modified is the file system's time, in Unix nanoseconds.
	Modified int64
	// InPlace is set for Anvil, which a server changes in place. A Linear file is
	// replaced whole.
	InPlace bool
}

// List is [Bins] with a description of each file. One that cannot be described
// has only its bin set.
func List(folder string) ([]Listed, error) {
	files, err := fileNames(folder)
	listing := make([]Listed, 0, len(files))
	for _, b := range slices.SortedFunc(maps.Keys(files), byRow) {
		l := Listed{Bin: b}
		if info, err := inUse(folder, files[b]...); err == nil {
			l = Listed{b, info.Size(), info.ModTime().UnixNano(), filepath.Ext(info.Name()) == extAnvil}
		}
		listing = append(listing, l)
	}
	return listing, err
}

// Stat describes the file from which a bin is read. The error is
// [fs.ErrNotExist] if there is none.
func Stat(folder string, b coord.Bin) (fs.FileInfo, error) {
	stem := fileStem(b)
	return inUse(folder, stem+extAnvil, stem+extLinear, stem+extBuffered)
}

func byRow(a, b coord.Bin) int { return cmp.Or(cmp.Compare(a.Z, b.Z), cmp.Compare(a.X, b.X)) }

func fileNames(folder string) (map[coord.Bin][]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("listing region files: %w", err)
	}
	files := make(map[coord.Bin][]string, len(entries))
	for _, entry := range entries {
		if b, ok := parseName(entry.Name()); ok {
			files[b] = append(files[b], entry.Name())
		}
	}
	return files, nil
}

// inUse picks among the names that a bin's file may have, or returns
// [fs.ErrNotExist]. Converting a world can leave a file of each format behind,
// and the one that the server uses is the one written last.
func inUse(folder string, names ...string) (fs.FileInfo, error) {
	var newest fs.FileInfo
	for _, name := range names {
		info, err := os.Stat(filepath.Join(folder, name))
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case newest == nil || newest.Size() == 0 || info.Size() > 0 && info.ModTime().After(newest.ModTime()):
			newest = info
		}
	}
	if newest == nil {
		return nil, fs.ErrNotExist
	}
	return newest, nil
}

func fileStem(b coord.Bin) string {
	return "r." + strconv.Itoa(int(b.X)) + "." + strconv.Itoa(int(b.Z))
}

// parseName accepts only the names that a server would open, and so passes over
// the backups and temporary files that lie beside them.
func parseName(name string) (coord.Bin, bool) {
	ext := filepath.Ext(name)
	if ext != extAnvil && ext != extLinear && ext != extBuffered {
		return coord.Bin{}, false
	}
	stem := strings.TrimSuffix(name, ext)
	xs, zs, _ := strings.Cut(strings.TrimPrefix(stem, "r."), ".")
	x, errX := strconv.ParseInt(xs, 10, 32)
	z, errZ := strconv.ParseInt(zs, 10, 32)
	b := coord.Bin{X: int32(x), Z: int32(z)}
	return b, errX == nil && errZ == nil && max(x, -x, z, -z) <= maxBin && fileStem(b) == stem
}

// openRegular opens the file that info describes. Opening a pipe would block for ever.
func openRegular(path string, info fs.FileInfo) (*os.File, error) {
	if !info.Mode().IsRegular() {
		return nil, damaged("%s is not a regular file", info.Name())
	}
	return openShared(path)
}

package mca

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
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
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("listing region files: %w", err)
	}
	var bins []coord.Bin
	for _, entry := range entries {
		if b, ok := parseName(entry.Name()); ok {
			bins = append(bins, b)
		}
	}
	slices.SortFunc(bins, func(a, b coord.Bin) int { return cmp.Or(cmp.Compare(a.Z, b.Z), cmp.Compare(a.X, b.X)) })
	return slices.Compact(bins), nil
}

// Stat describes the file from which a bin is read. The error is
// [fs.ErrNotExist] if there is none.
//
// Converting a world between Anvil and Linear can leave both files behind. The
// one that the server uses is the one written last.
func Stat(folder string, b coord.Bin) (fs.FileInfo, error) {
	stem := filepath.Join(folder, fileStem(b))
	var newest fs.FileInfo
	for _, ext := range [...]string{extAnvil, extLinear, extBuffered} {
		info, err := os.Stat(stem + ext)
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

package storage

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// overlay makes folder show the region files of source. Files that folder has
// already are left alone, so that a world outlives its process.
func overlay(folder, source string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil || source == "" {
		return err
	}
	source, err := filepath.Abs(source)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(source)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if entry.IsDir() || !slices.Contains([]string{".mca", ".mcc", ".linear"}, filepath.Ext(entry.Name())) {
			continue
		}
		from, to := filepath.Join(source, entry.Name()), filepath.Join(folder, entry.Name())
		if err := symlink(from, to); err != nil && !errors.Is(err, fs.ErrExist) {
			// Windows allows links only with a privilege.
			if err := copyFile(from, to); err != nil {
				return err
			}
		}
	}
	return nil
}

var symlink = os.Symlink

// own replaces a link to the source by a copy, which may be written.
func own(path string) error {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil || info.Mode().IsRegular():
		return err
	}
	return copyFile(path, path)
}

// copyFile puts the copy in place in one step, as a worker may be reading.
func copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	out, err := os.CreateTemp(filepath.Dir(to), "tmp")
	if err != nil {
		return errors.Join(err, in.Close())
	}
	_, err = io.Copy(out, in)
	if err = errors.Join(err, in.Close(), out.Chmod(0o644), out.Close()); err != nil {
		return errors.Join(fmt.Errorf("copying %s: %w", from, err), os.Remove(out.Name()))
	}
	return os.Rename(out.Name(), to)
}

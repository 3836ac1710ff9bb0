package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"time"
)

// mode ignores the builder's umask, as the packers ignore its user and its clock.
func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

func packTar(files []file, date time.Time) ([]byte, error) {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	for _, f := range files {
		if err := w.WriteHeader(&tar.Header{Name: f.name, Size: int64(len(f.data)), Mode: int64(f.mode()), ModTime: date}); err != nil {
			return nil, err
		}
		if _, err := w.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.Close(), compressed.Close())
	return packed.Bytes(), err
}

func packZip(files []file, date time.Time) ([]byte, error) { return extendZip(nil, files, date) }

// extendZip packs the entries of another zip as they are, and then files.
func extendZip(entries []*zip.File, files []file, date time.Time) ([]byte, error) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, entry := range entries {
		var err error
		if entry.FileInfo().IsDir() {
			// A jar's folders hold an empty deflate stream, which Copy refuses.
			_, err = w.CreateHeader(&zip.FileHeader{Name: entry.Name, Modified: date})
		} else {
			err = w.Copy(entry)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: date}
		header.SetMode(f.mode())
		entry, err := w.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return packed.Bytes(), err
}

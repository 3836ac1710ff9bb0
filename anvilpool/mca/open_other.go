//go:build !windows

package mca

import "os"

// openShared opens a file for reading without hindering its writer.
func openShared(path string) (*os.File, error) { return os.Open(path) }

package anvilpool

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/landfall-rtp/landfall/messages"
)

const maxMarkerBytes = 4096

// Confirm checks that folder is the one in which a bridge left marker. Servers
// in containers all announce the same path, so the path alone proves nothing.
// It blocks on the disk.
func Confirm(folder, marker string) error {
	if marker = strings.TrimSpace(marker); marker == "" {
		return fmt.Errorf("%s cannot be confirmed, because the bridge left no marker in its world; check that the server can write to its region folder", folder)
	}
	path := filepath.Join(folder, messages.MarkerFile)
	info, err := os.Stat(path)
	var text []byte
	if err == nil && info.Mode().IsRegular() && info.Size() <= maxMarkerBytes {
		text, err = os.ReadFile(path)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the server's world is not at %s on this machine (%s: %w); mount it here, or map its path in the config", folder, messages.MarkerFile, fs.ErrNotExist)
	case err != nil:
		return fmt.Errorf("confirming that %s is the server's world: %w", folder, err)
	case strings.TrimSpace(string(text)) != marker:
		return fmt.Errorf("%s is another world, or a copy: its %s is not the one that the bridge wrote; map this server's path in the config", folder, messages.MarkerFile)
	}
	return nil
}

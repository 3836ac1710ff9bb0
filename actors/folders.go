package actors

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/landfall-rtp/landfall/anvilpool"
	"github.com/landfall-rtp/landfall/messages"
)

// Folder maps the paths that a bridge announces to where this worker sees them.
type Folder struct {
	// Server is empty for a mapping that applies to every server.
	Server string
	// From is the start of a path on the server, and To is what replaces it.
	From, To string
}

// folder is where a world's region files are. With a problem there is no path.
type folder struct{ path, problem string }

// findFolder returns the first candidate that holds the bridge's marker. A path
// alone proves nothing: in containers every server reports the same one. It blocks.
func findFolder(mappings []Folder, server string, w messages.World) folder {
	if w.Folder == "" || w.Marker == "" {
		return folder{problem: "the bridge announced no folder, or could not write " + messages.MarkerFile + " there"}
	}
	var problems []error
	for _, path := range append(mapFolder(mappings, server, w.Folder), w.Folder) {
		err := anvilpool.Confirm(path, w.Marker)
		if err == nil {
			return folder{path: path}
		}
		problems = append(problems, err)
	}
	return folder{problem: strings.ReplaceAll(fmt.Sprint(errors.Join(problems...)), "\n", "; ")}
}

func mapFolder(mappings []Folder, server, announced string) (paths []string) {
	// The server may run on another system than the worker.
	tidy := func(path string) string { return strings.TrimRight(strings.ReplaceAll(path, `\`, "/"), "/") + "/" }
	for _, m := range mappings {
		rest, under := strings.CutPrefix(tidy(announced), tidy(m.From))
		if under && (m.Server == "" || strings.EqualFold(m.Server, server)) {
			paths = append(paths, filepath.Join(m.To, filepath.FromSlash(rest)))
		}
	}
	return paths
}

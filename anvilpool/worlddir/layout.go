package worlddir

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/landfall-rtp/landfall/anvilpool/mca"
)

// A place is where a dimension's files are.
type place struct {
	key string
	// world holds the level.dat, home the dimension's own data, and regions its
	// region files.
	world, home, regions string
}

func newPlace(key, world, home string) place {
	return place{key, world, home, filepath.Join(home, "region")}
}

// legacyFolders is where the Nether and the End were until 26.1: in the world
// folder, or under Bukkit in a folder of their own whose name adds a suffix.
var legacyFolders = []struct{ key, folder, suffix string }{
	{Nether, "DIM-1", "_nether"},
	{End, "DIM1", "_the_end"},
}

// maxKeyDepth bounds the folders of a key's path, and so a loop of links.
const maxKeyDepth = 6

// explore returns every dimension to be found from dir, the newest layout first.
func explore(dir string) ([]place, error) {
	if p, ok := within(dir); ok {
		return []place{p}, nil
	}
	name, configured := levelName(dir)
	world := filepath.Join(dir, name)
	if filepath.IsAbs(name) {
		world = filepath.Clean(name)
	}
	// A stray level.dat or region folder must not hide what the server is set to load.
	order := []string{dir, world}
	if configured {
		slices.Reverse(order)
	}
	for _, world := range order {
		if places := dimensionsOf(world); len(places) > 0 {
			return places, nil
		}
	}
	if hasRegionFiles(dir) {
		return []place{{Overworld, dir, dir, dir}}, nil
	}

	switch worlds := worldsIn(dir); {
	case len(worlds) == 0:
		return nil, fmt.Errorf("%s holds no world: looked for level.dat, region, DIM-1, DIM1 and dimensions there and in %s; give a server folder or a world folder", dir, world)
	case len(worlds) == 1 && !configured:
		return dimensionsOf(filepath.Join(dir, worlds[0])), nil
	default:
		return nil, fmt.Errorf("%s has no world named %q; give the folder of one of those that it has: %s", dir, name, strings.Join(worlds, ", "))
	}
}

// within recognises the folder of a single dimension, or its region folder.
// Taking a Nether's for a world would make it an Overworld with no roof.
func within(dir string) (place, bool) {
	home := dir
	if filepath.Base(dir) == "region" && !isDir(filepath.Join(dir, "region")) {
		home = filepath.Dir(dir)
	}
	if !isDir(filepath.Join(home, "region")) {
		return place{}, false
	}
	for _, old := range legacyFolders {
		if filepath.Base(home) == old.folder {
			return newPlace(old.key, filepath.Dir(home), home), true
		}
	}
	if !exists(filepath.Join(home, levelFile)) {
		var path []string
		for up := home; len(path) <= maxKeyDepth && up != filepath.Dir(up); up = filepath.Dir(up) {
			if filepath.Base(up) == "dimensions" && len(path) >= 2 {
				return newPlace(path[0]+":"+strings.Join(path[1:], "/"), filepath.Dir(up), home), true
			}
			path = slices.Insert(path, 0, filepath.Base(up))
		}
	}
	return newPlace(Overworld, home, home), home != dir
}

// dimensionsOf returns the dimensions of a world folder, with those that Bukkit
// keeps beside it.
func dimensionsOf(world string) []place {
	places := keyedDimensions(world)
	if isDir(filepath.Join(world, "region")) {
		places = append(places, newPlace(Overworld, world, world))
	}
	for _, old := range legacyFolders {
		for _, owner := range []string{world + old.suffix, world} {
			if home := filepath.Join(owner, old.folder); isDir(home) {
				places = append(places, newPlace(old.key, owner, home))
			}
		}
	}
	if len(places) == 0 && exists(filepath.Join(world, levelFile)) {
		places = append(places, newPlace(Overworld, world, world))
	}

	// Bukkit names the world of a datapack's dimension after its key.
	flatten := strings.NewReplacer(":", "_", "/", "_")
	for _, name := range subfolders(filepath.Dir(world)) {
		suffix, ok := strings.CutPrefix(name, filepath.Base(world)+"_")
		if !ok {
			continue
		}
		for _, p := range keyedDimensions(filepath.Join(filepath.Dir(world), name)) {
			if flatten.Replace(p.key) == suffix {
				places = append(places, p)
			}
		}
	}
	return places
}

// keyedDimensions returns those under dimensions/NAMESPACE/PATH.
func keyedDimensions(world string) []place {
	var places []place
	var walk func(home, key string, depth int)
	walk = func(home, key string, depth int) {
		names := subfolders(home)
		if slices.Contains(names, "region") || slices.Contains(names, "data") {
			places = append(places, newPlace(key, world, home))
		}
		for _, name := range names {
			if depth < maxKeyDepth && !slices.Contains([]string{"region", "data", "entities", "poi"}, name) {
				walk(filepath.Join(home, name), key+"/"+name, depth+1)
			}
		}
	}
	root := filepath.Join(world, "dimensions")
	for _, namespace := range subfolders(root) {
		for _, name := range subfolders(filepath.Join(root, namespace)) {
			walk(filepath.Join(root, namespace, name), namespace+":"+name, 1)
		}
	}
	return places
}

// worldsIn returns the names of the worlds in dir, less those that belong to another.
func worldsIn(dir string) []string {
	var worlds []string
	var claimed []place
	// A world sorts before the folders that are named after it.
	for _, name := range subfolders(dir) {
		folder := filepath.Join(dir, name)
		if exists(filepath.Join(folder, levelFile)) && !slices.ContainsFunc(claimed, func(p place) bool { return p.world == folder }) {
			worlds = append(worlds, name)
			claimed = append(claimed, dimensionsOf(folder)...)
		}
	}
	return worlds
}

// choose picks a dimension's place. A move between layouts can leave empty
// folders behind, so one with region files comes first.
func choose(places []place, key string) (chosen place, ok bool) {
	for _, p := range places {
		switch {
		case p.key != key:
		case hasRegionFiles(p.regions):
			return p, true
		case !ok:
			chosen, ok = p, true
		}
	}
	return chosen, ok
}

func hasRegionFiles(dir string) bool {
	bins, _ := mca.Bins(dir)
	return len(bins) > 0
}

// subfolders returns the sorted names of the folders in dir, and of links to folders.
func subfolders(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if entry.IsDir() || !entry.Type().IsRegular() && isDir(filepath.Join(dir, entry.Name())) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

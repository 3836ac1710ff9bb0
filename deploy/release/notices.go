package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesHeading = `The landfall binary holds the works below, unchanged, each under its own terms.
The source of a Go module is at the address that is its name, and
"go mod download NAME@VERSION" fetches it.
`

// legalName matches the files in which works state their terms, and the folders of such files.
var legalName = regexp.MustCompile(`(?i)^(third.party.)?(licen[cs]e|notice|copying|patents)`)

// linked is a package in the binary, as go list describes it.
type linked struct {
	Dir    string
	Module *struct { // nil in the standard library
		Path, Version, Dir string
		Main               bool
	}
}

// notices gathers the terms of all that is linked into the target's binary.
func (s source) notices(ctx context.Context, t target) (file, error) {
	listing, err := output(ctx, s.root, t.env(), "go", "list", "-deps", "-json=Dir,Module", mainPackage)
	if err != nil {
		return file{}, err
	}
	goroot, err := output(ctx, s.root, nil, "go", "env", "GOROOT")
	if err != nil {
		return file{}, err
	}
	texts := map[string][]byte{}
	for packages := json.NewDecoder(strings.NewReader(listing)); packages.More(); {
		var p linked
		if err := packages.Decode(&p); err != nil {
			return file{}, err
		}
		switch m := p.Module; {
		case m == nil:
			err = gatherTerms(texts, "Go", strings.TrimSpace(goroot), p.Dir)
		case !m.Main:
			err = gatherTerms(texts, m.Path+"@"+m.Version, m.Dir, p.Dir)
		}
		if err != nil {
			return file{}, err
		}
	}
	if texts["minecraft-data"], err = os.ReadFile(filepath.Join(s.root, licencesDir, "minecraft-data.txt")); err != nil {
		return file{}, err
	}
	text := bytes.NewBufferString(noticesHeading)
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		fmt.Fprintf(text, "\n\n======== %s\n\n%s\n", name, bytes.TrimRight(texts[name], "\r\n"))
	}
	return file{name: "THIRD-PARTY.txt", data: text.Bytes()}, nil
}

// gatherTerms adds to texts the legal files in a package's folder and in those
// above it, up to the root of its work. A package with none is an error.
func gatherTerms(texts map[string][]byte, work, root, dir string) error {
	pkg, err := filepath.Rel(root, dir)
	if err != nil {
		return err
	}
	pkg = filepath.ToSlash(pkg)
	tree, found := os.DirFS(root), false
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		legal := legalName.MatchString(path.Base(name)) || legalName.MatchString(path.Base(path.Dir(name)))
		switch {
		case err != nil:
			return err
		case entry.IsDir() && !legal && name != "." && !strings.HasPrefix(pkg+"/", name+"/"):
			return fs.SkipDir
		case !entry.IsDir() && legal && path.Ext(name) != ".go":
			found = true
			texts[work+": "+name], err = fs.ReadFile(tree, name)
		}
		return err
	})
	if err == nil && !found {
		return fmt.Errorf("%s has no licence file, so it may not be ours to ship", work)
	}
	return err
}

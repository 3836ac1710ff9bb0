package main

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A file's name is relative, with slashes.
type file struct {
	name       string
	data       []byte
	executable bool
}

// source is the clone to release. The plugin's pom gives the whole release its
// version and its files their date, so that the parts cannot disagree.
type source struct {
	root    string
	Version string    `xml:"version"`
	Date    time.Time `xml:"properties>project.build.outputTimestamp"`
}

func openSource(ctx context.Context) (source, error) {
	root, err := output(ctx, "", nil, "git", "rev-parse", "--show-toplevel")
	if err != nil {
		return source{}, fmt.Errorf("a release is built in a git clone of Landfall: %w", err)
	}
	s := source{root: strings.TrimSpace(root)}
	path := filepath.Join(s.root, bridgeDir, "pom.xml")
	pom, err := os.ReadFile(path)
	if err != nil {
		return source{}, err
	}
	if err := xml.Unmarshal(pom, &s); err != nil {
		return source{}, fmt.Errorf("reading %s: %w", path, err)
	}
	return s, nil
}

// tracked reads the files that match git's pathspecs. Files that git does not
// track, such as an operator's passwords, can thus never reach a release.
func (s source) tracked(ctx context.Context, pathspecs ...string) ([]file, error) {
	names, err := output(ctx, s.root, nil, "git", append([]string{"ls-files", "-z", "--"}, pathspecs...)...)
	if err != nil {
		return nil, err
	}
	var files []file
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == 0 }) {
		data, err := os.ReadFile(filepath.Join(s.root, name))
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: name, data: data})
	}
	return files, nil
}

// output runs a tool in dir, with env added to the environment.
func output(ctx context.Context, dir string, env []string, tool string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, tool, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", tool, err, &stdout, &stderr)
	}
	return stdout.String(), nil
}

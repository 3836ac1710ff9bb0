package config

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/landfall-rtp/landfall/regions"
)

func repoFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("../../../../" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestSchemaIsCurrent(t *testing.T) {
	var want bytes.Buffer
	if err := WriteSchema(&want); err != nil {
		t.Fatal(err)
	}
	if repoFile(t, "deploy/landfall.schema.json") != want.String() {
		t.Error("the schema is stale; run: go run ./cmd/landfall check --schema > deploy/landfall.schema.json")
	}
}

func TestManualAndExampleNameEveryKey(t *testing.T) {
	manual, example := repoFile(t, "docs/configuration.md"), repoFile(t, "deploy/landfall.example.yml")
	fileKeys(new(defaults())).walk("", func(path string, k key) {
		if !regexp.MustCompile(`(?m)^[ #-]*` + k.name + `:`).MatchString(example) {
			t.Errorf("the example lacks %s", path)
		}
		// Some row must begin with the key and hold its default and its variable.
		cells := []string{"(?m)^\\| [^|]*`" + k.name + "`"}
		if usual, ok := k.schema["default"]; ok {
			cells = append(cells, "`"+regexp.QuoteMeta(fmt.Sprint(usual))+"`")
		}
		if k.env != "" {
			cells = append(cells, k.env)
		}
		if row := strings.Join(cells, ".*"); !regexp.MustCompile(row).MatchString(manual) {
			t.Errorf("the manual has no row for %s that matches %s", path, row)
		}
	})
}

func TestExampleShowsTheDefaults(t *testing.T) {
	text := repoFile(t, "deploy/landfall.example.yml")
	f, err := Parse("example.yml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	got, want := f.Regions, regions.DefaultConfig()
	got.Regions, want.Regions = got.Regions[:1], []regions.Settings{regions.DefaultSettings("default")}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}

	// With its keys uncommented, only the rival ways to log in may clash.
	text = regexp.MustCompile(`(?m)^( +)# ( *(- )?[a-z]\w*:( |$))`).ReplaceAllString(text, "$1$2")
	if _, err := Parse("example.yml", []byte(text)); err == nil || !strings.HasSuffix(err.Error(), "keep one of token, user, credsFile and nkeyFile") || strings.Contains(err.Error(), "\n") {
		t.Errorf("uncommented: %v", err)
	}
}

func TestManualsExamplesAreValid(t *testing.T) {
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(repoFile(t, "docs/configuration.md"), -1)
	if len(examples) == 0 {
		t.Fatal("no examples")
	}
	for _, example := range examples {
		if _, err := Parse("manual.yml", []byte(example[1])); err != nil {
			t.Errorf("%s\n%v", example[1], err)
		}
	}
}

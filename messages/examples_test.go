package messages

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var exampleFence = regexp.MustCompile("(?s)<!-- example: (\\S+) -->\n```json\n(.*?)```")

func protocolPage(t testing.TB) string {
	t.Helper()
	page, err := os.ReadFile("../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(page), "\r\n", "\n")
}

// examples returns the JSON that the protocol's page gives for each kind.
func examples(t testing.TB) map[Kind][]byte {
	t.Helper()
	found := map[Kind][]byte{}
	for _, match := range exampleFence.FindAllStringSubmatch(protocolPage(t), -1) {
		if found[Kind(match[1])] != nil {
			t.Fatalf("%s has two examples", match[1])
		}
		found[Kind(match[1])] = []byte(match[2])
	}
	return found
}

func jsonTree(t testing.TB, data []byte) (tree map[string]any) {
	t.Helper()
	if err := json.Unmarshal(data, &tree); err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestEveryKindHasAnExample(t *testing.T) {
	found := examples(t)
	for kind := range types {
		if found[kind] == nil {
			t.Errorf("docs/protocol.md has no example of %s", kind)
		}
	}
	if fences := strings.Count(protocolPage(t), "```json"); fences != len(found) {
		t.Errorf("%d of the page's %d JSON fences are marked as examples", len(found), fences)
	}
}

func TestExamplesRoundTrip(t *testing.T) {
	for kind, example := range examples(t) {
		t.Run(string(kind), func(t *testing.T) {
			server, m, err := Decode(kind.On("eu.lobby"), example)
			if err != nil {
				t.Fatal(err)
			}
			subject, data, err := Encode(server, m)
			if err != nil {
				t.Fatal(err)
			}
			if want := "rtp.eu=2Elobby." + string(kind); subject != want {
				t.Errorf("subject = %q, want %q", subject, want)
			}
			if diff := cmp.Diff(jsonTree(t, example), jsonTree(t, data)); diff != "" {
				t.Errorf("the page (-) and the codec (+) differ:\n%s", diff)
			}
		})
	}
}

func TestExampleSampleIsThePillarDescribed(t *testing.T) {
	_, m, err := Decode("rtp.s.bridge.completion", examples(t)["bridge.completion"])
	if err != nil {
		t.Fatal(err)
	}
	sample := m.(*Completion).Sample
	var runs []string
	err = sample.Blocks.EachRun(sample.BlockCells(), func(_, length, index int) {
		runs = append(runs, fmt.Sprint(length, " ", sample.Blocks.Palette[index]))
	})
	want := []string{"3 minecraft:dirt", "1 minecraft:grass_block[snowy=false]", "4092 minecraft:air"}
	if diff := cmp.Diff(want, runs); diff != "" || err != nil {
		t.Errorf("error %v, runs:\n%s", err, diff)
	}
	if bytes := fmt.Sprintf("`% X`", sample.Blocks.Runs); !strings.Contains(protocolPage(t), bytes) {
		t.Errorf("the page does not spell the runs as %s", bytes)
	}
}

func TestPageEscapesNamesAsTheCodecDoes(t *testing.T) {
	for _, name := range []string{"survival-2", "eu.lobby", "café *"} {
		if row := fmt.Sprintf("| `%s` | `%s` |", name, Escape(name)); !strings.Contains(protocolPage(t), row) {
			t.Errorf("the page lacks the row %s", row)
		}
	}
}

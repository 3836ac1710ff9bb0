package messages

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/landfall-rtp/landfall/test/seeded"
)

// amended returns the example of a kind with the value at a dotted path replaced.
// A step into a list takes its first element.
func amended(t *testing.T, kind Kind, path string, value any) []byte {
	t.Helper()
	tree := jsonTree(t, examples(t)[kind])
	node, steps := tree, strings.Split(path, ".")
	for _, step := range steps[:len(steps)-1] {
		child := node[step]
		if list, ok := child.([]any); ok {
			child = list[0]
		}
		node = child.(map[string]any)
	}
	node[steps[len(steps)-1]] = value
	data, err := json.Marshal(tree)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAMalformedMessageNamesItsFault(t *testing.T) {
	world := jsonTree(t, examples(t)["bridge.hello"])["worlds"].([]any)[0]
	for _, c := range []struct {
		kind  Kind
		path  string
		value any
		want  string
	}{
		{"cmd.announce", "v", nil, "v is missing"},
		{"cmd.announce", "id", "", "id is empty"},
		{"cmd.announce", "id", strings.Repeat("x", MaxNameLength+1), "limit is 128"},
		{"cmd.announce", "boot", "a\nb", "control character"},
		{"cmd.announce", "ttlMs", -1, "ttlMs"},
		{"cmd.announce", "sentAtMs", int64(1) << 50, "sentAtMs"},
		{"cmd.announce", "sentAtMs", "soon", "sentAtMs"},
		{"cmd.configure", "maxGenerations", 0, "maxGenerations"},
		{"cmd.renew", "world", nil, "world is empty"},
		{"cmd.release", "world", nil, "world is empty"},
		{"cmd.chunk", "reservation", nil, "reservation"},
		{"cmd.chunk", "chunk.x", 1_875_000, "outside any world"},
		{"cmd.biomes", "chunks", make([]struct{}, MaxLookupChunks+1), "more than 256"},
		{"cmd.move", "spot.z", -30_000_000, "outside any world"},
		{"cmd.move", "head", "", "missing"},
		{"cmd.end", "outcome", "won", "won"},
		{"cmd.teleport", "player", nil, "player is missing"},
		{"cmd.teleport", "origin", Origin{Server: "lobby"}, "origin.request"},
		{"bridge.hello", "protocol.min", 2, "not a range"},
		{"bridge.hello", "worlds", []any{world, world}, "twice"},
		{"bridge.hello", "worlds", slices.Repeat([]any{world}, MaxWorlds+1), "more than 256"},
		{"bridge.hello", "worlds.maxY", -65, "do not fit"},
		{"bridge.hello", "worlds.maxY", 4000, "do not fit"},
		{"bridge.hello", "worlds.border.size", 0, "border"},
		{"bridge.heartbeat", "tick.mspt", -1, "tick.mspt"},
		{"bridge.heartbeat", "generations.permit", "", "permit"},
		{"bridge.resident", "bins.chunks", "AAAA", "3 bytes"},
		{"bridge.request", "region", nil, "region is empty"},
		{"bridge.request", "biomes", slices.Repeat([]string{"b"}, MaxQueryBiomes+1), "more than 32"},
		{"bridge.completion", "sample.minY", 65, "multiples of 16"},
		{"bridge.completion", "sample.height", 32, "cover 4096 of 8192"},
		{"bridge.completion", "sample.height", 1 << 30, "do not fit"},
		{"bridge.completion", "sample.biomes.palette", nil, "outside a palette"},
		{"bridge.completion", "sample.biomes.palette", []string{""}, "empty or overlong"},
		{"bridge.completion", "sample.biomes.runs", []byte{64}, "cut short"},
		{"bridge.completion", "cost.syncMs", -0.5, "cost.syncMs"},
		{"bridge.ask.history", "arrival.agoMs", -1, "agoMs"},
	} {
		_, m, err := Decode(c.kind.On("s"), amended(t, c.kind, c.path, c.value))
		if m != nil || !errors.Is(err, ErrMalformed) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with a bad %s: got %v, want it to say %q", c.kind, c.path, err, c.want)
		}
	}
}

func TestValuesAtTheLimitsPass(t *testing.T) {
	for _, c := range []struct {
		kind  Kind
		path  string
		value any
	}{
		{"cmd.announce", "addedLater", map[string]int{"a": 1}},
		{"cmd.announce", "id", strings.Repeat("é", MaxNameLength/2)},
		{"cmd.chunk", "chunk.x", -1_874_999},
		{"cmd.end", "reason", "added-later"},
		{"cmd.biomes", "chunks", make([]struct{}, MaxLookupChunks)},
		{"bridge.hello", "worlds.maxY", 3999},
		{"bridge.completion", "status", "added-later"},
	} {
		if _, _, err := Decode(c.kind.On("s"), amended(t, c.kind, c.path, c.value)); err != nil {
			t.Errorf("%s with %s: %v", c.kind, c.path, err)
		}
	}
}

func TestErrorsCanBeToldApart(t *testing.T) {
	announce := examples(t)["cmd.announce"]
	for _, c := range []struct {
		subject string
		data    []byte
		want    error
	}{
		{"rtp.s.cmd.added-later", announce, ErrUnknownKind},
		{"rtp.s.cmd.announce", append(bytes.Repeat([]byte(" "), MaxSize), announce...), ErrTooLarge},
		{"rtp.s.cmd.announce", []byte("null"), ErrMalformed},
		{"rtp.s.cmd.announce", nil, ErrMalformed},
		{"rtp..cmd.announce", announce, ErrMalformed},
		{"rtp.=73.cmd.announce", announce, ErrMalformed},
		{"other.s.cmd.announce", announce, ErrMalformed},
	} {
		if _, _, err := Decode(c.subject, c.data); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.subject, err, c.want)
		}
	}
	if _, _, err := Encode("s", &NoticeEvent{Text: strings.Repeat("x", MaxSize)}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("encoding a huge message: %v", err)
	}
}

func TestAnotherVersionStillNamesItsSender(t *testing.T) {
	server, m, err := Decode("rtp.s.bridge.hello", []byte(`{"worlds": "reshaped", "v": 2, "boot": "b"}`))
	if hello, _ := m.(*Hello); !errors.Is(err, ErrVersion) || server != "s" || hello == nil || hello.Boot != "b" {
		t.Errorf("got %q, %+v, %v", server, m, err)
	}
}

func TestFencesOrderByEpochFirst(t *testing.T) {
	ordered := []Fence{{}, {1, 9}, {1, 10}, {2, 1}}
	for i, f := range ordered {
		for j, g := range ordered {
			if got, want := f.Compare(g), min(max(i-j, -1), 1); got != want {
				t.Errorf("%v against %v = %d, want %d", f, g, got, want)
			}
		}
	}
}

// checkDecode holds that whatever is accepted can be sent on, and then stays the same.
func checkDecode(t rapid.TB, subject string, data []byte) {
	server, m, err := Decode(subject, data)
	if err != nil {
		if !slices.ContainsFunc([]error{ErrMalformed, ErrTooLarge, ErrUnknownKind, ErrVersion}, func(e error) bool { return errors.Is(err, e) }) {
			t.Fatalf("an error of no known sort: %v", err)
		}
		return
	}
	again, first, err := Encode(server, m)
	if errors.Is(err, ErrTooLarge) {
		return
	}
	if err != nil || again != subject {
		t.Fatalf("encoding gave %q, %v", again, err)
	}
	if _, m, err = Decode(subject, first); err != nil {
		t.Fatalf("%s was accepted, but not as %s: %v", data, first, err)
	}
	if _, second, _ := Encode(server, m); !bytes.Equal(first, second) {
		t.Fatalf("%s became %s", first, second)
	}
}

func TestSplicedExamplesAreRefusedOrStable(t *testing.T) {
	splices := rapid.SampledFrom([]string{"", "0", "-", "9999999999", "e99", "null", `"`, `\u0000`, "[", "{}", "é", "\xff"})
	for kind, example := range examples(t) {
		t.Run(string(kind), rapid.MakeCheck(func(t *rapid.T) {
			from := rapid.IntRange(0, len(example)).Draw(t, "from")
			to := min(from+rapid.IntRange(0, 4).Draw(t, "cut"), len(example))
			checkDecode(t, kind.On("s"), slices.Concat(example[:from], []byte(splices.Draw(t, "splice")), example[to:]))
		}))
	}
}

func FuzzDecode(f *testing.F) {
	for kind, example := range examples(f) {
		f.Add(kind.On("eu.lobby"), example)
	}
	f.Fuzz(func(t *testing.T, subject string, data []byte) { checkDecode(t, subject, data) })
}

package messages

import (
	"regexp"
	"testing"

	"pgregory.net/rapid"
)

var safeToken = regexp.MustCompile(`^([A-Za-z0-9_-]|=[0-9A-F]{2})*$`)

// checkEscape takes text both as a name and as a token.
func checkEscape(t rapid.TB, text string) {
	token := Escape(text)
	if back, err := Unescape(token); !safeToken.MatchString(token) || back != text || err != nil {
		t.Fatalf("%q became %q, and then %q, %v", text, token, back, err)
	}
	if name, err := Unescape(text); err == nil && Escape(name) != text {
		t.Fatalf("%q is a second spelling of %q", text, name)
	}
	server, kind, err := ParseSubject(Kind("bridge.ask.route").On(text))
	if valid := CheckName("server", text) == nil; valid != (err == nil) || valid && (server != text || kind != "bridge.ask.route") {
		t.Fatalf("the subject for %q gave %q, %q, %v", text, server, kind, err)
	}
}

func TestAnyTextEscapesToOneToken(t *testing.T) {
	texts := rapid.OneOf(rapid.String(), rapid.StringMatching(`[=.*> 2EeAa4]{0,8}`))
	rapid.Check(t, func(t *rapid.T) { checkEscape(t, texts.Draw(t, "text")) })
}

func TestOtherSpellingsAreRefused(t *testing.T) {
	for _, token := range []string{"=", "=2", "=2e", "=41", "=+1", "=GG", "a.b", "é", "*"} {
		if text, err := Unescape(token); err == nil {
			t.Errorf("%q was taken for %q", token, text)
		}
	}
}

func FuzzEscape(f *testing.F) {
	for _, seed := range []string{"", "survival", "eu.lobby", "=2E", "=2", "café *", "\xff\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkEscape(t, text) })
}

package messages

import (
	"fmt"
	"strconv"
	"strings"
)

// Kind is the part of a subject after the server's name, such as "cmd.move".
type Kind string

// Wildcards over kinds, for subscribing.
const (
	// AllReports is what every worker hears from a bridge.
	AllReports Kind = "bridge.*"
	// AllAsks is what any one worker may answer.
	AllAsks     Kind = "bridge.ask.*"
	AllCommands Kind = "cmd.*"
	AllEvents   Kind = "events.*"
)

// On returns the subject for k on one server.
func (k Kind) On(server string) string { return "rtp." + Escape(server) + "." + string(k) }

// Anywhere returns the subject for k on every server.
func (k Kind) Anywhere() string { return "rtp.*." + string(k) }

// ParseSubject is the inverse of [Kind.On].
func ParseSubject(subject string) (server string, kind Kind, err error) {
	rest, ours := strings.CutPrefix(subject, "rtp.")
	token, tail, whole := strings.Cut(rest, ".")
	if !ours || !whole {
		return "", "", fmt.Errorf("subject %q is not of the form rtp.<server>.<kind>", subject)
	}
	if server, err = Unescape(token); err != nil {
		return "", "", err
	}
	return server, Kind(tail), CheckName("server", server)
}

// Escape makes any text safe as one token of a subject or of a key. Letters,
// digits, "_" and "-" stay; any other byte becomes "=" and two upper-case hex digits.
func Escape(text string) string {
	const hex = "0123456789ABCDEF"
	var b strings.Builder
	b.Grow(len(text))
	for _, c := range []byte(text) {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '-' {
			b.WriteByte(c)
		} else {
			b.Write([]byte{'=', hex[c>>4], hex[c&15]})
		}
	}
	return b.String()
}

// Unescape is the inverse of [Escape]. It refuses any other spelling of the
// same text, so that two tokens can never name one server.
func Unescape(token string) (string, error) {
	text := make([]byte, 0, len(token))
	for i := 0; i < len(token); i++ {
		c := token[i]
		if c == '=' && i+2 < len(token) {
			if v, err := strconv.ParseUint(token[i+1:i+3], 16, 8); err == nil {
				c, i = byte(v), i+2
			}
		}
		text = append(text, c)
	}
	if Escape(string(text)) != token {
		return "", fmt.Errorf("token %q is not escaped as the protocol requires", token)
	}
	return string(text), nil
}

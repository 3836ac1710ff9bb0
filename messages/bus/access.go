package bus

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"strings"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/landfall-rtp/landfall/messages"
)

// ObserverUser is the user that may only follow events.
const ObserverUser = "observer"

const bridgePrefix = "bridge-"

// BridgeUser returns the user as which a server's bridge logs in.
func BridgeUser(serverName string) string { return bridgePrefix + messages.Escape(serverName) }

// Password returns a user's password on the embedded server that has this
// token. It is derived, so there is no list of users to keep, and it reveals
// neither the token nor another user's password.
func Password(token, user string) string {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte("landfall password 1\x00" + user))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// gate admits clients to the embedded server. The token allows everything, and
// a password only its user's subjects.
type gate struct{ token string }

func (g gate) Check(c server.ClientAuthentication) bool {
	login := c.GetOpts()
	if login.Username == "" {
		return same(login.Token, g.token)
	}
	rights := rightsOf(login.Username)
	if rights == nil || !same(login.Password, Password(g.token, login.Username)) {
		return false
	}
	c.RegisterUser(&server.User{Username: login.Username, Permissions: rights})
	return true
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// rightsOf returns nil for a name that is no user's.
func rightsOf(user string) *server.Permissions {
	if user == ObserverUser {
		return &server.Permissions{
			Publish:   &server.SubjectPermission{Deny: []string{">"}},
			Subscribe: &server.SubjectPermission{Allow: []string{messages.AllEvents.Anywhere()}},
		}
	}
	escaped, isBridge := strings.CutPrefix(user, bridgePrefix)
	name, err := messages.Unescape(escaped)
	if !isBridge || err != nil || messages.CheckName("server", name) != nil {
		return nil
	}
	return &server.Permissions{
		Publish:   &server.SubjectPermission{Allow: []string{messages.Kind("bridge.>").On(name)}},
		Subscribe: &server.SubjectPermission{Allow: []string{messages.AllCommands.On(name)}},
	}
}

// Package bus connects Landfall to NATS: to a server that it embeds, or to an
// external one. No error or log line from this package holds a secret.
package bus

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Values for [Options.Listen].
const (
	DefaultListen = "127.0.0.1:4222"
	// ListenNone opens no port, so only [Server.Connect] reaches the server.
	ListenNone = "none"
)

// minTokenLength applies to a token chosen for the embedded server. Every
// bridge holds a password derived from it, and could guess a short one offline.
const minTokenLength = 16

// Options say which NATS to use, and how to log in to it.
type Options struct {
	// URL lists an external NATS's servers, with commas between. Empty means
	// the embedded server.
	URL string
	// Token logs in to an external NATS, or replaces the token that the
	// embedded server makes for itself.
	Token               string
	User, Password      string
	CredsFile, NKeyFile string
	TLS                 TLS
	// Listen is the embedded server's address. Port 0 picks a free port.
	Listen string
	// Replicas is the number of copies that JetStream keeps. 0 means 1.
	Replicas int
}

// TLS names PEM files. The certificate and key are the client's own towards an
// external NATS, and the server's when it is embedded.
type TLS struct{ CAFile, CertFile, KeyFile string }

// String names the NATS that o means, so that printing o shows no secret.
func (o Options) String() string {
	if o.URL == "" {
		return "the embedded NATS server"
	}
	return "NATS at " + o.PublicURL()
}

// PublicURL is o.URL without user names and passwords, or empty if o.URL is not valid.
func (o Options) PublicURL() string {
	servers, _ := o.servers()
	public := make([]string, len(servers))
	for i, u := range servers {
		public[i] = u.Scheme + "://" + u.Host + u.EscapedPath()
	}
	return strings.Join(public, ",")
}

// Validate reports the first setting that cannot work, by its config key. It opens no file.
func (o Options) Validate() error {
	if _, err := o.servers(); err != nil {
		return err
	}
	if _, _, err := o.listenAddress(); err != nil {
		return err
	}
	logins := slices.DeleteFunc([]string{o.Token, o.User, o.CredsFile, o.NKeyFile}, func(s string) bool { return s == "" })
	embedded := o.URL == ""
	switch {
	case o.Replicas < 0 || o.Replicas > 5:
		return fmt.Errorf("nats.replicas is %d; use 1 for one server, and 3 or 5 for a cluster", o.Replicas)
	case len(logins) > 1:
		return errors.New("nats has more than one login; keep one of token, user, credsFile and nkeyFile")
	case (o.User == "") != (o.Password == ""):
		return errors.New("nats.user and nats.password go together; set both or neither")
	case (o.TLS.CertFile == "") != (o.TLS.KeyFile == ""):
		return errors.New("nats.tls.certFile and nats.tls.keyFile go together; set both or neither")
	case embedded && len(logins) > 0 && o.Token == "":
		return errors.New("nats.user, credsFile and nkeyFile log in to an external NATS; set nats.url, or remove them to use the embedded server")
	case embedded && o.Token != "" && len(o.Token) < minTokenLength:
		return fmt.Errorf("nats.token is too short for the embedded server; use %d characters or more, or remove it to have one made", minTokenLength)
	case embedded && o.TLS.CAFile != "" && o.TLS.CertFile == "":
		return errors.New("nats.tls.caFile alone does not encrypt the embedded server; add certFile and keyFile, or set nats.url")
	case embedded && o.Replicas > 1:
		return errors.New("nats.replicas above 1 needs a NATS cluster; set nats.url")
	}
	return nil
}

// servers parses o.URL. Its errors quote none of the text, because in a
// malformed URL any part may be a password.
func (o Options) servers() ([]*url.URL, error) {
	if o.URL == "" {
		return nil, nil
	}
	var servers []*url.URL
	for i, text := range strings.Split(o.URL, ",") {
		if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
			text = "nats://" + text
		}
		u, err := url.Parse(text)
		if err != nil || u.Hostname() == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) ||
			strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
			return nil, fmt.Errorf("nats.url: address %d is not of the form nats://host:port or tls://host:port; a password belongs in nats.password", i+1)
		}
		servers = append(servers, u)
	}
	return servers, nil
}

func (o Options) listenAddress() (host string, port int, err error) {
	if o.Listen == ListenNone {
		return "", 0, nil
	}
	host, digits, splitErr := net.SplitHostPort(cmp.Or(o.Listen, DefaultListen))
	n, portErr := strconv.ParseUint(digits, 10, 16)
	if splitErr != nil || portErr != nil || strings.ContainsAny(host, "@/") {
		return "", 0, fmt.Errorf("nats.listen is not a host and a port, such as %s", DefaultListen)
	}
	return cmp.Or(host, "0.0.0.0"), int(n), nil
}

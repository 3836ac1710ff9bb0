package bus

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"

	"github.com/landfall-rtp/landfall/messages"
)

// ErrUnreachable means that no NATS server answered, which may soon change.
var ErrUnreachable = errors.New("no server answers")

// Dial connects to o.URL, or else to the embedded server that runs on dataDir.
// The first attempt must succeed. After that the connection restores itself
// without limit, and while it is down a publish fails rather than arrive late.
func Dial(name, dataDir string, o Options, log zerolog.Logger) (*nats.Conn, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	embedded := o.URL == ""
	o, err := Locate(dataDir, o)
	if err != nil {
		return nil, err
	}
	login, err := o.login(embedded)
	if err != nil {
		return nil, err
	}
	nc, err := nats.Connect(o.URL, append(clientOptions(name, log), login...)...)
	if err != nil {
		return nil, fmt.Errorf("connecting to %v: %w", o, explain(err))
	}
	return nc, nil
}

// Await is [Dial] for a worker, which may start before NATS does. It tries
// again for as long as no server answers, until ctx ends.
func Await(ctx context.Context, name, dataDir string, o Options, log zerolog.Logger) (*nats.Conn, error) {
	for first := true; ; first = false {
		nc, err := Dial(name, dataDir, o, log)
		if !errors.Is(err, ErrUnreachable) {
			return nc, err
		}
		if first {
			log.Warn().Err(err).Msg("waiting for NATS")
		}
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(reconnectWait):
		}
	}
}

// Locate fills in the URL and the token of the embedded server that runs on
// dataDir, unless o names an external NATS. It can fail with [ErrNotRunning].
func Locate(dataDir string, o Options) (_ Options, err error) {
	if o.URL != "" {
		return o, nil
	}
	if o.URL, err = folder(dataDir).address(); err != nil {
		return Options{}, err
	}
	if o.Token == "" {
		if o.Token, err = folder(dataDir).read(tokenFile); err != nil {
			return Options{}, fmt.Errorf("reading the worker's token: %w; pass the --config that 'landfall serve' was given", err)
		}
	}
	return o, nil
}

// Publish sends m on its subject for one server.
func Publish(nc *nats.Conn, server string, m messages.Message) error {
	subject, data, err := messages.Encode(server, m)
	if err != nil {
		return err
	}
	if err := nc.Publish(subject, data); err != nil {
		return fmt.Errorf("publishing %s: %w", subject, err)
	}
	return nil
}

func (o Options) login(embedded bool) ([]nats.Option, error) {
	opts := []nats.Option{nats.Token(o.Token), nats.UserInfo(o.User, o.Password)}
	if o.CredsFile != "" {
		// The client would report a bad file only in the middle of a handshake.
		if _, err := nats.NkeyOptionFromSeed(o.CredsFile); err != nil {
			return nil, fmt.Errorf("loading nats.credsFile: %w", err)
		}
		opts = append(opts, nats.UserCredentials(o.CredsFile))
	}
	if o.NKeyFile != "" {
		nkey, err := nats.NkeyOptionFromSeed(o.NKeyFile)
		if err != nil {
			return nil, fmt.Errorf("loading nats.nkeyFile: %w", err)
		}
		opts = append(opts, nkey)
	}
	if embedded && o.TLS.CertFile != "" {
		return append(opts, trustOwn(o.TLS)), nil
	}
	if o.TLS.CAFile != "" {
		opts = append(opts, nats.RootCAs(o.TLS.CAFile))
	}
	if o.TLS.CertFile != "" {
		opts = append(opts, nats.ClientCert(o.TLS.CertFile, o.TLS.KeyFile))
	}
	return opts, nil
}

// trustOwn accepts the embedded server's certificate and no other. It is
// reached on loopback, which a certificate rarely names.
func trustOwn(files TLS) nats.Option {
	return func(o *nats.Options) error {
		cert, err := tls.LoadX509KeyPair(files.CertFile, files.KeyFile)
		if err != nil {
			return fmt.Errorf("loading nats.tls.certFile and keyFile: %w", err)
		}
		config := &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
		config.RootCAs.AddCert(cert.Leaf)
		if names := cert.Leaf.DNSNames; len(names) > 0 {
			config.ServerName = strings.Replace(names[0], "*", "any", 1)
		} else if ips := cert.Leaf.IPAddresses; len(ips) > 0 {
			config.ServerName = ips[0].String()
		}
		return nats.Secure(config)(o)
	}
}

// explain adds the remedy to a failure to connect.
func explain(err error) error {
	op, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, nats.ErrAuthorization):
		return fmt.Errorf("%w; check the token, user, password or key in the nats settings", err)
	case untrusted:
		return fmt.Errorf("%w; check nats.tls.caFile, and that the certificate names this host", err)
	case errors.Is(err, nats.ErrTLS):
		return fmt.Errorf("%w; check the files under nats.tls", err)
	case errors.Is(err, nats.ErrNoServers), errors.Is(err, io.EOF), op != nil && (op.Op == "dial" || op.Timeout()):
		return fmt.Errorf("%w (%w); check that NATS is running there", ErrUnreachable, err)
	}
	return err
}

const reconnectWait = 200 * time.Millisecond

func clientOptions(name string, log zerolog.Logger) []nats.Option {
	// A fault such as a missing permission recurs with every message.
	faults := log.Sample(&zerolog.BurstSampler{Burst: 5, Period: 10 * time.Second})
	return []nats.Option{
		nats.Name(name),
		nats.Timeout(5 * time.Second),
		nats.MaxReconnects(-1),
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(reconnectWait),
		nats.ReconnectJitter(reconnectWait/2, reconnectWait/2),
		nats.ReconnectBufSize(-1),
		// A frozen server is left within 6 s, well inside a cluster's lease.
		nats.PingInterval(2 * time.Second),
		nats.MaxPingsOutstanding(2),
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			log.Warn().Err(err).Msg("lost the connection to NATS; reconnecting")
		}),
		nats.ReconnectHandler(func(nc *nats.Conn) {
			log.Info().Str("address", nc.ConnectedAddr()).Msg("reconnected to NATS")
		}),
		nats.ErrorHandler(func(_ *nats.Conn, sub *nats.Subscription, err error) { logFault(faults, sub, err) }),
	}
}

// logFault reports what NATS says only asynchronously. To the code that caused
// it, each of these looks like silence.
func logFault(log zerolog.Logger, sub *nats.Subscription, err error) {
	event := log.Error().Err(err)
	if sub != nil {
		event = event.Str("subject", sub.Subject)
	}
	switch {
	case errors.Is(err, nats.ErrSlowConsumer):
		event.Msg("messages were dropped because this process reads them too slowly")
	case errors.Is(err, nats.ErrPermissionViolation):
		event.Msg("NATS refused a subject; check this user's permissions")
	case errors.Is(err, nats.ErrAuthorization), errors.Is(err, nats.ErrAuthExpired), errors.Is(err, nats.ErrAuthRevoked):
		event.Msg("NATS refused the login; check the nats settings")
	default:
		event.Msg("NATS reported an error")
	}
}

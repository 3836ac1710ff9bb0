package bus_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/landfall-rtp/landfall/messages/bus"
	"github.com/landfall-rtp/landfall/messages/bus/bustest"
)

// external starts a NATS server that is not Landfall's own, and returns its URL.
func external(t *testing.T, opts *server.Options) string {
	opts.Host, opts.Port, opts.NoSigs, opts.AuthTimeout, opts.TLSTimeout = "127.0.0.1", server.RANDOM_PORT, true, 30, 30
	s := must(server.NewServer(opts))
	s.Start()
	t.Cleanup(s.Shutdown)
	return s.ClientURL()
}

func file(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	must(0, os.WriteFile(path, data, 0o600))
	return path
}

func dial(o bus.Options) error {
	nc, err := bus.Dial("test", "", o, quiet)
	if err == nil {
		defer nc.Close()
		err = nc.Flush()
	}
	return err
}

func windows(text []byte) []byte { return []byte(strings.ReplaceAll(string(text)+"\n", "\n", "\r\n")) }

func TestNKey(t *testing.T) {
	user := must(nkeys.CreateUser())
	url := external(t, &server.Options{Nkeys: []*server.NkeyUser{{Nkey: must(user.PublicKey())}}})
	must(0, dial(bus.Options{URL: url, NKeyFile: file(t, must(user.Seed()))}))
	must(0, dial(bus.Options{URL: url, NKeyFile: file(t, windows(must(user.Seed())))}))

	wantError(t, dial(bus.Options{URL: url, NKeyFile: file(t, must(must(nkeys.CreateUser()).Seed()))}), "check the token")
	wantError(t, dial(bus.Options{URL: url, NKeyFile: file(t, []byte("nonsense"))}), "nats.nkeyFile")
}

func TestCredentialsFile(t *testing.T) {
	operator, account := must(nkeys.CreateOperator()), must(nkeys.CreateAccount())
	accounts := &server.MemAccResolver{}
	id := must(account.PublicKey())
	must(0, accounts.Store(id, must(jwt.NewAccountClaims(id).Encode(operator))))
	url := external(t, &server.Options{TrustedKeys: []string{must(operator.PublicKey())}, AccountResolver: accounts})
	creds := func(issuer nkeys.KeyPair) []byte {
		user := must(nkeys.CreateUser())
		return must(jwt.FormatUserConfig(must(jwt.NewUserClaims(must(user.PublicKey())).Encode(issuer)), must(user.Seed())))
	}
	must(0, dial(bus.Options{URL: url, CredsFile: file(t, creds(account))}))
	must(0, dial(bus.Options{URL: url, CredsFile: file(t, windows(creds(account)))}))

	wantError(t, dial(bus.Options{URL: url, CredsFile: file(t, creds(must(nkeys.CreateAccount())))}), "check the token")
	wantError(t, dial(bus.Options{URL: url, CredsFile: filepath.Join(t.TempDir(), "absent")}), "nats.credsFile")
	wantError(t, dial(bus.Options{URL: url, CredsFile: file(t, []byte("nonsense"))}), "nats.credsFile")
}

// authority makes a certificate authority, and returns a way to issue from it.
func authority(t *testing.T) (issue func(x509.Certificate) bus.TLS) {
	sign := func(cert, parent *x509.Certificate, key, parentKey *ecdsa.PrivateKey) string {
		cert.NotAfter = time.Now().Add(time.Hour)
		der := must(x509.CreateCertificate(rand.Reader, cert, parent, key.Public(), parentKey))
		return file(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
	}
	caKey := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	ca := &x509.Certificate{Subject: pkix.Name{CommonName: "test"}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}
	caFile := sign(ca, ca, caKey, caKey)
	return func(cert x509.Certificate) bus.TLS {
		key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
		keyFile := file(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}))
		return bus.TLS{CAFile: caFile, CertFile: sign(&cert, ca, key, caKey), KeyFile: keyFile}
	}
}

var loopback = x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}

func TestMutualTLS(t *testing.T) {
	issue := authority(t)
	own, client := issue(loopback), issue(x509.Certificate{Subject: pkix.Name{CommonName: "worker"}})
	url := external(t, &server.Options{
		TLSVerify: true,
		TLSConfig: must(server.GenTLSConfig(&server.TLSConfigOpts{CaFile: own.CAFile, CertFile: own.CertFile, KeyFile: own.KeyFile, Verify: true})),
	})
	must(0, dial(bus.Options{URL: url, TLS: client}))

	if dial(bus.Options{URL: url, TLS: bus.TLS{CAFile: own.CAFile}}) == nil {
		t.Error("connected without a certificate")
	}
	wantError(t, dial(bus.Options{URL: url, TLS: authority(t)(loopback)}), "check nats.tls.caFile")
	wantError(t, dial(bus.Options{URL: external(t, &server.Options{}), TLS: client}), "secure connection not available")
}

func TestEmbeddedTLS(t *testing.T) {
	for _, cert := range []x509.Certificate{loopback, {DNSNames: []string{"*.landfall.example"}}} {
		dir, o := t.TempDir(), bus.Options{Listen: anyPort.Listen, TLS: authority(t)(cert)}
		srv := must(bus.Embed(dir, o, quiet))
		t.Cleanup(srv.Close)
		must(0, bustest.Connect(t, srv).Flush())
		nc := must(bus.Dial("test", dir, o, quiet))
		must(nc.TLSConnectionState())
		nc.Close()

		outsider := bus.Options{URL: srv.URL(), Token: srv.Token(), TLS: bus.TLS{CAFile: o.TLS.CAFile}}
		if err := dial(outsider); (err == nil) != (cert.DNSNames == nil) {
			t.Errorf("with a certificate for %v%v: %v", cert.DNSNames, cert.IPAddresses, err)
		}
	}
}

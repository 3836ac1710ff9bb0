package bus_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"

	"github.com/landfall-rtp/landfall/messages/bus"
	"github.com/landfall-rtp/landfall/messages/bus/bustest"
)

func TestInProcessServerRunsOnVirtualTime(t *testing.T) {
	bustest.Bubble(t, func(t *testing.T) {
		js := must(jetstream.New(bustest.Connect(t, bustest.StartInProcess(t))))
		kv := must(js.CreateKeyValue(t.Context(), jetstream.KeyValueConfig{Bucket: "b", TTL: time.Minute}))
		must(kv.Put(t.Context(), "k", nil))
		time.Sleep(59 * time.Second)
		must(kv.Get(t.Context(), "k"))
		time.Sleep(2 * time.Second)
		if _, err := kv.Get(t.Context(), "k"); err == nil {
			t.Error("the key outlived its minute")
		}
	})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// logBuffer collects a log that several goroutines write.
type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

var (
	anyPort = bus.Options{Listen: "127.0.0.1:0"}
	quiet   = zerolog.Nop()
)

func TestTokenIsMadeOnceAndKeptPrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "data")
	var log logBuffer
	first := must(bus.Embed(dir, anyPort, zerolog.New(&log).Level(zerolog.InfoLevel)))
	first.Close()
	if log.String() != "" {
		t.Errorf("a healthy run logged:\n%s", &log)
	}
	path := filepath.Join(dir, "token")
	private := func() {
		t.Helper()
		if mode := must(os.Stat(path)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("the token's mode is %v", mode)
		}
	}
	private()

	// As an editor on Windows and a careless copy would leave it.
	must(0, os.WriteFile(path, []byte("\ufeff"+first.Token()+"\r\n"), 0o600))
	must(0, os.Chmod(path, 0o644))
	second := bustest.StartAt(t, dir, anyPort.Listen)
	if second.Token() != first.Token() || bustest.Start(t).Token() == first.Token() {
		t.Error("the token does not belong to the data folder")
	}
	private()

	second.Close()
	must(0, os.WriteFile(path, nil, 0o600))
	_, err := bus.Embed(dir, anyPort, quiet)
	wantError(t, err, "too short to be a token")
}

func TestSecondServerIsRefusedAndTheFirstUnharmed(t *testing.T) {
	dir, other := t.TempDir(), t.TempDir()
	first := bustest.StartAt(t, dir, anyPort.Listen)
	_, err := bus.Embed(dir, anyPort, quiet)
	wantError(t, err, "another worker is using the data folder")

	_, err = bus.Embed(other, bus.Options{Listen: strings.TrimPrefix(first.URL(), "nats://")}, quiet)
	wantError(t, err, "choose another address with --listen")

	bustest.StartAt(t, other, anyPort.Listen)
	must(bus.Dial("test", dir, bus.Options{}, quiet)).Close()
}

func TestAddressLeftByAKilledServerIsNotUsed(t *testing.T) {
	dir := t.TempDir()
	bustest.StartAt(t, dir, anyPort.Listen).Close()
	must(0, os.WriteFile(filepath.Join(dir, "address"), []byte(bustest.Start(t).URL()), 0o600))
	if _, err := bus.Dial("test", dir, bus.Options{}, quiet); !errors.Is(err, bus.ErrNotRunning) {
		t.Errorf("Dial: %v", err)
	}
}

func TestConfiguredTokenReplacesTheOwn(t *testing.T) {
	dir := t.TempDir()
	bustest.StartAt(t, dir, anyPort.Listen).Close()
	var log logBuffer
	o := bus.Options{Listen: anyPort.Listen, Token: "hunter2-hunter2-hunter2"}
	srv := must(bus.Embed(dir, o, zerolog.New(&log)))
	defer srv.Close()
	must(bus.Dial("test", dir, o, quiet)).Close()

	for _, wrong := range []bus.Options{{}, {Token: o.Token + "!"}, {URL: srv.URL(), User: "observer", Password: o.Token}} {
		_, err := bus.Dial("test", dir, wrong, quiet)
		wantError(t, err, "check the token")
	}
	srv.Close()
	if text := log.String(); !strings.Contains(text, "authentication error") || strings.Contains(text, "hunter2") {
		t.Errorf("log:\n%s", text)
	}
}

// Bridges keep their passwords in their own configs, so these may never change.
func TestPasswordsAreStable(t *testing.T) {
	if got := bus.Password("token", bus.BridgeUser("my server")); got != "a22c17b300fc439b7c55dcacffab8747" {
		t.Errorf("password = %s", got)
	}
}

func BenchmarkIdleServer(b *testing.B) {
	heap := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc) / (1 << 20)
	}
	for b.Loop() {
		before := heap()
		srv := bustest.Start(b)
		b.ReportMetric(heap()-before, "heap-MiB")
		srv.Close()
	}
}

//go:build unix

package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestInstalled installs the last commit in both ways, removes its source, and
// uses each binary from an empty folder.
func TestInstalled(t *testing.T) {
	if os.Getenv("LANDFALL_TEST_INSTALL") == "" {
		t.Skip("it builds the binary three times; set LANDFALL_TEST_INSTALL=1")
	}
	s, dir := thisClone(t), t.TempDir()
	run := func(dir string, env []string, tool string, args ...string) string {
		out, err := output(t.Context(), dir, env, tool, args...)
		check(t, err)
		return out
	}
	release := func(clone string) (sums string) {
		run(dir, nil, "git", "clone", "--quiet", "file://"+s.root, clone)
		return run(filepath.Join(dir, clone), nil, "go", "run", "./deploy/release", "--targets", "host", "--no-jar", "--out", dir)
	}
	// The second clone is of the first, in case of a commit in between.
	sums := release("first")
	s.root = filepath.Join(dir, "first")
	if again := release("second"); again != sums {
		t.Errorf("two clones gave different archives:\n%s%s", sums, again)
	}
	run(s.root, []string{"GOBIN=" + filepath.Join(dir, "bin")}, "go", "install", mainPackage)
	check(t, os.RemoveAll(s.root))
	check(t, os.RemoveAll(filepath.Join(dir, "second")))

	folder := fmt.Sprintf("landfall-%s-%s-%s", s.Version, runtime.GOOS, runtime.GOARCH)
	want := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(must(os.ReadFile(filepath.Join(dir, folder+".tar.gz")))), folder)
	if got := string(must(os.ReadFile(filepath.Join(dir, "SHA256SUMS")))); got != want {
		t.Errorf("SHA256SUMS is %q, want %q", got, want)
	}
	run(dir, nil, "tar", "-xzf", folder+".tar.gz")
	notices := string(must(os.ReadFile(filepath.Join(dir, folder, "THIRD-PARTY.txt"))))
	for _, want := range []string{"= Go: LICENSE", "= github.com/nats-io/nats-server/v2@", ": NOTICE", "= minecraft-data"} {
		if !strings.Contains(notices, want) {
			t.Errorf("the notices lack %q", want)
		}
	}

	for name, folder := range map[string]string{"from the archive": folder, "with go install": "bin"} {
		t.Run(name, func(t *testing.T) {
			u := user{t, filepath.Join(dir, folder, "landfall"), t.TempDir()}
			u.expect(s.Version, "--version")
			u.expect("__start_landfall", "completion", "bash")
			u.expect("--config", "__complete", "serve", "--con")
			u.demo()
			u.serve()
		})
	}
}

// user runs an installed binary in a home of their own, with no other environment.
type user struct {
	*testing.T
	binary, home string
}

func (u user) command(ctx context.Context, args ...string) (cmd *exec.Cmd, log *bytes.Buffer) {
	cmd, log = exec.CommandContext(ctx, u.binary, args...), new(bytes.Buffer)
	cmd.Dir, cmd.Env, cmd.Stderr = u.home, []string{"HOME=" + u.home, "TMPDIR=" + u.home}, log
	return cmd, log
}

func (u user) try(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(u.Context(), 2*time.Minute)
	defer cancel()
	cmd, log := u.command(ctx, args...)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("landfall %v: %w\n%s%s", args, err, out, log)
	}
	return string(out), nil
}

func (u user) expect(want string, args ...string) {
	u.Helper()
	if out, err := u.try(args...); err != nil || !strings.Contains(out, want) {
		u.Errorf("landfall %v did not print %q: %v\n%s", args, want, err, out)
	}
}

func (u user) demo() {
	out, err := u.try("demo", "--fast", "--terrain", "flat", "--teleports", "5", "--concurrency", "1", "--json")
	if err != nil || strings.Count(out, `"outcome":"arrived"`) != 5 {
		u.Errorf("the demo did not move five players: %v\n%s", err, out)
	}
}

// serve runs a worker on free ports, moves a simulated server's players, and stops it as systemd would.
func (u user) serve() {
	check(u.T, os.WriteFile(filepath.Join(u.home, "landfall.yml"), []byte("console: {listen: off}\n"), 0o644))
	worker, log := u.command(u.Context(), "serve", "--config", "landfall.yml", "--listen", "127.0.0.1:0")
	check(u.T, worker.Start())
	defer func() {
		_ = worker.Process.Signal(syscall.SIGTERM) // Wait tells how it ended.
		if err := worker.Wait(); err != nil || u.Failed() {
			u.Errorf("serve ended with %v, after:\n%s", err, log)
		}
	}()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		if _, err := u.try("status"); err == nil {
			break
		} else if time.Now().After(deadline) {
			u.Fatal(err)
		}
	}
	u.expect("bridge-survival", "pair", "survival")
	u.expect(`"arrived"`, "sandbox", "--fast", "--terrain", "flat", "--rate", "5", "--teleports", "5")
}

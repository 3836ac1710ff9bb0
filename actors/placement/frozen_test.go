//go:build unix

package placement

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/bus"
	"github.com/landfall-rtp/landfall/messages/bus/bustest"
)

// The test runs itself again as the worker to freeze.
func TestFrozenProcessStopsItsUnitOnWaking(t *testing.T) {
	const dataEnv = "PLACEMENT_TEST_DATA"
	if dir := os.Getenv(dataEnv); dir != "" {
		reportGrants(t, dir)
		return
	}
	dir := t.TempDir()
	srv := bustest.StartAt(t, dir, "127.0.0.1:0")
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), dataEnv+"="+dir)
	_, err := child.StdinPipe()
	check(t, err)
	stdout, err := child.StdoutPipe()
	check(t, err)
	check(t, child.Start())
	defer func() {
		_ = child.Process.Kill()
		_ = child.Wait()
	}()
	lines := bufio.NewScanner(stdout)
	next := func() (granted bool, fence messages.Fence) {
		if !lines.Scan() {
			t.Fatal("the worker ended")
		}
		n, _ := fmt.Sscanf(lines.Text(), "granted %d %d", &fence.Epoch, &fence.Revision)
		return n == 2, fence
	}
	next()
	check(t, child.Process.Signal(syscall.SIGSTOP))

	fences := make(chan messages.Fence, 16)
	rival, err := Join(t.Context(), bustest.Connect(t, srv), Options{Granted: func(_ Unit, f messages.Fence) { fences <- f }, Revoked: func(Unit) {}})
	check(t, err)
	rival.Offer(worlds(1, true))
	rivals := <-fences
	check(t, rival.Leave(t.Context()))

	check(t, child.Process.Signal(syscall.SIGCONT))
	for {
		if granted, _ := next(); granted {
			t.Fatal("the worker was granted the unit again without having stopped it")
		}
		if _, fence := next(); fence.Compare(rivals) > 0 {
			return
		}
	}
}

func reportGrants(t *testing.T, dir string) {
	nc, err := bus.Dial("frozen", dir, bus.Options{}, zerolog.Nop())
	check(t, err)
	defer nc.Close()
	m, err := Join(t.Context(), nc, Options{
		TTL:     time.Second,
		Granted: func(_ Unit, f messages.Fence) { fmt.Println("granted", f.Epoch, f.Revision) },
		Revoked: func(Unit) { fmt.Println("revoked") },
	})
	check(t, err)
	m.Offer(worlds(1, true))
	_, _ = io.Copy(io.Discard, os.Stdin)
}

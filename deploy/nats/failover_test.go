//go:build unix

package nats_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const serverDirEnv = "NATS_TEST_SERVER_DIR"

// BenchmarkClusterHandover times how long half of 400 units go unserved on the
// shipped cluster, and counts the units that the surviving worker loses
// meanwhile. It runs itself again as each NATS server.
func BenchmarkClusterHandover(b *testing.B) {
	if dir := os.Getenv(serverDirEnv); dir != "" {
		fmt.Fprintln(os.NewFile(3, "url"), run(b, "cluster.conf", dir))
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	b.Run("leave", func(b *testing.B) { handover(b, true, nil) })
	b.Run("kill", func(b *testing.B) { handover(b, false, nil) })
	b.Run("kill, and kill the leader", func(b *testing.B) { handover(b, false, syscall.SIGKILL) })
	b.Run("kill, and freeze the leader", func(b *testing.B) { handover(b, false, syscall.SIGSTOP) })
}

func handover(b *testing.B, clean bool, toLeader os.Signal) {
	var worst time.Duration
	var disturbed int64
	for b.Loop() {
		b.StopTimer()
		servers := map[string]*os.Process{}
		n := clusterOf(b, func() (url string) {
			servers[os.Getenv("NATS_NAME")], url = spawn(b)
			return url
		})
		own, other := n.connect(b, "worker"), n.connect(b, "worker")
		stays, goes := join(b, own, 3, 400), join(b, other, 3, 400)
		goes.await(b, 200)
		stays.await(b, 200)
		stays.revoked.Store(0)
		leader := must(must(jetstream.New(own)).Stream(b.Context(), "KV_landfall-leases")).CachedInfo().Cluster.Leader

		b.StartTimer()
		start := time.Now()
		if clean {
			check(b, goes.Leave(b.Context()))
		}
		other.Close()
		if toLeader != nil {
			check(b, servers[leader].Signal(toLeader))
		}
		stays.await(b, 400)
		worst, disturbed = max(worst, time.Since(start)), disturbed+stays.revoked.Load()
		own.Close()
		for _, s := range servers {
			_ = s.Kill()
		}
	}
	b.ReportMetric(worst.Seconds(), "worst-s")
	b.ReportMetric(float64(disturbed), "disturbed")
}

func spawn(b *testing.B) (_ *os.Process, url string) {
	r, w, err := os.Pipe()
	check(b, err)
	defer r.Close()
	cmd := exec.Command(os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkClusterHandover$")
	cmd.Env, cmd.ExtraFiles = append(os.Environ(), serverDirEnv+"="+b.TempDir()), []*os.File{w}
	must(cmd.StdinPipe())
	check(b, cmd.Start())
	w.Close()
	b.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	must(fmt.Fscanln(r, &url))
	return cmd.Process, url
}

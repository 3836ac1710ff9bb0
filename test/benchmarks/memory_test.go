package benchmarks

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"

	"github.com/landfall-rtp/landfall/actors/control"
	"github.com/landfall-rtp/landfall/deploy/sandbox"
	"github.com/landfall-rtp/landfall/deploy/sandbox/terrain"
	"github.com/landfall-rtp/landfall/messages"
	"github.com/landfall-rtp/landfall/messages/bus"
)

var teleports = flag.Int("teleports", 100_000, "how many teleports BenchmarkSoak makes")

// BenchmarkSoak compares the process after a fifth of its teleports, when the
// caches are full, with the process after them all.
func BenchmarkSoak(b *testing.B) {
	r := inProcess(b, config(meadowsRadius), meadows())
	for b.Loop() {
		var heaps, goroutines [5]float64
		for i := range heaps {
			r.rush(*teleports / len(heaps))
			time.Sleep(3 * time.Second) // for idle actors to stop
			heaps[i], goroutines[i] = liveHeap()/megabyte, float64(runtime.NumGoroutine())
		}
		b.Logf("after each fifth: heap %.1f MB, goroutines %.0f", heaps, goroutines)
		b.ReportMetric(heaps[4]-heaps[0], "MB-grown")
		b.ReportMetric(goroutines[4]-goroutines[0], "goroutines-grown")
	}
}

// BenchmarkIdleServe is `landfall serve` with its own NATS and console, and no server.
func BenchmarkIdleServe(b *testing.B) {
	pid, _ := serve(b, "")
	rest(b, pid)
}

// BenchmarkHundredServers is `landfall serve` with 100 servers of 10 regions
// each. Every region has scanned its ground and served a player. The servers
// run in this process, and so are not counted.
func BenchmarkHundredServers(b *testing.B) {
	const servers, regionsEach, radius = 100, 10, 256
	var config bytes.Buffer
	config.WriteString("regions:\n")
	for i := range regionsEach {
		fmt.Fprintf(&config, "  r%d: {world: 'minecraft:overworld', shape: square, minRadius: %d, maxRadius: %d}\n", i, 10*i, radius-32)
	}
	pid, nc := serve(b, config.String())

	// All see the files of one world, each through links of its own.
	world := sandbox.WorldOptions{Terrain: terrain.Scatter(1, terrain.Mix{Unsafe: 0.4}), Pregenerated: sandbox.Chunks(sandbox.Square(radius), nil)}
	all := []*sandbox.Server{startSandbox(b, nc, "server0", world)}
	world.Source, world.Pregenerated = filepath.Dir(all[0].World("").Folder()), nil
	for len(all) < servers {
		all = append(all, startSandbox(b, nc, fmt.Sprint("server", len(all)), world))
	}
	for _, s := range all {
		must(b, s.WaitReady(b.Context()))
	}
	await(b, "the scans", func() bool {
		time.Sleep(time.Second)
		network, err := control.Survey(b.Context(), nc)
		return err == nil && len(network.Regions) == servers*regionsEach && !slices.ContainsFunc(network.Regions, scanning)
	})
	for _, s := range all {
		for i := range regionsEach {
			teleport(b, s, "player", messages.Query{Region: fmt.Sprint("r", i)})
		}
	}
	rest(b, pid)
}

// rest reports what a process holds, and what it uses while nobody asks for anything.
func rest(b *testing.B, pid int) {
	time.Sleep(5 * time.Second)
	before := cpuTime(b, pid)
	for b.Loop() {
		time.Sleep(10 * time.Second)
	}
	b.ReportMetric(100*(cpuTime(b, pid)-before).Seconds()/b.Elapsed().Seconds(), "%core")
	b.ReportMetric(resident(b, pid, "VmRSS")/megabyte, "MB-resident")
	b.ReportMetric(resident(b, pid, "VmHWM")/megabyte, "MB-peak")
}

// serve builds the binary, and runs it until the benchmark ends.
func serve(b *testing.B, config string) (pid int, nc *nats.Conn) {
	proc(b, os.Getpid(), "status")
	dir := b.TempDir()
	binary, data := filepath.Join(dir, "landfall"), filepath.Join(dir, "data")
	if out, err := exec.Command("go", "build", "-o", binary, "../../cmd/landfall").CombinedOutput(); err != nil {
		b.Fatalf("building landfall: %v\n%s", err, out)
	}
	cmd := exec.Command(binary, "serve", "--data", data, "--listen", "127.0.0.1:0", "--console", "127.0.0.1:0", "--log-level", "error")
	if config != "" {
		file := filepath.Join(dir, "landfall.yml")
		must(b, os.WriteFile(file, []byte(config), 0o644))
		cmd.Args = append(cmd.Args, "--config", file)
	}
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	must(b, cmd.Start())
	b.Cleanup(func() {
		must(b, cmd.Process.Signal(os.Interrupt))
		must(b, cmd.Wait())
	})
	await(b, "the worker's NATS server", func() bool {
		var err error
		nc, err = bus.Dial("benchmark", data, bus.Options{}, zerolog.Nop())
		return err == nil
	})
	b.Cleanup(nc.Close)
	return cmd.Process.Pid, nc
}

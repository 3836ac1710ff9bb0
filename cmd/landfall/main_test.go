package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/landfall-rtp/landfall/test/shared"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"landfall": main})
}

// TestScripts runs the binary as a user would. A script that begins with
// "shared" finds the sample files under $SHARED, or is skipped.
func TestScripts(t *testing.T) { testscript.Run(t, scripts(t, "testdata/script")) }

func scripts(t *testing.T, dir string) testscript.Params {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			env.Values["t"] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"shared": func(ts *testscript.TestScript, _ bool, _ []string) {
				if _, err := os.Stat(shared.Root()); err != nil {
					ts.Value("t").(testscript.T).Skip(shared.Absent)
				}
				ts.Setenv("SHARED", shared.Root())
			},
			// eventually PATTERN ARGS... runs landfall until its output matches.
			"eventually": func(ts *testscript.TestScript, _ bool, args []string) {
				for deadline := time.Now().Add(time.Minute); ; time.Sleep(200 * time.Millisecond) {
					err := ts.Exec("landfall", args[1:]...)
					if regexp.MustCompile(args[0]).MatchString(ts.ReadFile("stdout")) {
						return
					}
					if time.Now().After(deadline) {
						ts.Fatalf("no match for %q: %v", args[0], err)
					}
				}
			},
			// signal HUP|TERM N signals the Nth command that is in the background.
			"signal": func(ts *testscript.TestScript, _ bool, args []string) {
				n, err := strconv.Atoi(args[1])
				ts.Check(err)
				signals := map[string]os.Signal{"HUP": syscall.SIGHUP, "TERM": syscall.SIGTERM}
				ts.Check(ts.BackgroundCmds()[n-1].Process.Signal(signals[args[0]]))
			},
			// exits CODE ARGS... runs landfall and checks its exit code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				got := "exit status 0"
				if err := ts.Exec("landfall", args[1:]...); err != nil {
					got = err.Error()
				}
				if want := "exit status " + args[0]; got != want {
					ts.Fatalf("got %s, want %s", got, want)
				}
			},
		},
	}
}

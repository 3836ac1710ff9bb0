// Landfall is random teleport for Paper and Folia networks, run outside the
// game server. This is its one binary: the worker, and the tools around it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/landfall-rtp/landfall/cmd/landfall/internal/cli"
)

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	root := newRoot()
	// Cobra reports bad usage with the same untyped errors that a command may
	// return, so tell them apart by whether a command got to run.
	ran := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		ran = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "landfall:", err)
	if !ran {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	}
	if !ran || cli.IsUsage(err) {
		return 2
	}
	return 1
}

// commands holds a constructor for each subcommand. Each file adds its own.
var commands []func() *cobra.Command

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "landfall",
		Short:         "Random teleport for Paper and Folia networks, run outside the game server",
		Version:       cli.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cli.AddLogFlags(root)
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}

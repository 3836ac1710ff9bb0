// Package cli holds the conventions that all of landfall's commands share: the
// version, the logger, and which errors are the caller's fault.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// version is the same as the plugin's, which a release build stamps here. It must be SemVer.
var version = "1.0.0"

// Version returns Landfall's version.
func Version() string { return version }

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usage marks err as bad usage or a bad config, for which the exit code is 2.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// Usagef is [Usage] of a formatted error.
func Usagef(format string, args ...any) error { return Usage(fmt.Errorf(format, args...)) }

// IsUsage reports whether err was marked by [Usage].
func IsUsage(err error) bool { return errors.As(err, new(usageError)) }

// IsTerminal reports whether a person is watching w.
func IsTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

type levelFlag struct{ zerolog.Level }

func (*levelFlag) Type() string { return "level" }

func (l *levelFlag) Set(text string) error {
	if text == "" || l.UnmarshalText([]byte(text)) != nil {
		return errors.New("use debug, info, warn or error")
	}
	return nil
}

// AddLogFlags gives root and its subcommands the flags that [Logger] reads.
func AddLogFlags(root *cobra.Command) {
	root.PersistentFlags().Var(&levelFlag{zerolog.InfoLevel}, "log-level", "debug, info, warn or error")
	root.PersistentFlags().Bool("log-json", false, "write the log as JSON lines")
}

// Logger returns the logger that cmd's flags ask for. It writes to standard error.
func Logger(cmd *cobra.Command) zerolog.Logger {
	out := cmd.ErrOrStderr()
	if cmd.Flag("log-json").Value.String() != "true" {
		out = zerolog.ConsoleWriter{Out: out, NoColor: !IsTerminal(out), TimeFormat: time.TimeOnly}
	}
	log := zerolog.New(zerolog.SyncWriter(out)).With().Timestamp().Logger()
	if level, ok := cmd.Flag("log-level").Value.(*levelFlag); ok {
		log = log.Level(level.Level)
	}
	return log
}

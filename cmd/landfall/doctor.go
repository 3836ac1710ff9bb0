package main

import (
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"github.com/landfall-rtp/landfall/cmd/landfall/internal/config"
	"github.com/landfall-rtp/landfall/cmd/landfall/internal/doctor"
)

func init() { commands = append(commands, newDoctorCommand) }

func newDoctorCommand() *cobra.Command {
	var (
		worker workerFlags
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check a running set-up, and say what to do about each fault",
		Long: `Check NATS, the workers, the bridges, the world folders and each region.

Give it the --config and --data that 'landfall serve' was given. It changes
nothing, and exits 1 if it finds a problem.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := config.Load(worker.config)
			if err != nil {
				return err
			}
			report := doctor.Examine(cmd.Context(), file, worker.data)
			switch {
			case cmd.Context().Err() != nil:
				return errors.New("interrupted")
			case asJSON:
				err = json.NewEncoder(cmd.OutOrStdout()).Encode(report)
			default:
				err = report.Write(cmd.OutOrStdout())
			}
			if err == nil && report.Problems > 0 {
				err = errors.New("the set-up has a problem")
			}
			return err
		},
	}
	worker.addTo(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

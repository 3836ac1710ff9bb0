package main

import "github.com/spf13/cobra"

// addScanControls gives scan the subcommands that control a running worker's.
func addScanControls(*cobra.Command) {}

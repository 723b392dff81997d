package main

import (
	"embed"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/geosweep/geosweep/configs"
	"github.com/geosweep/geosweep/harness/config"
)

// examples holds programs to start from. The comment on the first line of each describes it.
//
//go:embed examples/*.py examples/*.R
var examples embed.FS

func presetsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "presets [NAME]",
		Short: "List the built-in configs, or print one to start from",
		Args:  cobra.MaximumNArgs(1),
		RunE:  listOrPrint(configs.Presets, "preset"),
	}
}

func exampleCommand() *cobra.Command {
	files, _ := fs.Sub(examples, "examples") // fails only for a malformed name
	return &cobra.Command{
		Use:   "example [NAME]",
		Short: "List the example estimators in Python and R, or print one to start from",
		Example: "  geosweep example spectral.py > spectral.py\n" +
			"  geosweep run quick --program 'spectral=python spectral.py'",
		Args: cobra.MaximumNArgs(1),
		RunE: listOrPrint(files, "example"),
	}
}

// listOrPrint prints the built-in file that the argument names or, without one, a line on each.
func listOrPrint(files fs.FS, what string) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) error {
		if len(args) == 1 {
			source, err := config.Preset(files, what, args[0])
			if err == nil {
				_, err = c.OutOrStdout().Write(source.Text)
			}
			return err
		}
		sources, err := config.Presets(files)
		for _, source := range sources {
			fmt.Fprintf(proseOut(c), "%-27s  %s\n", source.Name, source.Description())
		}
		return err
	}
}

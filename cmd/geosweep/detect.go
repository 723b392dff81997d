package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/geosweep/geosweep/experiments"
)

func detectCommand() *cobra.Command {
	var (
		flags   configFlags
		options experiments.DetectOptions
		formats []string
	)
	c := &cobra.Command{
		Use:   "detect --nodes FILE --edges FILE",
		Short: "Label your own graph, and fit its connection functions",
		Long: "Test a graph with locations for communities, and write a label and a confidence for each node to labels.csv.\n" +
			"Without --config, also fit f_in and f_out, and write them as a config for bounds and run.",
		Example: "  geosweep detect --nodes nodes.csv --edges edges.csv --out found",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			options.Options = flags.Options
			dir := flags.dir("detect")
			if err := options.CheckOutput(dir, formats); err != nil {
				return err
			}
			found, err := experiments.Detect(c.Context(), options)
			if err != nil {
				return err
			}
			printDetection(c, found)
			files, err := found.Write(dir, formats)
			printWritten(c, files)
			if err == nil && !found.Model.Functions.Info().IsZero() {
				words := []string{"geosweep", "bounds", cmp.Or(options.Config, filepath.Join(dir, experiments.FittedFile))}
				if flags.Connection != "" {
					words = append(words, "--connection", flags.Connection)
				}
				words = append(words, flags.programWords...)
				for _, set := range flags.Set {
					words = append(words, "--set", set)
				}
				fmt.Fprintln(c.OutOrStdout(), "for the other bounds, run:", shellquote.Join(words...))
			}
			return err
		},
	}
	flags.addTo(c)
	addFormatFlag(c, &formats)
	f := c.Flags()
	f.Lookup("out").Usage = "output `folder` (default results/detect)"
	f.StringVar(&options.Nodes, "nodes", "", "`file` with an id and coordinates for each node")
	f.StringVar(&options.Edges, "edges", "", "`file` with two ids for each edge")
	f.StringVar(&options.Truth, "truth", "", "`file` with an id and a true label for each node, to report the overlap")
	f.StringVar(&options.Config, "config", "", "`config` with the connection functions, boundary and n (default: fit them)")
	f.StringVar(&options.Boundary, "boundary", "", "`kind` of window: box or torus (default the config's, or box)")
	f.Float64Var(&options.Side, "side", 0, "`length` of the window's side, without a config (default from the nodes)")
	f.StringVar(&options.Estimator, "estimator", "", "`name` of the estimator (default a --program, the config's first, or multiscale)")
	f.Float64Var(&options.Effort, "effort", 0, "`factor` on the time that multiscale spends (default the config's, or 1)")
	_, _ = c.MarkFlagRequired("nodes"), c.MarkFlagRequired("edges") // fails only for a flag that does not exist
	return c
}

func printDetection(c *cobra.Command, found *experiments.Detection) {
	for _, note := range found.Notes() {
		fmt.Fprintln(c.ErrOrStderr(), "geosweep: note:", note)
	}
	for _, row := range found.Summary() {
		fmt.Fprintf(c.OutOrStdout(), "%-13s %s\n", row[0], row[1])
	}
	for _, warning := range found.Warnings {
		fmt.Fprintf(c.OutOrStdout(), "%-13s %s\n", "warning", warning)
	}
}

package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/geosweep/geosweep/experiments"
)

func detectCommand() *cobra.Command {
	var (
		flags   configFlags
		options experiments.DetectOptions
		formats []string
		asJSON  bool
	)
	c := &cobra.Command{
		Use:   "detect --edges FILE [--nodes FILE]",
		Short: "Label your own graph, and fit its connection functions",
		Long: "Test a graph with locations for communities, and check that the model reproduces it. The verdict is\n" +
			"yes, no or undecided. Write a label and a confidence for each node to labels.csv.\n" +
			"Without --config, also fit f_in and f_out, and write them as a config for bounds and run.\n" +
			"A graph without coordinates needs --config. It gets labels, and the verdict undecided.",
		Example: "  geosweep detect --nodes nodes.csv --edges edges.csv --out found\n" +
			"  geosweep detect --edges edges.csv --config mine.toml\n" +
			"  geosweep detect --nodes buses.csv --edges lines.csv.gz --edge-columns bus0,bus1 --geographic",
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			options.Options = flags.Options
			return runDetect(c, options, flags.dir("detect"), formats, asJSON)
		},
	}
	flags.addTo(c)
	c.Flags().Lookup("out").Usage = "output `folder` (default results/detect)"
	addFormatFlag(c, &formats)
	addWorkersFlag(c, &options.Workers)
	c.Flags().Lookup("workers").Usage = "use `N` cores (default all); the result is the same"
	c.Flags().BoolVar(&asJSON, "json", false, "print the summary as one JSON object, and nothing else")
	addFileFlags(c, &options)
	addModelFlags(c, &options)
	return c
}

func addFileFlags(c *cobra.Command, o *experiments.DetectOptions) {
	f := c.Flags()
	f.StringVar(&o.Nodes, "nodes", "", "`file` with an id and any coordinates for each node")
	f.StringVar(&o.Edges, "edges", "", "`file` with two ids for each edge")
	f.StringVar(&o.Truth, "truth", "", "`file` with an id and a true label for each node, to report the overlap")
	f.StringSliceVar(&o.NodeColumns, "node-columns", nil, "the nodes' `id,x,y`, by name or by number from 1")
	f.StringSliceVar(&o.EdgeColumns, "edge-columns", nil,
		"the edges' `from,to`, by name or by number from 1; with a third, only rows where it is above 0 are edges")
	f.StringSliceVar(&o.TruthColumns, "truth-columns", nil, "the true labels' `id,label`, by name or by number from 1")
	f.Func("row-numbers", "the edges name the nodes by their rows, counted from `N`, such as 0 or 1",
		func(text string) error {
			first, err := strconv.Atoi(text)
			o.RowNumbers = &first
			return err
		})
	f.BoolVar(&o.Geographic, "geographic", false, "the coordinates are longitude and latitude; lengths are then in km")
	f.BoolVar(&o.SkipUnknown, "skip-unknown", false, "drop and count the edges to nodes that are not listed")
	_ = c.MarkFlagRequired("edges") // fails only for a flag that does not exist
}

func addModelFlags(c *cobra.Command, o *experiments.DetectOptions) {
	f := c.Flags()
	f.StringVar(&o.Config, "config", "", "`config` with the connection functions, boundary and n (default: fit them)")
	f.StringVar(&o.Boundary, "boundary", "", "`kind` of window: box, torus, or auto to tell by the edges (default the config's, or box)")
	f.Float64Var(&o.Side, "side", 0, "`length` of the window's side, without a config (default from the nodes)")
	f.StringVar(&o.Estimator, "estimator", "", "`name` of the estimator (default the config's first, or multiscale)")
	f.Float64Var(&o.Effort, "effort", 0, "`factor` on the time that multiscale spends (default the config's, or 1)")
}

func runDetect(c *cobra.Command, options experiments.DetectOptions, dir string, formats []string, asJSON bool) error {
	if err := options.CheckOutput(dir, formats); err != nil {
		return err
	}
	found, err := experiments.Detect(c.Context(), options)
	if err != nil {
		return err
	}
	for _, note := range found.Notes() {
		fmt.Fprintln(c.ErrOrStderr(), "geosweep: note:", note)
	}
	if asJSON {
		return writeWithJSON(c, found, dir, formats)
	}
	for _, row := range found.Summary() {
		fmt.Fprintf(proseOut(c), "%-12s  %s\n", row[0], row[1])
	}
	for _, warning := range found.Warnings {
		fmt.Fprintf(proseOut(c), "%-12s  %s\n", "warning", warning)
	}
	files, err := found.Write(dir, formats)
	printWritten(c, files)
	if err == nil && found.ModelApplies() && !found.Model.Functions.Info().IsZero() {
		fmt.Fprintln(c.OutOrStdout(), "for the other bounds, run:\n ", boundsLine(options, dir))
	}
	return err
}

func writeWithJSON(c *cobra.Command, found *experiments.Detection, dir string, formats []string) error {
	if _, err := found.Write(dir, formats); err != nil {
		return err
	}
	object, err := found.JSON()
	if err == nil {
		_, err = fmt.Fprintf(c.OutOrStdout(), "%s\n", object)
	}
	return err
}

// boundsLine returns the command that finds the thresholds of the model that detect used.
func boundsLine(options experiments.DetectOptions, dir string) string {
	words := []string{"geosweep", "bounds", cmp.Or(options.Config, filepath.Join(dir, experiments.FittedFile))}
	if options.Connection != "" {
		words = append(words, "--connection", options.Connection)
	}
	for _, set := range options.Set {
		words = append(words, "--set", set)
	}
	return shellquote.Join(words...)
}

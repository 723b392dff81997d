package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/geosweep/geosweep/experiments"
	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
)

func boundsCommand() *cobra.Command {
	var (
		flags   configFlags
		options experiments.BoundsOptions
	)
	c := &cobra.Command{
		Use:   "bounds CONFIG",
		Short: "Find the lower and upper bounds on the threshold, with no λ grid or sizes to guess",
		Long: "Find lambda0, lambda1, lambda1_sdpi and lambda2 for each connection and dimension of the config and, if it\n" +
			"has an estimators key, where each estimator starts to work. The config needs no lambda, n or trials.\n" +
			fmt.Sprintf("Each threshold gets up to %s, or its share of --for. Stop at any time: the same command resumes.",
				duration(experiments.DefaultBudget.Seconds())),
		Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			start := time.Now()
			if options.Precision == 0 && c.Flags().Changed("precision") {
				return harness.BadInput("precision 0: use a positive relative half-width, such as %g", experiments.DefaultPrecision)
			}
			flags.Without = config.NeedAll
			sweep, err := experiments.Load(args[0], flags.Options)
			if err != nil {
				return err
			}
			meter := newProgressMeter(c.ErrOrStderr(), options.Deadline)
			options.Progress = meter.show
			options.Starting = func(name string, at harness.Point) { meter.subject = fmt.Sprintf("%s of %s, this round: ", name, at) }
			report, err := sweep.Bounds(c.Context(), flags.dir(sweep.Config.Name), options)
			meter.clear()
			if report == nil {
				return err
			}
			printLadders(c.OutOrStdout(), report)
			fmt.Fprintf(c.OutOrStdout(), "ran %s trials in %s\n", count(report.Progress.Ran), duration(time.Since(start).Seconds()))
			printFiles(c, report)
			printReplaced(c, "bounds", report.Replaced, report.Dir)
			return err
		},
	}
	flags.addTo(c)
	addWorkersFlag(c, &options.Workers)
	addForFlag(c, &options.Deadline)
	addFormatFlag(c, &options.Formats)
	c.Flags().Float64Var(&options.Precision, "precision", 0, fmt.Sprintf(
		"relative half-`width` wanted (default %g for the simulated lower bounds, and %g for onsets)",
		experiments.DefaultPrecision, threshold.OnsetPrecision))
	return c
}

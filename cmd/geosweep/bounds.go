package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/geosweep/geosweep/experiments"
	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
)

const boundsHelp = `Find the lower bounds lambda0, lambda1, lambda1_sdpi and lambda1_bundled, and the upper bounds
lambda2 and lambda2_certified, for each connection and dimension of the config. If it has an
estimators key, also find where each estimator starts to work.
The config needs no lambda, n or trials. Stop at any time: the same command resumes.

lambda2_certified is an upper bound that is proved with 99.99%% confidence, and falls with the time
that --certify gives it. Each other threshold gets up to %s. --for limits the whole command.`

func boundsCommand() *cobra.Command {
	var r runner
	var options experiments.BoundsOptions
	c := &cobra.Command{
		Use:   "bounds CONFIG",
		Short: "Find the lower and upper bounds on the threshold, with no λ grid or sizes to guess",
		Long:  fmt.Sprintf(boundsHelp, duration(experiments.DefaultBudget.Seconds())),
		Args:  cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if options.Precision == 0 && c.Flags().Changed("precision") {
				return harness.BadInput("precision 0: use a positive relative half-width, such as %g",
					experiments.DefaultPrecision)
			}
			r.Without = config.NeedAll
			return r.run(c, args[0], printBounds, func(sweep *experiments.Sweep, dir string) (*experiments.Report, error) {
				options.Options, options.Shard = r.options.Options, r.options.Shard
				options.Formats, options.NoReport = r.options.Formats, r.options.NoReport
				options.Starting = startingSearch(r.meter)
				return sweep.Bounds(c.Context(), dir, options)
			})
		},
	}
	r.addTo(c)
	c.Flags().Float64Var(&options.Precision, "precision", 0, fmt.Sprintf(
		"relative half-`width` wanted (default %g; %g for lambda1_bundled, and %g for onsets of two communities)",
		experiments.DefaultPrecision, threshold.BundledPrecision, threshold.OnsetPrecision))
	addCertifyFlag(c, &options.Certify, "spend this `time` on lambda2_certified, shared among the models; 0 skips it "+
		"(default a fixed amount of work: 10 to 20 s on two cores for each model)")
	return c
}

func addCertifyFlag(c *cobra.Command, certify *time.Duration, usage string) {
	c.Flags().Func("certify", usage, func(text string) error {
		length, err := time.ParseDuration(text)
		if err != nil || length < 0 {
			return errors.New("use a time with its unit, such as 90s, 10m or 8h, or 0 to skip the certified bound")
		}
		*certify = cmp.Or(length, experiments.SkipCertify)
		return nil
	})
}

// certifyGCPercent suits the trials of a certificate, which keep almost nothing and leave much garbage. With Go's
// default the collector would run after each of them.
const certifyGCPercent = 400

// startingSearch returns a function that names each search on the meter, and sets the collector for it.
func startingSearch(meter *progressMeter) func(string, harness.Point) {
	usualGC := debug.SetGCPercent(certifyGCPercent)
	return func(name string, at harness.Point) {
		debug.SetGCPercent(usualGC)
		if name == "lambda2_certified" {
			debug.SetGCPercent(certifyGCPercent)
		}
		meter.subject = fmt.Sprintf("%s of %s: ", name, at)
	}
}

package main

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/geosweep/geosweep/experiments"
)

func checkCommand() *cobra.Command {
	var (
		flags   configFlags
		workers int
	)
	c := &cobra.Command{
		Use:   "check CONFIG",
		Short: "Validate a config, and predict the time and memory that its trials need",
		Args:  cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			sweep, err := experiments.Load(args[0], flags.Options)
			if err != nil {
				return checkForBounds(c, args[0], flags, err)
			}
			return checkSweep(c, sweep, flags.dir(sweep.Config.Name), workers)
		},
	}
	flags.addTo(c)
	addWorkersFlag(c, &workers)
	return c
}

func checkSweep(c *cobra.Command, sweep *experiments.Sweep, dir string, workers int) error {
	w := proseOut(c)
	points := 0
	for _, p := range sweep.Points {
		points += len(p.Lambdas)
	}
	fmt.Fprintf(w, "%s is valid: %s, into %s\n", sweep.Config.File, counted(points, "point"), dir)
	forecast, err := sweep.Forecast(c.Context(), dir, workers)
	if err != nil {
		return err
	}
	about := "about"
	if forecast.AtLeast {
		about = "at least"
	}
	fmt.Fprintln(w, trialsLine(forecast.Work))
	fmt.Fprintf(w, "expected time: %s %s with --workers %d\n", about, duration(forecast.Seconds), forecast.Workers)
	fmt.Fprintf(w, "expected memory: about %s\n", humanize.SIWithDigits(forecast.Bytes, 1, "B"))
	if precision := sweep.Config.Precision; precision > 0 {
		fmt.Fprintf(w, "that is for all trials: points that reach precision = %g stop sooner\n", precision)
	}
	printWork(w, forecast.Work)
	return forecast.Refusal
}

// checkForBounds describes what bounds would do with a config that is no sweep. For any other it returns the error
// that the config gave as a sweep.
func checkForBounds(c *cobra.Command, name string, flags configFlags, asSweep error) error {
	sweep, err := experiments.LoadModels(name, flags.Options)
	if err != nil {
		return err
	}
	if sweep.Config.HasLambda {
		return asSweep
	}
	searches, err := sweep.Searches(experiments.BoundsOptions{})
	if err != nil {
		return err
	}
	w := proseOut(c)
	fmt.Fprintf(w, "%s is valid for bounds, into %s; it is no sweep for run, since it has no lambda\n",
		sweep.Config.File, flags.dir(sweep.Config.Name))
	each := experiments.DefaultBudget.Seconds()
	fmt.Fprintf(w, "bounds would simulate %s thresholds, and compute the others\n", count(len(searches)))
	if len(searches) > 0 {
		fmt.Fprintf(w, "time: up to %s for each, so at most %s; --for sets the total\n",
			duration(each), duration(each*float64(len(searches))))
		printLines(w, append([]string{""}, searches...))
	}
	return nil
}

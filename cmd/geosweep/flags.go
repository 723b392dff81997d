package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/geosweep/geosweep/experiments"
	"github.com/geosweep/geosweep/harness"
)

// maxWorkers is above the processors of any one machine, so that only a slip is refused.
const maxWorkers = 4096

// configFlags are the flags of every command that reads a config.
type configFlags struct {
	experiments.Options
	programFlags
	out string
}

func (f *configFlags) addTo(c *cobra.Command) {
	c.Flags().StringVar(&f.out, "out", "", "output `folder` (default results/<config name>)")
	c.Flags().StringArrayVar(&f.Set, "set", nil,
		"override a `key=value` of the config, such as trials=50, n=[1000,4000] or f_out.p=0.1")
	c.Flags().StringVar(&f.Connection, "connection", "", "keep only the connection of this `name`")
	f.addProgramsTo(c, &f.Programs)
}

// dir returns the output folder for a config of the given name.
func (f *configFlags) dir(name string) string { return cmp.Or(f.out, filepath.Join("results", name)) }

func addWorkersFlag(c *cobra.Command, workers *int) {
	c.Flags().Func("workers", "run `N` trials at a time (default one for each processor)", func(text string) error {
		count, err := strconv.Atoi(text)
		if err != nil || count < 1 || count > maxWorkers {
			return fmt.Errorf("use a whole number from 1 to %d", maxWorkers)
		}
		*workers = count
		return nil
	})
}

// addForFlag sets the deadline, if the flag is given.
func addForFlag(c *cobra.Command, deadline *time.Time) {
	const usage = "stop after this `time`, such as 90s, 10m or 8h, and report what is done"
	c.Flags().Func("for", usage, func(text string) error {
		budget, err := positiveTime(text)
		*deadline = time.Now().Add(budget)
		return err
	})
}

func positiveTime(text string) (time.Duration, error) {
	length, err := time.ParseDuration(text)
	if err != nil || length <= 0 {
		return 0, errors.New("use a positive time with its unit, such as 90s, 10m or 8h")
	}
	return length, nil
}

func addFormatFlag(c *cobra.Command, formats *[]string) {
	c.Flags().StringSliceVar(formats, "format", nil, "`formats` of the figures: png, svg, pdf, or none (default png)")
}

// addShardFlags adds the flags that a job of submit passes.
func addShardFlags(c *cobra.Command, shard *harness.Shard, noReport *bool, name *string) {
	c.Flags().Func("shard", "run only part I of K, given as `I/K`; I counts from 0", func(text string) (err error) {
		*shard, err = harness.ParseShard(text)
		return err
	})
	c.Flags().BoolVar(noReport, "no-report", false,
		"only fill the journal, and leave CSV files and figures to the report command")
	c.Flags().StringVar(name, "name", "", "`name` of the sweep (default the config's)")
}

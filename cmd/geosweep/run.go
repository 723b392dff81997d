package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/geosweep/geosweep/experiments"
	"github.com/geosweep/geosweep/harness"
)

func runCommand() *cobra.Command {
	var r runner
	c := &cobra.Command{
		Use:   "run CONFIG",
		Short: "Run the trials that a folder lacks, then write its CSV files and figures",
		Long: "Run the trials that the output folder lacks, then write its CSV files and figures.\n" +
			"CONFIG is a TOML file or a preset. Stop at any time: the same command resumes.\n\n" +
			experiments.Vocabulary(),
		Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			return r.run(c, args[0], printResults, func(sweep *experiments.Sweep, dir string) (*experiments.Report, error) {
				return sweep.Run(c.Context(), dir, r.options)
			})
		},
	}
	r.addTo(c)
	return c
}

// runner holds the flags and the steps that run and bounds share.
type runner struct {
	configFlags
	options experiments.RunOptions
	name    string
	asJSON  bool
	meter   *progressMeter
}

func (r *runner) addTo(c *cobra.Command) {
	r.configFlags.addTo(c)
	addWorkersFlag(c, &r.options.Workers)
	addFormatFlag(c, &r.options.Formats)
	flags := c.Flags()
	flags.Func("for", "stop after this `time`, such as 90s, 10m or 8h, and report what is done", func(text string) error {
		budget, err := positiveTime(text)
		r.options.Deadline = time.Now().Add(budget)
		return err
	})
	flags.Func("shard", "run only part I of K, given as `I/K`; I counts from 0", func(text string) (err error) {
		r.options.Shard, err = harness.ParseShard(text)
		return err
	})
	flags.BoolVar(&r.options.NoReport, "no-report", false,
		"only fill the journal, and leave CSV files and figures to the report command")
	flags.StringVar(&r.name, "name", "", "`name` of the sweep (default the config's)")
	flags.BoolVar(&r.asJSON, "json", false,
		"print the folder and the number of trials that ran as one JSON object, and nothing else")
}

// run loads a config, shows the progress while work fills its folder, and prints the outcome.
func (r *runner) run(
	c *cobra.Command, config string, printFindings func(*cobra.Command, *experiments.Report),
	work func(sweep *experiments.Sweep, dir string) (*experiments.Report, error),
) error {
	start := time.Now()
	sweep, err := experiments.Load(config, r.Options)
	if err != nil {
		return err
	}
	sweep.Config.Name = cmp.Or(r.name, sweep.Config.Name)
	r.meter = newProgressMeter(rawErr(c), r.options.Deadline)
	r.options.Progress = r.meter.show
	report, err := work(sweep, r.dir(sweep.Config.Name))
	r.meter.clear()
	if report == nil {
		return err
	}
	if r.asJSON {
		printJSON(c, report)
	} else {
		if !r.options.NoReport {
			printFindings(c, report)
		}
		printProgress(c, report, time.Since(start))
		printFiles(c, report)
	}
	printReplaced(c, c.Name(), report.Replaced, report.Dir)
	outOfTime := !r.options.Deadline.IsZero() && time.Now().After(r.options.Deadline)
	if report.Progress.Left > 0 && (outOfTime || c.Context().Err() != nil) {
		fmt.Fprintln(c.OutOrStdout(), "stopped early: run the same command again to go on")
	}
	return err
}

func printProgress(c *cobra.Command, r *experiments.Report, took time.Duration) {
	line := fmt.Sprintf("ran %s in %s", counted(r.Progress.Ran, "trial"), duration(took.Seconds()))
	if c.Name() == "run" { // a search has no total, and looks at its trials many times
		line += ", and reused " + count(r.Progress.Reused)
		if r.HasSweep() {
			line += "\n" + trialsLine(r.Work)
		}
	}
	fmt.Fprintln(c.OutOrStdout(), line)
}

// printJSON says where a script finds the tables. Whatever the command prints after that goes to standard error.
func printJSON(c *cobra.Command, report *experiments.Report) {
	warnOfDamage(c, report)
	dir, _ := json.Marshal(report.Dir) // which takes any string
	fmt.Fprintf(c.OutOrStdout(), `{"dir":%s,"ran":%d}`+"\n", dir, report.Progress.Ran)
	c.SetOut(c.ErrOrStderr())
}

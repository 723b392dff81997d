package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/geosweep/geosweep/experiments"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
	"github.com/geosweep/geosweep/harness/slurm"
)

func submitCommand() *cobra.Command {
	var (
		flags   configFlags
		jobs    slurm.Sweep
		dryRun  bool
		certify time.Duration
	)
	c := &cobra.Command{
		Use:   "submit CONFIG --shards K [flags] [-- SBATCH_FLAGS]",
		Short: "Run a sweep on Slurm: an array of shards, then a job that writes the report",
		Example: "  geosweep submit overnight --shards 20 -- --time=2:00:00 --cpus-per-task=4 --mem=8G\n" +
			"  geosweep submit quick --shards 20 --certify 1h -- --time=1:15:00 --cpus-per-task=4",
		Args: func(c *cobra.Command, args []string) error {
			if dash := c.ArgsLenAtDash(); dash >= 0 {
				args, jobs.Flags = args[:dash], args[dash:]
			}
			return cobra.ExactArgs(1)(c, args)
		},
		RunE: func(c *cobra.Command, args []string) error {
			jobs.Command, jobs.RunFlags = "run", flags.programWords
			if c.Flags().Changed("certify") {
				jobs.Command, flags.Without = "bounds", config.NeedAll
				jobs.RunFlags = append(jobs.RunFlags, "--certify="+max(certify, 0).String())
			}
			sweep, err := experiments.Load(args[0], flags.Options)
			if err != nil {
				return err
			}
			jobs.Name, jobs.Config = sweep.Config.Name, sweep.Config.TOML
			var noDir, noProgram, noWorkDir error
			jobs.Dir, noDir = filepath.Abs(flags.dir(jobs.Name))
			jobs.Program, noProgram = os.Executable()
			if len(flags.Programs) > 0 { // their commands may name files from here
				jobs.WorkDir, noWorkDir = os.Getwd()
			}
			if err := cmp.Or(noDir, noProgram, noWorkDir, jobs.Check(), experiments.CheckFormats(jobs.Formats)); err != nil {
				return err
			}
			if dryRun {
				_, err := fmt.Fprint(c.OutOrStdout(), jobs.DryRun())
				return err
			}
			return submit(c, sweep, jobs)
		},
	}
	flags.addTo(c)
	addFormatFlag(c, &jobs.Formats)
	c.Flags().IntVar(&jobs.Shards, "shards", 0, "split the sweep into `K` jobs")
	c.Flags().IntVar(&jobs.MaxRunning, "max-running", 0, "run at most `N` of the jobs at a time")
	addCertifyFlag(c, &certify, "run bounds in place of the sweep, with this `time` in each job for lambda2_certified")
	c.Flags().BoolVar(&dryRun, "dry-run", false, "print the scripts and write nothing; needs no Slurm")
	cobra.CheckErr(c.MarkFlagRequired("shards"))
	return c
}

func submit(c *cobra.Command, sweep *experiments.Sweep, jobs slurm.Sweep) error {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return fmt.Errorf("%w: submit from a machine of the cluster, or see the scripts with --dry-run", err)
	}
	if strings.HasPrefix(jobs.Program, filepath.Join(os.TempDir(), "go-build")) {
		return harness.BadInput("`go run` deletes the program before the jobs start: " +
			"install it with `go install ./cmd/geosweep`")
	}
	replaced, err := saveRequest(sweep, jobs)
	if err != nil {
		return err
	}
	printReplaced(c, jobs.Command, replaced, jobs.Dir)
	array, report, err := experiments.Submit(c.Context(), jobs)
	if err != nil {
		return err
	}
	w := c.OutOrStdout()
	fmt.Fprintf(w, "submitted %d shards as job %s, and their report as job %s\n", jobs.Shards, array, report)
	fmt.Fprintf(w, "follow them with: geosweep status %s\n", jobs.Dir)
	return nil
}

// saveRequest records what the jobs will do, so that status works while they wait.
func saveRequest(sweep *experiments.Sweep, jobs slurm.Sweep) (replaced string, err error) {
	if jobs.Command == "bounds" {
		return sweep.SaveBounds(jobs.Dir, experiments.BoundsOptions{})
	}
	return sweep.Save(jobs.Dir)
}

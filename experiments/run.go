package experiments

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/geosweep/geosweep/experiments/internal/folder"
	"github.com/geosweep/geosweep/experiments/internal/program"
	"github.com/geosweep/geosweep/harness"
)

// A long run refreshes its report this often, but spends at most one part in refreshShare of its time on that.
const (
	refreshEvery = 15 * time.Second
	refreshShare = 30
)

// RunOptions says how to run a sweep. None of them changes a value.
type RunOptions struct {
	harness.Options
	Shard harness.Shard
	// Formats are those of the figures: "png", "svg", "pdf", or "none" alone. The default is PNG.
	Formats []string
	// Refresh is the least time between reports while the sweep runs. The default is 15 s.
	Refresh time.Duration
	// NoReport only fills the journal. The report then has only its Dir, Progress and Replaced.
	NoReport bool
}

// Run runs the trials that dir lacks, then writes its tables and figures. If ctx ends or some trials fail, it still
// writes them, and returns the report along with the error.
func (s *Sweep) Run(ctx context.Context, dir string, options RunOptions) (*Report, error) {
	if s.plan == nil {
		return nil, errIncomplete
	}
	for i := range s.plan.Cells {
		if err := s.plan.Cells[i].Fits(cmp.Or(options.Memory, harness.MemoryBudget())); err != nil {
			return nil, harness.BadInput("%s: %w", s.Config.File, err)
		}
	}
	return s.fill(ctx, dir, options, func(ctx context.Context, s *Sweep, journal *harness.Folder, r *Report) (err error) {
		if r.Replaced, err = s.Save(dir); err != nil {
			return err
		}
		if !options.NoReport {
			// A refresh that fails must not end the run. The last report meets the same fault, and returns it.
			refresh := func() { _ = (&Report{Dir: dir, mostValues: refreshValues}).write(options.Formats) }
			stop := periodically(cmp.Or(options.Refresh, refreshEvery), refresh)
			defer stop()
		}
		r.Progress, err = journal.Run(ctx, s.plan, options.Options)
		return err
	})
}

// task saves what a sweep asks of a folder, and runs those trials into its journal. It sets the report's Replaced
// and Progress.
type task func(context.Context, *Sweep, *harness.Folder, *Report) error

// fill claims a shard of dir, does a task there with the programs as they are now, and reports the whole folder.
func (s *Sweep) fill(ctx context.Context, dir string, options RunOptions, do task) (_ *Report, err error) {
	if err := cmp.Or(CheckFormats(options.Formats), folder.Check(dir)); err != nil {
		return nil, err
	}
	journal, err := harness.Open(dir, options.Shard)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, journal.Close()) }()
	ctx, endPrograms := program.Keep(ctx)
	defer endPrograms()
	if s, err = s.rechecked(ctx, dir, options.Options); err != nil {
		return nil, err
	}

	r := &Report{Dir: dir}
	stopped := do(ctx, s, journal, r)
	if stopped != nil && !errors.Is(stopped, context.Cause(ctx)) {
		return nil, stopped
	}
	if r.Progress.Failed > 0 {
		stopped = cmp.Or(stopped, s.recheckRestarted(ctx, dir, options.Options))
	}
	if options.NoReport {
		return r, cmp.Or(stopped, failedTrials(r.Progress.Failed, "run `geosweep report` for the causes"))
	}
	if err := r.write(options.Formats); err != nil {
		return nil, err
	}
	if r.Progress.Failed == 0 {
		return r, stopped
	}
	return r, cmp.Or(stopped, r.failure())
}

// Save records the sweep in an output folder, which is all that [Status] and [Rebuild] need. [Sweep.Run] does so itself.
// It returns what [Report.Replaced] would hold.
func (s *Sweep) Save(dir string) (replaced string, err error) {
	if s.plan == nil {
		return "", errIncomplete
	}
	if replaced, err = folder.SaveSweep(dir, s.Config, *s.plan); err != nil {
		return "", err
	}
	return replaced, s.noteRevisions(dir)
}

// periodically calls refresh in the background until stop is called, which waits for a call in progress.
func periodically(every time.Duration, refresh func()) (stop func()) {
	stopping := make(chan struct{})
	go func() {
		for pause := every; ; {
			select {
			case <-stopping:
				return
			case <-time.After(pause):
				start := time.Now()
				refresh()
				pause = max(every, refreshShare*time.Since(start))
			}
		}
	}()
	return func() { stopping <- struct{}{} }
}

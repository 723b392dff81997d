package search

import (
	"context"
	"errors"
	"time"

	"github.com/geosweep/geosweep/harness"
)

// Runner runs the trials of one search into the journal.
type Runner struct {
	Deadline time.Time

	schedule  *Schedule
	search    Search
	kept      []harness.Cell
	outOfTime bool
}

// Keep names the cells from which a report is to take the threshold. It stores them at once, so that a report finds
// their trials however the process ends.
func (r *Runner) Keep(cells []harness.Cell) error {
	r.kept = cells
	return r.save("")
}

// Earlier returns the cells of each record that the folder has of this search.
func (r *Runner) Earlier() [][]harness.Cell {
	var all [][]harness.Cell
	for _, record := range r.schedule.Plan.Records {
		if record.Key == r.search.Key && len(record.Cells) > 0 {
			all = append(all, record.Cells)
		}
	}
	return all
}

// Refuse records why the search cannot go on, beside the cells that it has kept so far.
func (r *Runner) Refuse(cause error) error { return r.save(cause.Error()) }

func (r *Runner) save(refusal string) error {
	r.schedule.Plan.set(Record{
		Key:       r.search.Key,
		Version:   r.search.Version,
		Precision: r.search.Precision,
		Refusal:   refusal,
		Cells:     r.kept,
	})
	return r.schedule.Plan.Save(r.schedule.Dir)
}

// Gather runs the cells' missing trials until the deadline or the end of ctx, and returns all their values.
func (r *Runner) Gather(ctx context.Context, cells []harness.Cell) (results *harness.Results, complete bool, err error) {
	plan := &harness.Plan{Cells: cells}
	options := r.schedule.Options.Options
	options.Deadline = r.Deadline
	results, progress, err := r.schedule.Folder.Gather(ctx, plan, options)
	if err != nil && !errors.Is(err, context.Cause(ctx)) {
		return nil, false, err
	}
	r.schedule.Progress.Ran += progress.Ran
	r.outOfTime = progress.Left > 0
	return results, progress.Left == 0 && progress.Failed == 0, nil
}

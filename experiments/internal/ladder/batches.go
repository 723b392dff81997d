package ladder

import (
	"context"
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/search"
	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/harness"
)

// batches adapts a search of package threshold to the journal.
type batches struct {
	name   string // of the threshold
	metric string
	cell   func(threshold.Batch) (harness.Cell, error)
	// beside, if set, returns cells that run along with some batches, though the search does not read them.
	beside func([]threshold.Batch) []harness.Cell
}

// cells returns a cell for each batch, and then those beside them. It refuses samples that have grown past what the
// machine or the estimator takes.
func (b batches) cells(wanted []threshold.Batch) ([]harness.Cell, error) {
	var cells []harness.Cell
	for _, batch := range wanted {
		cell, err := b.cell(batch)
		if err != nil {
			return nil, err
		}
		cell.Trials = batch.Trials
		cells = append(cells, cell)
	}
	if b.beside != nil {
		cells = append(cells, b.beside(wanted)...)
	}
	for i := range cells {
		cells[i].Measure = b.name
		if err := cells[i].Fits(harness.MemoryBudget()); err != nil {
			return nil, err
		}
	}
	return cells, nil
}

// runner keeps the batches that it was last given.
func (b batches) runner(ctx context.Context, r *search.Runner) threshold.Runner {
	return func(wanted []threshold.Batch) (values [][]float64, complete bool, err error) {
		values = make([][]float64, len(wanted))
		cells, err := b.cells(wanted)
		if err != nil {
			return values, false, r.Refuse(err)
		}
		if err := r.Keep(cells); err != nil {
			return nil, false, err
		}
		results, _, err := r.Gather(ctx, cells)
		if err != nil {
			return nil, false, err
		}
		complete = true
		for i := range wanted {
			values[i] = search.Values(results.Series(i)[0], cells[i], b.metric)
			complete = complete && whole(values[i], cells[i])
		}
		return values, complete, nil
	}
}

// resume finishes the trials of an earlier search, and reports whether that ends this one. They may lie at other
// intensities than it would choose, if they were for another precision or by another version.
func (b batches) resume(r *search.Runner, run threshold.Runner, enough func([]threshold.Curve) bool) (bool, error) {
	sameTrials := func(c, d harness.Cell) bool { return c.Identity == d.Identity }
	for _, earlier := range slices.Backward(r.Earlier()) {
		wanted := batchesOf(earlier)
		if cells, err := b.cells(wanted); err != nil || !slices.EqualFunc(cells, earlier, sameTrials) {
			continue
		}
		values, complete, err := run(wanted)
		if err != nil || !complete || enough(threshold.Curves(wanted, values)) {
			return true, err
		}
	}
	return false, nil
}

func batchesOf(cells []harness.Cell) []threshold.Batch {
	var all []threshold.Batch
	for _, cell := range cells {
		batch := threshold.Batch{Volume: cell.Point.N, Trials: cell.Trials}
		if len(cell.Lambdas) > 0 {
			batch.Lambda = cell.Lambdas[0]
		}
		all = append(all, batch)
	}
	return all
}

// storedBatches returns the cells of a finding that have a metric, as its search asked for them, with their values.
func storedBatches(f search.Finding, metric string) (all []threshold.Batch, values [][]float64) {
	cells := slices.DeleteFunc(slices.Clone(f.Cells), func(c harness.Cell) bool { return c.Metrics[0].Name != metric })
	for _, cell := range cells {
		values = append(values, f.Values(cell, metric))
	}
	return batchesOf(cells), values
}

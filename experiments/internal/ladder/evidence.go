package ladder

import (
	"context"
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/search"
	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/harness"
)

// NeedsValues picks the cells of a sweep that [Evidence] must hold.
func NeedsValues(cell harness.Cell) bool {
	measures := []string{measure.Percolation.Name, measure.SDPI.Name, measure.Overlap.Name}
	return len(cell.Lambdas) > 1 && slices.Contains(measures, cell.Measure)
}

// best returns the most precise of a threshold from the sweep and those that its searches give. Where none has a
// value, the note is that of the latest search, unless the threshold was swept.
func (e *Evidence) best(m Model, t Threshold, swept bool, key string, read func(search.Finding) Threshold) Threshold {
	for _, finding := range e.Searches.Of(key) {
		found := read(finding)
		refused := finding.Refusal != "" && !found.Decided()
		if refused {
			found.Note = "out of reach: " + finding.Refusal
		}
		explainsMore := !t.Decided() && (refused || !swept)
		if found.Precision() >= t.Precision() && !explainsMore {
			continue
		}
		t.Estimate, t.Scaling, t.Curves = found.Estimate, found.Scaling, found.Curves
		if m.Measures != nil && t.Decided() {
			t.Note = "from the bounds command: " + t.Note
		}
	}
	return t
}

// batches adapts a search of package threshold to the journal.
type batches struct {
	name   string // of the threshold
	metric string
	cell   func(threshold.Batch) (harness.Cell, error)
}

// cells refuses samples that have grown past what the machine or the estimator takes.
func (b batches) cells(wanted []threshold.Batch) ([]harness.Cell, error) {
	cells := make([]harness.Cell, len(wanted))
	for i, batch := range wanted {
		cell, err := b.cell(batch)
		if err != nil {
			return nil, err
		}
		cell.Measure, cell.Trials = b.name, batch.Trials
		if err := cell.Fits(harness.MemoryBudget()); err != nil {
			return nil, err
		}
		cells[i] = cell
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
		results, complete, err := r.Gather(ctx, cells)
		if err != nil {
			return nil, false, err
		}
		for i, cell := range cells {
			values[i] = search.Values(results.Series(i)[0], cell, b.metric)
		}
		return values, complete, nil
	}
}

// storedBatches returns the cells of a finding as its search asked for them, with the values of one metric.
func storedBatches(f search.Finding, metric string) (all []threshold.Batch, values [][]float64) {
	for _, cell := range f.Cells {
		batch := threshold.Batch{Volume: cell.Point.N, Trials: cell.Trials}
		if len(cell.Lambdas) > 0 {
			batch.Lambda = cell.Lambdas[0]
		}
		all = append(all, batch)
		values = append(values, f.Values(cell, metric))
	}
	return all, values
}

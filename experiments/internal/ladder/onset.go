package ladder

import (
	"context"
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/search"
	"github.com/geosweep/geosweep/experiments/threshold"
)

// onsetRung is where each estimator starts to work in all of space. Functions that change with n have none.
var onsetRung = Rung{searches: onsetSearches, estimate: estimateOnsets}

func onsetName(estimator string) string { return "onset_" + estimator }

func onsetSearches(m Model, _ float64) []search.Search {
	if m.Estimators == nil || m.hopeless() || m.First().UsesN {
		return nil
	}
	var searches []search.Search
	for _, e := range m.Estimators {
		name := onsetName(e.Name)
		trials := overlapBatches(name, m.Torus(0), e)
		searches = append(searches, search.Search{
			Name:    name,
			Place:   m.Place,
			Key:     overlapKey(name, m.First()),
			Version: overlapVersion(m.First(), e),
			Run: func(ctx context.Context, r *search.Runner) error {
				_, err := threshold.SearchOnset(m.Functions(), m.Place.D, trials.runner(ctx, r))
				return err
			},
		})
	}
	return searches
}

func estimateOnsets(l Ladder, e *Evidence) []Threshold {
	if l.First().UsesN {
		return nil
	}
	var all []Threshold
	for _, estimator := range l.Estimators {
		all = append(all, estimateOnset(l.Model, estimator.Name, e))
	}
	return all
}

func estimateOnset(m Model, estimator string, e *Evidence) Threshold {
	t := Threshold{
		Point:     m.Place,
		Name:      onsetName(estimator),
		Kind:      Measured,
		Label:     "onset (" + estimator + ")",
		Source:    "where overlap stops falling with n: measured by us, not a proof",
		Estimator: estimator,
		Estimate:  notSought,
	}
	if m.hopeless() {
		t.Estimate = neverDetected
		return t
	}
	swept := slices.Contains(m.swept, estimator)
	if swept {
		var curves []threshold.Curve
		for _, p := range m.BestWindows() {
			curves = append(curves, e.sweptOverlap(p, estimator))
		}
		t.Estimate = threshold.Onset(curves)
	}
	return e.best(m, t, swept, overlapKey(t.Name, m.First()), func(f search.Finding) Threshold {
		curves, unfinished := soughtOverlaps(f, estimator)
		found := threshold.Onset(curves)
		if len(curves) < 2 {
			found.Note = "not bracketed: overlap did not reach ½ at any λ that was tried"
		}
		found.Note = joinNotes(found.Note, unfinished)
		return Threshold{Estimate: found, Curves: curves}
	})
}

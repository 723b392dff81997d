package ladder

import (
	"fmt"
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/search"
	"github.com/geosweep/geosweep/experiments/threshold"
)

// halfRung is where each estimator's mean overlap reaches ½ in each window. That can happen below the lower bounds,
// even on a line. It needs only what its estimator does.
var halfRung = Rung{searches: halfSearches, estimate: estimateHalves}

func halfName(estimator string) string { return "half_" + estimator }

func halfKey(estimator string, p point.Resolved) string {
	return fmt.Sprintf("%s n=%v %s", overlapKey(halfName(estimator), estimator, p), p.N, p.Boundary)
}

// halfWindows returns the sweep's windows, then those of the bounds command. Where that has no n, it gets a small one.
func halfWindows(m Subject, estimator string) (swept, searched []point.Resolved) {
	if slices.Contains(m.swept, estimator) {
		swept = m.Points
	}
	if !slices.Contains(m.searched, estimator) {
		return swept, nil
	}
	for _, p := range m.BoundsPoints {
		if p.N == 0 && !m.uninformative() {
			p = p.WithVolume(threshold.HalfVolume(p.Model.Envelope(), p.D))
		}
		samePlace := func(q point.Resolved) bool { return q.Place().Compare(p.Place()) == 0 }
		if !slices.ContainsFunc(swept, samePlace) {
			searched = append(searched, p)
		}
	}
	return swept, searched
}

func halfSearches(m Subject, _ float64) (searches []search.Search) {
	if m.Estimators == nil || m.uninformative() {
		return nil
	}
	for _, e := range m.Estimators {
		for _, p := range slices.Concat(halfWindows(m, e.Name)) {
			choose := func(run threshold.Runner) ([]threshold.Batch, error) {
				_, err := threshold.SearchHalf(p.Model.Envelope(), p.D, p.N, run)
				return nil, err
			}
			s := search.Search{Name: halfName(e.Name), Place: p.Place(), Key: halfKey(e.Name, p)}
			searches = append(searches, overlapSearch(s, search.Batches{Choose: choose, Enough: preciseHalf}, p, e))
		}
	}
	return searches
}

func preciseHalf(curves []threshold.Curve) bool {
	return threshold.Half(curves[0]).Precision() <= threshold.HalfPrecision
}

func estimateHalves(l Ladder, e *Evidence) (all []Threshold) {
	for _, estimator := range l.Estimators {
		swept, searched := halfWindows(l.Subject, estimator.Name)
		for i, p := range slices.Concat(swept, searched) {
			all = append(all, estimateHalf(l.Subject, p, estimator.Name, i < len(swept), e))
		}
	}
	return all
}

func estimateHalf(m Subject, p point.Resolved, estimator string, swept bool, e *Evidence) Threshold {
	t := Threshold{
		Point:     p.Place(),
		Name:      halfName(estimator),
		Kind:      Measured,
		Label:     "overlap ½ (" + estimator + ")",
		Source:    "where the mean overlap reaches ½ in one window; measured by geosweep, not a proof",
		Estimator: estimator,
		Estimate:  noTrials,
	}
	if m.uninformative() {
		t.Estimate = threshold.Exact(math.Inf(1), "f_in = f_out: the graph says nothing about the labels")
		return t
	}
	if swept {
		t.Estimate = threshold.Half(e.sweptOverlap(p, estimator))
	}
	return e.best(m, t, swept, halfKey(estimator, p), func(f search.Finding) Threshold {
		curves := searchedOverlaps(f, estimator)
		if len(curves) == 0 {
			return Threshold{Estimate: noTrials}
		}
		found := threshold.Half(curves[0])
		if !found.Decided() {
			found.Note = neverHalf(curves[0])
		}
		f.Precision = threshold.HalfPrecision
		return Threshold{Estimate: found, Warning: shortfall(found, f)}
	})
}

package chart

import (
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/harness/summary"
)

// failuresNote names the estimators, or else the measure, whose means are missing from a view because trials failed.
func (r *Report) failuresNote(v view) string {
	var names []string
	for _, row := range r.Table.Withheld {
		name := row.Measure
		if row.Measure == measure.Overlap.Name {
			name = r.estimatorOf(row.Metric.Name)
		}
		isBeside := func(m reading) bool {
			return m.mean != nil && m.mean.Measure == row.Measure && m.mean.Point.Connection == row.Point.Connection
		}
		if name != "" && !slices.Contains(names, name) && slices.ContainsFunc(v, isBeside) {
			names = append(names, name)
		}
	}
	if names == nil {
		return ""
	}
	return "Some trials of " + join(", ", names...) + " failed, and a point with a failed trial is left out."
}

// withholdsBetween reports whether failed trials have cost a curve a mean at some λ between two others. Either may
// be nil.
func (r *Report) withholdsBetween(a, b *summary.Row) bool {
	return a != nil && b != nil && slices.ContainsFunc(r.Table.Withheld, func(row summary.Row) bool {
		isBetween := (row.Lambda-a.Lambda)*(row.Lambda-b.Lambda) < 0
		return isBetween && row.Metric.Name == a.Metric.Name && row.Point.Compare(a.Point) == 0
	})
}

package chart

import (
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
)

// scope is what a user's expressions may read: the columns of a row, and the thresholds of its model.
type scope struct {
	report     *Report
	axes       []axis
	thresholds []string
	labels     map[string]string // by name, of the axes and thresholds
	variables  config.Variables
	rows       map[*harness.Point]config.Row
}

func newScope(r *Report, all view) *scope {
	s := &scope{report: r, labels: map[string]string{}, rows: map[*harness.Point]config.Row{}}
	s.axes = lo.Union(all.axes(), []axis{boundaryAxis, volumeAxis, lambdaAxis}) // a folder of bounds alone may lack them
	for _, m := range all {
		if m.threshold != nil && s.labels[m.name] == "" {
			s.thresholds = append(s.thresholds, m.name)
			s.labels[m.name] = m.label
		}
	}
	connections := lo.Uniq(lo.Map(r.Ladders, func(l ladder.Ladder, _ int) string { return l.Place.Connection }))
	s.variables.Texts = map[string][]string{
		connectionAxis.column: connections,
		boundaryAxis.column:   {spec.Torus, spec.Box},
		"metric":              quantities(all),
	}
	numbers := []string{"trials", "mean", "stderr", "value", "ci_low", "ci_high"}
	for _, a := range without(s.axes, connectionAxis, boundaryAxis) {
		numbers = append(numbers, a.column)
		s.labels[a.column] = a.symbol
	}
	s.variables.Numbers = slices.Concat(numbers, s.thresholds)
	return s
}

// row returns the variables of a reading. It is valid until the next call.
func (s *scope) row(m reading) config.Row {
	row, known := s.rows[m.place]
	if !known {
		row = config.Row{Numbers: map[string]float64{}, Texts: map[string]string{}}
		for _, t := range s.report.thresholdsAt(m.site) {
			row.Numbers[t.Name] = t.Value
		}
		s.rows[m.place] = row
	}
	row.Texts["metric"] = m.name
	row.Numbers["mean"] = m.value
	row.Numbers["value"] = m.value
	row.Numbers["ci_low"] = m.low
	row.Numbers["ci_high"] = m.high
	row.Numbers["trials"] = math.NaN()
	row.Numbers["stderr"] = math.NaN()
	if m.mean != nil {
		row.Numbers["trials"] = float64(m.mean.Trials)
		row.Numbers["stderr"] = m.mean.Stderr
	}
	for _, a := range s.axes {
		if a.ofWords() {
			row.Texts[a.column] = a.of(m.site).word
		} else {
			row.Numbers[a.column] = a.value(m.site)
		}
	}
	return row
}

package chart

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/table"
	"github.com/geosweep/geosweep/plots"
)

// firsts returns a reading of each selected quantity.
func (q *query) firsts() []reading {
	return lo.UniqBy(q.readings, func(m reading) string { return m.name })
}

// estimatorOf returns the estimator whose overlap, exact recovery or time a metric is, if any.
func (r *Report) estimatorOf(metric string) string {
	for _, e := range r.Config.Estimators {
		if metric == measure.OverlapMetric(e) || metric == measure.ExactMetric(e) || metric == secondsOf(e) {
			return e
		}
	}
	return ""
}

// quantities names each selected quantity by the first of these that tells all apart: label, estimator, name.
func (q *query) quantities() []quantity {
	firsts := q.firsts()
	if len(firsts) == 1 {
		return []quantity{mean(firsts[0].name, "")}
	}
	labels := lo.Map(firsts, func(m reading, _ int) string { return m.label })
	if len(distinctNames(labels)) < len(firsts) {
		labels = lo.Map(firsts, func(m reading, _ int) string { return q.report.estimatorOf(m.name) })
	}
	if len(distinctNames(labels)) < len(firsts) {
		labels = quantities(firsts)
	}
	return lo.Map(firsts, func(m reading, i int) quantity { return mean(m.name, labels[i]) })
}

func (q *query) yLabel() string {
	var labels []string
	intensities := true
	for _, m := range q.firsts() {
		labels = append(labels, cmp.Or(m.label, m.name))
		intensities = intensities && m.threshold != nil && m.name != table.RatioName
	}
	switch labels = distinctNames(labels); {
	case len(labels) == 1 && q.readings[0].name == table.RatioName:
		return "upper bound / lower bound"
	case len(labels) == 1:
		return labels[0]
	case intensities:
		return lambdaAxis.label
	}
	return "value"
}

var identifier = regexp.MustCompile(`\b[A-Za-z_]\w*`)

func (q *query) xAxis(s selection) plots.Axis {
	if q.x == nil {
		names := categories(s)
		a := plots.Axis{Min: 0.5, Max: float64(len(names)) + 0.5}
		for i, name := range names {
			a.Ticks = append(a.Ticks, plots.Tick{At: float64(i + 1), Label: name})
		}
		return a
	}
	return q.axisOf(q.x)
}

// axisOf names an expression in symbols, or in words if it is a plain column.
func (q *query) axisOf(e *expression) plots.Axis {
	if a, found := lo.Find(q.scope.axes, func(a axis) bool { return a.column == e.text }); found {
		plain := axisFor(a, q.readings.values(a))
		plain.Log = false
		return plain
	}
	symbol := func(name string) string { return cmp.Or(q.scope.labels[name], name) }
	// The operators go first, as a symbol may hold a star or a hyphen of its own.
	label := strings.NewReplacer("**", "^", "*", "·", "-", "−").Replace(e.text)
	return plots.Axis{Label: identifier.ReplaceAllStringFunc(label, symbol)}
}

// subjects lists the selected quantities in words.
func (q *query) subjects() string {
	var subjects []string
	for _, m := range q.firsts() {
		subject := cmp.Or(m.label, m.name)
		if m.threshold == nil && subject != m.name {
			subject += " (" + cmp.Or(q.report.estimatorOf(m.name), m.name) + ")"
		}
		subjects = append(subjects, subject)
	}
	return strings.Join(subjects, ", ")
}

func (q *query) setting() string {
	if setting := q.readings.subtitle(); setting != "" {
		return "Setting: " + setting + "."
	}
	return ""
}

// methods says how the means and the times were found, if there are any.
func (q *query) methods() string {
	var means, times string
	if count := trials(q.readings); count != "" {
		means = join(" ", "Means of "+count+", simulated.", q.report.failuresNote(q.readings))
	}
	if slices.ContainsFunc(q.readings, func(m reading) bool { return m.timing != nil }) {
		times = timesNote
	}
	return join(" ", means, times)
}

func (q *query) hasIntervals() bool {
	return slices.ContainsFunc(q.readings, func(m reading) bool { return m.low < m.high })
}

// intervalsNote says how a panel shows the intervals, if it does.
func (q *query) intervalsNote(panel plots.Panel) string {
	switch {
	case q.Bars == notAtAll || !q.hasIntervals():
		return ""
	case q.Bars == asBands:
		return "Bands are 95% intervals."
	case len(panel.Series) > 1:
		return "Bars are 95% intervals, set apart sideways where they overlap."
	}
	return "Bars are 95% intervals."
}

// caption says what a figure shows, how it was found and drawn, and whose its thresholds are.
func (q *query) caption(what, drawn string, marked []ladder.Threshold) string {
	var plotted []ladder.Threshold
	for _, m := range q.readings {
		if m.threshold != nil {
			plotted = append(plotted, *m.threshold)
		}
	}
	scales, scaling := q.scaling(q.readings)
	return join(" ", what, q.setting(), noiseNote(q.readings), q.methods(), drawn, scaling,
		sources(slices.Concat(plotted, marked, scales)))
}

// scaling gives the thresholds that the axes read. Their errors move a whole curve, and its bars do not show them.
func (q *query) scaling(s view) (thresholds []ladder.Threshold, sentences string) {
	const mostListed = 8
	axes := without(s.axes(), lambdaAxis, distanceAxis)
	for _, name := range q.usedThresholds() {
		var values []string
		for _, part := range s.split(axes...) {
			t, _ := find(q.report.thresholdsAt(part[0].site), name)
			thresholds = append(thresholds, t)
			own := view{part[0].of(t)}
			whose := join(", ", own.describe(s.varying(axes))...)
			values = append(values, join(" for ", table.Round(t).String(), whose))
		}
		if values = distinctNames(values); len(values) <= mostListed {
			sentences += fmt.Sprintf("%s = %s. ", q.scope.labels[name], strings.Join(values, "; "))
		}
	}
	if slices.ContainsFunc(thresholds, ladder.Threshold.HasInterval) {
		sentences += "The error of a threshold that scales an axis is not shown."
	}
	return thresholds, strings.TrimSpace(sentences)
}

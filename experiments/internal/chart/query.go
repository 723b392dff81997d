package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/table"
	"github.com/geosweep/geosweep/harness/config"
	"github.com/geosweep/geosweep/harness/summary"
)

// query is the readings that a user's options select.
type query struct {
	Options
	report   *Report
	scope    *scope
	readings view
	names    []string    // of the quantities, as the user gave them
	x, y     *expression // nil for an axis of words, and y for curves
	warnings []string
}

func (r *Report) newQuery(names []string, o Options) (*query, error) {
	o.X = strings.TrimSpace(o.X)
	o.Bars = strings.ToLower(o.Bars)
	o.Marks = distinctNames(o.Marks)
	all := r.allReadings()
	q := &query{Options: o, report: r, names: distinctNames(names), scope: newScope(r, all)}
	valid := quantities(all)
	for bin := range measure.HistogramBins { // which are too many to list
		valid = lo.Without(valid, measure.BinMetric("same", bin), measure.BinMetric("different", bin))
	}
	if len(r.Timings) > 0 {
		valid = append(valid, secondsName)
	}
	if len(q.names) == 0 {
		return nil, fmt.Errorf("name what to plot with --y: the choices are %s", strings.Join(valid, ", "))
	}
	for _, name := range q.names {
		found := all.where(func(m reading) bool { return m.name == name })
		if found == nil {
			found = atOneDistance(all, name)
		}
		if name == secondsName {
			found = r.mainTimes()
		}
		isNamed := func(row summary.Row) bool { return row.Metric.Name == name }
		if found == nil && slices.ContainsFunc(r.Table.Withheld, isNamed) {
			return nil, fmt.Errorf("%s has no mean, since some trials failed at each point: see failures.csv", name)
		}
		if found == nil {
			return nil, config.Unknown("metric or threshold", name, valid)
		}
		q.readings = append(q.readings, found...)
	}
	for _, name := range o.Marks {
		if !slices.Contains(q.scope.thresholds, name) {
			return nil, config.Unknown("threshold", name, q.scope.thresholds)
		}
	}
	return q, q.filter()
}

func (q *query) warn(format string, args ...any) {
	q.warnings = append(q.warnings, fmt.Sprintf(format, args...))
}

// distinctNames trims the names, and drops empty ones and repeats.
func distinctNames(names []string) []string {
	return lo.Compact(lo.Uniq(lo.Map(names, func(name string, _ int) string { return strings.TrimSpace(name) })))
}

// allReadings returns every mean, time and threshold.
func (r *Report) allReadings() view {
	var all view
	for i := range r.Points {
		p := &r.Points[i]
		all = append(all, r.meansAt(p, &p.Point)...)
	}
	all = append(all, r.times()...)
	for _, m := range r.models() {
		for _, t := range append(slices.Clip(m.ladder.Thresholds), table.Ratio(*m.ladder)) {
			all = append(all, m.of(t))
		}
	}
	return all
}

// atOneDistance returns the means that summary.csv has under a name with a distance in it.
func atOneDistance(all view, name string) view {
	found := all.where(func(m reading) bool { return m.mean != nil && m.mean.Metric.Name == name })
	for i := range found {
		found[i].name, found[i].distance = name, math.NaN()
	}
	return found
}

// filter keeps the readings for which Where holds.
func (q *query) filter() error {
	if strings.TrimSpace(q.Where) == "" {
		return nil
	}
	where, err := config.Compile(q.Where, q.scope.variables)
	if err != nil {
		return fmt.Errorf("--where: %w", err)
	}
	holds := func(m reading) bool {
		value := where.At(q.scope.row(m))
		return value != 0 && !math.IsNaN(value)
	}
	kept := q.readings.where(func(m reading) bool {
		if m.place.Boundary != "" {
			return holds(m)
		}
		// A threshold without a window belongs to each of its model's.
		points := q.report.ladderOf(m.point).Points
		for i := range points {
			if m.place = &points[i].Point; holds(m) {
				return true
			}
		}
		return false
	})
	if kept == nil {
		return fmt.Errorf("--where %q selects no row of %s. The rows have %s",
			q.Where, strings.Join(q.names, " or "), inventory(q.readings, q.readings.axes()))
	}
	q.readings = kept
	return nil
}

// inventory lists the places of some readings on each axis.
func inventory(v view, axes []axis) string {
	const mostListed = 12
	var lists []string
	for _, a := range axes {
		var values []string
		parts := v.split(a)
		for _, part := range spread(parts, mostListed) {
			values = append(values, a.of(part[0].site).literal())
		}
		if len(parts) > mostListed {
			values = append(values, "and others")
		}
		lists = append(lists, a.column+" = "+join(", ", values...))
	}
	return strings.Join(lists, "; ")
}

// howToChoose says on which of the axes some readings differ, and how to keep fewer.
func howToChoose(v view, axes []axis) string {
	if axes = v.varying(axes); len(axes) == 0 {
		return "They differ in their quantity: name fewer"
	}
	advice := "They differ in " + inventory(v, axes) + ": keep fewer with --where"
	if a, found := lo.Last(without(axes, relativeAxis)); found { // a rounded ratio would match no row
		parts := v.split(a)
		advice += fmt.Sprintf(" '%s == %s'", a.column, a.of(parts[len(parts)-1][0].site).literal())
	}
	return advice
}

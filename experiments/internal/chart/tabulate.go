package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/table"
	"github.com/geosweep/geosweep/harness/summary"
)

// Tabulate writes the named quantities where a condition holds. Thresholds alone get a row for each model, and
// anything else a row for each point. No names means all thresholds. Any error is a fault in the arguments.
func (r *Report) Tabulate(names []string, where, format string) (string, error) {
	if len(names) == 0 {
		for _, f := range table.OfLadders(r.Ladders, table.All).Fields {
			names = append(names, f.Name)
		}
	}
	q, err := r.newQuery(names, Options{})
	if err != nil {
		return "", err
	}
	columns := q.columns()
	measured := q.readings.where(func(m reading) bool { return m.threshold == nil })
	if measured != nil { // these make the rows, and a threshold is looked up for each
		q.readings = measured
	}
	q.Where = where
	if err := q.filter(); err != nil {
		return "", err
	}
	if measured == nil {
		return q.modelTable().Write(format)
	}
	t := q.pointTable(columns, format == table.CSV)
	if setting := q.setting(); setting != "" {
		t.Preface = slices.Insert(t.Preface, 0, setting)
	}
	return t.Write(format)
}

func (q *query) modelTable() table.Table {
	kept := map[string][]ladder.Threshold{} // by model
	for _, m := range q.readings {
		place := q.report.ladderOf(m.point).Place.String()
		kept[place] = append(kept[place], *m.threshold)
	}
	ladders := slices.DeleteFunc(slices.Clone(q.report.Ladders), func(l ladder.Ladder) bool {
		return kept[l.Place.String()] == nil
	})
	return table.OfLadders(ladders, func(l ladder.Ladder) []ladder.Threshold {
		l.Thresholds = kept[l.Place.String()]
		return l.Largest()
	})
}

// columns labels the selected quantities for a table's header.
func (q *query) columns() []quantity {
	columns := q.quantities()
	for i, first := range q.firsts() {
		label := &columns[i].label
		if e := q.report.estimatorOf(first.name); *label == first.name && e != "" {
			*label = strings.TrimSuffix(first.name, "_"+e) + " (" + e + ")"
		} else if *label == first.name && first.threshold != nil {
			*label = first.label
		}
		*label = cmp.Or(*label, first.label, first.name)
	}
	return columns
}

// pointTable has a row for each site of the readings. Unless it is to be full, it lacks what all rows share.
func (q *query) pointTable(columns []quantity, full bool) table.Table {
	axes := q.readings.axes()
	rows := q.readings.split(axes...)
	t := table.Table{Preface: []string{q.methods()}}
	if q.hasIntervals() {
		t.Preface[0] += " " + table.Intervals
	}
	if full { // in the order of summary.csv
		leading := []axis{connectionAxis, dimensionAxis, volumeAxis, boundaryAxis}
		axes = slices.Concat(leading, without(axes, leading...))
	} else if varying := q.readings.varying(axes); len(varying) > 0 {
		axes = varying
	} else {
		axes = axes[len(axes)-1:]
	}
	for _, a := range axes {
		key := table.Key{Name: a.column, Label: cmp.Or(a.symbol, a.column)}
		for _, row := range rows {
			key.Cells = append(key.Cells, keyText(a, row[0].site, full))
		}
		t.Keys = append(t.Keys, key)
	}
	for _, column := range columns {
		field := table.Field{Name: column.name, Label: column.label}
		for _, row := range rows {
			field.Cells = append(field.Cells, q.cell(column.name, row))
		}
		t.Fields = append(t.Fields, field)
	}
	return t
}

func keyText(a axis, s site, full bool) string {
	switch c := a.of(s); {
	case !c.isNumber():
		return c.word
	case full:
		return summary.Exact(c.number)
	default:
		return s.number(a)
	}
}

// cell returns a row's value of a quantity.
func (q *query) cell(name string, row view) table.Cell {
	if found := row.named(name); found != nil {
		return table.MeanCell(found[0].value, found[0].low, found[0].high)
	}
	for _, t := range q.report.thresholdsAt(row[0].site) {
		if t.Name == name {
			return table.ThresholdCell(t)
		}
	}
	return table.MeanCell(math.NaN(), math.NaN(), math.NaN())
}

// mainMetrics are those that stand for a measure other than overlap. One that is not here is shown by its first.
var mainMetrics = []string{
	"giant_fraction", "sdpi_giant_fraction", "clustering", "pairwise_error", "gbg_overlap", "flow_accuracy",
	"triples_power", "profile_power",
}

// MainCurve returns some points of one of the sweep's curves for a terminal, or nothing if it has no means.
func (r *Report) MainCurve() string {
	const mostRows = 10
	means := r.mainMeans()
	if means == nil {
		return ""
	}
	first := means.split(connectionAxis)[0]
	longest := slices.MaxFunc(first.split(first.independent(first.abscissa(lambdaAxis))...), func(a, b view) int {
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a[0].place.N, b[0].place.N))
	})
	rows := longest.split(longest.axes()...)
	q := &query{report: r, readings: slices.Concat(spread(rows, mostRows)...)}
	t := q.pointTable(q.columns(), false)
	if all := len(means.split(means.axes()...)); all > min(len(rows), mostRows) {
		t.Preface = append(t.Preface,
			fmt.Sprintf("These are %d of %d points; summary.csv has all.", min(len(rows), mostRows), all))
	}
	return join(", ", q.readings.describe(q.readings.axes())...) + "\n" + t.Text()
}

// mainMeans returns each estimator's overlap, and its exact recovery if that has a threshold; or else the main metrics.
func (r *Report) mainMeans() view {
	var chosen, exact view
	overlaps := r.meansOf(measure.Overlap.Name)
	for _, e := range r.Config.Estimators {
		chosen = append(chosen, overlaps.named(measure.OverlapMetric(e))...)
		if _, found := r.Ladders[0].Find(ladder.ExactRecovery); found {
			exact = append(exact, overlaps.named(measure.ExactMetric(e))...)
		}
	}
	if chosen != nil {
		return append(chosen, exact...)
	}
	means := r.meansOf(r.Config.Measures[0])
	chosen = means.where(func(m reading) bool { return slices.Contains(mainMetrics, m.name) })
	if chosen == nil && means != nil {
		return means.named(means[0].name)
	}
	return chosen
}

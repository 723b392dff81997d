package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/compare"
	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/summary"
)

// reading is the value of a quantity at a site, with its 95% interval or NaN.
type reading struct {
	site
	name, label      string // of the quantity; that of a metric is without its distance
	value, low, high float64
	// One of these is where the reading comes from.
	timing    *compare.Timing
	mean      *summary.Row
	threshold *ladder.Threshold
	ladder    *ladder.Ladder // see [Report.models]
}

// named returns the readings of one quantity.
func (v view) named(name string) view {
	return v.where(func(r reading) bool { return r.name == name })
}

// quantities lists the names of the readings, in order of first appearance.
func quantities(v view) []string {
	return lo.Uniq(lo.Map(v, func(r reading, _ int) string { return r.name }))
}

// sharedOnce keeps one copy of each mean that is the same for all values of a program's own params.
func sharedOnce(v view) view {
	seen := map[string]bool{}
	var kept view
	for _, m := range v {
		isNamed := func(program string) bool { return strings.Contains(m.name, "_"+program) }
		if m.mean != nil && len(m.point.ProgramParams) > 0 && !slices.ContainsFunc(m.point.Programs, isNamed) {
			m.place = new(m.point.Shared(*m.place))
			key := fmt.Sprint(m.place, m.mean.Metric.Name, m.lambda)
			if seen[key] {
				continue
			}
			seen[key] = true
		}
		kept = append(kept, m)
	}
	return kept
}

// meansAt returns the means of a point, each with the given place.
func (r *Report) meansAt(p *point.Resolved, place *harness.Point) view {
	var v view
	distances := map[string][]float64{} // by measure
	lambda0 := p.Model.Lambda0()
	rows := r.Table.At(p.Place())
	for i := range rows {
		row := &rows[i]
		m := reading{site: r.siteAt(p, place), name: row.Metric.Name, label: row.Metric.Label, mean: row}
		m.lambda, m.lambda0 = row.Lambda, lambda0
		m.value, m.low, m.high = row.Mean, row.Low, row.High
		if list, has := measureDistances[row.Measure]; has && distances[row.Measure] == nil {
			distances[row.Measure], _ = list(*p) // a point with rows has passed its checks
		}
		for _, distance := range distances[row.Measure] {
			if metric, found := strings.CutSuffix(row.Metric.Name, measure.AtDistance("", distance)); found {
				m.name, m.distance = metric, distance
			}
		}
		v = append(v, m)
	}
	return v
}

// meansOf returns a measure's means. Only overlap heeds the location noise and the programs' own params, so the others
// keep one point of those that differ in nothing else: the one with the least noise.
func (r *Report) meansOf(name string) view {
	points := lo.ToSlicePtr(r.Points)
	placeOf := func(p *point.Resolved) *harness.Point { return &p.Point }
	if name != measure.Overlap.Name {
		placeOf = func(p *point.Resolved) *harness.Point {
			place := p.Shared(p.Point)
			place.Params = lo.Reject(place.Params, func(q harness.Param, _ int) bool { return q.Name == noiseAxis.column })
			return &place
		}
		slices.SortStableFunc(points, func(p, q *point.Resolved) int { return cmp.Compare(p.LocationNoise, q.LocationNoise) })
		points = lo.UniqBy(points, func(p *point.Resolved) string { return placeOf(p).String() })
	}
	var v view
	for _, p := range points {
		v = append(v, r.meansAt(p, placeOf(p)).where(func(m reading) bool { return m.mean.Measure == name })...)
	}
	return v
}

// models returns a reading of no quantity at the site of each ladder.
func (r *Report) models() view {
	models := make(view, len(r.Ladders))
	for i := range r.Ladders {
		l := &r.Ladders[i]
		models[i] = reading{site: r.siteAt(&l.Points[0], &l.Place), ladder: l}
	}
	return models
}

// of returns one of a model's thresholds, at the place that it depends on.
func (m reading) of(t ladder.Threshold) reading {
	found := reading{site: m.report.siteAt(m.point, &t.Point), name: t.Name, label: t.Label, value: t.Value, threshold: &t}
	found.low, found.high = math.NaN(), math.NaN()
	if t.HasInterval() {
		found.low, found.high = t.Low, t.High
	}
	return found
}

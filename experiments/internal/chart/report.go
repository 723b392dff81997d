// Package chart turns a report's means and thresholds into figures: the automatic ones, and those that a user asks for.
//
// Every number is a reading at a site, and a site has a coordinate on each axis: connection, d, a param, n, λ and so
// on. A view is some readings, and splits along axes. A selection picks one axis to plot against and others to tell
// curves apart, and yields the series and marks of a panel. Readings that differ in anything are never pooled.
package chart

import (
	"slices"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/compare"
	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/output"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/experiments/internal/table"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/summary"
)

// Report is what figures are drawn from.
type Report struct {
	// Config, Points, Table and Timings are those of the folder's sweep. Without one, Points is empty.
	Config  *spec.Config
	Points  []point.Resolved
	Table   *summary.Table
	Timings []compare.Timing
	Ladders []ladder.Ladder // in the order of their places

	values map[axis][]float64 // see [Report.valuesOn]
}

type figure = output.Figure

// measureFigures draws a measure's means, which are never empty. A measure that is not here gets [defaultFigures].
var measureFigures = map[string]func(*Report, view) []figure{
	measure.Percolation.Name: percolationChart.draw,
	measure.SDPI.Name:        sdpiChart.draw,
	measure.Overlap.Name:     overlapFigures,
	"structure":              structureChart.draw,
	"pairwise":               pairwiseChart.draw,
	"gbg":                    gbgChart.draw,
	"flow":                   flowFigures,
	"distinguish":            distinguishChart.draw,
}

// measureDistances gives the distances of the measures that take their metrics at several.
var measureDistances = map[string]func(point.Resolved) ([]float64, error){
	"flow":     measure.FlowDistances,
	"pairwise": measure.PairwiseDistances,
}

// Figures returns the figures of each measure, then the ladders, and last the data behind them.
func (r *Report) Figures() []output.Figure {
	var figures []figure
	for _, name := range r.Config.Measures {
		means := r.meansOf(name)
		if len(means) == 0 {
			continue
		}
		if draw, has := measureFigures[name]; has {
			figures = append(figures, draw(r, means)...)
		} else {
			figures = append(figures, defaultFigures(r, name, means)...)
		}
	}
	return slices.Concat(figures, r.ladderFigures(), r.evidenceFigures())
}

// ladderOf returns the ladder of a point's family.
func (r *Report) ladderOf(p *point.Resolved) *ladder.Ladder {
	i, _ := slices.BinarySearchFunc(r.Ladders, p.FamilyPlace(), func(l ladder.Ladder, place harness.Point) int {
		return l.Place.Compare(place)
	})
	return &r.Ladders[i]
}

// thresholdsAt returns the thresholds that hold at a site, and their ratio. Without a window, it gets those of the largest.
func (r *Report) thresholdsAt(s site) []ladder.Threshold {
	l := r.ladderOf(s.point)
	if s.place.Boundary == "" {
		return table.All(*l)
	}
	p := *s.point
	p.Point = *s.place
	return append(l.At(p), table.Ratio(*l))
}

// find returns the threshold of a name, if it has a value.
func find(thresholds []ladder.Threshold, name string) (ladder.Threshold, bool) {
	t, found := lo.Find(thresholds, func(t ladder.Threshold) bool { return t.Name == name })
	return t, found && t.Decided()
}

// Package chart turns a report's summary and thresholds into figures.
package chart

import (
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/output"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/summary"
)

// Report is what figures are drawn from.
type Report struct {
	// Config, Points and Table are those of the folder's sweep. Without one, Points is empty.
	Config  *spec.Config
	Points  []point.Point
	Table   *summary.Table
	Ladders []ladder.Ladder // in the order of their places
}

type figure = output.Figure

// measureFigures draws a measure's rows of a report, which may be few or none.
var measureFigures = map[string]func(*Report) []figure{
	"percolation": percolationFigures,
	"sdpi":        sdpiFigures,
	"overlap":     overlapFigures,
	"structure":   structureFigures,
	"pairwise":    pairwiseFigures,
	"gbg":         gbgFigures,
	"flow":        flowFigures,
	"distinguish": distinguishFigures,
}

// Figures returns the figures of each measure, then the ladders and the data behind them.
func (r *Report) Figures() []output.Figure {
	var figures []figure
	if len(r.Points) > 0 {
		for _, name := range r.Config.Measures {
			if draw := measureFigures[name]; draw != nil {
				figures = append(figures, draw(r)...)
			}
		}
	}
	for _, connection := range r.ladderView().split(connectionAxis) {
		figures = append(figures, r.ladderFigures(connection)...)
	}
	return slices.Concat(figures, r.heatFigures(), r.evidenceFigures())
}

// ladderOf returns the ladder of a point's family.
func (r *Report) ladderOf(p point.Point) ladder.Ladder {
	i, _ := slices.BinarySearchFunc(r.Ladders, p.FamilyPlace(), func(l ladder.Ladder, place harness.Point) int {
		return l.Place.Compare(place)
	})
	return r.Ladders[i]
}

// ladderAt returns the thresholds that hold at a point.
func (r *Report) ladderAt(p point.Point) []ladder.Threshold { return r.ladderOf(p).At(p) }

package chart

import (
	"slices"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/plots"
)

// heatFigures maps overlap over λ and each swept parameter, in the largest window, with the thresholds drawn on it.
func (r *Report) heatFigures(means view) []figure {
	var figures []figure
	for _, connection := range means.split(connectionAxis) {
		for _, y := range connection.axes() {
			if y.rank != paramRank && y != noiseAxis {
				continue
			}
			settings := without(connection.independent(y), lambdaAxis, relativeAxis, volumeAxis)
			for _, part := range spread(connection.split(settings...), mostFigures) {
				rows := part.split(y)
				if len(rows) < fewestOnAxis || len(rows[0].values(lambdaAxis)) < fewestOnAxis {
					continue
				}
				if f := r.heatFigure(rows, y); f.Panels != nil {
					figures = append(figures, f)
				}
			}
		}
	}
	return figures
}

// heatFigure has no panels unless the rows share their values of λ, or of λ/λ₀.
func (r *Report) heatFigure(rows []view, y axis) figure {
	var shown, models view
	for _, row := range rows {
		shown = append(shown, lo.LastOrEmpty(row.split(volumeAxis))...)
		models = append(models, reading{ladder: r.ladderOf(shown[len(shown)-1].point)})
	}
	x := selection{view: shown, x: lambdaAxis}
	if slices.Contains(shown.independent(y), relativeAxis) {
		x.x = relativeAxis
	}
	f := plots.Figure{Title: "Overlap over λ and " + y.label, Subtitle: shown.subtitle(), Columns: 2}
	var uncrossed []string
	for _, estimator := range r.Config.Estimators {
		overlaps := shown.named(measure.OverlapMetric(estimator))
		g, err := newGrid(overlaps, func(m reading) (float64, float64) { return x.place(m), y.value(m.site) })
		if overlaps == nil || err != nil || g.staggered() {
			continue
		}
		panel := plots.Panel{Title: estimator, X: x.xAxis(), Y: axisFor(y, g.ys), Heat: g.heat("mean overlap")}
		panel.Heat.Max = 1
		for _, rung := range coalesced(rungsOf(models, holdsFor(estimator))) {
			if lines, _ := r.contours(g, rung.Name); lines != nil {
				lines[0].Label = rung.Label
				panel.Series = append(panel.Series, lines...)
			} else {
				uncrossed = append(uncrossed, rung.Label)
			}
		}
		f.Panels = append(f.Panels, panel)
	}
	f.Note = join(" ", "Means of "+trials(shown)+", simulated; summary.csv has their intervals.", r.failuresNote(shown),
		heatNote(f.Panels...), rungsNote(rungsOf(models, holdsFor(r.Config.Estimators...))))
	if uncrossed != nil {
		f.Note += " No curve among these cells: " + join(", ", lo.Uniq(uncrossed)...) + "."
	}
	return figure{Name: fileName("heat-by-"+y.symbol, shown.describe(without(shown.axes(), volumeAxis))), Figure: f}
}

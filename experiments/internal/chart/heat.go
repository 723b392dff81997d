package chart

import (
	"slices"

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
				if len(rows) >= fewestOnAxis && len(rows[0].values(lambdaAxis)) >= fewestOnAxis {
					figures = append(figures, r.heatFigure(rows, y))
				}
			}
		}
	}
	return figures
}

func (r *Report) heatFigure(rows []view, y axis) figure {
	var models view
	for i, row := range rows {
		sizes := row.split(volumeAxis)
		rows[i] = sizes[len(sizes)-1]
		models = append(models, reading{ladder: r.ladderOf(rows[i][0].point)})
	}
	shown := slices.Concat(rows...)
	lambdas := shown.values(lambdaAxis)
	x := selection{view: shown, x: lambdaAxis}.xAxis()
	levels := shown.values(y)
	f := plots.Figure{Title: "Overlap over λ and " + y.label, Subtitle: shown.subtitle(), Columns: 2}
	var offAxis []string
	for _, estimator := range r.Config.Estimators {
		var cells []cell
		for _, m := range shown.named(measure.OverlapMetric(estimator)) {
			cells = append(cells, cell{m, m.lambda, y.value(m.site)})
		}
		if cells == nil {
			continue
		}
		heat := newGrid(cells).heat(x.Log)
		heat.Label, heat.Max = "mean overlap", 1
		panel := plots.Panel{Title: estimator, X: x, Y: axisFor(y, levels), Heat: heat}
		for _, rung := range coalesced(rungsOf(models, holdsFor(estimator))) {
			if from, to := rung.extent(); from <= lambdas[len(lambdas)-1] && to >= lambdas[0] {
				panel.Series = append(panel.Series, rung.series(levels, plots.ErrorBars, true))
			} else if !slices.Contains(offAxis, rung.Label) {
				offAxis = append(offAxis, rung.Label)
			}
		}
		f.Panels = append(f.Panels, panel)
	}
	f.Note = join(" ", "Means of "+trials(shown)+", simulated; summary.csv has their intervals.", r.failuresNote(shown),
		"Any bars are 95% intervals of thresholds.", rungsNote(rungsOf(models, holdsFor(r.Config.Estimators...))))
	if offAxis != nil {
		f.Note += " Off the axis: " + join(", ", offAxis...) + "."
	}
	words := shown.describe(without(shown.axes(), volumeAxis))
	return figure{Name: fileName("heat-by-"+y.symbol, words), Figure: f}
}

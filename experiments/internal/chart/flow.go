package chart

import (
	"slices"

	"github.com/geosweep/geosweep/plots"
)

func flowFigures(r *Report) []figure {
	return chart{
		name: "flow", title: "Information flow from infinity",
		note: "Every label farther than r from a node at the origin is revealed; accuracy is the probability of finding its own. " +
			"The limit is ½ + ½ P(the origin is joined in I to a revealed node).",
		fixed: true, against: []axis{distanceAxis}, across: []axis{lambdaAxis}, marks: []string{"lambda1", "lambda1_sdpi"},
		panels: func(s scene) []plots.Panel {
			if !s.varies(distanceAxis) {
				s.x, s.curves = lambdaAxis, nil
			}
			y := plots.Axis{Label: "accuracy at the origin", Min: 0.45, Max: 1}
			found := s.panel("Estimator: multiscale", y, line{metric: "flow_accuracy"})
			limit := s.panel("Limit for any estimator", y, line{metric: "flow_joined"})
			for _, series := range limit.Series {
				for _, values := range [][]float64{series.Y, series.Low, series.High} {
					for i, joined := range values {
						values[i] = (1 + joined) / 2
					}
				}
			}
			panels := []plots.Panel{found, limit}
			for _, series := range found.Series {
				y.Min = min(y.Min, slices.Min(series.Y))
			}
			for i := range panels {
				panels[i].Y, panels[i].Levels = y, []plots.Level{{Label: "guessing", Y: 0.5}}
			}
			return panels
		},
	}.draw(r, r.view("flow"))
}

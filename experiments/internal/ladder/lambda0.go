package ladder

import "github.com/geosweep/geosweep/experiments/threshold"

// lambda0Rung is the intensity at which the information graph has mean degree 1.
var lambda0Rung = Rung{
	estimate: func(l Ladder, _ *Evidence) []Threshold {
		return []Threshold{{
			Point:    l.Place,
			Name:     "lambda0",
			Kind:     Lower,
			Label:    "λ₀",
			Source:   "lower bound of Sankararaman and Baccelli, in closed form",
			Estimate: threshold.Exact(l.First().Model.Lambda0(), ""),
		}}
	},
}

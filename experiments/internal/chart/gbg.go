package chart

import "github.com/geosweep/geosweep/plots"

func gbgFigures(r *Report) []figure {
	return chart{
		name: "gbg", title: "Good-Bad-Grid, the paper's algorithm",
		note: "A cell is good if it holds enough nodes and the pairwise tests around it agree. " +
			"A conflict is a pair of touching good cells whose test contradicts the labels found.",
		against: []axis{lambdaAxis}, across: []axis{volumeAxis},
		panels: func(s scene) []plots.Panel {
			return []plots.Panel{
				s.panel("", unitAxis, line{metric: "gbg_overlap"}),
				s.panel("", unitAxis, line{metric: "gbg_good_cells"}),
				s.panel("", fromZeroAxis, line{metric: "gbg_conflicts"}),
			}
		},
	}.draw(r, r.view("gbg"))
}

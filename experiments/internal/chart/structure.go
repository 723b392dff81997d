package chart

import "github.com/geosweep/geosweep/plots"

func structureFigures(r *Report) []figure {
	return chart{
		name: "structure", title: "Sparsity and transitivity of the graph G",
		note:    "Clustering is three times the triangles over the paths of length two. The formulas ignore the window's edge.",
		against: []axis{volumeAxis, lambdaAxis}, across: []axis{connectionAxis},
		panels: func(s scene) []plots.Panel {
			return []plots.Panel{
				s.panel("", plots.Axis{Log: s.x == volumeAxis, FromZero: true}, line{metric: "clustering"}),
				s.panel("", plots.Axis{}, line{"degree_in", "", plots.Points}, line{"degree_in_formula", "(λ/2)∫fᵢₙ", plots.Reference}),
				s.panel("", plots.Axis{}, line{"degree_out", "", plots.Points}, line{"degree_out_formula", "(λ/2)∫fₒᵤₜ", plots.Reference}),
			}
		},
	}.draw(r, r.view("structure"))
}

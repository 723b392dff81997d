package chart

import "github.com/geosweep/geosweep/plots"

func distinguishFigures(r *Report) []figure {
	return chart{
		name: "distinguish", title: "Are there communities at all?",
		note: "A null model joins pairs independently with probability g(r); the average g is (fᵢₙ + fₒᵤₜ)/2. " +
			"Counting triangles is the paper's statistic; the two tests were derived for this project.",
		against: []axis{volumeAxis, lambdaAxis}, marks: []string{"lambda0", "lambda1"},
		panels: func(s scene) []plots.Panel {
			const planted, average, given = "planted model", "null, average g", "null, given g"
			y := plots.Axis{Label: "probability of rejecting the null", Max: 1}
			panels := []plots.Panel{
				s.panel("Test on triples, against the average g", y, line{metric: "triples_power", label: planted}, line{metric: "triples_level", label: average}),
				s.panel("Test on edge lengths, against the given g", y, line{metric: "profile_power", label: planted}, line{metric: "profile_level", label: given}),
			}
			for i := range panels {
				panels[i].Levels = []plots.Level{{Label: "stated level", Y: s.view[0].point.Settings["distinguish"].Numbers["level"]}}
			}
			if panels[1].Series == nil {
				panels = panels[:1]
			}
			return append(panels, s.panel("Triangles", fromZeroAxis, line{metric: "triangles_planted", label: planted},
				line{metric: "triangles_average", label: average}, line{metric: "triangles_given", label: given}))
		},
	}.draw(r, r.view("distinguish"))
}

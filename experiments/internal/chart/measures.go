package chart

import (
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/plots"
)

var structureChart = chart{
	name:          "structure",
	title:         "Sparsity and transitivity of the graph G",
	note:          "Clustering is three times the triangles over the paths of length two. Formulas ignore the boundary.",
	prefersVolume: true,
	across:        []axis{connectionAxis},
	panels: func(c *canvas) []plots.Panel {
		degree := func(metric, label, formula string) plots.Panel {
			return c.panel("", plots.Axis{Label: label, FromZero: true},
				quantity{metric, "", plots.Points}, reference(metric+"_formula", formula))
		}
		y := plots.Axis{Label: "clustering coefficient", Log: c.x == volumeAxis, FromZero: true}
		return []plots.Panel{
			c.panel("", y, mean("clustering", "")),
			degree("degree_in", "degree within a community", "(λ/2)∫fᵢₙ"),
			degree("degree_out", "degree between communities", "(λ/2)∫fₒᵤₜ"),
		}
	},
}

var gbgChart = chart{
	name:  "gbg",
	title: "Good-Bad-Grid, the algorithm of Sankararaman and Baccelli",
	note: "A cell is good if it holds enough nodes and the pairwise tests around it agree. " +
		"A conflict is a pair of touching good cells whose test contradicts the labels found.",
	across: []axis{volumeAxis},
	panels: func(c *canvas) []plots.Panel {
		panels := []plots.Panel{
			c.panel("", unitAxis("overlap"), mean("gbg_overlap", "")),
			c.panel("", unitAxis("share of cells that are good"), mean("gbg_good_cells", "")),
		}
		if !slices.ContainsFunc(c.named("gbg_conflicts"), func(m reading) bool { return m.value > 0 }) {
			c.remark = "No sample had a conflict."
			return panels
		}
		y := plots.Axis{Label: "conflicts in a sample", FromZero: true}
		return append(panels, c.panel("", y, mean("gbg_conflicts", "")))
	},
}

func flowFigures(r *Report, means view) []figure {
	const guessing = 0.5
	// The origin's label is known if I joins it to a revealed node, and is otherwise guessed.
	limit := func(joined float64) float64 { return guessing + joined/2 }
	for i, m := range means {
		if m.name == "flow_joined" {
			means[i].value, means[i].low, means[i].high = limit(m.value), limit(m.low), limit(m.high)
		}
	}
	return chart{
		name:  "flow",
		title: "Information flow from infinity",
		note: "Every label farther than r from a node at the origin is revealed; accuracy is the probability of " +
			"finding its own. The limit is ½ + ½ P(the origin is joined in I to a revealed node).",
		byDistance: true,
		across:     []axis{lambdaAxis},
		panels: func(c *canvas) []plots.Panel {
			if !c.varies(distanceAxis) {
				c.x, c.across = lambdaAxis, nil
			}
			y := plots.Axis{Label: "accuracy at the origin", Min: guessing, Max: 1}
			for _, m := range c.view {
				y.Min = min(y.Min, m.low)
			}
			panels := []plots.Panel{
				c.panel("multiscale", y, mean("flow_accuracy", "")),
				c.panel("Limit for any estimator", y, mean("flow_joined", "")),
			}
			for i := range panels {
				panels[i].Series = append(panels[i].Series, c.level("guessing", guessing))
				panels[i] = c.mark(panels[i], oneOf("lambda1", "lambda1_sdpi"))
			}
			return panels
		},
	}.draw(r, means)
}

var distinguishChart = chart{
	name:  "distinguish",
	title: "Are there communities at all?",
	note: "A null model joins pairs independently with probability g(r); the average g is (fᵢₙ + fₒᵤₜ)/2. " +
		"The count of triangles is the statistic of Sankararaman and Baccelli; the two tests are geosweep's.",
	prefersVolume: true,
	panels:        distinguishPanels,
}

func distinguishPanels(c *canvas) []plots.Panel {
	const planted, average, given = "planted model", "null, average g", "null, given g"
	null := func(p *point.Resolved) spec.Shape { return p.Settings["distinguish"].Shapes["g"] }
	if null(c.view[0].point).Name != "" {
		c.remark = "The given g = " + shapeText(c.view, null) + "."
	}
	y := unitAxis("probability of rejecting the null")
	triples := c.panel("Test on triples", y, mean("triples_power", planted), mean("triples_level", average))
	panels := []plots.Panel{triples}
	if c.named("profile_power") != nil {
		panels = append(panels,
			c.panel("Test on edge lengths", y, mean("profile_power", planted), mean("profile_level", given)))
	}
	for i := range panels {
		level := c.view[0].point.Settings["distinguish"].Numbers["level"]
		panels[i].Series = append(panels[i].Series, c.level("stated level", level))
	}
	panels = append(panels, c.panel("Triangles", plots.Axis{Label: "triangles at a node", FromZero: true},
		mean("triangles_planted", planted), mean("triangles_average", average), mean("triangles_given", given)))
	for i := range panels {
		panels[i] = c.mark(panels[i], oneOf("lambda0", "lambda1"))
	}
	return panels
}

package chart

import (
	"math"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/plots"
)

func percolationFigures(r *Report) []figure {
	c := clusterChart("percolation", "", "the information graph I", "lambda1")
	return c.draw(r, r.view("percolation"))
}

func sdpiFigures(r *Report) []figure {
	c := clusterChart("sdpi", "sdpi_", "the η graph", "lambda1_sdpi")
	return c.draw(r, r.view("sdpi"))
}

func clusterChart(name, prefix, graph, threshold string) chart {
	return chart{
		name: name, title: "Percolation of " + graph,
		against: []axis{lambdaAxis}, across: []axis{volumeAxis}, marks: []string{"lambda0", threshold},
		panels: func(s scene) []plots.Panel {
			return []plots.Panel{
				s.panel("", unitAxis, line{metric: prefix + "giant_fraction"}),
				s.panel("", unitAxis, line{metric: prefix + "wrapping"}, line{metric: prefix + "spanning"}),
			}
		},
	}
}

func overlapFigures(r *Report) []figure {
	v := r.view("overlap")
	overlap := chart{
		name: "overlap", title: "Overlap of the estimated labels with the true ones",
		note:    "Overlap is |Σ τᵢZᵢ| / N for estimates τ and true labels Z; chance is that of guessing. " + estimatorNotes(r.Config.Estimators),
		against: []axis{lambdaAxis}, across: []axis{noiseAxis, volumeAxis}, marks: []string{marksAll},
		panels: func(s scene) []plots.Panel {
			return estimatorPanels(s, "overlap_", line{"chance", "chance", plots.Reference})
		},
	}
	exact := chart{
		name: "exact", title: "Exact recovery: every label right, up to one global sign",
		note: "λ* solves λ∫(1 − √(fᵢₙfₒᵤₜ) − √((1 − fᵢₙ)(1 − fₒᵤₜ))) = ln n. " +
			"For disks of radius (ln n)^(1/d) on a torus, d ≥ 2, it is the proved threshold as n → ∞; elsewhere it is a guide.",
		against: []axis{lambdaAxis}, across: []axis{noiseAxis, volumeAxis},
		panels: func(s scene) []plots.Panel {
			s.marks.marks = exactMarks(s)
			return estimatorPanels(s, "exact_")
		},
	}
	// Most sweeps never come near exact recovery, except trivially with a handful of nodes.
	reached := func(d datum) bool {
		return strings.HasPrefix(d.metric, "exact_") && d.Mean >= 0.25 && d.Lambda*d.Point.N >= 20
	}
	var recovered view
	for _, part := range v.split(connectionAxis) {
		if slices.ContainsFunc(part, reached) {
			recovered = append(recovered, part...)
		}
	}
	return append(overlap.draw(r, v), exact.draw(r, recovered)...)
}

// estimatorNotes explains the built-in estimators of a comparison.
func estimatorNotes(names []string) string {
	notes := ""
	for _, e := range detect.Estimators {
		if len(names) > 1 && slices.Contains(names, e.Name) {
			notes += e.Name + ": " + e.Doc + ". "
		}
	}
	return notes
}

// estimatorPanels gives each estimator a panel or, where each has just one curve, puts all in one.
func estimatorPanels(s scene, prefix string, references ...line) []plots.Panel {
	var panels []plots.Panel
	var lines []line
	for _, e := range s.view[0].point.Estimators {
		lines = append(lines, line{metric: prefix + e.Name, label: e.Name})
		panels = append(panels, s.panel("Estimator: "+e.Name, unitAxis, append([]line{{metric: prefix + e.Name}}, references...)...))
	}
	if len(s.split(s.curves...)) > 1 {
		return panels
	}
	together := s.panel("", unitAxis, append(lines, references...)...)
	for i, series := range together.Series {
		if series.Kind == plots.Reference { // it belongs to no one estimator
			together.Series[i].Group = ""
		}
	}
	return []plots.Panel{together}
}

// exactMarks marks the intensity at which the expected number of nodes that look better flipped is of order 1.
func exactMarks(s scene) []plots.Mark {
	if s.x != lambdaAxis {
		return nil
	}
	var marks []plots.Mark
	for _, size := range spread(s.split(volumeAxis), 4) {
		m := size[0].point.Model
		at := exactThreshold(m.Functions, m.Window.D, size[0].Point.N)
		if len(marks) == 1 && math.Abs(marks[0].X/at-1) < 1e-6 {
			marks[0].Label = "λ*"
			continue
		}
		marks = append(marks, plots.Mark{Label: "λ* (n = " + plots.Number(size[0].Point.N) + ")", X: at})
	}
	return marks
}

func exactThreshold(f connect.Pair, d int, n float64) float64 {
	hellinger := f.Derive(func(in, out float64) float64 {
		edge, none := math.Sqrt(in)-math.Sqrt(out), math.Sqrt(1-in)-math.Sqrt(1-out)
		return (edge*edge + none*none) / 2
	})
	return math.Log(n) / hellinger.Integral(d, n)
}

package chart

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/pairwise"
	"github.com/geosweep/geosweep/plots"
)

func pairwiseFigures(r *Report) []figure {
	return chart{
		name: "pairwise", title: "Pairwise-Classify: two nodes at distance r have equal labels if they share many neighbours",
		note:  "The threshold is the midpoint of the two Poisson means. The error is averaged over equal and different labels.",
		fixed: true, against: []axis{distanceAxis}, across: []axis{lambdaAxis},
		panels: func(s scene) []plots.Panel {
			return []plots.Panel{errorPanel(s, lambdaAxis, distanceAxis), errorPanel(s, distanceAxis, lambdaAxis), histogramPanel(s)}
		},
	}.draw(r, r.view("pairwise"))
}

func errorPanel(s scene, x, curves axis) plots.Panel {
	s.view = slices.Concat(spread(s.split(curves), 3)...)
	s.x, s.curves = x, []axis{curves}
	p := s.panel("Error against "+x.symbol, logAxis, line{"pairwise_error", "", plots.Points},
		line{"pairwise_error_exact", "exact Poisson tail", plots.Reference}, line{"pairwise_error_chernoff", "Chernoff bound", plots.Reference})
	// The exact tail can fall far below anything that a simulation sees.
	seen := s.where(func(d datum) bool { return d.metric == "pairwise_error" && d.Mean > 0 })
	for _, d := range seen {
		if p.Y.Max == 0 || d.Mean/5 < p.Y.Min {
			p.Y.Min, p.Y.Max = d.Mean/5, 1
		}
	}
	return p
}

// histogramPanel shows the counts at the middle λ beside their Poisson laws.
func histogramPanel(s scene) plots.Panel {
	lambdas := s.split(lambdaAxis)
	v := lambdas[len(lambdas)/2]
	r := v.of("pairwise_bin_width")[0].distance
	v = v.where(func(d datum) bool { return d.distance == r })
	law := pairwise.Law{Same: v.of("pairwise_same_formula")[0].Mean, Different: v.of("pairwise_different_formula")[0].Mean}
	p := plots.Panel{
		Title: fmt.Sprintf("Counts at λ = %s, r = %s", plots.Number(v[0].Lambda), plots.Number(r)),
		X:     plots.Axis{Label: "common neighbours"}, Y: plots.Axis{Label: "share of pairs"},
		Marks: []plots.Mark{{Label: "threshold", X: detect.PairThreshold(law.Same, law.Different)}},
	}
	width := v.of("pairwise_bin_width")[0].Mean
	for side, labels := range []string{"same", "different"} {
		counts := plots.Series{Label: labels + " labels", Kind: plots.Steps}
		poisson := plots.Series{Label: "Poisson law", Kind: plots.Reference, Group: counts.Label}
		cdf := distuv.Poisson{Lambda: []float64{law.Same, law.Different}[side]}.CDF
		for bin := range measure.HistogramBins {
			for _, d := range v.of(measure.BinMetric(labels, bin)) {
				first, last := float64(bin)*width, float64(bin+1)*width-1
				counts.X, counts.Y = append(counts.X, (first+last)/2), append(counts.Y, d.Mean)
				poisson.X, poisson.Y = counts.X, append(poisson.Y, cdf(last)-cdf(first-1))
			}
		}
		p.Series = append(p.Series, counts, poisson)
	}
	return p
}

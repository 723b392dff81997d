package chart

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/plots"
)

var pairwiseChart = chart{
	name:  "pairwise",
	title: "Pairwise-Classify: two nodes at distance r have equal labels if they share many neighbours",
	note: "The test is that of Sankararaman and Baccelli. Its threshold is midway between the Poisson means. " +
		"The error is averaged over equal and different labels.",
	byDistance: true,
	across:     []axis{lambdaAxis},
	panels: func(c *canvas) []plots.Panel {
		panels := []plots.Panel{
			errorPanel(c.selection, lambdaAxis, distanceAxis),
			errorPanel(c.selection, distanceAxis, lambdaAxis),
		}
		return append(panels, histogramPanels(c.selection)...)
	},
}

func errorPanel(s selection, x, across axis) plots.Panel {
	const (
		curves   = 3 // each has three lines
		headroom = 5 // under the least error that was seen; the exact tail can fall far below it
	)
	s.view = slices.Concat(spread(s.split(across), curves)...)
	s.x, s.across = x, []axis{across}
	y := plots.Axis{Label: "probability of a wrong answer", Log: true}
	for _, m := range s.named("pairwise_error") {
		if m.value > 0 && (y.Max == 0 || m.value/headroom < y.Min) {
			y.Min, y.Max = m.value/headroom, 1
		}
	}
	p := s.panel("Error against "+x.symbol, y,
		quantity{"pairwise_error", "", plots.Points},
		reference("pairwise_error_exact", "exact tail"),
		reference("pairwise_error_chernoff", "Chernoff"))
	p.OwnLegend = true
	return p
}

// histogramPanels shows the counts at the middle λ beside their Poisson laws, if there are any.
func histogramPanels(s selection) []plots.Panel {
	widths := s.named("pairwise_bin_width")
	if widths == nil {
		return nil
	}
	width := widths[len(widths)/2]
	v := s.where(func(m reading) bool { return m.lambda == width.lambda && m.distance == width.distance })
	if v.named("pairwise_same_formula") == nil { // the window is too small for it
		return nil
	}
	same := v.named("pairwise_same_formula")[0].value
	different := v.named("pairwise_different_formula")[0].value
	return []plots.Panel{{
		Title:     fmt.Sprintf("Counts at λ = %s, r = %s", setting(width.lambda), setting(width.distance)),
		X:         plots.Axis{Label: "common neighbours"},
		Y:         plots.Axis{Label: "share of pairs"},
		OwnLegend: true,
		Marks:     []plots.Mark{{Label: "threshold", X: detect.PairThreshold(same, different)}},
		Series:    append(histogram(v, "same", same, width.value), histogram(v, "different", different, width.value)...),
	}}
}

// histogram returns the counts for "same" or "different" labels, and the Poisson law of the given mean.
func histogram(v view, labels string, mean, width float64) []plots.Series {
	counts := plots.Series{Label: labels + " labels", Kind: plots.Points}
	law := plots.Series{Label: "Poisson law", Kind: plots.Reference, Group: counts.Label}
	cdf := distuv.Poisson{Lambda: mean}.CDF
	for bin := range measure.HistogramBins {
		for _, share := range v.named(measure.BinMetric(labels, bin)) {
			first := float64(bin) * width
			last := first + width - 1
			counts.Add((first+last)/2, share.value, share.low, share.high)
			law.Y = append(law.Y, cdf(last)-cdf(first-1))
		}
	}
	law.X = counts.X
	return []plots.Series{counts, law}
}

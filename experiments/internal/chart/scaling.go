package chart

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/harness/stats"
	"github.com/geosweep/geosweep/plots"
)

// evidenceFigures shows the data from which the bounds command took each simulated threshold.
func (r *Report) evidenceFigures() []figure {
	var figures []figure
	v := r.ladderView()
	for _, model := range spread(v.split(v.axes()...), mostFigures) {
		for _, t := range r.ladderAt(*model[0].point) {
			if t.Scaling != nil {
				figures = append(figures, scalingFigures(t, model)...)
			}
			if len(t.Curves) > 1 {
				figures = append(figures, onsetFigure(t, model))
			}
		}
	}
	return figures
}

func markOf(t ladder.Threshold) plots.Mark {
	return plots.Mark{Label: t.Label, X: t.Value, Low: t.Low, High: t.High}
}

// scalingFigures draws the chance of percolating against λ for each size, and again on the axis that makes them one curve.
func scalingFigures(t ladder.Threshold, model view) []figure {
	s := t.Scaling
	y := plots.Axis{Label: "probability that " + s.Event, Max: 1}
	crossing := plots.Panel{X: plots.Axis{Label: lambdaAxis.name}, Y: y, Marks: []plots.Mark{markOf(t)}}
	collapse := plots.Panel{X: plots.Axis{Label: "nᵏ · ln(λ / " + t.Label + ")"}, Y: y}
	// The middle size sets the range, so that the steepest curve is still resolved.
	shown := s.Sizes[len(s.Sizes)-2].Transitions
	from, to := min(shown[len(shown)/100], t.Low), max(shown[len(shown)*99/100], t.High)
	for _, size := range s.Sizes {
		label := fmt.Sprintf("n = %s (%d trials)", plots.Number(size.Volume), len(size.Transitions))
		plain, scaled := plots.Series{Label: label}, plots.Series{Label: label}
		for _, lambda := range floats.Span(make([]float64, 121), from, to) {
			addShare(&plain, lambda, size, lambda)
		}
		own := size.Transitions
		for _, lambda := range floats.Span(make([]float64, 41), own[len(own)/200], own[len(own)*199/200]) {
			addShare(&scaled, math.Log(lambda/t.Value)*math.Pow(size.Volume, s.Exponent), size, lambda)
		}
		crossing.Series, collapse.Series = append(crossing.Series, plain), append(collapse.Series, scaled)
	}
	note := joinWords("Simulated on tori of volume n; bands are 95% intervals.", sentence(t))
	return []figure{
		modelFigure("crossing-"+t.Name, "The curves of all sizes cross at the percolation threshold "+t.Label, model, note, crossing),
		modelFigure("collapse-"+t.Name, "Finite-size scaling around "+markOf(t).Caption(), model,
			joinWords(note, fmt.Sprintf("k = %.2f is measured from the widths of the two largest sizes.", s.Exponent)), collapse),
	}
}

// sentence says in a footnote what the threshold is.
func sentence(t ladder.Threshold) string {
	if t.Kind == ladder.Measured {
		return "The " + t.Label + " is " + t.Source + "."
	}
	return t.Label + " is " + t.Source + "."
}

// addShare adds, at x, the share of a size's samples that percolate at lambda.
func addShare(series *plots.Series, x float64, size threshold.Size, lambda float64) {
	e := stats.Wilson(sort.SearchFloat64s(size.Transitions, lambda), len(size.Transitions))
	series.Add(x, e.Mean, e.Low, e.High)
}

func onsetFigure(t ladder.Threshold, model view) figure {
	x, marks := plots.Axis{Label: lambdaAxis.name}, []plots.Mark{markOf(t)}
	overlap := plots.Panel{X: x, Y: plots.Axis{Label: "overlap q", Max: 1}, Marks: marks}
	ratio := plots.Panel{X: x, Y: plots.Axis{Label: "mean(q⁴) / mean(q²)² − 1", Log: true}, Marks: marks}
	for _, c := range t.Curves {
		means := plots.Series{Label: "n = " + plots.Number(c.Volume)}
		ratios := means
		for i, lambda := range c.Lambdas {
			var moments stats.Moments
			for _, q := range c.Values[i] {
				moments.Add(q)
			}
			if e := moments.Estimate(stats.Fraction); e.Trials > 1 {
				excess := threshold.MomentExcess(slices.DeleteFunc(slices.Clone(c.Values[i]), math.IsNaN))
				means.Add(lambda, e.Mean, e.Low, e.High)
				ratios.Add(lambda, excess.Value, excess.Low, excess.High)
			}
		}
		overlap.Series, ratio.Series = append(overlap.Series, means), append(ratio.Series, ratios)
	}
	return modelFigure("crossing-"+t.Name, "The onset is where the moment ratios of two sizes cross", model,
		joinWords(intervalNote, sentence(t)), overlap, ratio)
}

package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/floats"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/table"
	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/harness/number"
	"github.com/geosweep/geosweep/harness/stats"
	"github.com/geosweep/geosweep/plots"
)

func hasEvidence(t ladder.Threshold) bool { return t.Scaling != nil || len(t.Curves) > 1 }

// hasCollapse reports whether there are exponents with which to rescale the evidence.
func hasCollapse(t ladder.Threshold) bool {
	e := t.Exponents
	return t.Scaling != nil || (t.Decided() && e != nil && e.Nu.Decided() && e.BetaOverNu.Decided())
}

// evidenceFigures shows the data behind each kind of simulated threshold, for the model where it is least precise.
func (r *Report) evidenceFigures() []figure {
	var candidates view
	for _, m := range r.models() {
		for _, t := range m.ladder.Thresholds {
			if hasEvidence(t) && (t.Decided() || m.ladder.BoundsPoints != nil) {
				candidates = append(candidates, m.of(t))
			}
		}
	}
	var figures []figure
	for _, same := range lo.PartitionBy(candidates, func(m reading) string { return m.name }) {
		worst := view{slices.MaxFunc(same, func(a, b reading) int {
			return cmp.Compare(a.threshold.Precision(), b.threshold.Precision())
		})}
		f := evidenceFigure(*worst[0].threshold)
		f.Subtitle = worst.subtitle()
		if count := len(same); count > 1 {
			f.Note += fmt.Sprintf(" This is the least precise of %d models; plot --evidence draws the others.", count)
		}
		words := worst.describe(worst.axes())
		if hasCollapse(*worst[0].threshold) {
			words = append(words, "with collapse")
		}
		figures = append(figures, figure{Name: fileName("crossing-"+same[0].name, words), Figure: f})
	}
	return figures
}

// evidenceFigure needs a threshold that hasEvidence.
func evidenceFigure(t ladder.Threshold) plots.Figure {
	s := t.Scaling
	if s == nil {
		return onsetFigure(t)
	}
	crossing := plots.Panel{X: plots.Axis{Label: lambdaAxis.label}, Marks: []plots.Mark{markOf(t)}}
	collapse := plots.Panel{X: plots.Axis{Label: "nᵏ ln(λ/" + t.Label + ")"}}
	add := func(curve plots.Series, volume float64) {
		crossing.Series = append(crossing.Series, curve)
		collapse.Series = append(collapse.Series, rescaled(curve, t, math.Pow(volume, s.Exponent), 1))
	}
	var kind, meaning, basis string
	if s.Dominance != nil {
		kind, basis = "lower bound", "slopes of the curves"
		meaning = "Dominance is the mean of ln(size² of the largest cluster / sum of size² of the others)."
		crossing.Y.Label = "dominance of the largest cluster"
		for _, c := range s.Dominance {
			add(statistic(c, meanOf(stats.Real)), c.Volume)
		}
	} else {
		kind, basis = "percolation threshold", "widths of the two largest sizes"
		meaning = "A sample percolates when " + s.Event + "."
		crossing.Y = unitAxis("probability of percolating")
		for _, size := range s.Sizes {
			add(percolating(size, t), size.Volume)
		}
		xs := collapse.Series[len(s.Sizes)-2].X // beyond the second largest size, the largest is flat
		collapse.X.Min, collapse.X.Max = lo.Min(xs), lo.Max(xs)
	}
	collapse.Y = crossing.Y
	return plots.Figure{
		Title:  "Crossing and scaling collapse at the " + kind + " " + t.Label,
		Panels: []plots.Panel{crossing, collapse},
		Note: join(" ", "Simulated on tori of volume n, with 95% intervals.", meaning,
			fmt.Sprintf("k = %.2f is measured from the %s.", s.Exponent, basis),
			sources([]ladder.Threshold{t})),
	}
}

// percolating returns the share of a size's samples that percolate, against λ.
func percolating(size threshold.Size, t ladder.Threshold) plots.Series {
	const points = 81
	// All but the outer hundredths of the second largest size set the range, which still resolves the steepest curve.
	bulk := t.Scaling.Sizes[len(t.Scaling.Sizes)-2].Transitions
	from, to := bulk[len(bulk)/100], bulk[len(bulk)-1-len(bulk)/100]
	count := float64(len(size.Transitions))
	s := plots.Series{Label: fmt.Sprintf("n = %s (%d trials)", plots.Number(size.Volume), len(size.Transitions))}
	for _, lambda := range floats.Span(make([]float64, points), min(from, t.Low), max(to, t.High)) {
		share := float64(sort.SearchFloat64s(size.Transitions, lambda)) / count
		low, high := number.Wilson(share, count)
		s.Add(lambda, share, low, high)
	}
	return s
}

// onsetFigure draws the overlap and its moment ratio for each size and, if there are exponents, their collapse.
func onsetFigure(t ladder.Threshold) plots.Figure {
	x := plots.Axis{Label: lambdaAxis.label}
	overlap := plots.Panel{X: x, Y: unitAxis("overlap q")}
	ratio := plots.Panel{X: x, Y: plots.Axis{Label: "⟨q⁴⟩/⟨q²⟩² − 1", Log: true}}
	for _, c := range t.Curves {
		overlap.Series = append(overlap.Series, statistic(c, meanOf(stats.Fraction)))
		ratio.Series = append(ratio.Series, statistic(c, threshold.MomentExcess))
	}
	f := plots.Figure{
		Title:  "Crossing at the onset of " + t.Estimator,
		Panels: []plots.Panel{overlap, ratio},
		Note:   "Simulated; bars are 95% intervals.",
	}
	if t.FromDecay {
		f.Title = "Fall of the overlap with n at the onset of " + t.Estimator
		overlap.Y = plots.Axis{Label: overlap.Y.Label, Log: true} // on which a power of n is a fixed gap
		f.Panels = []plots.Panel{overlap}
	}
	if !t.Decided() {
		f.Note += " " + t.Label + ": no value; " + t.Note + "."
		return f
	}
	f.Note += " " + sources([]ladder.Threshold{t})
	for i := range f.Panels {
		f.Panels[i].Marks = []plots.Mark{markOf(t)}
	}
	if e := t.Exponents; hasCollapse(t) {
		f.Title = "Crossing and scaling collapse at the onset of " + t.Estimator
		// By finite-size scaling, q·L^(β/ν) is one function of L^(1/ν)·ln(λ/onset).
		collapse := plots.Panel{X: plots.Axis{Label: "Lˢ ln(λ/onset)"}, Y: plots.Axis{Label: "q Lᵗ", FromZero: true}}
		for k, s := range overlap.Series {
			side := math.Pow(t.Curves[k].Volume, 1/float64(t.Point.D))
			stretch, gain := math.Pow(side, 1/e.Nu.Value), math.Pow(side, e.BetaOverNu.Value)
			collapse.Series = append(collapse.Series, rescaled(s, t, stretch, gain))
		}
		f.Panels = append(f.Panels, collapse)
		f.Note += fmt.Sprintf(" L is the side of the window, s = 1/ν and t = β/ν; ν = %s and β/ν = %s are measured.",
			table.Round(ladder.Threshold{Estimate: e.Nu}), table.Round(ladder.Threshold{Estimate: e.BetaOverNu}))
	}
	return f
}

// statistic returns an estimate from a curve's trials, at each λ with two or more.
func statistic(c threshold.Curve, estimate func([]float64) threshold.Estimate) plots.Series {
	s := plots.Series{Label: "n = " + plots.Number(c.Volume), Kind: plots.ErrorBars}
	for i, lambda := range c.Lambdas {
		if values := slices.DeleteFunc(slices.Clone(c.Values[i]), math.IsNaN); len(values) > 1 {
			e := estimate(values)
			s.Add(lambda, e.Value, e.Low, e.High)
		}
	}
	return s
}

func meanOf(kind stats.Kind) func([]float64) threshold.Estimate {
	return func(values []float64) threshold.Estimate {
		var sums stats.Moments
		for _, value := range values {
			sums.Add(value)
		}
		e := sums.Estimate(kind)
		return threshold.Estimate{Value: e.Mean, Low: e.Low, High: e.High}
	}
}

// rescaled returns gain·y against stretch·ln(λ/threshold), near the threshold, where alone scaling holds.
func rescaled(s plots.Series, t ladder.Threshold, stretch, gain float64) plots.Series {
	const near = 0.4 // in ln λ
	scaled := plots.Series{Label: s.Label}
	if s.Kind != plots.Band {
		scaled.Kind = plots.Points
	}
	for i, lambda := range s.X {
		if offset := math.Log(lambda / t.Value); math.Abs(offset) <= near {
			scaled.Add(stretch*offset, gain*s.Y[i], gain*s.Low[i], gain*s.High[i])
		}
	}
	return scaled
}

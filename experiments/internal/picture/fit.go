package picture

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/geosweep/geosweep/experiments/fit"
	"github.com/geosweep/geosweep/plots"
)

// curvePoints are enough to draw a jump as vertical.
const curvePoints = 600

// Fit draws the fitted functions among the estimates that assume no shape. A long tail gets logarithmic axes.
func Fit(f *fit.Fit, inKilometres, modelFits bool, caption string) plots.Figure {
	const (
		longTail = 2.75 // times the median length of an edge
		margin   = 1.1
	)
	panel := plots.Panel{X: plots.Axis{Label: "distance r"}, Y: plots.Axis{Label: "probability of an edge"}}
	if inKilometres {
		panel.X.Label += " (km)"
	}
	distances := make([]float64, curvePoints)
	if last := f.Points[len(f.Points)-1].R; last > longTail*f.Length {
		panel.X.Log, panel.Y.Log = true, true
		panel.Y.Min, panel.Y.Max = logRange(f.Points)
		floats.LogSpan(distances, max(f.Points[0].R, f.Length/10), last)
	} else {
		panel.X.Max, panel.Y.FromZero = margin*min(f.Functions.Range(), margin*last), true
		floats.Span(distances, 0, panel.X.Max)
	}
	panel.Series = fitSeries(f, distances)
	return plots.Figure{
		Title: "Connection functions fitted to the graph", Subtitle: caption, Note: fitNote(f, modelFits),
		Panels: []plots.Panel{panel},
	}
}

func fitNote(f *fit.Fit, modelFits bool) string {
	switch {
	case !modelFits:
		return "The model does not fit this graph. The mean of the two functions is the share of joined pairs, " +
			"but their difference may mean nothing."
	case !f.Communities():
		return "No communities were found, so fᵢₙ = fₒᵤₜ. Bars are 95% intervals, and include a difference " +
			"that the triangles cannot rule out, if it has the same odds ratio at all distances."
	}
	return "Points assume no shape; bars are 95% intervals. " +
		"Where a bar is long, the ratio of fᵢₙ to fₒᵤₜ is mostly carried over from shorter distances."
}

// fitSeries returns the estimates, and the fitted functions at the given distances.
func fitSeries(f *fit.Fit, distances []float64) []plots.Series {
	in := plots.Series{Label: "fᵢₙ, estimated", Group: "in", Kind: plots.Points}
	out := plots.Series{Label: "fₒᵤₜ, estimated", Group: "out", Kind: plots.Points}
	for _, p := range f.Points {
		in.Add(p.R, p.In.Value, p.In.Low, p.In.High)
		out.Add(p.R, p.Out.Value, p.Out.Low, p.Out.High)
	}
	inCurve := plots.Series{Label: "fᵢₙ, fitted " + f.In.Shape, Group: "in", Kind: plots.Reference, X: distances}
	outCurve := plots.Series{Label: "fₒᵤₜ, fitted " + f.Out.Shape, Group: "out", Kind: plots.Reference, X: distances}
	for _, r := range distances {
		inCurve.Y = append(inCurve.Y, f.Functions.In.At(r))
		outCurve.Y = append(outCurve.Y, f.Functions.Out.At(r))
	}
	return []plots.Series{in, out, inCurve, outCurve}
}

// logRange starts a little below the least share of joined pairs, since the graph cannot tell anything far smaller
// from 0.
func logRange(points []fit.Average) (low, high float64) {
	const below, above = 30, 1.5
	low = math.Inf(1)
	for _, p := range points {
		if share := (p.In.Value + p.Out.Value) / 2; share > 0 {
			low = min(low, share/below)
		}
		high = max(high, above*p.In.High)
	}
	return low, high
}

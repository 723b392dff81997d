package owngraph

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/geosweep/geosweep/plots"
)

// curvePoints are enough to draw a jump as vertical.
const curvePoints = 600

// fitFigure shows the fitted functions among the estimates that assume no shape. A long tail gets a second panel.
func (d *Detection) fitFigure(caption string) plots.Figure {
	const (
		shown  = 2.5 // times the median length of an edge, on a linear axis
		margin = 1.1
	)
	points := d.Fit.Points
	last := points[len(points)-1].R
	end := min(margin*d.Model.Functions.Range(), margin*margin*last)
	figure := plots.Figure{Title: "Connection functions fitted to the graph", Subtitle: caption, Note: d.fitNote()}
	hasTail := last > margin*shown*d.Length
	if hasTail {
		end = shown * d.Length
	}
	near := d.fitPanel(floats.Span(make([]float64, curvePoints), 0, end))
	near.X.Max = end
	figure.Panels = []plots.Panel{near}
	if hasTail {
		figure.Panels[0].Title = "Short distances"
		figure.Panels = append(figure.Panels, d.tailPanel())
	}
	return figure
}

func (d *Detection) fitNote() string {
	switch {
	case !d.Fits():
		return "The model does not fit this graph. The mean of the two functions is the share of joined pairs, " +
			"but their difference may mean nothing."
	case !d.Communities():
		return "No communities were found, so fᵢₙ = fₒᵤₜ. Bars are 95% intervals, and include a difference " +
			"that the triangles cannot rule out, if it has the same odds ratio at all distances."
	}
	return "Points assume no shape; bars are 95% intervals. " +
		"Where a bar is long, the ratio of fᵢₙ to fₒᵤₜ is mostly carried over from shorter distances."
}

// fitPanel draws the estimates, and the fitted functions at the given distances.
func (d *Detection) fitPanel(distances []float64) plots.Panel {
	in := plots.Series{Label: "fᵢₙ, estimated", Group: "in", Kind: plots.Points}
	out := plots.Series{Label: "fₒᵤₜ, estimated", Group: "out", Kind: plots.Points}
	for _, p := range d.Fit.Points {
		in.Add(p.R, p.In.Value, p.In.Low, p.In.High)
		out.Add(p.R, p.Out.Value, p.Out.Low, p.Out.High)
	}
	inCurve := plots.Series{Label: "fᵢₙ, fitted " + d.Fit.In.Shape, Group: "in", Kind: plots.Reference}
	outCurve := plots.Series{Label: "fₒᵤₜ, fitted " + d.Fit.Out.Shape, Group: "out", Kind: plots.Reference}
	inCurve.X, outCurve.X = distances, distances
	for _, r := range distances {
		pIn, pOut := d.Model.Functions.At(r)
		inCurve.Y = append(inCurve.Y, pIn)
		outCurve.Y = append(outCurve.Y, pOut)
	}
	return plots.Panel{
		X:      plots.Axis{Label: d.distanceLabel()},
		Y:      plots.Axis{Label: "probability of an edge", FromZero: true},
		Series: []plots.Series{in, out, inCurve, outCurve},
	}
}

func (d *Detection) distanceLabel() string {
	if d.Data.Geographic {
		return "distance r (km)"
	}
	return "distance r"
}

// tailPanel has logarithmic axes. That of the probability ends a little below the least share of joined pairs,
// since the graph cannot tell anything far smaller from 0.
func (d *Detection) tailPanel() plots.Panel {
	const below, above = 30, 1.5
	points := d.Fit.Points
	least, greatest := math.Inf(1), 0.0
	for _, p := range points {
		if share := (p.In.Value + p.Out.Value) / 2; share > 0 {
			least = min(least, share)
		}
		greatest = max(greatest, p.In.High)
	}
	from, to := max(points[0].R, d.Length/10), points[len(points)-1].R
	panel := d.fitPanel(floats.LogSpan(make([]float64, curvePoints), from, to))
	panel.Title = "All distances"
	panel.X.Log = true
	panel.Y = plots.Axis{Label: panel.Y.Label, Log: true, Min: least / below, Max: above * greatest}
	return panel
}

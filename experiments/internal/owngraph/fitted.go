package owngraph

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/plots"
)

// FittedFile is the name under which [Detection.Write] saves [Detection.FittedConfig].
const FittedFile = "fitted.toml"

const fittedHeader = "# Fitted by geosweep detect"

// FittedConfig returns a config for graphs like this one: the fitted functions, at the graph's intensity and
// volume. It needs a Fit.
func (d *Detection) FittedConfig() []byte {
	w, volume := d.Model.Window, d.Graph.Volume
	text := fmt.Appendf(nil, "%s (version %s) to %d nodes and %d edges. Copy it before you edit it.\n", fittedHeader, harness.Version(), d.Graph.Len(), len(d.Graph.Edges))
	if d.Graph.Unit != 1 {
		text = fmt.Appendf(text, "# Lengths are in units of %g.\n", d.Graph.Unit)
	}
	if reach := d.Model.Functions.Range(); w.Torus && reach > w.Side/2 && !math.IsInf(reach, 1) {
		text = append(text, "# n is above the graph's volume, since a torus's side must be twice the range.\n"...)
		volume = math.Pow(2*reach*(1+1e-9), float64(w.D))
	}
	const nodesInAll = 2e6 // a run then takes some seconds
	text = fmt.Appendf(text, "trials = %d\n\n[sweep]\nlambda = %.5g\nd = %d\nn = %s\nboundary = %q\n\n", min(max(nodesInAll/d.Graph.Len(), 3), 50),
		d.Graph.Intensity(), w.D, tomlNumber(volume), d.boundary())
	return fmt.Appendf(text, "[[connection]]\nname = \"fitted\"\nf_in = %s\nf_out = %s\n", specTOML(d.Fit.In, tomlNumber), specTOML(d.Fit.Out, tomlNumber))
}

func tomlNumber(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// specTOML writes a shape as an inline table, with its keys in their documented order.
func specTOML(spec connect.Spec, number func(float64) string) string {
	parts := []string{fmt.Sprintf("shape = %q", spec.Shape)}
	shape := connect.Shapes[slices.IndexFunc(connect.Shapes, func(s connect.Shape) bool { return s.Name == spec.Shape })]
	for _, key := range shape.Keys {
		value := number(spec.Numbers[key.Name])
		if key.Kind == connect.List {
			var items []string
			for _, x := range spec.Lists[key.Name] {
				items = append(items, number(x))
			}
			value = "[" + strings.Join(items, ", ") + "]"
		}
		parts = append(parts, key.Name+" = "+value)
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}

// specLine describes a shape in a few words.
func specLine(spec connect.Spec) string {
	if r, p := spec.Lists["r"], spec.Lists["p"]; r != nil {
		return fmt.Sprintf("table of %d points, with p up to %.3g and r up to %.4g", len(r), slices.Max(p), r[len(r)-1])
	}
	text := specTOML(spec, func(x float64) string { return fmt.Sprintf("%.4g", x) })
	return strings.NewReplacer(`{ shape = "`, "", `"`, "", " }", "").Replace(text)
}

// fitFigure shows the fitted functions among the estimates that assume no shape. A long tail gets a second panel.
func (d *Detection) fitFigure(caption string) plots.Figure {
	points := d.Fit.Points
	in, out := plots.Series{Label: "fᵢₙ, estimated", Group: "in", Kind: plots.Points}, plots.Series{Label: "fₒᵤₜ, estimated", Group: "out", Kind: plots.Points}
	for _, p := range points {
		in.Add(p.R, p.In.Value, p.In.Low, p.In.High)
		out.Add(p.R, p.Out.Value, p.Out.Low, p.Out.High)
	}
	panel := func(distances []float64) plots.Panel {
		inCurve := plots.Series{Label: "fᵢₙ, fitted " + d.Fit.In.Shape, Group: "in", Kind: plots.Reference, X: distances}
		outCurve := plots.Series{Label: "fₒᵤₜ, fitted " + d.Fit.Out.Shape, Group: "out", Kind: plots.Reference, X: distances}
		for _, r := range distances {
			pIn, pOut := d.Model.Functions.At(r)
			inCurve.Y, outCurve.Y = append(inCurve.Y, pIn), append(outCurve.Y, pOut)
		}
		return plots.Panel{X: plots.Axis{Label: "distance r"}, Y: plots.Axis{Label: "probability of an edge", FromZero: true}, Series: []plots.Series{in, out, inCurve, outCurve}}
	}
	const steps = 600
	first, last := points[0].R, points[len(points)-1].R
	typical := d.Model.Functions.Mean().Radius(d.Model.Window.D, d.Graph.Volume, 0.5)
	end := 1.1 * d.Model.Functions.Range()
	hasTail := end > 2.5*typical && last > 2*typical
	if end > 3*typical {
		end = min(3*typical, 1.2*last)
	}
	near := panel(floats.Span(make([]float64, steps), 0, end))
	near.X.Max = end
	figure := plots.Figure{Title: "Connection functions fitted to the graph", Subtitle: caption, Panels: []plots.Panel{near},
		Note: "Points assume no shape; bars are 95% intervals. Where a bar is long, the ratio of fᵢₙ to fₒᵤₜ is mostly carried over from shorter distances."}
	if hasTail {
		far := panel(floats.LogSpan(make([]float64, steps), max(first, typical/10), last))
		far.X.Log, far.Y.Log, far.Title = true, true, "All distances"
		figure.Panels = append(figure.Panels, far)
		figure.Panels[0].Title = "Short distances"
	}
	if !d.Communities() {
		figure.Note = "No communities were found, so fᵢₙ = fₒᵤₜ. Bars are 95% intervals, and include a difference that the triangles cannot rule out, if it has the same odds ratio at all distances."
	}
	return figure
}

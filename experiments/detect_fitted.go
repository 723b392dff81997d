package experiments

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/harness"
)

// FittedFile is the name under which [Detection.Write] saves [Detection.FittedConfig].
const FittedFile = "fitted.toml"

// FittedConfig returns a config for graphs like this one: the fitted functions, at the graph's intensity and
// volume. It needs a Fit.
func (d *Detection) FittedConfig() []byte {
	w, volume := d.Model.Window, d.Graph.Volume
	var text bytes.Buffer
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line("# Fitted by geosweep detect (version %s) to %d nodes and %d edges. Copy it before you edit it.",
		harness.Version(), d.Graph.Len(), len(d.Graph.Edges))
	if !d.Fits() {
		line("# The model does not fit that graph, so the bounds of this config say nothing about it.")
	}
	if d.Data.Geographic {
		line("# Lengths are in km.")
	}
	if d.Graph.Unit != 1 {
		line("# Lengths are in units of %g.", d.Graph.Unit)
	}
	if reach := d.Model.Functions.Range(); w.Torus && reach > w.Side/2 && !math.IsInf(reach, 1) {
		const slack = 1 + 1e-9 // for the rounding of a root
		line("# n is above the graph's volume, since a torus's side must be twice the range.")
		volume = math.Pow(2*reach*slack, float64(w.D))
	}
	const nodesInAll, fewestTrials, mostTrials = 2e6, 3, 50 // a run then takes some seconds
	line("trials = %d", min(max(nodesInAll/d.Graph.Len(), fewestTrials), mostTrials))
	line("\n[sweep]")
	line("lambda = %.5g", d.Graph.Intensity())
	line("d = %d", w.D)
	line("n = %g", volume)
	line("boundary = %q", d.boundary())
	line("\n[[connection]]")
	line(`name = "fitted"`)
	line("f_in = { shape = %q%s }", d.Fit.In.Shape, settings(d.Fit.In, "%g"))
	line("f_out = { shape = %q%s }", d.Fit.Out.Shape, settings(d.Fit.Out, "%g"))
	return text.Bytes()
}

// settings writes a shape's keys and values as TOML, each after a comma.
func settings(spec connect.Spec, verb string) (text string) {
	for _, key := range slices.Sorted(maps.Keys(spec.Numbers)) {
		text += ", " + key + " = " + fmt.Sprintf(verb, spec.Numbers[key])
	}
	for _, key := range slices.Sorted(maps.Keys(spec.Lists)) {
		text += ", " + key + " = " + strings.ReplaceAll(fmt.Sprintf(verb, spec.Lists[key]), " ", ", ")
	}
	return text
}

// specLine describes a shape in a few words.
func specLine(spec connect.Spec) string {
	if r, p := spec.Lists["r"], spec.Lists["p"]; r != nil {
		return fmt.Sprintf("table of %d points, with p up to %.3g and r up to %.4g", len(r), slices.Max(p), r[len(r)-1])
	}
	return spec.Shape + settings(spec, "%.4g")
}

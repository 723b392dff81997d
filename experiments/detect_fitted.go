package experiments

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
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
	line("n = %s", tomlNumber(volume))
	line("boundary = %q", d.boundary())
	line("\n[[connection]]")
	line(`name = "fitted"`)
	line("f_in = %s", specTOML(d.Fit.In, tomlNumber))
	line("f_out = %s", specTOML(d.Fit.Out, tomlNumber))
	return text.Bytes()
}

func tomlNumber(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// specTOML writes a shape as an inline table, with its keys in their documented order.
func specTOML(spec connect.Spec, number func(float64) string) string {
	parts := []string{fmt.Sprintf("shape = %q", spec.Shape)}
	shape := slices.IndexFunc(connect.Shapes, func(s connect.Shape) bool { return s.Name == spec.Shape })
	for _, key := range connect.Shapes[shape].Keys {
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

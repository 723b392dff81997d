package owngraph

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/fit"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/output"
	"github.com/geosweep/geosweep/experiments/internal/picture"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/plots"
)

const labelsFile = "labels.csv"

// OpenOutput refuses formats that are unknown, and a folder in which [Detection.Write] would replace an input or
// some other file of the user's.
func (r Request) OpenOutput(dir string, formats output.Formats) (*output.Folder, error) {
	if err := formats.Check(); err != nil {
		return nil, err
	}
	out, err := output.Open(dir)
	if err != nil {
		return nil, err
	}
	names := []string{labelsFile}
	if r.Config == "" {
		names = append(names, FittedFile)
	}
	if err := out.CheckInputs(names, []string{r.Nodes, r.Edges, r.Truth, r.Config}); err != nil {
		return nil, err
	}
	return out, out.Check(names...)
}

// Write writes labels.csv, any fitted config, and figures in the given formats. It returns their paths.
func (d *Detection) Write(dir string, formats []string) ([]string, error) {
	out, err := d.options.OpenOutput(dir, formats)
	if err != nil {
		return nil, err
	}
	files := []output.File{{Name: labelsFile, Data: d.Data.LabelsCSV(d.Labels, d.Confidence)}}
	if d.Fit != nil {
		files = append(files, output.File{Name: FittedFile, Data: d.FittedConfig()})
	}
	if err := out.Write(output.Graph, files...); err != nil || !output.Formats(formats).Draws() {
		return out.Written, err
	}
	caption := fmt.Sprintf("%s: %d nodes, %d edges, d = %d, %s", filepath.Base(d.options.Edges), d.Graph.Len(), len(d.Graph.Edges), d.Model.Window.D, d.boundary())
	labels := picture.Estimate(d.Graph.Graph, d.Result, d.Truth, d.Estimator, caption)
	if g := d.Graph; g.Unit != 1 || slices.ContainsFunc(g.Origin, func(x float64) bool { return math.Abs(x) > g.Window.Side/1000 }) {
		labels.Note += fmt.Sprintf("Coordinates are measured from %.8g, in units of %g.", g.Origin, g.Unit)
	}
	figures := map[string]plots.Figure{"labels": labels}
	if d.Fit != nil {
		figures["fit"] = d.fitFigure(caption)
	}
	err = draw(out, formats, figures)
	return out.Written, err
}

func (d *Detection) boundary() string {
	if d.Model.Window.Torus {
		return spec.Torus
	}
	return spec.Box
}

// Notes returns what was assumed or changed on the way from the user's files to labels.csv.
func (d *Detection) Notes() []string {
	notes := d.Data.Notes[:len(d.Data.Notes):len(d.Data.Notes)]
	if d.Graph.Unit != 1 {
		notes = append(notes, fmt.Sprintf("lengths are given in units of %g, and intensities to match", d.Graph.Unit))
	}
	if count := d.Data.FormulaIDs(); count > 0 {
		notes = append(notes, fmt.Sprintf("ids that a spreadsheet would run as formulas get an apostrophe in %s: %d", labelsFile, count))
	}
	return notes
}

// Summary returns the findings as rows of a name and a text.
func (d *Detection) Summary() [][2]string {
	g := d.Graph
	rows := [][2]string{
		{"graph", fmt.Sprintf("%d nodes, %d edges, d = %d, %s of volume %.5g", g.Len(), len(g.Edges), g.Window.D, d.boundary(), g.Volume)},
		{"dropped", fmt.Sprintf("%d self-loops, %d repeated edges", d.Data.SelfLoops, d.Data.Repeats)},
		{"communities", d.testLine()},
	}
	if d.Fit != nil {
		rows = append(rows, [2]string{"fitted f_in", specLine(d.Fit.In)}, [2]string{"fitted f_out", specLine(d.Fit.Out)})
	}
	plus, right := 0, 0.0
	for node, label := range d.Labels {
		plus, right = plus+int(label+1)/2, right+d.Confidence[node]
	}
	rows = append(rows, [2]string{"intensity", d.intensityLine()},
		[2]string{"labels", fmt.Sprintf("%d of +1 and %d of -1 by %s, mean confidence %.3f", plus, g.Len()-plus, d.Estimator, right/float64(g.Len()))})
	if d.Truth != nil {
		rows = append(rows, [2]string{"overlap", fmt.Sprintf("%.4f (guessing gives about %.4f)", detect.Overlap(d.Labels, d.Truth), measure.Chance(g.Len()))})
	}
	return rows
}

func (d *Detection) testLine() string {
	p := fmt.Sprintf("p = %.2g", d.Test.P)
	if d.Test.P < 1e-9 { // no approximation is to be trusted further out
		p = "p < 1e-9"
	}
	evidence := fmt.Sprintf("z = %.1f, %s, from the triangles of %d nodes", d.Test.Z, p, d.Nodes)
	if d.Communities() {
		return "yes: " + evidence
	}
	line := fmt.Sprintf("no communities found at level %g: %s", fit.Level, evidence)
	if d.Fit != nil {
		line += "; the labels are guesses"
	}
	return line
}

func (d *Detection) intensityLine() string {
	lambda, lambda0 := d.Graph.Intensity(), d.Model.Lambda0()
	line := fmt.Sprintf("lambda = %.4g, lambda0 = %.4g", lambda, lambda0)
	margin := 0.0
	if math.IsInf(lambda0, 1) {
		return fmt.Sprintf("lambda = %.4g, lambda0 = inf, since f_in = f_out", lambda)
	} else if d.Fit != nil {
		margin = d.Fit.Margin * lambda0
		line += fmt.Sprintf(" ± %.2g (fitted, 95%%)", margin)
	}
	switch {
	case len(d.Warnings) > 0: // the comparison holds only under the model
	case lambda < lambda0-margin:
		return line + "; below this bound no method beats guessing on a large graph"
	case lambda > lambda0+margin:
		return line + "; above this bound, which is necessary for detection but not enough"
	}
	return line
}

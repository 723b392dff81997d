package experiments

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/experiments/internal/output"
	"github.com/geosweep/geosweep/experiments/internal/picture"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/plots"
)

const labelsFile = "labels.csv"

// CheckOutput refuses formats that are unknown, and a folder in which writing a [Detection] would replace an input.
// Writing does so itself, but only after the work.
func (o DetectOptions) CheckOutput(dir string, formats []string) error {
	_, err := o.openOutput(dir, formats)
	return err
}

func (o DetectOptions) openOutput(dir string, formats output.Formats) (*output.Folder, error) {
	if err := formats.Check(); err != nil {
		return nil, err
	}
	out, err := output.Open(dir)
	if err != nil {
		return nil, err
	}
	names := []string{labelsFile}
	if o.Config == "" {
		names = append(names, FittedFile)
	}
	return out, out.CheckInputs(names, []string{o.Nodes, o.Edges, o.Truth, o.Config})
}

// Write writes labels.csv, any fitted config, and figures in the given formats. It returns their paths.
func (d *Detection) Write(dir string, formats []string) ([]string, error) {
	out, err := d.options.openOutput(dir, formats)
	if err != nil {
		return nil, err
	}
	var figures []output.File
	err = d.together(
		func() error { return out.Write(output.Graph, d.tables()...) },
		func() (err error) {
			if output.Formats(formats).Draws() && d.Graph.Located() {
				figures, err = output.Formats(formats).Draw(d.figures())
			}
			return err
		})
	if err == nil {
		err = out.Write(output.Graph, figures...)
	}
	return out.Written, err
}

func (d *Detection) tables() []output.File {
	files := []output.File{{Name: labelsFile, Data: d.Data.LabelsCSV(d.Labels, d.Confidence, d.ConfidenceIfModel)}}
	if d.Fit != nil {
		files = append(files, output.File{Name: FittedFile, Data: d.FittedConfig()})
	}
	return files
}

func (d *Detection) figures() []output.Figure {
	caption := fmt.Sprintf("%s: %d nodes, %d edges, d = %d, %s",
		filepath.Base(d.options.Edges), d.Graph.Len(), len(d.Graph.Edges), d.Model.Window.D, d.boundary())
	figures := []output.Figure{{Name: "labels", Figure: d.labelsFigure(caption)}}
	if d.Fit != nil {
		fitted := picture.Fit(d.Fit, d.Data.Geographic, d.Fits(), caption)
		figures = append(figures, output.Figure{Name: "fit", Figure: fitted})
	}
	return figures
}

func (d *Detection) labelsFigure(caption string) plots.Figure {
	g := d.Graph
	figure := picture.Estimate(model.Graph{Cloud: g.Map, Edges: g.Edges},
		d.Model.Communities, d.Result, d.Truth, d.Estimator, caption)
	var notes []string
	if !d.Fits() {
		notes = append(notes, "The model "+d.doubt()+", so the labels may mean nothing.")
	}
	if !d.ModelApplies() && d.Truth == nil { // every confidence is ½
		figure.Panels = figure.Panels[:1]
	}
	visible := func(x float64) bool { return math.Abs(x) > g.Map.Window.Side/1000 } // about a pixel
	if d.Data.Geographic {
		notes = append(notes, "An equal-area map, in km.")
	} else if g.Unit != 1 || slices.ContainsFunc(g.Origin, visible) {
		notes = append(notes, fmt.Sprintf("Coordinates are measured from %.8g, in units of %g.", g.Origin, g.Unit))
	}
	figure.Note = strings.Join(notes, " ")
	return figure
}

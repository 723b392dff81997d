// Package owngraph does the work of the commands on single graphs: sample and detect.
package owngraph

import (
	"context"
	"errors"
	"fmt"

	"github.com/geosweep/geosweep/experiments/dataset"
	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/fit"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/harness"
)

// Request names a graph's files, and says what is known about it.
type Request struct {
	Nodes, Edges, Truth string
	Config              string // where the Point comes from; empty if the functions are to be fitted
	Boundary            string // empty if the user did not say
	// Point is what is known before the graph is read: the config's point, or a window with unknowns at 0.
	Point     point.Point
	Estimator detect.Estimator
}

// Detection is a graph with its estimated labels.
type Detection struct {
	Data  *dataset.Data
	Graph *dataset.Placed
	Model model.Model // with the given or the fitted functions
	Fit   *fit.Fit    // nil if they were given
	fit.Verdict
	Estimator string
	detect.Result
	Truth []int8 // nil if it was not given

	options Request
}

// Detect reads a graph, tests it for communities and labels it. A fault in the files is a [harness.InputError].
func Detect(ctx context.Context, request Request) (*Detection, error) {
	d, err := detectFiles(ctx, request)
	if _, inFile := errors.AsType[*dataset.Error](err); inFile {
		return nil, harness.InputError{Err: err}
	}
	if errors.Is(err, fit.ErrTooFewEdges) {
		return nil, harness.BadInput("%s: %w; give the functions with --config", request.Edges, err)
	}
	return d, err
}

func detectFiles(ctx context.Context, o Request) (d *Detection, err error) {
	p, estimator := o.Point, o.Estimator
	d = &Detection{options: o, Estimator: estimator.Name}
	if d.Data, err = dataset.Read(ctx, o.Nodes, o.Edges); err != nil {
		return nil, err
	}
	if o.Truth != "" {
		if d.Truth, err = d.Data.ReadTruth(o.Truth); err != nil {
			return nil, err
		}
	}
	if d.Graph, err = d.Data.Place(p.Model.Window); err != nil {
		return nil, err
	}
	key := random.NewKey(p.Seed)
	if o.Config == "" {
		err = d.fitFunctions(ctx, key.WithText("fit"))
	} else {
		err = d.checkFunctions(ctx, p, key.WithText("fit"))
	}
	if err != nil {
		return nil, err
	}
	d.checkDensity()
	in := detect.Input{
		Graph: d.Graph.Graph, Functions: d.Model.Functions, Lambda: d.Graph.Intensity(),
		Effort: p.Effort, LocationNoise: p.LocationNoise, Key: key.WithText("estimate"),
	}
	if d.Result, err = estimator.Estimate(ctx, in); err != nil {
		return nil, err
	}
	if nodes := in.Graph.Len(); len(d.Labels) != nodes || len(d.Confidence) != nodes {
		return nil, fmt.Errorf("estimator %s must give each of the %d nodes a label and a confidence", estimator.Name, nodes)
	}
	return d, nil
}

func (d *Detection) fitFunctions(ctx context.Context, key random.Key) (err error) {
	if d.options.Boundary == "" {
		if err := d.Graph.CheckBox(); err != nil {
			return err
		}
	}
	if d.Fit, err = fit.Functions(ctx, d.Graph.Graph, key); err != nil {
		return err
	}
	d.Model, d.Verdict = model.Model{Window: d.Graph.Window, Functions: d.Fit.Functions}, d.Fit.Verdict
	return nil
}

func (d *Detection) checkFunctions(ctx context.Context, p point.Point, key random.Key) (err error) {
	d.Model = model.Model{Window: d.Graph.Window, Functions: p.Model.Functions}
	exact, leftOut := p.LocationNoise == 0, 0
	if exact {
		if leftOut, err = d.Graph.CheckEdges(d.Model.Functions); err != nil {
			return err
		}
	}
	if d.Verdict, err = fit.Check(ctx, d.Graph.Graph, d.Model.Functions, exact, key); err != nil {
		return err
	}
	if leftOut > 0 {
		d.Warnings = append(d.Warnings, fmt.Sprintf("edges left out because the rounding of the coordinates puts them just beyond the range: %d", leftOut))
	}
	if !d.Model.Window.Torus && d.options.Boundary == "" && d.Graph.CheckBox() != nil {
		d.Warnings = append(d.Warnings, "the config says box, but the edges seem to wrap around: use --boundary torus")
	}
	return nil
}

// checkDensity warns where the nodes over their volume is not an intensity that the bounds apply to.
func (d *Detection) checkDensity() {
	const caveat = "The labels stand, but the bounds are for uniform nodes in all of space"
	if thickness := d.Graph.Thickness(); thickness < d.Length/2 && thickness < d.Model.Window.Side/4 {
		d.Warnings = append(d.Warnings, fmt.Sprintf("along one axis the nodes span only %.3g, less than a typical edge: consider leaving out that coordinate. %s", thickness, caveat))
	} else if unevenness := d.Graph.Unevenness(); unevenness > 0 {
		d.Warnings = append(d.Warnings, fmt.Sprintf("the nodes are not uniform in their bounding box: the density varies by %.0f%%, and is %.3g around a typical node. %s",
			100*unevenness, d.Intensity, caveat))
	}
}

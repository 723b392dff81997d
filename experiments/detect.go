package experiments

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/owngraph"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
)

// DetectOptions names a graph's files, and says what is known about it. Only Nodes and Edges are required.
type DetectOptions struct {
	Nodes, Edges, Truth string
	// Config is a file or preset with one point, read with Options. Without one, the functions are fitted.
	Config string
	Options
	// Boundary is "box" or "torus". The default is the config's, or else a box whose edges do not plainly wrap.
	Boundary string
	// Side is the window's, where there is no config. The default is to measure it.
	Side float64
	// Estimator and Effort default to the first program or the config's first, or else to multiscale at effort 1.
	Estimator string
	Effort    float64
}

// Detection is a graph with its estimated labels. Its fields are Data (the files as read), Graph, Model, Fit, Labels,
// Confidence, Truth and Warnings. Summary describes it, and Write saves it.
type Detection = owngraph.Detection

// FittedFile is the name under which a [Detection] saves its fitted config.
const FittedFile = owngraph.FittedFile

// Detect reads a graph, tests it for communities and labels it. A fault in the files is a [harness.InputError].
func Detect(ctx context.Context, options DetectOptions) (d *Detection, err error) {
	request := options.request()
	if request.Point, err = options.point(); err != nil {
		return nil, err
	}
	request.Point.Effort = cmp.Or(options.Effort, request.Point.Effort)
	if request.Estimator, err = options.estimator(request.Point); err != nil {
		return nil, err
	}
	return owngraph.Detect(ctx, request)
}

// CheckOutput refuses formats that are unknown, and a folder in which writing a [Detection] would replace an input or
// some other file of the user's. Writing does so itself, but only after the work.
func (o DetectOptions) CheckOutput(dir string, formats []string) error {
	_, err := o.request().OpenOutput(dir, formats)
	return err
}

func (o DetectOptions) request() owngraph.Request {
	return owngraph.Request{Nodes: o.Nodes, Edges: o.Edges, Truth: o.Truth, Config: o.Config, Boundary: o.Boundary}
}

// point returns what is known before the graph is read: the config's point, or a window with unknowns at 0.
func (o DetectOptions) point() (Point, error) {
	switch {
	case o.Boundary != "" && o.Boundary != spec.Box && o.Boundary != spec.Torus:
		return Point{}, harness.InputError{Err: config.Unknown("boundary", o.Boundary, []string{spec.Box, spec.Torus})}
	case !(o.Effort >= 0 && o.Effort <= detect.MaxEffort):
		return Point{}, harness.BadInput("effort = %g: use a value above 0 and up to %d", o.Effort, detect.MaxEffort)
	case !(o.Side >= 0) || math.IsInf(o.Side, 1):
		return Point{}, harness.BadInput("side = %g: use a positive length", o.Side)
	case o.Config != "" && o.Side != 0:
		return Point{}, harness.BadInput("with a config the side comes from n: use --set n=VOLUME, and not --side")
	case o.Config == "" && (o.Set != nil || o.Connection != ""):
		return Point{}, harness.BadInput("--set and --connection change a config: give one with --config")
	case o.Config == "":
		return Point{Seed: 1, Model: model.Model{Window: space.Window{Side: o.Side, Torus: o.Boundary == spec.Torus}}}, nil
	}
	options := o.Options
	if o.Boundary != "" {
		options.Set = append(slices.Clip(options.Set), "boundary="+o.Boundary)
	}
	options.Without = config.NeedTrials
	sweep, err := Load(o.Config, options)
	if err != nil { // the graph itself shows lambda and n, so the config may lack them
		options.Without = config.NeedAll
		if sweep, err = Load(o.Config, options); err == nil {
			err = sweep.checkWindows()
		}
	}
	if err != nil {
		return Point{}, err
	}
	return sweep.Single()
}

func (o DetectOptions) estimator(p Point) (detect.Estimator, error) {
	known, _, err := o.known()
	if err != nil {
		return detect.Estimator{}, err
	}
	if o.Estimator == "" && len(o.Programs) > 0 {
		o.Estimator = o.Programs[0].Name
	}
	if o.Estimator == "" {
		return slices.Concat(p.Estimators, known)[0], nil
	}
	e, found := point.FindEstimator(known, o.Estimator)
	if !found {
		return e, harness.InputError{Err: config.Unknown("estimator", o.Estimator, point.EstimatorNames(known))}
	}
	return e, nil
}

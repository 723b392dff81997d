package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/geosweep/geosweep/experiments/dataset"
	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/fit"
	"github.com/geosweep/geosweep/experiments/internal/parallel"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/harness"
)

// Detection is a graph with its estimated labels.
type Detection struct {
	Data  *dataset.Data // the files as read
	Graph *dataset.Placed
	Model model.Model // with the given or the fitted functions
	Fit   *fit.Fit    // nil if they were given
	// Verdict has the Misfits and Warnings. Its methods Communities and Undecided give the answer.
	fit.Verdict
	Estimator string
	// Result has the Labels and their Confidence, which is 1/k throughout unless [Detection.ModelApplies].
	detect.Result
	// ConfidenceIfModel is the estimator's own, which holds only if the graph is from the model.
	ConfidenceIfModel []float64
	Truth             []int8 // nil if it was not given

	options   DetectOptions
	point     point.Resolved
	unsettled error // refuses a config whose points differ in λ, n or noise, should the graph have coordinates
	estimator detect.Estimator
	strays    []int // nodes that cannot be where their file says
}

// Detect reads a graph, tests it for communities, checks that the model fits it, and labels it. A fault in the files
// is a [harness.InputError].
func Detect(ctx context.Context, options DetectOptions) (*Detection, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	if options.Workers < 1 {
		options.Workers = runtime.GOMAXPROCS(0)
	}
	d := &Detection{options: options}
	err := d.run(ctx)
	if _, inFile := errors.AsType[*dataset.Error](err); inFile {
		return nil, harness.InputError{Err: err}
	}
	if errors.Is(err, fit.ErrTooFewEdges) {
		return nil, harness.BadInput("%s: %w; give the functions with --config", options.Edges, err)
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Detection) run(ctx context.Context) error {
	if err := cmp.Or(d.choosePoint(), d.chooseEstimator()); err != nil {
		return err
	}
	if err := d.read(ctx); err != nil {
		return err
	}
	key := random.NewKey(d.point.Seed)
	var hidden shuffled
	err := d.together(
		func() error { return d.judge(ctx, key.WithText("fit")) },
		func() error {
			hidden = d.shuffle(key.WithText("estimate"))
			return nil
		})
	if err != nil {
		return err
	}
	if d.Simulations == 0 {
		d.Misfits = append(d.Misfits, fit.Misfit{Check: unchecked, Finding: d.modelLine()})
	}
	return d.label(ctx, hidden, key.WithText("estimate"))
}

// unchecked stands among the misfits where there was no check, so that the verdict is undecided.
const unchecked = "unchecked"

// together runs independent steps, side by side if there are the workers.
func (d *Detection) together(steps ...func() error) error {
	return parallel.Each(d.options.Workers, len(steps), func(k int) error { return steps[k]() })
}

// read sets the graph, with the edges that will be used, and all that the config says of its model.
func (d *Detection) read(ctx context.Context) (err error) {
	o := d.options
	reading := dataset.Options{
		NodeColumns: o.NodeColumns, EdgeColumns: o.EdgeColumns, TruthColumns: o.TruthColumns,
		Geographic: o.Geographic, SkipUnknown: o.SkipUnknown, RowNumbers: o.RowNumbers,
		NoCoordinates: math.IsInf(d.point.LocationNoise, 1), Memory: harness.MemoryLimit(),
	}
	if d.Data, err = reading.Read(ctx, o.Nodes, o.Edges); err != nil {
		return err
	}
	switch {
	case d.Data.D == 0:
		err = d.placeUnlocated()
	case d.unsettled != nil:
		err = d.unsettled
	case o.Config == "":
		err = d.placeForFit()
	default:
		err = d.placeInConfig()
	}
	if err == nil && o.Truth != "" {
		d.Truth, err = d.Data.ReadTruth(o.Truth)
	}
	return err
}

// judge fits or checks the functions of a graph with coordinates, and gives the verdict.
func (d *Detection) judge(ctx context.Context, key random.Key) (err error) {
	if !d.Graph.Located() {
		return nil
	}
	options, warnings := fit.Options{Key: key, Workers: d.options.Workers}, d.Warnings
	if d.options.Config == "" {
		if d.Fit, err = options.Functions(ctx, d.Graph.Graph); err != nil {
			return err
		}
		d.Model.Functions, d.Verdict = d.Fit.Functions, d.Fit.Verdict
	} else if d.twoSymmetric() {
		d.Verdict, err = options.Check(ctx, d.Graph.Graph, d.Model.Functions, d.point.LocationNoise)
	}
	d.Warnings = slices.Concat(d.Warnings, warnings)
	d.judgeLocations()
	return err
}

func (d *Detection) warn(format string, args ...any) {
	d.Warnings = append(d.Warnings, fmt.Sprintf(format, args...))
}

// twoSymmetric reports whether the model's communities are those that can be checked.
func (d *Detection) twoSymmetric() bool {
	return d.Model.Communities.Count() == 2 && d.Model.Communities.Symmetric()
}

// ModelApplies reports whether the confidences and the bounds of the Model apply to the graph: the model fits and, if
// it was fitted, communities were found.
func (d *Detection) ModelApplies() bool { return d.Communities() || (d.Fit == nil && d.Fits()) }

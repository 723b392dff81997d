package experiments

import (
	"cmp"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/experiments/space"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
)

// DetectOptions names a graph's files, and says what is known about it. It needs Edges, and either Nodes with
// coordinates or a Config.
type DetectOptions struct {
	Nodes, Edges, Truth string
	// NodeColumns, EdgeColumns, TruthColumns, Geographic, SkipUnknown and RowNumbers are as in [dataset.Options].
	NodeColumns, EdgeColumns, TruthColumns []string
	Geographic, SkipUnknown                bool
	RowNumbers                             *int
	// Config is a file or preset with one point, read with Options. Without one, the functions are fitted.
	Config string
	Options
	// Boundary is "box", "torus" or, without a config, "auto", which tells by the edges.
	// The default is the config's, or else a box whose edges do not plainly wrap.
	Boundary string
	// Side is the window's, where there is no config. The default is to measure it.
	Side float64
	// Estimator and Effort default to the first program or the config's first, or else to multiscale at effort 1.
	Estimator string
	Effort    float64
	// Workers is the number of cores to use; 0 means all. The result does not depend on it.
	Workers int
}

// autoBoundary is a torus if the edges plainly wrap around, and otherwise a box.
const autoBoundary = "auto"

// check refuses settings that are out of range, before a large file is read.
func (o DetectOptions) check() error {
	if err := detect.CheckEffort(o.Effort); err != nil {
		return harness.InputError{Err: err}
	}
	boundaries := []string{spec.Box, spec.Torus, autoBoundary}
	switch {
	case o.Nodes == "" && o.Config == "":
		return errNoModel
	case o.Boundary != "" && !slices.Contains(boundaries, o.Boundary):
		return harness.InputError{Err: config.Unknown("boundary", o.Boundary, boundaries)}
	case o.Config != "" && o.Boundary == autoBoundary:
		return harness.BadInput("a config has its own boundary: leave out --boundary auto")
	case !(o.Side >= 0) || math.IsInf(o.Side, 1):
		return harness.BadInput("side = %g: use a positive length", o.Side)
	case o.Config != "" && o.Side != 0:
		return harness.BadInput("with a config the side comes from n: use --set n=VOLUME, and not --side")
	case o.Config == "" && (o.Set != nil || o.Connection != ""):
		return harness.BadInput("--set and --connection change a config: give one with --config")
	}
	return nil
}

// choosePoint sets what is known before the graph is read: the config's point, or a window with unknowns at 0.
func (d *Detection) choosePoint() error {
	o := d.options
	if o.Config == "" {
		d.point.Seed, d.point.Model.Window = 1, space.Window{Side: o.Side, Torus: o.Boundary == spec.Torus}
		return nil
	}
	if o.Boundary != "" {
		o.Set = append(slices.Clip(o.Set), "boundary="+o.Boundary)
	}
	o.Without = config.NeedTrials
	sweep, err := Load(o.Config, o.Options)
	if err != nil { // the graph itself shows lambda and n, so the config may lack them
		if sweep, err = LoadModels(o.Config, o.Options); err == nil {
			err = sweep.checkWindows()
		}
	}
	if err != nil {
		return err
	}
	d.point = sweep.points[0]
	if _, d.unsettled = sweep.Single(); oneModel(sweep.points) {
		return nil
	}
	return d.unsettled
}

// oneModel reports whether the points differ only in what a graph without coordinates settles for itself: λ, the
// noise, and an n on which the functions do not depend.
func oneModel(points []point.Resolved) bool {
	place := func(p point.Resolved) harness.Point {
		place := p.FamilyPlace()
		place.Boundary = p.Boundary
		place.Params = slices.DeleteFunc(slices.Clone(p.Params), func(x harness.Param) bool { return x.Name == spec.NoiseKey })
		return place
	}
	return !slices.ContainsFunc(points, func(p point.Resolved) bool { return place(p).Compare(place(points[0])) != 0 })
}

func (d *Detection) chooseEstimator() error {
	o := d.options
	known, _, err := o.known()
	if err != nil {
		return err
	}
	usual := slices.Concat(d.point.Estimators, known)[0].Name
	d.Estimator = cmp.Or(o.Estimator, lo.FirstOrEmpty(o.Programs).Name, usual)
	var found bool
	if d.estimator, found = point.FindEstimator(known, d.Estimator); !found {
		return harness.InputError{Err: config.Unknown("estimator", d.Estimator, point.EstimatorNames(known))}
	}
	return nil
}

// Package fit estimates f_in and f_out from one graph with locations, tests it for communities, and checks that
// the model reproduces it. The method is geosweep's.
//
// Labels that are estimated from some edges agree with those edges even where there are no communities, so no
// estimate compares the two. The mean g = (f_in + f_out)/2 is the share of pairs that are joined at each distance.
// The half difference δ = (f_in − f_out)/2 comes from triangles: with A = 1 on an edge and 0 otherwise, the
// product of A − g over the three sides has mean δ(r₁)·δ(r₂)·δ(r₃), since the labels cancel around a cycle. Where
// triangles are rare, δ comes from edges that were held out while the labels were estimated. The test settles the
// sign of δ. The fit then takes f_in to be the greater function, and exchanges the two at the end if it is not.
//
// The result is the simplest shape that agrees with these estimates, or else a table through them. Graphs are then
// simulated from it at the same locations, and compared with the given one.
package fit

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/distinguish"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
)

// Level is the p-value up to which a graph that the model fits is taken to have communities.
const Level = 0.01

// FewestEdges is the smallest graph that is fitted or checked.
const FewestEdges = 30

// ErrTooFewEdges is returned for a graph below [FewestEdges].
var ErrTooFewEdges = errors.New("too few edges to fit f_in and f_out")

// Verdict is what a graph shows before its labels are sought.
type Verdict struct {
	// Test is against the random connection model with the graph's own g, and owes nothing to a fitted δ.
	Test distinguish.Result
	// Nodes is how many of the nodes the test drew on.
	Nodes int
	// Length is the median length of an edge, and Intensity the density of nodes within it from a typical node.
	// Both are 0 below [FewestEdges].
	Length, Intensity float64
	// Simulations is the number of graphs that the given one was compared with.
	Simulations int
	// Misfits are the checks that the model failed, the plainest first.
	Misfits []Misfit
	// NullFits says that given functions failed a check, but that a model without communities passes them all.
	NullFits bool
	// Warnings say what was left out of the fit.
	Warnings []string
}

// Misfit is a way in which a graph differs from those that the model gives at its locations.
type Misfit struct {
	Check   string  // a short name, such as "degrees"
	Finding string  // in plain words
	Z       float64 // the difference, in standard errors
}

// Fits reports whether the model passed every check. If it did not, its confidences and bounds mean nothing.
func (v Verdict) Fits() bool { return len(v.Misfits) == 0 }

// Undecided reports whether no model that was tried fits, so that the test means nothing either.
func (v Verdict) Undecided() bool { return !v.Fits() && !v.NullFits }

// Communities reports whether the model fits and the test finds communities, at [Level].
func (v Verdict) Communities() bool { return v.Fits() && v.Test.P <= Level }

// Fit is the connection functions that a graph suggests.
type Fit struct {
	Verdict
	// In and Out describe Functions as a config does. They are equal unless Test.P is within [Level].
	In, Out   connect.Spec
	Functions connect.Pair
	// Margin is the relative half-width of a 95% interval for the overall size of f_in − f_out, and so for λ0.
	Margin float64
	// OpenEnded says that the functions end only where the window runs out of pairs. They may go on, and λ0 may
	// then be far lower than its interval.
	OpenEnded bool
	// Points are estimates that assume no shape, in order of distance.
	Points []Average
}

// Average is the mean of f_in and of f_out over the pairs around one distance.
type Average struct {
	R       float64
	In, Out Interval
}

// Interval is an estimate with its 95% confidence interval.
type Interval struct{ Value, Low, High float64 }

// Options are the settings of a fit or a check.
type Options struct {
	// Key decides the simulations, and which nodes of a large graph are used.
	Key random.Key
	// Workers is the number of cores to use; 0 stands for 1. The result does not depend on it.
	Workers int
}

// Functions is [Options.Functions] on one core.
func Functions(ctx context.Context, g model.Graph, key random.Key) (*Fit, error) {
	return Options{Key: key}.Functions(ctx, g)
}

// Functions fits f_in and f_out, and checks the result. The cost is at most linear in nodes and edges.
func (o Options) Functions(ctx context.Context, g model.Graph) (*Fit, error) {
	s, err := o.newStudy(ctx, g)
	if err != nil {
		return nil, err
	}
	return s.fitAndCheck(ctx)
}

func (s *study) fitAndCheck(ctx context.Context) (*Fit, error) {
	f, err := s.fit(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.check(ctx, hypothesis{functions: f.Functions, margin: f.Margin}, &f.Verdict); err != nil {
		return nil, err
	}
	return f, nil
}

func (s *study) fit(ctx context.Context) (*Fit, error) {
	e, err := s.estimate(ctx)
	if err != nil {
		return nil, err
	}
	chosen, err := e.choose(ctx, s.graph)
	if err != nil {
		return nil, err
	}
	f := &Fit{Verdict: s.verdict, In: chosen.in, Out: chosen.out, Points: e.points()}
	f.Functions, err = chosen.build(e.d)
	if err != nil {
		return nil, fmt.Errorf("the fitted functions are out of range, so use another unit of length: %w", err)
	}
	if e.communities {
		f.Margin = math.Hypot(e.margin(s.pilot), e.extrapolated(f.Functions.Info()))
		f.OpenEnded = e.isOpenEnded(f.Functions)
	}
	f.Functions = s.oriented(f.Functions)
	if s.across {
		f.In, f.Out = f.Out, f.In
	}
	f.Misfits = e.reversals()
	return f, nil
}

// Check judges a graph whose functions are thought to be known, and whose coordinates have Gaussian errors of the
// given standard deviation. A graph below [FewestEdges] is neither tested nor checked.
func (o Options) Check(ctx context.Context, g model.Graph, f connect.Pair, locationNoise float64) (Verdict, error) {
	if err := f.Validate(); err != nil {
		return Verdict{}, err
	}
	if !(locationNoise >= 0) || math.IsInf(locationNoise, 1) {
		return Verdict{}, fmt.Errorf("location noise = %g: it must be finite and not negative", locationNoise)
	}
	// The study's test does not rely on the functions, since a wrong g would pass for communities.
	s, err := o.newStudy(ctx, g)
	if errors.Is(err, ErrTooFewEdges) {
		return Verdict{Test: distinguish.Result{P: 1}}, nil
	}
	if err != nil {
		return Verdict{}, err
	}
	verdict, h := s.verdict, hypothesis{functions: f, locationNoise: locationNoise}
	if locationNoise == 0 {
		verdict.Misfits = s.disagreements(f)
	}
	err = s.check(ctx, h, &verdict)
	if err == nil && locationNoise > 0 && verdict.Communities() {
		verdict.Misfits, err = s.blameNoise(ctx, h)
	}
	if err != nil || verdict.Fits() || verdict.Test.P <= Level {
		return verdict, err
	}
	null, err := s.fitAndCheck(ctx)
	verdict.NullFits = err == nil && null.Fits()
	return verdict, err
}

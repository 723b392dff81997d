package ladder

import (
	"context"
	"fmt"

	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/search"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/experiments/percolate"
	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/stats"
)

// transitionRevision must rise whenever [threshold.Transition] would give other values.
const transitionRevision = 1

// percolationBound is a lower bound that is the percolation threshold of a derived graph.
type percolationBound struct {
	name, label, source string
	clusters            measure.Clusters
	// refines is the weaker bound, which this one equals for some functions. The weakest always has a row.
	refines *percolationBound
}

var (
	lambda1 = percolationBound{
		name: "lambda1", label: "λ₁", source: "the paper's lower bound", clusters: measure.Percolation,
	}
	lambda1SDPI = percolationBound{
		name: "lambda1_sdpi", label: "λ₁ (SDPI)", source: "our lower bound", clusters: measure.SDPI, refines: &lambda1,
	}
)

func (b percolationBound) rung() Rung { return Rung{searches: b.searches, estimate: b.estimate} }

func (b percolationBound) problem(m Model) *threshold.Percolation {
	return threshold.NewPercolation(m.Functions(), m.Place.D, b.clusters.Graph)
}

func (b percolationBound) key(m Model) string { return b.name + " " + m.First().Signature() }

func (b percolationBound) metric() string { return b.clusters.Prefix + "transition" }

// equalsWeaker reports whether η = f_in − f_out, as it is wherever f_out = 0 or f_in = 1.
func (b percolationBound) equalsWeaker(m Model) bool {
	gap := func(in, out float64) float64 { return out * (1 - in) * (in - out) }
	return b.refines != nil && m.Functions().Derive(gap).IsZero()
}

func (b percolationBound) searches(m Model, precision float64) []search.Search {
	problem := b.problem(m)
	if _, settled := problem.Settled(0); settled || b.equalsWeaker(m) {
		return nil
	}
	trials := batches{name: b.name, metric: b.metric(), cell: func(batch threshold.Batch) (harness.Cell, error) {
		return b.transitionCell(problem, m.Torus(batch.Volume)), nil
	}}
	run := func(ctx context.Context, r *search.Runner) error {
		found, err := problem.Search(precision, trials.runner(ctx, r))
		if err != nil || !found.Decided() {
			return err
		}
		cells, err := trials.cells(found.Batches)
		if err != nil {
			return err
		}
		return r.Keep(cells)
	}
	return []search.Search{{
		Name:      b.name,
		Place:     m.Place,
		Key:       b.key(m),
		Version:   transitionVersion(m.First()),
		Precision: precision,
		Run:       run,
	}}
}

func transitionVersion(p point.Point) string {
	return fmt.Sprintf("sampler=%d transition=%d seed=%d", point.SamplerRevision, transitionRevision, p.Seed)
}

func (b percolationBound) transitionCell(problem *threshold.Percolation, p point.Point) harness.Cell {
	start := func() (harness.Trial, error) {
		transition, err := problem.NewTransition(p.N)
		if err != nil {
			return nil, err
		}
		return func(ctx context.Context, trial int, _, values []float64) (err error) {
			values[0], err = transition.Find(ctx, p.Seed, trial)
			return err
		}, nil
	}
	metric := harness.Metric{Name: b.metric(), Label: "intensity at which a sample percolates", Kind: stats.NonNegative}
	return harness.Cell{
		Point:      p.Place(),
		Identity:   fmt.Sprintf("%s n=%v %s %s", transitionVersion(p), p.N, b.name, p.Signature()),
		Metrics:    []harness.Metric{metric},
		Bytes:      problem.Bytes(p.N),
		Experiment: start,
	}
}

func (b percolationBound) estimate(l Ladder, e *Evidence) []Threshold {
	problem, swept := b.problem(l.Model), l.takes(b.clusters.Name)
	t := Threshold{Point: l.Place, Name: b.name, Kind: Lower, Label: b.label, Source: b.source + ", simulated"}
	t.Estimate = threshold.Undecided(
		fmt.Sprintf("not measured: add %q to measure, or use the bounds command", b.clusters.Name))
	if swept {
		t.Estimate = b.fromSweep(problem, l.Model, e.Sweep)
	}
	t = e.best(l.Model, t, swept, b.key(l.Model), func(f search.Finding) Threshold { return b.fromSearch(problem, f) })
	if b.refines != nil && !swept && l.Sought == nil && !t.Decided() {
		return nil
	}
	if answer, settled := problem.Settled(l.First().N); settled {
		t.Estimate, t.Source = answer, b.source+", by theory"
	}
	if !b.equalsWeaker(l.Model) {
		return []Threshold{t}
	}
	if weaker, _ := l.Find(b.refines.name); weaker.Decided() || !t.Decided() {
		t.Estimate, t.Source = weaker.Estimate, b.source+", equal to "+weaker.Label+" for these functions"
	}
	return []Threshold{t}
}

func (b percolationBound) fromSweep(problem *threshold.Percolation, m Model, stored measure.Stored) threshold.Estimate {
	percolates := func(s percolate.Stats) float64 {
		if problem.Percolates(s) {
			return 1
		}
		return 0
	}
	points := m.BestWindows()
	var curves []threshold.Curve
	for _, p := range points {
		curves = append(curves, sweptCurve(p, b.clusters.Read(stored, p, percolates)))
	}
	return problem.FromCurves(curves, points[0].Boundary == spec.Torus)
}

// sweptCurve is empty if the sweep has no values at the point.
func sweptCurve(p point.Point, values [][]float64) threshold.Curve {
	return threshold.Curve{Volume: p.N, Lambdas: p.Lambdas[:len(values)], Values: values}
}

func (b percolationBound) fromSearch(problem *threshold.Percolation, f search.Finding) Threshold {
	scaling := problem.FromTransitions(storedBatches(f, b.metric()))
	if !scaling.Decided() {
		return Threshold{Estimate: scaling.Estimate}
	}
	if scaling.Precision() > f.Precision {
		scaling.Note += fmt.Sprintf("; the precision %g was not reached, only %.3g: run again to go on",
			f.Precision, scaling.Precision())
	}
	return Threshold{Estimate: scaling.Estimate, Scaling: &scaling}
}

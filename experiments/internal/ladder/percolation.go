package ladder

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/search"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/experiments/percolate"
	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/harness"
)

// DefaultPrecision is the relative half-width to which the percolation thresholds are found.
const DefaultPrecision = 0.005

// percolationRung is the lower bounds λ1 ≤ λ1_sdpi. They are one rung, since each one's interval may trim the other's.
var percolationRung = Rung{
	needs: lowerNeeds,
	rows: func(m Subject) []Threshold {
		if !m.takes(measure.SDPI.Name) && m.BoundsPoints == nil {
			return []Threshold{lambda1.row(m)}
		}
		return []Threshold{lambda1.row(m), lambda1SDPI.row(m)}
	},
	searches: func(m Subject, precision float64) []search.Search {
		precision = cmp.Or(precision, DefaultPrecision)
		if etaIsInfo(m) {
			return lambda1.searches(m, precision)
		}
		return slices.Concat(lambda1.searches(m, precision), lambda1SDPI.searches(m, precision))
	},
	estimate: estimatePercolation,
}

// simulatedBound is a lower bound that a search finds from tori of growing size.
type simulatedBound struct{ name, label, source, revision string }

// percolationBound is one that is the percolation threshold of a derived graph.
type percolationBound struct {
	simulatedBound
	clusters measure.Clusters
}

var (
	lambda1 = percolationBound{clusters: measure.Percolation, simulatedBound: simulatedBound{
		name:     "lambda1",
		label:    "λ₁",
		source:   "lower bound of Sankararaman and Baccelli",
		revision: transitionRevision,
	}}
	lambda1SDPI = percolationBound{clusters: measure.SDPI, simulatedBound: simulatedBound{
		name:     "lambda1_sdpi",
		label:    "λ₁ (SDPI)",
		source:   "lower bound of geosweep, by the strong data-processing inequality (SDPI)",
		revision: transitionRevision,
	}}
)

// etaIsInfo reports whether η = |f_in − f_out|, as it is wherever the lesser is 0 or the greater is 1.
func etaIsInfo(m Subject) bool {
	return m.Functions().Sorted().Derive(func(in, out float64) float64 { return out * (1 - in) * (in - out) }).IsZero()
}

// estimatePercolation always has a row for λ1, and one for λ1_sdpi if that was asked for or is known.
func estimatePercolation(l Ladder, e *Evidence) []Threshold {
	weaker, stronger := lambda1.estimate(l.Subject, e), lambda1SDPI.estimate(l.Subject, e)
	if !l.takes(measure.SDPI.Name) && l.BoundsPoints == nil && stronger.Scaling == nil {
		return []Threshold{weaker}
	}
	if !etaIsInfo(l.Subject) {
		weaker.Estimate, stronger.Estimate = threshold.InOrder(weaker.Estimate, stronger.Estimate)
		return []Threshold{weaker, stronger}
	}
	if !weaker.Decided() && stronger.Decided() {
		weaker.Estimate = stronger.Estimate
		weaker.Exponents = stronger.Exponents
	}
	if weaker.Decided() || !l.takes(measure.SDPI.Name) {
		stronger.Estimate = weaker.Estimate
		stronger.Warning = weaker.Warning
		stronger.Exponents = weaker.Exponents
		stronger.Source = lambda1SDPI.source + "; here equal to λ₁"
	}
	return []Threshold{weaker, stronger}
}

func (b percolationBound) problem(m Subject) *threshold.Percolation {
	return threshold.NewPercolation(m.Functions(), m.Place.D, b.clusters.Graph)
}

func (b simulatedBound) key(m Subject) string { return b.name + " " + m.First().Signature() }

func (b simulatedBound) version(m Subject) string {
	return fmt.Sprintf("sampler=%d %s seed=%d", m.First().Model.SamplerRevision(), b.revision, m.First().Seed)
}

// torusCell returns the cell of a batch, without its experiment.
func (b simulatedBound) torusCell(m Subject, batch threshold.Batch, metric harness.Metric) harness.Cell {
	return harness.Cell{
		Point:    m.Torus(batch.Volume).Place(),
		Identity: fmt.Sprintf("%s n=%v %s", b.version(m), batch.Volume, b.key(m)),
		Metrics:  []harness.Metric{metric},
		Trials:   batch.Trials,
	}
}

// scalingRule chooses the trials of a [simulatedBound].
type scalingRule func(precision float64, run threshold.Runner) (threshold.Scaling, error)

// search returns the one search in which a rule chooses among the batches.
func (b simulatedBound) search(m Subject, precision float64, rule scalingRule, batches search.Batches) []search.Search {
	batches.Choose = func(run threshold.Runner) ([]threshold.Batch, error) {
		found, err := rule(precision, run)
		if found.Precision() <= precision || !found.Decided() {
			return nil, err
		}
		return found.Batches, err // an earlier round may say more than the last
	}
	return []search.Search{{
		Name:      b.name,
		Place:     m.Place,
		Key:       b.key(m),
		Version:   b.version(m),
		Precision: precision,
		Method:    batches,
	}}
}

func (b percolationBound) searches(m Subject, precision float64) []search.Search {
	problem := b.problem(m)
	if _, settled := problem.Settled(0); settled {
		return nil
	}
	return b.search(m, precision, problem.Search, search.Batches{
		Metric: b.metric(transitions),
		Cell: func(batch threshold.Batch) (harness.Cell, error) {
			return b.cell(transitions, m, batch), nil
		},
		Beside: func(wanted []threshold.Batch) (cells []harness.Cell) {
			for _, batch := range problem.ClusterBatches(wanted) {
				cells = append(cells, b.cell(largestClusters, m, batch))
			}
			return cells
		},
	})
}

func (b simulatedBound) row(m Subject) Threshold {
	return Threshold{Point: m.Place, Name: b.name, Kind: Lower, Label: b.label, Source: b.source + "; simulated"}
}

func (b percolationBound) estimate(m Subject, e *Evidence) Threshold {
	problem := b.problem(m)
	t := b.row(m)
	if answer, settled := problem.Settled(m.First().N); settled {
		t.Estimate = answer
		t.Source = b.source + "; by theory"
		return t
	}
	swept := m.takes(b.clusters.Name)
	switch {
	case swept:
		t.Estimate, t.Exponents = b.fromSweep(m, e.Sweep)
	case m.BoundsPoints != nil:
		t.Estimate = threshold.Undecided(joinNotes(noTrials.Note, moreTime))
	default:
		t.Estimate = threshold.Undecided(
			fmt.Sprintf("not measured: add %q to measure, or use the bounds command", b.clusters.Name))
	}
	return e.best(m, t, swept, b.key(m), func(f search.Finding) Threshold { return b.fromSearch(problem, f) })
}

func (b percolationBound) fromSweep(m Subject, stored measure.Stored) (threshold.Estimate, *threshold.Exponents) {
	problem := b.problem(m)
	percolates := func(s percolate.Stats) float64 {
		if problem.Percolates(s) {
			return 1
		}
		return 0
	}
	share := func(s percolate.Stats) float64 { return s.GiantFraction }
	points := m.BestWindows()
	torus := points[0].Boundary == spec.Torus
	var curves, shares []threshold.Curve
	for _, p := range points {
		curves = append(curves, sweptCurve(p, b.clusters.Read(stored, p, percolates)))
		shares = append(shares, sweptCurve(p, b.clusters.Read(stored, p, share)))
	}
	found := problem.FromCurves(curves, torus)
	exponents := problem.ExponentsFromCurves(found, curves, shares, torus)
	return found, &exponents
}

// sweptCurve is empty if the sweep has no values at the point.
func sweptCurve(p point.Resolved, values [][]float64) threshold.Curve {
	return threshold.Curve{Volume: p.N, Lambdas: p.Lambdas[:len(values)], Values: values}
}

func (b percolationBound) fromSearch(problem *threshold.Percolation, f search.Finding) Threshold {
	scaling := problem.FromTransitions(f.Batches(b.metric(transitions)))
	t := fromScaling(scaling, f)
	if t.Decided() {
		batches, clusters := f.Batches(b.metric(largestClusters))
		exponents := problem.Exponents(scaling, batches, clusters)
		t.Exponents = &exponents
	}
	return t
}

// fromScaling returns the threshold that a search found, with advice if it falls short.
func fromScaling(scaling threshold.Scaling, f search.Finding) Threshold {
	t := Threshold{Estimate: scaling.Estimate, Warning: shortfall(scaling.Estimate, f)}
	if !scaling.Decided() {
		return t
	}
	if t.Warning != "" && f.Refusal == "" && !f.Unfinished() && !scaling.Limited {
		t.Warning = joinNotes(t.Warning, moreTime)
	}
	t.Scaling = &scaling
	return t
}

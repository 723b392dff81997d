// Package ladder derives each model's thresholds from a folder's stored trials. A threshold is a [Rung]: a file here,
// and a line in the table below. Nothing in a rung's estimate simulates.
package ladder

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/search"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/harness/summary"
)

// rungs lists the thresholds in the order of their rows. Each may build on those before it.
var rungs = []Rung{
	lambda0Rung,
	percolationRung,
	bundledRung,
	lambda2Rung,
	certifiedRung,
	exactRung,
	onsetRung,
	halfRung,
}

// The needs that several rungs share.
const (
	lowerNeeds = model.Symmetry | model.FixedShape
	upperNeeds = lowerNeeds | model.KnownLocations | model.TwoCommunities | model.TwoDimensions | model.Decay
)

// noThreshold is why no rung of detection covers a model without symmetry.
const noThreshold = "otherwise a node's degree or neighbourhood can tell its community at any λ"

// Rung is a kind of threshold.
type Rung struct {
	// needs is what the rung's theorem or method assumes. Any other model gets no search, and rows without values.
	needs model.Needs
	// rows names the rung's rows, for a model that gets no estimate.
	rows func(m Subject) []Threshold
	// aboveLowerBounds says that detection works above the threshold, which is infinite if a lower bound is.
	aboveLowerBounds bool
	// searches, if set, returns the work that the bounds command does for a model. A precision of 0 is its default.
	searches func(m Subject, precision float64) []search.Search
	// estimate returns the rung's rows for a ladder that has those of the earlier rungs. Several models are
	// estimated at a time.
	estimate func(l Ladder, e *Evidence) []Threshold
}

// Evidence is the stored trials from which thresholds are derived.
type Evidence struct {
	Sweep    measure.Stored
	Searches *search.Findings
	Failures []summary.Failure // of both

	lambda2 map[string]func() threshold.Estimate // by signature
}

// Ladder is the thresholds of one model.
type Ladder struct {
	Subject
	Thresholds []Threshold
}

// Searches returns the work of the bounds command, rung by rung.
func (r Request) Searches() []search.Search {
	return searchesOf(Subjects(Request{}, r), r.Config.Precision)
}

func searchesOf(models []Subject, precision float64) []search.Search {
	var all []search.Search
	for _, rung := range rungs {
		if rung.searches == nil {
			continue
		}
		for _, m := range models {
			if _, settled := rung.settled(m, ""); !settled {
				all = append(all, rung.searches(m, precision)...)
			}
		}
	}
	return all
}

// Derive returns each model's ladder. It uses all processors.
func Derive(models []Subject, e *Evidence) []Ladder {
	e.lambda2 = lambda2Jobs(models)
	ladders := make([]Ladder, len(models))
	var workers sync.WaitGroup
	count := runtime.GOMAXPROCS(0)
	for first := range count {
		workers.Go(func() {
			for i := first; i < len(models); i += count {
				ladders[i] = derive(models[i], e)
			}
		})
	}
	workers.Wait()
	return ladders
}

func derive(m Subject, e *Evidence) Ladder {
	l := Ladder{Subject: m}
	for _, rung := range rungs {
		l.Thresholds = append(l.Thresholds, rung.derive(l, e)...)
	}
	for i, t := range l.Thresholds {
		l.Thresholds[i] = e.withFailures(t)
	}
	// The bounds come first, and then each estimator's rows together.
	names := point.EstimatorNames(m.Estimators)
	slices.SortStableFunc(l.Thresholds, func(a, b Threshold) int {
		return cmp.Compare(slices.Index(names, a.Estimator), slices.Index(names, b.Estimator))
	})
	return l
}

// derive returns the rung's rows for a ladder that has those of the earlier rungs.
func (r Rung) derive(l Ladder, e *Evidence) []Threshold {
	if _, settled := r.settled(l.Subject, ""); !settled {
		return r.estimate(l, e)
	}
	rows := r.rows(l.Subject)
	for i, t := range rows {
		rows[i].Estimate, _ = r.settled(l.Subject, t.Name)
		rows[i].Source = ""
		if rows[i].Decided() {
			rows[i].Source = "infinite, since detection is impossible at every λ"
		}
	}
	return rows
}

// settled returns the estimate of the named row if the model leaves the rung nothing to compute.
func (r Rung) settled(m Subject, name string) (answer threshold.Estimate, settled bool) {
	if r.aboveLowerBounds && m.hopeless() {
		return threshold.Exact(math.Inf(1), ""), true
	}
	err := m.traits.Check(name, r.needs)
	if err == nil {
		return threshold.Estimate{}, false
	}
	if m.traits.Asymmetric {
		return threshold.Undecided(joinNotes(err.Error(), noThreshold)), true
	}
	return threshold.Undecided(err.Error()), true
}

// Find returns the first threshold of a name.
func (l Ladder) Find(name string) (t Threshold, found bool) {
	return lo.Find(l.Thresholds, func(t Threshold) bool { return t.Name == name })
}

// At returns the thresholds that hold at one of the model's points.
func (l Ladder) At(p point.Resolved) []Threshold {
	return slices.DeleteFunc(slices.Clone(l.Thresholds), func(t Threshold) bool {
		return t.InOneWindow() && p.N != 0 && t.Point.Compare(p.Place()) != 0
	})
}

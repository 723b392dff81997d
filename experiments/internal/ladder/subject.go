package ladder

import (
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/harness"
)

// Subject is the model of a ladder: a family of points, with what a folder's sweep and its bounds command ask of it.
type Subject struct {
	point.Family
	// Measures are those that the sweep takes at the family's points. They are nil if the sweep lacks the model.
	Measures []string
	// BoundsPoints are those that the bounds command was given, or nil.
	BoundsPoints []point.Resolved
	// Estimators are those whose thresholds are wanted: first the swept ones, then the searched ones.
	Estimators []detect.Estimator

	swept, searched []string // the names of those estimators
	traits          model.Traits
}

// Request is a config with its points. The zero value asks for nothing.
type Request struct {
	Config *spec.Config
	Points []point.Resolved
}

// otherModel is added to the name of a model of the bounds command where the sweep has another of that name.
const otherModel = " (bounds)"

// Subjects returns the models of a sweep and of the bounds command, in the order of their places. One that both have
// is listed once.
func Subjects(sweep, bounds Request) []Subject {
	var models []Subject
	byPlace := map[string]int{}
	for _, f := range point.Families(sweep.Points) {
		m := Subject{Family: f, Measures: sweep.Config.Measures, traits: f.First().Traits()}
		if m.takes(measure.Overlap.Name) {
			m.Estimators = slices.Clip(f.First().Estimators)
			m.swept = sweep.Config.Estimators
		}
		byPlace[f.Place.String()] = len(models)
		models = append(models, m)
	}
	for _, f := range point.Families(bounds.Points) {
		i, swept := byPlace[f.Place.String()]
		if swept && sameModel(models[i].First(), f.First(), bounds.Config.ExplicitEstimators) {
			models[i].addBounds(f, bounds.Config)
			continue
		}
		if swept {
			f = renamed(f, f.Place.Connection+otherModel)
		}
		m := Subject{Family: f, traits: f.First().Traits()}
		m.addBounds(f, bounds.Config)
		models = append(models, m)
	}
	slices.SortStableFunc(models, func(a, b Subject) int { return a.Place.Compare(b.Place) })
	return models
}

// ReportedPlace returns the place of a search as a report of the models names it.
func ReportedPlace(models []Subject, place harness.Point) harness.Point {
	renamed := place
	renamed.Connection += otherModel
	for _, m := range models {
		m.Place.N, m.Place.Boundary = place.N, place.Boundary
		if m.Place.Compare(renamed) == 0 {
			return renamed
		}
	}
	return place
}

func sameModel(p, q point.Resolved, withEstimators bool) bool {
	return p.Signature() == q.Signature() && (!withEstimators || p.Effort == q.Effort)
}

func renamed(f point.Family, connection string) point.Family {
	f.Place.Connection = connection
	f.Points = slices.Clone(f.Points)
	for i := range f.Points {
		f.Points[i].Connection = connection
	}
	return f
}

// addBounds adds what the bounds command asks. That includes the estimators' thresholds only if its config names them.
func (m *Subject) addBounds(f point.Family, c *spec.Config) {
	m.BoundsPoints = f.Points
	if !c.ExplicitEstimators {
		return
	}
	m.searched = c.Estimators
	for _, e := range f.First().Estimators {
		if !slices.Contains(m.swept, e.Name) {
			m.Estimators = append(m.Estimators, e)
		}
	}
}

func (m Subject) takes(measure string) bool { return slices.Contains(m.Measures, measure) }

// uninformative reports whether all the functions are equal.
func (m Subject) uninformative() bool { return m.First().Model.Envelope().Info().IsZero() }

// hopeless reports whether theory rules out detection at every intensity.
func (m Subject) hopeless() bool {
	if m.traits.Check("", lowerNeeds) != nil {
		return false
	}
	answer, _ := lambda1SDPI.problem(m).Settled(m.First().N)
	return math.IsInf(answer.Value, 1)
}

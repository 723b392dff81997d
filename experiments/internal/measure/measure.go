// Package measure holds what a trial can record: a file for each measure, and a line for it in [All].
package measure

import (
	"context"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
)

// All lists what a config's measure key can name.
var All = []Measure{
	Percolation.Measure(),
	SDPI.Measure(),
	Overlap,
	structureMeasure,
	pairwiseMeasure,
	gbgMeasure,
	flowMeasure,
	distinguishMeasure,
}

// Measure is a family of experiments.
type Measure struct {
	Name, Doc string
	// needs is what the measure assumes of a model, beside what its estimators do.
	needs model.Needs
	// settings are the keys of the config's table of this name. Their values are in Point.Settings[Name].
	settings []config.Key
	// ignores names the settings that the units do not depend on. They see them at their defaults.
	ignores point.Ignored
	// exactLocations gives the units' estimators the true locations, whatever the config's location_noise.
	exactLocations bool
	// units returns the measure's experiments at a point, or says why the point does not suit it.
	units func(p point.Resolved) ([]unit, error)
}

// unit is an experiment whose trials are run, stored and reused together. Metric names must be unique in a point.
type unit struct {
	// variant tells the units of one measure apart, and names any estimator with its revision.
	variant string
	// ignores names the settings that this unit does not depend on, though others of its measure do.
	ignores point.Ignored
	// revision must rise whenever the same identity would give other values.
	revision int
	metrics  []harness.Metric
	// onePass gives a trial all its λ at once. Otherwise it gets one at a time.
	onePass bool
	// bytes is the memory of one worker at the point's largest λ.
	bytes float64
	start harness.Experiment
}

// Find looks a measure up. An old folder may name one that the table no longer has.
func Find(name string) (m Measure, found bool) {
	return lo.Find(All, func(m Measure) bool { return m.Name == name })
}

// Check refuses a point whose model the measure does not cover.
func (m Measure) Check(p point.Resolved) error {
	if m.needs == 0 { // which spares working out the traits
		return nil
	}
	return p.Traits().Check(m.Name, m.needs)
}

// Cells returns the measure's work at a point, for its Lambdas and Trials.
func (m Measure) Cells(p point.Resolved) ([]harness.Cell, error) {
	if err := m.Check(p); err != nil {
		return nil, err
	}
	p = p.Without(m.ignores)
	if m.exactLocations {
		p.LocationNoise = 0
	}
	units, err := m.units(p)
	if err != nil {
		return nil, err
	}
	cells := make([]harness.Cell, len(units))
	for i, u := range units {
		cells[i] = harness.Cell{
			Point:      p.Place(),
			Measure:    m.Name,
			Identity:   m.identity(p, u),
			Metrics:    u.metrics,
			Lambdas:    p.Lambdas,
			Trials:     p.Trials,
			OnePass:    u.onePass,
			Bytes:      u.bytes,
			Experiment: u.start,
		}
	}
	return cells, nil
}

// identity spells out all that a unit's values depend on, apart from λ and the trial.
func (m Measure) identity(p point.Resolved, u unit) string {
	ignored := point.Ignored{
		Effort:        m.ignores.Effort || u.ignores.Effort,
		LocationNoise: m.ignores.LocationNoise || u.ignores.LocationNoise,
	}
	identity := fmt.Sprintf("%s %s=%d %s%s %v",
		p.SampleIdentity(), m.Name, u.revision, u.variant, p.SettingsIdentity(ignored), p.Settings[m.Name])
	return strings.TrimSpace(identity)
}

// sampleTrial writes the values of one trial's sample at one intensity.
type sampleTrial func(ctx context.Context, s *model.Sample, trial int, lambda float64, values []float64) error

// eachSample makes the experiment of a measure that looks at one sample at a time.
func eachSample(p point.Resolved, measure sampleTrial) harness.Experiment {
	return func() (harness.Trial, error) {
		sampler, err := model.NewSampler(p.Model)
		if err != nil {
			return nil, err
		}
		return func(ctx context.Context, trial int, lambdas, values []float64) error {
			sample, err := sampler.Draw(ctx, p.Key(trial), lambdas[0])
			if err != nil {
				return err
			}
			return measure(ctx, sample, trial, lambdas[0], values)
		}, nil
	}
}

// indicator is the value of a proportion in one trial.
func indicator(happened bool) float64 {
	if happened {
		return 1
	}
	return 0
}

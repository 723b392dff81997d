package experiments

import (
	"errors"
	"slices"

	"github.com/geosweep/geosweep/configs"
	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/program"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
)

// Options says how to read a config. The zero value suits [Sweep.Run].
type Options struct {
	Set        []string // overrides, each "key=value"
	Connection string   // if set, the only connection to keep
	// Estimators are the caller's own, which the config can then name. Stored trials are reused by an estimator's
	// Name and Revision, so raise the Revision whenever its code changes.
	Estimators []detect.Estimator
	// Programs are estimators in other languages. A config without an estimators key gets them after multiscale.
	Programs []Program
	// Without names the keys that the config may lack. Such a sweep has points, but cannot be run; see [LoadModels].
	Without config.Need
}

// Sweep is a checked config with its models.
type Sweep struct {
	Config *spec.Config
	Points []Point

	points      []point.Resolved
	programs    program.Set
	isRechecked bool // see [Sweep.rechecked]
	plan        *harness.Plan
}

var errIncomplete = errors.New("a sweep that was loaded without some of its keys cannot be run")

// Load reads a TOML file or, if there is none of that name, a preset.
func Load(name string, options Options) (*Sweep, error) {
	source, err := config.Open(name, configs.Presets)
	if err != nil {
		return nil, err
	}
	return resolve(source, options)
}

// LoadModels is [Load] for [Sweep.Bounds], which needs no lambda, n or trials. The sweep cannot be run.
func LoadModels(name string, options Options) (*Sweep, error) {
	options.Without = config.NeedAll
	return Load(name, options)
}

// Parse reads a config from its text.
func Parse(name string, text []byte, options Options) (*Sweep, error) {
	return resolve(config.Source{Name: name, File: name, Text: text}, options)
}

// Vocabulary lists the shapes, measures and estimators that a config can name, for help text.
func Vocabulary() string { return measure.Vocabulary() }

func resolve(source config.Source, options Options) (*Sweep, error) {
	estimators, programs, err := options.known()
	if err != nil {
		return nil, err
	}
	s, shapes := &Sweep{programs: programs}, point.Shapes{}
	wanted := spec.Options{Need: config.NeedAll &^ options.Without, Set: options.Set, Connection: options.Connection}
	for _, p := range options.Programs {
		wanted.Programs = append(wanted.Programs, p.Name)
	}
	if s.Config, err = spec.Resolve(source, measure.NewCatalog(estimators, shapes), wanted); err != nil {
		return nil, err
	}
	if s.points, err = point.All(s.Config, estimators, shapes); err != nil {
		return nil, err
	}
	s.Points = describePoints(s.points)
	if options.Without&config.NeedN == 0 { // otherwise the caller may not use the windows at all
		err = s.checkWindows()
	}
	if err == nil && options.Without == 0 {
		err = s.makePlan()
	}
	return s, err
}

// checkPoints refuses the first point that fails a check.
func (s *Sweep) checkPoints(check func(point.Resolved) error) error {
	for _, p := range s.points {
		if err := check(p); err != nil {
			return harness.BadInput("%s: %s: %w", s.Config.File, p, err)
		}
	}
	return nil
}

func (s *Sweep) checkWindows() error { return s.checkPoints(point.Resolved.CheckWindow) }

func (s *Sweep) makePlan() error {
	if len(s.programs) > 0 && !slices.Contains(s.Config.Measures, measure.Overlap.Name) {
		return harness.BadInput("%s: no measure uses the program %s: add overlap to measure", s.Config.File, s.programs[0].Name)
	}
	plan := &harness.Plan{Precision: s.Config.Precision}
	err := s.checkPoints(func(p point.Resolved) error {
		for _, name := range s.Config.Measures {
			m, _ := measure.Find(name)
			if err := m.Check(p); err != nil { // which names the measure itself
				return err
			}
			cells, err := m.Cells(p)
			if err != nil {
				return config.Within(name, err)
			}
			plan.Cells = append(plan.Cells, cells...)
		}
		return nil
	})
	if err == nil {
		s.plan = plan
	}
	return err
}

// Single returns the sweep's only point, and refuses a sweep that has several.
func (s *Sweep) Single() (Point, error) {
	_, err := s.Config.Single()
	return describePoints(s.points[:1])[0], err
}

// Package folder reads and writes what an output folder stores beside its journal: the plan of its sweep, the plan of
// its bounds command, and their configs.
package folder

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/search"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/harness"
)

const (
	planFile         = "plan.json"
	configFile       = "resolved.toml"
	boundsConfigFile = "bounds-resolved.toml"
)

// ErrEmpty is in the error for a folder without any plan.
var ErrEmpty = errors.New("holds no sweep: give the output folder of a run")

// Sweep is a config with its points, and the trials that it asks for.
type Sweep struct {
	ladder.Request
	Plan *harness.Plan
}

// Bounds is the config that the bounds command was given, with its points and the trials that it has chosen.
type Bounds struct {
	ladder.Request
	Plan *search.Plan
}

// Plans is all that has been asked of a folder. A part that it lacks has a nil Config and an empty Plan.
type Plans struct {
	Sweep  Sweep
	Bounds Bounds
}

// Load reads a folder's plans. They name each cell's trials, so they open whatever has become of the experiments since.
// With an error, it returns those that it had read by then.
func Load(dir string) (Plans, error) {
	p := Plans{Sweep{Plan: &harness.Plan{}}, Bounds{Plan: &search.Plan{}}}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return p, harness.BadInput("%s is a file: give the output folder of a run", dir)
	}
	plan, config, err := loadPlan(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return p, withRepair(err, "run")
	}
	p.Sweep.Plan = cmp.Or(plan, p.Sweep.Plan)
	if p.Sweep.Request, err = withPoints(config); err != nil {
		return p, err
	}
	searched, err := search.LoadPlan(dir)
	if err != nil {
		return p, withRepair(err, "bounds")
	}
	p.Bounds, err = newBounds(searched)
	if config == nil && searched.Config == nil {
		return p, harness.BadInput("%s %w", dir, ErrEmpty)
	}
	return p, err
}

func loadPlan(dir string) (*harness.Plan, *spec.Config, error) {
	path := filepath.Join(dir, planFile)
	plan, err := harness.LoadPlan(path)
	if err != nil {
		return nil, nil, err
	}
	config := &spec.Config{File: path}
	if err := json.Unmarshal(plan.Config, config); err != nil {
		return nil, nil, harness.BadInput("%s %w: %w", path, harness.ErrDamaged, err)
	}
	migrateKinds(plan)
	return plan, config, nil
}

// withRepair adds the way on to the error for a damaged plan.
func withRepair(err error, command string) error {
	if !errors.Is(err, harness.ErrDamaged) {
		return err
	}
	return fmt.Errorf("%w: repeat the last `geosweep %s` in this folder, which rewrites it and reuses every trial",
		err, command)
}

func newBounds(plan *search.Plan) (Bounds, error) {
	request, err := withPoints(plan.Config)
	if err == nil && plan.Config != nil {
		ladder.Migrate(plan, request)
	}
	return Bounds{request, plan}, err
}

func withPoints(config *spec.Config) (ladder.Request, error) {
	if config == nil {
		return ladder.Request{}, nil
	}
	points, err := point.All(config, nil, point.Shapes{})
	return ladder.Request{Config: config, Points: points}, err
}

// Models returns the models of both plans.
func (p Plans) Models() []ladder.Subject { return ladder.Subjects(p.Sweep.Request, p.Bounds.Request) }

// Findings reads the trials that searches have chosen.
func (p Plans) Findings(keep harness.Keep, dirs ...string) (*search.Findings, error) {
	plan := *p.Bounds.Plan
	plan.Asked = slices.Clone(plan.Asked)
	if plan.Asked != nil {
		models := p.Models()
		for i, asked := range plan.Asked {
			plan.Asked[i].Place = ladder.ReportedPlace(models, asked.Place)
		}
	}
	return plan.Read(keep, dirs...)
}

package spec

import (
	"fmt"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
)

// Options says how to resolve a config.
type Options struct {
	Need       config.Need
	Set        []string // overrides, each "key=value"
	Connection string   // if set, the only connection to keep
}

// Resolve checks a config and expands it into points. Any error is a [harness.InputError].
func Resolve(source config.Source, catalog *Catalog, options Options) (*Config, error) {
	r := resolver{Catalog: catalog, Options: options, config: &Config{Name: source.Name, File: source.File}}
	r.layout = config.Layout{Top: topKeys, Tables: entryNames(catalog.Measures), Sweep: sweepKeys, Connection: connectionKeys}
	if err := r.resolve(source); err != nil {
		return nil, harness.InputError{Err: config.Within(source.File, err)}
	}
	return r.config, nil
}

var (
	topKeys        = []string{"seed", "trials", "measure", "estimators", "effort", "precision", "sweep", "connection"}
	sweepKeys      = []string{"lambda", "d", "n", "boundary", "location_noise"}
	connectionKeys = append([]string{"name", "params", "f_in", "f_out"}, sweepKeys...)
)

type resolver struct {
	layout config.Layout
	*Catalog
	Options
	root, sweep config.Table
	config      *Config
	points      int // so far, with their λ
}

func (r *resolver) resolve(source config.Source) (err error) {
	if r.root, err = source.Parse(); err != nil {
		return err
	}
	if err := r.checkTables(); err != nil { // before the overrides too, which a typo in the file would mislead
		return err
	}
	for _, assignment := range r.Set {
		if err := r.layout.Override(r.root, assignment); err != nil {
			return config.Within("--set "+assignment, err)
		}
	}
	for _, step := range []func() error{r.checkTables, r.readSeed, r.readChoices, r.readPrecision, r.readConnections, r.encode} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (r *resolver) checkTables() (err error) {
	if err := r.layout.CheckSection(r.root, slices.Concat(topKeys, entryNames(r.Measures))); err != nil {
		return err
	}
	for _, measure := range r.Measures {
		settings, err := config.Subtable(r.root, measure.Name)
		if err != nil {
			return err
		}
		if err := r.layout.CheckSection(settings, measure.keyNames()); err != nil {
			return config.Within("["+measure.Name+"]", err)
		}
	}
	if r.sweep, err = config.Subtable(r.root, "sweep"); err != nil {
		return err
	}
	return config.Within("[sweep]", r.layout.CheckSection(r.sweep, sweepKeys))
}

func (r *resolver) readSeed() error {
	if exact, isInteger := r.root["seed"].(int64); isInteger && exact >= 0 {
		r.config.Seed = uint64(exact)
		return nil
	}
	seed, err := emptyScope.Whole(orDefault(r.root["seed"], 1), 0, 1<<53)
	r.config.Seed = uint64(seed)
	return config.Within("seed", err)
}

func (r *resolver) readChoices() (err error) {
	c := r.config
	c.Measures, c.Estimators = r.DefaultMeasures, r.DefaultEstimators
	if value := r.root["measure"]; value != nil {
		if c.Measures, err = config.Choices(value, "measure", entryNames(r.Measures)); err != nil {
			return config.Within("measure", err)
		}
	}
	if value := r.root["estimators"]; value != nil {
		c.ExplicitEstimators = true
		c.Estimators, err = config.Choices(value, "estimator", r.Estimators)
	}
	return config.Within("estimators", err)
}

func (r *resolver) readPrecision() (err error) {
	r.config.Precision, err = emptyScope.Number(orDefault(r.root["precision"], 0))
	if p := r.config.Precision; err == nil && (p < 0 || p >= 1) {
		err = fmt.Errorf("%g is not the half-width of an interval: use a number below 1, such as 0.01, or 0 to run all trials", p)
	}
	return config.Within("precision", err)
}

func (r *resolver) readConnections() error {
	tables, err := config.ConnectionTables(r.root)
	if err != nil {
		return err
	}
	var names []string
	var kept []config.Table
	for i, t := range tables {
		name := config.ConnectionName(t, i)
		if slices.Contains(names, name) {
			return fmt.Errorf("two connections are named %q: rename one", name)
		}
		names = append(names, name)
		if r.Connection == "" || r.Connection == name {
			if err := r.readConnection(name, t); err != nil {
				return err
			}
			t["name"], kept = name, append(kept, t)
		}
	}
	if r.root["connection"] = kept; kept == nil {
		return config.Unknown("connection", r.Connection, names)
	}
	return nil
}

func (r *resolver) encode() (err error) {
	r.config.TOML, err = toml.Marshal(r.root)
	return err
}

func orDefault(value any, fallback int64) any {
	if value == nil {
		return fallback
	}
	return value
}

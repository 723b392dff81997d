package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/samber/lo"

	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
)

// Options says how to resolve a config.
type Options struct {
	Need       config.Need
	Set        []string // overrides, each "key=value"
	Connection string   // if set, the only connection to keep
	Programs   []string // the estimators that are given the params, and may use those that no expression does
}

// Resolve checks a config and expands it into points. Any error is a [harness.InputError].
func Resolve(source config.Source, catalog *Catalog, options Options) (*Config, error) {
	r := resolver{
		Catalog: catalog,
		Options: options,
		layout: config.Layout{
			Top:        topKeys,
			Tables:     entryNames(catalog.Measures),
			Sweep:      sweepKeys,
			Connection: connectionKeys,
			Numbered:   pairPattern,
		},
		config: &Config{Name: source.Name, File: source.File},
	}
	if err := r.resolve(source); err != nil {
		return nil, harness.InputError{Err: config.Within(source.File, err)}
	}
	return r.config, nil
}

var (
	topKeys = []string{
		"seed", "trials", "measure", "estimators", thresholdsKey, "effort", "precision", "sweep", "connection",
	}
	sweepKeys = []string{"lambda", "d", "n", "boundary", "location_noise"}
	// f_1_2 stands for all pairs in messages.
	connectionKeys = append(strings.Fields("name params where communities shares f_in f_out f_1_2"), sweepKeys...)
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
	if err := r.applyOverrides(); err != nil {
		return err
	}
	if err := r.checkTables(); err != nil {
		return err
	}
	r.addDefaults()
	for _, read := range []func() error{r.readSeed, r.readMeasures, r.readEstimators, r.readPrecision} {
		if err := read(); err != nil {
			return err
		}
	}
	connections, err := r.readConnections()
	if err != nil {
		return err
	}
	r.root["connection"] = connections
	r.config.TOML, err = toml.Marshal(r.root)
	return err
}

func (r *resolver) applyOverrides() error {
	// To name estimators asks for their thresholds, also in a config that has its defaults written in.
	for _, assignment := range r.Set {
		key, _, _ := strings.Cut(assignment, "=")
		if strings.TrimSpace(key) == "estimators" {
			delete(r.root, thresholdsKey)
		}
	}
	for _, assignment := range r.Set {
		if err := r.layout.Override(r.root, assignment); err != nil {
			return config.Within("--set "+assignment, err)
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
	const largestExact = 1 << 53 // up to which a float64 holds every whole number
	seed, err := emptyScope.Whole(r.root["seed"], 0, largestExact)
	r.config.Seed = uint64(seed)
	return config.Within("seed", err)
}

func (r *resolver) readMeasures() (err error) {
	r.config.Measures, err = config.Choices(r.root["measure"], "measure", entryNames(r.Measures))
	return config.Within("measure", err)
}

func (r *resolver) readEstimators() (err error) {
	sought, isBool := r.root[thresholdsKey].(bool)
	if !isBool {
		return fmt.Errorf("%s: expected true or false, found %s", thresholdsKey, config.Describe(r.root[thresholdsKey]))
	}
	r.config.ExplicitEstimators = sought
	r.config.Estimators, err = config.Choices(r.root["estimators"], "estimator", r.Estimators)
	if err != nil {
		return fmt.Errorf("estimators: %w; for a program of your own, add --program 'NAME=COMMAND'", err)
	}
	return r.addPrograms()
}

// addPrograms sees that no program is given in vain. A config that names no estimators gets the programs after its
// default. One that names some must name them all.
func (r *resolver) addPrograms() error {
	missing := lo.Without(r.Programs, r.config.Estimators...)
	if len(missing) == 0 {
		return nil
	}
	all := slices.Concat(r.config.Estimators, missing)
	if r.config.ExplicitEstimators {
		return fmt.Errorf(`estimators lacks the program %s: add it there, or use --set 'estimators=["%s"]'`,
			missing[0], strings.Join(all, `","`))
	}
	r.config.Estimators, r.config.ExplicitEstimators = all, true
	r.root["estimators"], r.root[thresholdsKey] = all, true
	return nil
}

func (r *resolver) readPrecision() error {
	precision, err := emptyScope.Number(r.root["precision"])
	if err != nil {
		return config.Within("precision", err)
	}
	if precision < 0 || precision >= 1 {
		return fmt.Errorf("precision: %g is not the half-width of an interval: "+
			"use a number below 1, such as 0.01, or 0 to run all trials", precision)
	}
	r.config.Precision = precision
	return nil
}

// readConnections adds the points of the connections that are kept, and returns their tables.
func (r *resolver) readConnections() (kept []config.Table, err error) {
	tables, err := config.ConnectionTables(r.root)
	if err != nil {
		return nil, err
	}
	var names []string
	for i, t := range tables {
		name := config.ConnectionName(t, i)
		if slices.Contains(names, name) {
			return nil, fmt.Errorf("two connections are named %q: rename one", name)
		}
		names = append(names, name)
		if r.Connection != "" && r.Connection != name {
			continue
		}
		if err := r.readConnection(name, t); err != nil {
			return nil, err
		}
		t["name"] = name
		kept = append(kept, t)
	}
	if kept == nil {
		return nil, config.Unknown("connection", r.Connection, names)
	}
	return kept, nil
}

package spec

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
)

// complete resolves the rest of a place: its functions, then all that may depend on them.
func (r *resolver) complete(p *place, t config.Table) error {
	if err := p.readShares(t); err != nil {
		return err
	}
	if err := r.readFunctions(p, t); err != nil {
		return err
	}
	if err := r.readEffort(p); err != nil {
		return config.Within("effort", err)
	}
	p.addIntensity(Lambda0, r.Intensity)
	p.addIntensity(ExactRecovery, r.Intensity)
	if r.Need&config.NeedLambda != 0 {
		if err := r.readLambdas(p, t["lambda"]); err != nil {
			return config.Within("lambda", err)
		}
	}
	if r.Need&config.NeedTrials == 0 {
		return nil
	}
	if err := r.readTrials(p); err != nil {
		return err
	}
	return r.readSettings(p)
}

func (r *resolver) readEffort(p *place) (err error) {
	if p.Effort, err = p.scope.Number(r.root["effort"]); err != nil {
		return err
	}
	if p.Effort == 0 { // which an estimator would take for the default
		return errors.New("0 is not an effort: use a value above 0")
	}
	return detect.CheckEffort(p.Effort)
}

// addIntensity gives the place a variable that follows from its connection functions.
func (p *place) addIntensity(name string, compute func(string, Parameters) (float64, error)) {
	point := p.Parameters
	p.scope = p.scope.WithLazy(name, func() (float64, error) {
		lambda, err := compute(name, point)
		if err == nil && math.IsInf(lambda, 0) {
			return 0, fmt.Errorf("%s is infinite, since f_in = f_out: give plain numbers, "+
				"or remove such points with where", name)
		}
		return lambda, err
	})
}

func (r *resolver) readLambdas(p *place, value any) (err error) {
	if p.Lambdas, err = p.scope.Axis(value); err != nil {
		return err
	}
	p.LogLambda = config.IsLogRange(value)
	r.points += len(p.Lambdas)
	if r.points > MaxPoints {
		return fmt.Errorf("the sweep passes the limit of %d points: split it", MaxPoints)
	}
	return checkNotNegative(p.Lambdas[0])
}

func (r *resolver) readTrials(p *place) (err error) {
	if r.root["trials"] == nil {
		return errors.New("trials is missing: add it at the top of the file, such as trials = 100")
	}
	p.Trials, err = p.scope.Whole(r.root["trials"], 1, harness.MaxTrials)
	return config.Within("trials", err)
}

func (r *resolver) readSettings(p *place) error {
	for _, measure := range r.Measures {
		if len(measure.Keys) == 0 || !slices.Contains(r.config.Measures, measure.Name) {
			continue
		}
		addDefault(r.root, measure.Name, config.Table{})
		values, err := r.values(p, r.root[measure.Name].(config.Table), measure)
		if err != nil {
			return config.Within("["+measure.Name+"]", err)
		}
		p.Settings = put(p.Settings, measure.Name, values)
	}
	return nil
}

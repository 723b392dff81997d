package spec

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
)

// axis is a key that is swept. Its spread returns a place once for each of the key's values there.
type axis struct {
	key    string
	spread func(place) ([]place, error)
}

// numeric makes an axis of numbers, which set checks and puts into the place.
func numeric(key string, value any, set func(p *place, x float64) error) axis {
	return axis{key, func(p place) ([]place, error) {
		values, err := p.scope.Axis(value)
		if err != nil {
			return nil, err
		}
		places := slices.Repeat([]place{p}, len(values))
		for i, x := range values {
			if err := set(&places[i], x); err != nil {
				return nil, err
			}
		}
		return places, nil
	}}
}

// axes lists a connection's axes but lambda, in the order in which they are fixed.
func (r *resolver) axes(t config.Table, params []string) []axis {
	axes := []axis{numeric("d", t["d"], func(p *place, d float64) error {
		p.D, p.scope = int(d), p.scope.With("d", d)
		return config.CheckWhole(d, 1, r.MaxDim)
	})}
	for _, name := range params {
		axes = append(axes, numeric("params."+name, t["params"].(config.Table)[name], func(p *place, x float64) error {
			*p = p.withParam(name, x)
			p.scope = p.scope.With(name, x)
			return nil
		}))
	}
	if t["n"] != nil {
		axes = append(axes, numeric("n", t["n"], func(p *place, n float64) error {
			p.N, p.scope = n, p.scope.With("n", n)
			if n <= 0 {
				return fmt.Errorf("%g is not a volume: use a number above 0", n)
			}
			return nil
		}))
	}
	axes = append(axes, axis{"boundary", func(p place) (places []place, err error) {
		boundaries := []string{Torus}
		if t["boundary"] != nil {
			boundaries, err = config.Choices(t["boundary"], "boundary", []string{Torus, Box})
		}
		for _, p.Boundary = range boundaries {
			places = append(places, p)
		}
		return places, err
	}})
	if t["location_noise"] != nil {
		axes = append(axes, numeric("location_noise", t["location_noise"], func(p *place, sigma float64) error {
			*p = p.withParam("location_noise", sigma)
			p.LocationNoise = sigma
			return checkNotNegative(sigma)
		}))
	}
	return axes
}

func checkNotNegative(x float64) error {
	if x < 0 {
		return fmt.Errorf("%g is negative: use 0 or more", x)
	}
	return nil
}

// multiply crosses the places with one more axis.
func (r *resolver) multiply(places []place, a axis) ([]place, error) {
	var product []place
	for _, p := range places {
		spread, err := a.spread(p)
		if product = append(product, spread...); len(r.config.Points)+len(product) > MaxModels {
			err = fmt.Errorf("the sweep passes the limit of %d combinations of the axes other than lambda: split it", MaxModels)
		}
		if err != nil {
			return nil, config.Within(p.String(), config.Within(a.key, err))
		}
	}
	return product, nil
}

// complete resolves the rest of a place: its functions, then all that may depend on them.
func (r *resolver) complete(p *place, t config.Table) (err error) {
	if p.In, err = r.shape(p.scope, t["f_in"]); err != nil {
		return config.Within("f_in", err)
	}
	if p.Out, err = r.shape(p.scope, t["f_out"]); err != nil {
		return config.Within("f_out", err)
	}
	if p.UsesN = mentionsN(t) || r.fillsWindow(p.In) || r.fillsWindow(p.Out); p.UsesN && p.N == 0 {
		return errors.New("n is missing, and the connection functions depend on it: add it under [sweep]")
	}
	if p.Effort, err = p.scope.Number(orDefault(r.root["effort"], 1)); err == nil && (p.Effort <= 0 || p.Effort > maxEffort) {
		err = fmt.Errorf("%g is not above 0 and within the limit of %d", p.Effort, maxEffort)
	}
	if err != nil {
		return config.Within("effort", err)
	}
	if r.Need&config.NeedLambda != 0 {
		if err := r.readLambdas(p, t["lambda"]); err != nil {
			return config.Within("lambda", err)
		}
	}
	if r.Need&config.NeedTrials == 0 {
		return nil
	}
	if r.root["trials"] == nil {
		return errors.New("trials is missing: add it at the top of the file, such as trials = 100")
	}
	if err := r.fixLambda0(p, r.root["trials"]); err != nil {
		return config.Within("trials", err)
	}
	if p.Trials, err = p.scope.Whole(r.root["trials"], 1, harness.MaxTrials); err != nil {
		return config.Within("trials", err)
	}
	return r.readSettings(p)
}

const maxEffort = 1000

// fixLambda0 adds lambda0 to the place's variables if a value uses it. It costs an integral.
func (r *resolver) fixLambda0(p *place, value any) error {
	if p.scope.Has("lambda0") || !mentions(value, "lambda0") {
		return nil
	}
	lambda0, err := r.Lambda0(p.Point)
	if err == nil && math.IsInf(lambda0, 0) {
		err = errors.New("lambda0 is infinite, since f_in = f_out: give plain numbers")
	}
	p.scope = p.scope.With("lambda0", lambda0)
	return err
}

func (r *resolver) readLambdas(p *place, value any) (err error) {
	if err := r.fixLambda0(p, value); err != nil {
		return err
	}
	if p.Lambdas, err = p.scope.Axis(value); err != nil {
		return err
	}
	p.LogLambda = config.IsLogRange(value)
	if r.points += len(p.Lambdas); r.points > MaxPoints {
		return fmt.Errorf("the sweep passes the limit of %d points: split it", MaxPoints)
	}
	return checkNotNegative(p.Lambdas[0])
}

func (r *resolver) readSettings(p *place) error {
	for _, measure := range r.Measures {
		if len(measure.Keys) == 0 || !slices.Contains(r.config.Measures, measure.Name) {
			continue
		}
		t, _ := r.root[measure.Name].(config.Table)
		for _, key := range measure.Keys {
			value, _ := key.ValueIn(t) // its faults are reported below
			if err := r.fixLambda0(p, value); err != nil {
				return config.Within("["+measure.Name+"]", err)
			}
		}
		values, err := r.values(p.scope, t, measure)
		if err != nil {
			return config.Within("["+measure.Name+"]", err)
		}
		p.Settings = put(p.Settings, measure.Name, values)
	}
	return nil
}

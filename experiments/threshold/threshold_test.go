package threshold

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/theory"
	"gonum.org/v1/gonum/floats"
)

func hard(f connect.Func) connect.Pair { return connect.Pair{In: f, Out: connect.Zero{}} }

var (
	unitDisk  = hard(connect.Disk{P: 1, Radius: 1})
	noisyDisk = connect.Pair{In: connect.Disk{P: 0.8, Radius: 1}, Out: connect.Disk{P: 0.2, Radius: 1}}
)

// reference is a threshold that others have found, with its standard error.
type reference struct {
	name          string
	problem       *Percolation
	value, stderr float64
}

// The disks are from Mertens and Moore (2012) and Lorenz and Ziff (2001); the others are independent simulations.
var references = []reference{
	{"disk, d = 2", NewPercolation(unitDisk, 2, model.InfoGraph), 1.436326, 0},
	{"disk, d = 3", NewPercolation(unitDisk, 3, model.InfoGraph), 0.65296, 0},
	{"noisy disk", NewPercolation(noisyDisk, 2, model.InfoGraph), 1.8631, 0.0007},
	{"noisy disk, η graph", NewPercolation(noisyDisk, 2, model.EtaGraph), 2.5045, 0.0009},
	{"annulus", NewPercolation(connect.Pair{In: connect.Disk{P: 1, Radius: 1}, Out: connect.Disk{P: 1, Radius: 0.5}}, 2, model.InfoGraph), 1.4876, 0.0006},
	{"Gaussian", NewPercolation(hard(connect.Gaussian{P: 1, Scale: 1}), 2, model.InfoGraph), 1.0341, 0.0009},
}

func mustEstimate(t *testing.T, p *Percolation, seed uint64, precision float64) Scaling {
	t.Helper()
	s, err := p.Estimate(t.Context(), seed, precision)
	if err != nil || s.Precision() > precision {
		t.Fatalf("%+v, error %v", s.Estimate, err)
	}
	return s
}

// agrees allows three standard errors: one and a half times the interval's half-width.
func (r reference) agrees(e Estimate) bool {
	return math.Abs(e.Value-r.value) <= 3*math.Hypot((e.High-e.Low)/4, r.stderr)
}

func TestKnownThresholds(t *testing.T) {
	for _, r := range references {
		if s := mustEstimate(t, r.problem, 1, map[int]float64{2: 0.007, 3: 0.015}[r.problem.d]); !r.agrees(s.Estimate) {
			t.Errorf("%s: %+v, want %g", r.name, s.Estimate, r.value)
		}
	}
}

func TestAFormulaWithAGenerousRadiusNeedsNoHugeWindow(t *testing.T) {
	gaussian := references[5]
	table, _ := connect.Tabulate(connect.Gaussian{P: 1, Scale: 1}.At, 25)
	s := mustEstimate(t, NewPercolation(hard(table), 2, model.InfoGraph), 2, 0.01)
	if !gaussian.agrees(s.Estimate) || s.Sizes[0].Volume > 50*50 {
		t.Errorf("%+v from n = %g up, want %g", s.Estimate, s.Sizes[0].Volume, gaussian.value)
	}
	faint := hard(connect.Table{R: []float64{1, 1, 25}, P: []float64{1, 1e-5, 1e-5}})
	if volume := NewPercolation(faint, 2, model.InfoGraph).firstVolume(); volume < 50*50 {
		t.Errorf("a faint long range starts at n = %g", volume)
	}
}

func TestDoublingLengthsDividesTheThreshold(t *testing.T) {
	for d, shape := range map[int]func(scale float64) connect.Func{
		2: func(scale float64) connect.Func { return connect.PowerLaw{P: 1, Scale: scale, Exponent: 3} },
		4: func(scale float64) connect.Func { return connect.Disk{P: 1, Radius: scale} },
	} {
		small := mustEstimate(t, NewPercolation(hard(shape(1)), d, model.InfoGraph), 1, 0.07)
		large := mustEstimate(t, NewPercolation(hard(shape(2)), d, model.InfoGraph), 1, 0.07)
		if factor := math.Exp2(float64(d)); large.Low*factor > small.High || large.High*factor < small.Low {
			t.Errorf("d = %d: %+v at scale 1 and %+v at scale 2", d, small.Estimate, large.Estimate)
		}
	}
}

func TestATransitionDoesNotDependOnEarlierTrials(t *testing.T) {
	for _, p := range []*Percolation{references[0].problem, NewPercolation(unitDisk, 5, model.InfoGraph)} {
		seasoned, _ := p.NewTransition(300)
		for trial := range 150 {
			fresh, _ := p.NewTransition(300)
			got, err := seasoned.Find(t.Context(), 1, trial)
			if want, _ := fresh.Find(t.Context(), 1, trial); got != want || err != nil {
				t.Fatalf("d = %d, trial %d: %g after other trials and %g alone, error %v", p.d, trial, got, want, err)
			}
		}
	}
}

func TestASmallTorusKeepsTheWholeIntegral(t *testing.T) {
	p := NewPercolation(connect.Pair{In: connect.PowerLaw{P: 0.9, Scale: 1, Exponent: 2.3}, Out: connect.Disk{P: 0.2, Radius: 1}}, 2, model.EtaGraph)
	m, graph := p.torus(900)
	if got := theory.TorusIntegral(m.Functions.Derive(graph), m.Window) * p.unit; math.Abs(got-1) > 1e-3 {
		t.Errorf("the torus holds %g of the integral", got)
	}
}

func TestSettledCases(t *testing.T) {
	tail := func(exponent float64) connect.Pair { return hard(connect.PowerLaw{P: 1, Scale: 1, Exponent: exponent}) }
	for _, c := range []struct {
		functions connect.Pair
		d         int
		want      string
	}{
		{connect.Pair{In: noisyDisk.In, Out: noisyDisk.In}, 2, "+Inf true"},
		{noisyDisk, 1, "+Inf true"},
		{tail(2.5), 1, "+Inf true"},
		{tail(2), 1, "NaN true"},
		{tail(1.5), 1, "0 false"},
		{connect.Pair{In: connect.Constant{P: 0.05}, Out: connect.Constant{P: 0.01}}, 2, "0.25 true"},
		{connect.Pair{In: connect.Constant{P: 0.5}, Out: noisyDisk.Out}, 2, "NaN true"},
	} {
		e, settled := NewPercolation(c.functions, c.d, model.InfoGraph).Settled(100)
		if got := fmt.Sprintf("%.6g %t", e.Value, settled); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

// toyOverlap has its onset at λ = 3 at every size, and is steeper in larger windows. All λ of a trial share its luck.
func toyOverlap(key random.Key, volume, lambda float64, trial int) float64 {
	luck := key.WithFloat(volume).With(uint64(trial)).Rand().NormFloat64()
	return 1 / (1 + math.Exp(-(lambda-3)*math.Sqrt(volume)/8-luck))
}

func toyCurve(key random.Key, volume float64, lambdas []float64, trials int) Curve {
	c := Curve{volume, lambdas, make([][]float64, len(lambdas))}
	for k, lambda := range lambdas {
		for trial := range trials {
			c.Values[k] = append(c.Values[k], toyOverlap(key, volume, lambda, trial))
		}
	}
	return c
}

func TestIntervalsFromCurvesHoldTheTruth(t *testing.T) {
	const repeats = 60
	for name, estimate := range map[string]func(random.Key) Estimate{
		"half, fine grid": func(key random.Key) Estimate {
			return Half(toyCurve(key, 400, floats.Span(make([]float64, 14), 2, 4), 20))
		},
		"half, step": func(key random.Key) Estimate { return Half(toyCurve(key, 1e6, []float64{1, 2, 3.1, 4, 5}, 20)) },
		"onset": func(key random.Key) Estimate {
			grid := floats.Span(make([]float64, 10), 2, 4)
			return Onset([]Curve{toyCurve(key, 100, grid, 100), toyCurve(key, 400, grid, 100), toyCurve(key, 1600, grid, 100)})
		},
	} {
		var decided, held, widths float64
		for seed := range uint64(repeats) {
			if e := estimate(random.NewKey(seed)); e.Decided() {
				decided, widths = decided+1, widths+e.High-e.Low
				if e.Low <= 3 && 3 <= e.High {
					held++
				}
			}
		}
		if decided < repeats/2 || widths/decided > 1.2 || held/decided < 0.95-3*math.Sqrt(0.95*0.05/decided) {
			t.Errorf("%s: %g of %g intervals hold the truth, with a mean width of %g", name, held, decided, widths/decided)
		}
	}
}

func TestAGridThatMissesIsNotBracketed(t *testing.T) {
	for _, grid := range [][]float64{{1, 1.5, 2, 2.5}, {3.5, 4, 5}, {3}} {
		curves := []Curve{toyCurve(1, 100, grid, 200), toyCurve(1, 400, grid, 200)}
		for _, e := range []Estimate{Half(curves[1]), Onset(curves)} {
			if e.Decided() || !strings.HasPrefix(e.Note, "not bracketed") {
				t.Errorf("%v: %+v", grid, e)
			}
		}
	}
}

func TestSearchesFindAToyEstimator(t *testing.T) {
	run := func(batches []Batch) (values [][]float64, complete bool, err error) {
		for _, b := range batches {
			values = append(values, toyCurve(1, b.Volume, []float64{b.Lambda}, b.Trials).Values[0])
		}
		return values, true, nil
	}
	if volume := HalfVolume(noisyDisk, 2); volume != 100 {
		t.Errorf("the small window has volume %g", volume)
	}
	curve, _ := SearchHalf(noisyDisk, 2, 100, run)
	curves, _ := SearchOnset(noisyDisk, 2, run)
	for precision, e := range map[float64]Estimate{HalfPrecision: Half(curve), OnsetPrecision: Onset(curves)} {
		if e.Precision() > precision || !(reference{value: 3}).agrees(e) {
			t.Errorf("%+v, want 3 within %g", e, precision)
		}
	}
}

// Like Good-Bad-Grid, this estimator starts to work at an overlap well below ½.
func TestTheSearchForAnOnsetAlsoGoesDownwards(t *testing.T) {
	curves, _ := SearchOnset(noisyDisk, 2, func(batches []Batch) (values [][]float64, complete bool, err error) {
		for _, b := range batches {
			overlaps := toyCurve(1, b.Volume, []float64{b.Lambda}, b.Trials).Values[0]
			floats.Scale(min(b.Lambda/9, 1), overlaps)
			values = append(values, overlaps)
		}
		return values, true, nil
	})
	if e := Onset(curves); !(reference{value: 3}).agrees(e) {
		t.Errorf("%+v, want 3", e)
	}
}

func ExamplePercolation_Estimate() {
	noisyDisk := connect.Pair{In: connect.Disk{P: 0.8, Radius: 1}, Out: connect.Disk{P: 0.2, Radius: 1}}
	const d, seed, precision = 2, 1, 0.01
	lambda1, err := NewPercolation(noisyDisk, d, model.InfoGraph).Estimate(context.Background(), seed, precision)
	if err != nil {
		panic(err)
	}
	fmt.Printf("λ1 = %.1f, known to %.0f%%\n", lambda1.Value, math.Ceil(100*lambda1.Precision()))
	// Output: λ1 = 1.9, known to 1%
}

package threshold

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/percolate"
	"github.com/geosweep/geosweep/experiments/space"
	"gonum.org/v1/gonum/floats"
)

// design is a sweep of the percolation measure, with its true threshold.
type design struct {
	reference
	torus   bool
	volumes []float64
	lambdas []float64
	trials  int
}

func (d design) String() string {
	return fmt.Sprintf("%s, torus %t, n = %g, %d trials", d.name, d.torus, d.volumes, d.trials)
}

func grid(from, to float64, count int) []float64 {
	return floats.Span(make([]float64, count), from, to)
}

// sweep returns whether each trial percolates, and its largest cluster's share, as the run command measures them.
func (d design) sweep(t *testing.T, seed uint64) (curves, shares []Curve) {
	t.Helper()
	for _, volume := range d.volumes {
		m := model.Model{Window: space.NewWindow(d.problem.d, volume, d.torus), Functions: d.problem.functions}
		percolator, err := percolate.New(m, d.problem.graph)
		if err != nil {
			t.Fatal(err)
		}
		curve := Curve{volume, d.lambdas, make([][]float64, len(d.lambdas))}
		share := Curve{volume, d.lambdas, make([][]float64, len(d.lambdas))}
		for trial := range d.trials {
			stats, err := percolator.Curve(t.Context(), m.Key(seed, trial), d.lambdas)
			if err != nil {
				t.Fatal(err)
			}
			for k, s := range stats {
				curve.Values[k] = append(curve.Values[k], 0)
				if d.problem.Percolates(s) {
					curve.Values[k][trial] = 1
				}
				share.Values[k] = append(share.Values[k], s.GiantFraction)
			}
		}
		curves = append(curves, curve)
		shares = append(shares, share)
	}
	return curves, shares
}

// tally counts how intervals fare against a true value.
type tally struct {
	seeds, decided, missed int
	widths, errors         float64 // relative, summed over the decided
}

func (y *tally) add(e Estimate, truth float64) {
	y.seeds++
	if !e.Decided() {
		return
	}
	y.decided++
	y.widths += e.Precision()
	y.errors += e.Value/truth - 1
	if e.Low > truth || e.High < truth {
		y.missed++
	}
}

func (y tally) String() string {
	decided := float64(max(y.decided, 1))
	return fmt.Sprintf("%d of %d seeds get a value, %d miss; half-width %.1f%%, bias %+.1f%%",
		y.decided, y.seeds, y.missed, 100*y.widths/decided, 100*y.errors/decided)
}

func (y tally) covers() bool { return 10*y.missed <= y.seeds }

func (y tally) decides() bool { return 10*y.decided >= 9*y.seeds }

func (d design) tally(t *testing.T, seeds int) tally {
	t.Helper()
	var y tally
	for seed := range uint64(seeds) {
		curves, _ := d.sweep(t, seed+1)
		y.add(d.problem.FromCurves(curves, d.torus), d.value)
	}
	return y
}

func powerLaw(exponent float64) connect.Pair {
	return hard(connect.PowerLaw{P: 1, Scale: 1, Exponent: exponent})
}

// faintRange is the hard disk, with edges of a small probability out to a longer range.
func faintRange(reach, probability float64) connect.Pair {
	return hard(connect.Table{R: []float64{1, 1, reach}, P: []float64{1, probability, probability}})
}

// These are from the bounds command, whose tori make up for the part of a tail that they cut off.
var (
	exponential = reference{"exponential, d = 2", info(hard(connect.Exponential{P: 1, Scale: 1}), 2), 0.3518, 0.001}
	cubicTail   = reference{"tail r^−3, d = 2", info(powerLaw(3), 2), 0.1781, 0.0009}
	plateau     = reference{"faint long range, d = 2", info(faintRange(8, 2e-3), 2), 0.7190, 0.0014}
	heavyTail   = reference{"tail r^−2.1, d = 2", info(powerLaw(2.1), 2), 0.01524, 0.0001}
)

func TestSweepsHoldTheThreshold(t *testing.T) {
	for _, d := range []design{
		{references[0], false, []float64{250}, grid(1, 2, 11), 30},
		{references[1], true, []float64{250, 1000}, grid(0.4, 1, 13), 30},
		{cubicTail, true, []float64{400, 2500}, grid(0.1, 0.45, 18), 30},
	} {
		if y := d.tally(t, 20); !y.covers() || !y.decides() {
			t.Errorf("%s: %s", d, y)
		}
	}
}

func TestASmallWindowGetsNoValueButTheNThatWouldDo(t *testing.T) {
	for _, c := range []struct {
		design
		cause string
	}{
		{design{exponential, true, []float64{12, 48}, grid(0.1, 1, 20), 50}, "cuts off"},
		{design{plateau, false, []float64{50, 150}, grid(0.4, 2, 20), 50}, "cuts off"},
		{design{references[0], true, []float64{16}, grid(0.5, 3, 20), 50}, "nodes at the threshold"},
		{design{references[1], false, []float64{27}, grid(0.2, 2, 20), 50}, "nodes at the threshold"},
	} {
		curves, _ := c.sweep(t, 1)
		e := c.problem.FromCurves(curves, c.torus)
		_, advice, _ := strings.Cut(e.Note, "it needs n ≥ ")
		var needed float64
		_, err := fmt.Sscanf(advice, "%g", &needed)
		if err != nil || e.Decided() || !strings.Contains(e.Note, c.cause) {
			t.Fatalf("%s: %+v", c.design, e)
		}
		c.volumes = []float64{needed}
		curves, _ = c.sweep(t, 1)
		if e := c.problem.FromCurves(curves, c.torus); !e.Decided() {
			t.Errorf("%s, as advised: %+v", c.design, e)
		}
	}
	curves, _ := design{heavyTail, true, []float64{500, 2000}, grid(0.01, 0.1, 20), 20}.sweep(t, 1)
	if e := heavyTail.problem.FromCurves(curves, true); !strings.Contains(e.Note, "more than can be simulated") {
		t.Errorf("%+v", e)
	}
}

func TestAdviceFitsTheGrid(t *testing.T) {
	for advice, lambdas := range map[string][]float64{
		"add higher values of λ": grid(0.5, 1.1, 5),
		"add lower values of λ":  grid(1.8, 3, 5),
		"more trials":            {1.42, 1.45},
	} {
		d := design{references[0], true, []float64{200}, lambdas, 40}
		curves, _ := d.sweep(t, 1)
		if e := d.problem.FromCurves(curves, true); e.Decided() || !strings.Contains(e.Note, advice) {
			t.Errorf("%g: %+v, want %q", lambdas, e, advice)
		}
	}
}

func TestExponentsOfASweep(t *testing.T) {
	d := design{references[0], true, []float64{100, 1600}, grid(1, 2, 26), 400}
	curves, shares := d.sweep(t, 1)
	e := d.problem.ExponentsFromCurves(d.problem.FromCurves(curves, true), curves, shares, true)
	if !holds(e.Nu, planarNu) || !holds(e.BetaOverNu, planarBetaOverNu) || e.Nu.Precision() > 0.3 {
		t.Errorf("%+v", e)
	}
}

const (
	planarNu, planarBetaOverNu   = 4.0 / 3, 5.0 / 48
	spatialNu, spatialBetaOverNu = 0.8764, 0.4771 // Wang and others 2013
)

func holds(e Estimate, truth float64) bool { return e.Low <= truth && truth <= e.High }

func info(functions connect.Pair, d int) *Percolation {
	return NewPercolation(functions, d, model.InfoGraph)
}

func TestOrderIsRespected(t *testing.T) {
	stream := resampleKey.Rand()
	draw := func(truth float64) Estimate {
		width := 0.01 + 0.1*stream.Float64()
		return Exact(truth*math.Exp(width/2*stream.NormFloat64()), "").widened(width, width)
	}
	var lowers, uppers tally
	for range 2000 {
		const floor, first, second = 1, 1.002, 1.01
		lower, upper := InOrder(draw(first).AtLeast(floor), draw(second).AtLeast(floor))
		ordered := lower.Low <= upper.Low && lower.Value <= upper.Value && lower.High <= upper.High
		if !ordered || lower.Low < floor || !holds(lower, lower.Value) || !holds(upper, upper.Value) ||
			lower.Low == lower.High {
			t.Fatalf("%+v and %+v", lower, upper)
		}
		lowers.add(lower, first)
		uppers.add(upper, second)
	}
	if 20*lowers.missed > lowers.seeds || 20*uppers.missed > uppers.seeds {
		t.Errorf("%s; and %s", lowers, uppers)
	}
}

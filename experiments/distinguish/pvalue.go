package distinguish

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/geosweep/geosweep/experiments/random"
)

const (
	// nearlyNormal bounds Lyapunov's ratio Σ E|term|³ / V^(3/2), which is 1/√m for m equal terms.
	nearlyNormal = 0.03
	// A simulation draws at most maxDraws null graphs, and stops at the enoughAbove-th that scores as high
	// as the data (Besag and Clifford's sequential test).
	maxDraws, enoughAbove = 399, 20
	// maxSimulatedSteps bounds the size of a design that is simulated.
	maxSimulatedSteps = 2e7
)

// LeastLevel is the smallest p-value that a simulation can give.
const LeastLevel = 1.0 / (maxDraws + 1)

func (t term) weight(joined bool) float32 {
	if joined {
		return (1 - t.g) * t.scale
	}
	return -t.g * t.scale
}

// test finds the statistic and its p-value. A product of weights has mean 0 unless each pair in it
// repeats, so the null's second and third moments are the same sum over the pairs' own moments.
func (d *design) test(ctx context.Context, sum statistic, key random.Key) (Result, error) {
	values := make([]lanes, len(d.terms))
	for k, t := range d.terms {
		variance := t.scale * t.scale * t.g * (1 - t.g)
		third := variance * t.scale * (1 - 2*t.g)
		squares := float32(t.g*t.g) + float32((1-t.g)*(1-t.g)) // not fused, so all processors agree
		absoluteThird := variance * max(t.scale, -t.scale) * squares
		values[k] = lanes{t.weight(d.joined[k]), variance, third, absoluteThird}
	}
	sums, steps := sum(ctx, values)
	observed, variance, third, absoluteThird := sums[0], sums[1], sums[2], sums[3]
	deviation := math.Sqrt(variance)
	if deviation == 0 {
		return Result{0, 1, "nothing to test"}, ctx.Err()
	}
	z := observed / deviation
	cube := deviation * deviation * deviation
	cantelli := 1 / (1 + max(z, 0)*max(z, 0))
	switch {
	case absoluteThird <= nearlyNormal*cube:
		return Result{z, skewedTail(z, third/cube), "normal, corrected for skewness"}, ctx.Err()
	case steps > maxSimulatedSteps || cantelli < LeastLevel:
		return Result{z, cantelli, "Cantelli's bound"}, ctx.Err()
	}
	const rounding = 1e-5 // ties count against the data
	p := d.simulate(ctx, sum, observed-rounding*deviation, key.WithText("simulate"))
	return Result{z, p, "simulated"}, ctx.Err()
}

// skewedTail is the upper tail of a gamma law with mean 0, variance 1 and the given skewness, by Wilson
// and Hilferty's cube root. A negative skewness is left out, which errs on the safe side.
func skewedTail(z, skewness float64) float64 {
	const negligible = 1e-6 // below it, the formula loses more to rounding than it corrects
	if skewness > negligible {
		z = 6/skewness*(math.Cbrt(1+skewness*z/2)-1) + skewness/6
	}
	return distuv.UnitNormal.CDF(-z)
}

// simulate redraws the edges under the null, four graphs at a time. Its p-value is exact.
func (d *design) simulate(ctx context.Context, sum statistic, observed float64, key random.Key) float64 {
	values := make([]lanes, len(d.terms))
	stream := key.Stream()
	draws, above := 0, 0
	for ctx.Err() == nil {
		for k, t := range d.terms {
			for lane := range values[k] {
				values[k][lane] = t.weight(stream.Float64() < float64(t.g))
			}
		}
		sums, _ := sum(ctx, values)
		for _, s := range sums {
			draws++
			if s >= observed {
				above++
			}
			if above == enoughAbove {
				return float64(above) / float64(draws)
			}
			if draws == maxDraws {
				return float64(above+1) / float64(draws+1)
			}
		}
	}
	return 1
}

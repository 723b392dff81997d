package fit

import (
	"math"

	"github.com/geosweep/geosweep/harness/number"
)

// normal95 is the number of standard errors in half a 95% interval.
const normal95 = 1.96

// points returns the estimates that assume no shape.
func (e estimates) points() []Average {
	var points []Average
	for _, contrast := range e.narrow {
		for _, r := range e.knots(contrast.run) {
			if b := e.joined(r); b.pairs > 0 {
				in, out := b.estimate(contrast, e.sign()), b.estimate(contrast, -e.sign())
				points = append(points, Average{R: b.centre(), In: in, Out: out})
			}
		}
	}
	return points
}

// estimate returns g ± δ. Its interval adds the squares of Wilson's margins for g and those of the contrast.
func (b bin) estimate(contrast band, sign float64) Interval {
	at := func(g, contrast float64) float64 {
		return g * (1 + sign*feasible(contrast, g)*(1-g))
	}
	g := b.share()
	lowG, highG := number.Wilson(g, b.pairs)
	value := at(g, contrast.Value)
	one, other := at(g, contrast.Low)-value, at(g, contrast.High)-value
	low := value - math.Hypot(min(one, other), at(lowG, contrast.Value)-value)
	high := value + math.Hypot(max(one, other), at(highG, contrast.Value)-value)

	// The contrast's bound gives a probability of 0 or 1 only up to rounding.
	const rounding = 1e-12
	steady := min(at(g, contrast.steady), 1)
	if steady < rounding*g {
		steady = 0
	}
	if low < rounding*g {
		low = 0
	}
	return Interval{Value: steady, Low: min(low, steady), High: min(max(high, steady), 1)}
}

package ladder

import (
	"cmp"
	"math"
	"testing"

	"github.com/geosweep/geosweep/experiments/threshold"
)

func TestOnlyWhatIntervalsAllowIsCertain(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	bound := func(kind string, value, low, high float64) Threshold {
		return Threshold{Kind: kind, Estimate: threshold.Estimate{Value: value, Low: low, High: high}}
	}
	exact, wide := bound(Lower, 0.5, 0.5, 0.5), bound(Lower, 2, 1.25, 2.5)
	for i, c := range []struct {
		thresholds                  []Threshold
		impossible, solvable, ratio float64
	}{
		{[]Threshold{exact, bound(Lower, nan, nan, nan), bound(Upper, nan, nan, nan)}, 0.5, inf, nan},
		{[]Threshold{exact, bound(Lower, 1, 0.4, 3), bound(Measured, 4, 3, 5)}, 0.5, inf, nan},
		{[]Threshold{exact, wide, bound(Upper, 60, 55, 60)}, 1.25, 60, 30},
		{[]Threshold{exact, wide, bound(Upper, 60, 55, 60), bound(Upper, 5, nan, nan)}, 1.25, 5, 2.5},
		{[]Threshold{exact, wide, bound(Upper, 2, 1.25, 2.5)}, 1.25, 2.5, 1},
		{[]Threshold{exact, bound(Lower, inf, inf, inf), bound(Upper, inf, inf, inf)}, inf, inf, nan},
	} {
		impossible, solvable, ratio := Impossible(c.thresholds), Solvable(c.thresholds), Ratio(c.thresholds).Value
		if impossible != c.impossible || solvable != c.solvable || cmp.Compare(ratio, c.ratio) != 0 {
			t.Errorf("case %d: impossible below %g, solvable above %g, ratio %g", i, impossible, solvable, ratio)
		}
	}
}

package theory

import (
	"math"

	"github.com/geosweep/geosweep/experiments/connect"
)

// ExactRecovery returns the λ at which λ∫(1 − √(f_in·f_out) − √((1 − f_in)(1 − f_out))) = ln n, for a window of
// volume n. Around it, about one node looks better with the other label. For disks of one radius c·(ln n)^(1/d) on a
// torus in d ≥ 2, it is the threshold of exact recovery as n grows (arXiv 1706.09942 and 2307.11196).
func ExactRecovery(functions connect.Pair, d int, volume float64) float64 {
	squaredHellinger := functions.Derive(func(in, out float64) float64 {
		edge := math.Sqrt(in) - math.Sqrt(out)
		noEdge := math.Sqrt(1-in) - math.Sqrt(1-out)
		return (edge*edge + noEdge*noEdge) / 2
	})
	return math.Log(volume) / squaredHellinger.Integral(d, volume)
}

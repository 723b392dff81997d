package percolate

import (
	"fmt"
	"math"
	"testing"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
	"gonum.org/v1/gonum/floats"
)

// BenchmarkCurve times a trial near the threshold, for each node.
func BenchmarkCurve(b *testing.B) {
	degrees := map[int]float64{1: 4.5, 2: 4.51, 3: 2.74, 6: 1.5}
	for _, d := range []int{1, 2, 3, 6} {
		for _, shape := range []struct {
			name string
			pair connect.Pair
		}{
			{"disk", hard(connect.Disk{P: 1, Radius: 1})},
			{"noisy", noisyDisk},
			{"gaussian", hard(connect.Gaussian{P: 1, Scale: 1})},
			{"exponential", hard(connect.Exponential{P: 1, Scale: 1})},
			{"powerlaw", hard(connect.PowerLaw{P: 1, Scale: 1, Exponent: float64(d + 1)})},
		} {
			lambda := degrees[d] / shape.pair.Info().IntegralTo(d, math.Inf(1))
			for _, nodes := range []float64{1e4, 1e6} {
				for _, lambdas := range [][]float64{{lambda}, floats.Span(make([]float64, 40), lambda/2, lambda)} {
					name := fmt.Sprintf("d=%d/%s/nodes=%.0e/lambdas=%d", d, shape.name, nodes, len(lambdas))
					b.Run(name, func(b *testing.B) {
						m := model.Model{Window: space.NewWindow(d, nodes/lambda, true), Functions: shape.pair}
						p := mustNew(b, m, model.InfoGraph)
						for trial := 0; b.Loop(); trial++ {
							mustCurve(b, p, m.Key(1, trial), lambdas...)
						}
						b.ReportMetric(float64(b.Elapsed())/float64(b.N)/nodes, "ns/node")
					})
				}
			}
		}
	}
}

package measure

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/pairwise"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/stats"
)

var pairwiseMeasure = Measure{
	Name:     "pairwise",
	Doc:      "common neighbours, and the error of Pairwise-Classify",
	needs:    model.KnownLocations | model.PlantedPartition,
	settings: distanceSettings,
	ignores:  point.IgnoreAll,
	units:    pairwiseUnits,
}

// HistogramBins is the most bins in the histogram of common neighbours.
const HistogramBins = 40

// pairwiseMetrics are taken at each distance.
var pairwiseMetrics = []harness.Metric{
	{Name: "pairwise_error", Label: "probability of a wrong answer", Kind: stats.Fraction},
	{Name: "pairwise_error_exact", Label: "probability of a wrong answer", Kind: stats.Computed},
	{Name: "pairwise_error_chernoff", Label: "Chernoff bound on the error", Kind: stats.Computed},
	{Name: "pairwise_same", Label: "common neighbours", Kind: stats.NonNegative},
	{Name: "pairwise_same_formula", Label: "common neighbours", Kind: stats.Computed},
	{Name: "pairwise_different", Label: "common neighbours", Kind: stats.NonNegative},
	{Name: "pairwise_different_formula", Label: "common neighbours", Kind: stats.Computed},
}

// pairwiseValues returns the values of pairwiseMetrics.
func pairwiseValues(c pairwise.Counts) []float64 {
	return []float64{
		c.Error(),
		c.Law.Error(),
		c.Law.Chernoff(),
		stat.Mean(c.Same, nil),
		c.Law.Same,
		stat.Mean(c.Different, nil),
		c.Law.Different,
	}
}

// BinMetric names a bin of the histogram for "same" or "different" labels.
func BinMetric(labels string, bin int) string { return fmt.Sprintf("pairwise_%s_bin%02d", labels, bin) }

func pairwiseUnits(p point.Resolved) ([]unit, error) {
	distances, err := PairwiseDistances(p)
	if err != nil {
		return nil, err
	}
	if err := pairwise.CheckDistance(p.Model, slices.Max(distances)); err != nil {
		return nil, err
	}
	var metrics []harness.Metric
	for _, r := range distances {
		for _, m := range pairwiseMetrics {
			m.Name = AtDistance(m.Name, r)
			m.Hidden = m.Kind == stats.Computed && !hasRoom(p, r)
			metrics = append(metrics, m)
		}
	}
	middle := (len(distances) - 1) / 2 // the distance that gets a histogram
	metrics = append(metrics, histogramMetrics(distances[middle])...)

	start := func() (harness.Trial, error) {
		prober, err := pairwise.NewProber(p.Model, distances)
		if err != nil {
			return nil, err
		}
		return func(ctx context.Context, trial int, lambdas, values []float64) error {
			all, err := prober.Probe(ctx, p.Key(trial), lambdas[0])
			if err != nil {
				return err
			}
			for i, counts := range all {
				copy(values[i*len(pairwiseMetrics):], pairwiseValues(counts))
			}
			fillHistogram(values[len(all)*len(pairwiseMetrics):], all[middle])
			return nil
		}, nil
	}
	const coordinateBytes = 8
	coordinates := coordinateBytes * float64(p.D) * p.MaxLambda() * p.N
	bytes := p.Model.PairsBytes(p.MaxLambda()) + coordinates
	return []unit{{revision: 1, metrics: metrics, bytes: bytes, start: start}}, nil
}

// hasRoom reports whether the window holds the neighbours of a pair at distance r as all of space would, which the
// formulas assume. On a smaller torus the two share neighbours both ways round. Those of constants are for the window.
func hasRoom(p point.Resolved, r float64) bool {
	return p.Traits().Flat || 2*bulkRange(p)+r <= p.Model.Window.Side
}

func histogramMetrics(r float64) []harness.Metric {
	metrics := []harness.Metric{
		{Name: AtDistance("pairwise_bin_width", r), Label: "width of a bin", Kind: stats.Computed},
	}
	for bin := range HistogramBins {
		for _, labels := range []string{"same", "different"} {
			name := AtDistance(BinMetric(labels, bin), r)
			metrics = append(metrics, harness.Metric{Name: name, Label: "share of pairs", Kind: stats.Fraction})
		}
	}
	return metrics
}

// fillHistogram writes the values of histogramMetrics. The bins reach four standard deviations above the greater
// mean, and two counts further, since the tail of a small Poisson mean is longer than that.
func fillHistogram(values []float64, c pairwise.Counts) {
	top := c.Law.Same + 4*math.Sqrt(c.Law.Same) + 2
	width := math.Ceil(top / HistogramBins)
	bins := int(math.Ceil(top / width))

	values[0] = width
	shares := values[1 : 1+2*bins]
	clear(shares)
	for side, counts := range [][]float64{c.Same, c.Different} {
		for _, count := range counts {
			if bin := int(count / width); bin < bins {
				shares[2*bin+side]++
			}
		}
	}
	for i := range shares {
		shares[i] /= float64(len(c.Same))
	}
}

package measure

import (
	"fmt"
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/harness/config"
	"github.com/geosweep/geosweep/harness/number"
	"github.com/geosweep/geosweep/harness/summary"
)

// mostDistances keeps a trial's record small: each distance adds several metrics.
const mostDistances = 100

var distanceSettings = []config.Key{{Name: "distance", Kind: config.List, Optional: true}}

// AtDistance names a metric that a measure takes at several distances.
func AtDistance(metric string, r float64) string { return metric + "_at_" + summary.Exact(r) }

// FlowDistances returns the distances beyond which the measure flow reveals the labels, ascending.
func FlowDistances(p point.Resolved) ([]float64, error) {
	return distances(p, "flow", []float64{1, 2, 3, 5, 8})
}

// PairwiseDistances returns the distances at which the measure pairwise tests pairs, ascending.
func PairwiseDistances(p point.Resolved) ([]float64, error) {
	return distances(p, "pairwise", []float64{0.5, 1, 1.5})
}

// distances returns those of a measure's settings. By default they are those of the given multiples of the model's
// range that fit in half the window's side.
func distances(p point.Resolved, measure string, multiples []float64) ([]float64, error) {
	list := slices.Clone(p.Settings[measure].Lists["distance"])
	if len(list) == 0 {
		list = defaultDistances(p, multiples)
	}
	slices.Sort(list)
	list = slices.Compact(list)
	if len(list) > mostDistances || list[0] < 0 {
		return nil, fmt.Errorf("distance has %d values from %g: give at most %d, none of them negative",
			len(list), list[0], mostDistances)
	}
	return list, nil
}

// bulkRange returns the range of the model's edges or, if they have none, the radius that holds nine tenths of them.
func bulkRange(p point.Resolved) float64 {
	return p.Model.Functions.Mean().Extent(p.D, p.Model.Window.Volume(), 0.9)
}

func defaultDistances(p point.Resolved, multiples []float64) []float64 {
	const (
		underHalf = 0.49 // of the side, so that the first distance fits after rounding
		digits    = 3    // keep the metrics' names short
	)
	w := p.Model.Window
	reach := min(bulkRange(p), underHalf*w.Side/multiples[0])
	var list []float64
	for _, multiple := range multiples {
		if r := number.Round(multiple*reach, digits); r <= w.Side/2 {
			list = append(list, r)
		}
	}
	return list
}

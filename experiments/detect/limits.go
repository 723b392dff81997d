package detect

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

// Limits on an input.
const (
	MaxEffort = 1000
	// MaxPairs bounds the edges and other pairs of nodes that an estimator may have to hold or examine.
	MaxPairs = 2e9
)

// CheckEffort refuses an effort that no estimator accepts.
func CheckEffort(effort float64) error {
	if !(effort >= 0 && effort <= MaxEffort) {
		return fmt.Errorf("effort = %g: it must be from 0 to %d", effort, MaxEffort)
	}
	return nil
}

// pairsWithin returns about how many pairs of a sample lie within a distance.
func pairsWithin(w space.Window, lambda, radius float64) float64 {
	ball := connect.VolumeWithin(w.D, radius)
	return lambda * lambda * w.Volume() * min(w.Volume(), ball) / 2
}

const remedy = "use fewer nodes, or a shorter range"

// checkPairs refuses work on too many pairs.
func checkPairs(estimator string, pairs float64) error {
	if pairs > MaxPairs {
		return fmt.Errorf("%s would need about %.2g pairs of nodes, above its limit of %.2g: %s",
			estimator, pairs, MaxPairs, remedy)
	}
	return nil
}

// checkRoom refuses a graph whose edges and near pairs are too many, or would exceed the process's memory limit.
func checkRoom(c space.Cloud, edges int, radius, bytesPerPair float64) error {
	pairs, limit := float64(edges), float64(debug.SetMemoryLimit(-1))
	if radius > 0 {
		pairs += crowding(c, radius, max(1, min(MaxPairs, limit/bytesPerPair)-pairs)/2)
	}
	if bytes := bytesPerPair * pairs; bytes > limit {
		return fmt.Errorf("multiscale would need about %.3g GB, above the memory limit of %.3g GB: %s",
			bytes/1e9, limit/1e9, remedy)
	}
	return checkPairs("multiscale", pairs)
}

// visitPairs is [space.Cloud.Pairs] for points that may be far more crowded than the model expects. With radius 0
// there is no pair, not even of points that coincide.
func visitPairs(
	ctx context.Context, estimator string, c space.Cloud, radius float64, visit func([]space.Pair, []float64),
) error {
	if radius == 0 {
		return nil
	}
	if err := checkPairs(estimator, crowding(c, radius, MaxPairs)); err != nil {
		return err
	}
	return c.Pairs(ctx, radius, visit)
}

// crowding estimates the number of pairs within a distance from a sample of pairs, or returns 0 if it seems to be
// under the limit. The sample is large enough to tell if the limit is 20 pairs a node or more.
func crowding(c space.Cloud, radius, limit float64) float64 {
	all := float64(c.Len()) * float64(c.Len()) / 2
	if all <= limit {
		return 0
	}
	const wanted = 40 // hits at the limit
	draws, hits := int(min(wanted*all/limit, float64(c.Len()))), 0
	pick := random.NewKey(0).Rand()
	for range draws {
		if i, k := pick.IntN(c.Len()), pick.IntN(c.Len()); i != k && c.Distance2(i, k) <= radius*radius {
			hits++
		}
	}
	if hits < wanted {
		return 0
	}
	return all * float64(hits) / float64(draws)
}

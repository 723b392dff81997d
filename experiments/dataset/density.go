package dataset

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
	"github.com/geosweep/geosweep/harness/number"
)

// filledShare returns the density of uniform nodes in a box of the given extents over the mean density around
// these nodes, or 1 unless that is plainly less. Both are measured by the pairs within a small radius R, with
// the weight 1 − (r/R)², which keeps a lattice's shells from mattering.
func filledShare(c space.Cloud, extents []float64) float64 {
	const (
		tolerated = 0.02 // the error of the comparison in a box that is filled
		plainly   = 4    // standard errors
	)
	near := findNearPairs(c)
	if near.radius == 0 || slices.Min(extents) == 0 {
		return 1
	}
	var weight, variance float64
	for _, r2 := range near.squares {
		w := 1 - r2/(near.radius*near.radius)
		weight += w
		variance += w * w
	}
	// In a large sample the faces add little noise, but in high dimensions most nodes are near one.
	stderr := math.Sqrt(variance/(weight*weight) + 0.02*float64(c.Window.D)/near.nodes)
	share := near.pairs() * uniformWeight(near.radius, extents) / weight
	if !(share < 1-tolerated-plainly*stderr) {
		return 1
	}
	return share
}

// nearPairs is the pairs within a radius among some of the nodes.
type nearPairs struct {
	nodes   float64
	radius  float64
	squares []float64
}

func (n nearPairs) pairs() float64 { return n.nodes * (n.nodes - 1) / 2 }

// findNearPairs chooses the radius within which a node has some neighbours. It takes more and more of the nodes
// and a smaller and smaller radius, so that few pairs are listed however the nodes crowd together. The radius is 0
// if there are too few nodes, or too many at one place.
func findNearPairs(c space.Cloud) nearPairs {
	const (
		neighbours = 12     // fewer are noisy, and more reach across the region's border
		enough     = 12_000 // pairs, which give the density to 1%
		firstNodes = 256
	)
	nodes := c.Len()
	if nodes < 4*neighbours {
		return nearPairs{}
	}
	near, order := nearPairs{radius: c.Window.Diameter()}, model.RandomOrder(random.NewKey(0), nodes)
	for count := firstNodes; ; count *= 2 {
		some := c.Select(order[:min(count, nodes)])
		near.nodes, near.squares = float64(some.Len()), near.squares[:0]
		err := some.Pairs(context.Background(), near.radius, func(_ []space.Pair, squares []float64) {
			near.squares = append(near.squares, squares...)
		})
		final := near.pairs() * neighbours / float64(nodes)
		if keep := int(max(final, min(enough, 8*near.nodes))); keep < len(near.squares) {
			near.radius = math.Sqrt(number.Select(near.squares, keep))
			near.squares = near.squares[:keep]
		}
		if err != nil || near.radius == 0 {
			return nearPairs{}
		}
		if some.Len() == nodes || final >= enough {
			return near
		}
	}
}

// uniformWeight returns the mean weight of a pair of uniform points in a box. A step u stays inside the box from a
// share Π(1 − |u_a|/extent_a) of the points, which is averaged over random steps.
func uniformWeight(radius float64, extents []float64) float64 {
	const steps = 10_000 // give the mean to under 1%
	dice := random.NewKey(0).Rand()
	d := float64(len(extents))
	u := make([]float64, len(extents))
	var inside, weights float64
	for range steps {
		for axis := range u {
			u[axis] = dice.NormFloat64()
		}
		r := math.Pow(dice.Float64(), 1/d)
		floats.Scale(r*radius/floats.Norm(u, 2), u)
		w := 1 - r*r
		weights += w
		for axis, extent := range extents {
			w *= max(1-math.Abs(u[axis])/extent, 0)
		}
		inside += w
	}
	mean := connect.BallVolume(len(extents)) * 2 / (d + 2) * inside / weights // the weight's mean in a ball is 2/(d+2)
	for _, extent := range extents {
		mean *= radius / extent
	}
	return mean
}

// Thickness returns the shortest side of the nodes' bounding box.
func (p *Placed) Thickness() float64 {
	return floats.Min(floats.SubTo(make([]float64, len(p.low)), p.high, p.low))
}

package certify

import (
	"context"
	"math/rand/v2"

	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

// sample is the model in two blocks that are neighbours along the first axis. They fill a part of the graph's
// window, a cube of twice their side. The points are placed here, since a sampler's own would fill the whole cube and
// have their noise reflected at its walls.
type sample struct {
	model.Graph // with the observed locations
	labels      []int8
}

// draw returns the key's sample.
func (t *Trial) draw(ctx context.Context, key random.Key) (sample, error) {
	source := key.Rand()
	observed := t.place(source)
	truth := displace(observed, t.model.Noise, source)
	g, labels, err := model.Join(ctx, truth, t.model.Functions, key.WithText("edges"))
	g.Cloud = observed
	return sample{g, labels}, err
}

// place draws the Poisson process of observed locations, by its gaps along the first axis.
func (t *Trial) place(source *rand.Rand) space.Cloud {
	d, side := t.model.D, t.design.Side
	cloud := space.Cloud{Window: space.Window{D: d, Side: 2 * side}}
	nodes := t.model.nodes(t.design)
	cloud.X = space.Resize(cloud.X, 2*d*int(nodes))[:0]
	meanGap := side / nodes
	for x := 0.0; ; {
		x += float64(meanGap * source.ExpFloat64())
		if x >= 2*side {
			return cloud
		}
		cloud.X = append(cloud.X, x)
		for range d - 1 {
			cloud.X = append(cloud.X, side*source.Float64())
		}
	}
}

// displace returns the true locations behind observed ones, up to a shift. They may lie outside the blocks.
func displace(observed space.Cloud, noise float64, source *rand.Rand) space.Cloud {
	if noise == 0 {
		return observed
	}
	truth := space.Cloud{Window: observed.Window, X: make([]float64, len(observed.X))}
	low, high := 0.0, observed.Window.Side
	for k, x := range observed.X {
		truth.X[k] = x - float64(noise*source.NormFloat64())
		low, high = min(low, truth.X[k]), max(high, truth.X[k])
	}
	for k := range truth.X {
		truth.X[k] -= low
	}
	truth.Window.Side = high - low
	return truth
}

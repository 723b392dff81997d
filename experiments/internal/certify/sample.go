package certify

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

// sample is the model in two blocks that are neighbours along the first axis. They fill a part of the graph's
// window, a cube of twice their side. Package model draws whole cubes, which would cost 2^(d−1) times as much, and
// reflects its noise at the walls.
type sample struct {
	model.Graph // with the observed locations
	labels      []int8
}

// draw returns the key's sample.
func (t *Trial) draw(ctx context.Context, key random.Key) (sample, error) {
	source := key.Rand()
	s := sample{Graph: model.Graph{Cloud: t.place(source)}}
	s.labels = make([]int8, s.Len())
	for i := range s.labels {
		s.labels[i] = int8(2*source.IntN(2) - 1)
	}
	truth := displace(s.Cloud, t.model.Noise, source)
	s.Edges = space.Resize(s.Edges, t.edges)[:0]
	join := func(p space.Pair, r, mark float64) {
		probability := t.model.Functions.In.At(r)
		if mark < probability && s.labels[p.I] != s.labels[p.J] {
			probability = t.model.Functions.Out.At(r)
		}
		if mark < probability {
			s.Edges = append(s.Edges, p)
		}
	}
	marks := key.WithText("mark") // by the pair, so that the order of the search does not matter
	err := truth.Pairs(ctx, t.split.radius, func(pairs []space.Pair, r2 []float64) {
		for k, p := range pairs {
			join(p, math.Sqrt(r2[k]), random.Unit(marks.At(uint64(p.I)<<32|uint64(p.J))))
		}
	})
	if err != nil {
		return s, err
	}
	return s, t.split.visitFar(ctx, truth, source, join)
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

// split divides the pairs of a sample. All those within the radius get a mark. Beyond it f_in is at most the ceiling,
// so only the pairs whose marks are below that need to be found.
type split struct {
	radius, ceiling float64
	// cost counts the pairs that are looked at for each node.
	cost float64
}

// farCost is the time for a far pair over that for a near one: it takes a logarithm and a cache miss.
const farCost = 3

// newSplit returns about the cheapest split. Every split gives the same law.
func newSplit(m Model, design Design) split {
	ceiling, nodes := connect.Ceiling(m.Functions.In), 2*m.nodes(design)
	at := func(radius float64) split {
		s := split{radius: radius, ceiling: ceiling(math.Nextafter(radius, math.Inf(1)))}
		near := design.Lambda * connect.BallVolume(m.D) * math.Pow(radius, float64(m.D))
		s.cost = (min(near, nodes) + farCost*nodes*s.ceiling) / 2
		return s
	}
	best := at(min(m.Functions.Range(), design.Side*math.Sqrt(float64(m.D)+3))) // the diagonal of both blocks
	// Below the spacing of the nodes no radius has pairs left to save.
	spacing := math.Pow(design.Lambda, -1/float64(m.D))
	for radius := best.radius; radius > spacing/2; radius *= 0.95 {
		if s := at(radius); s.cost < best.cost {
			best = s
		}
	}
	return best
}

// visitFar hands visit each far pair whose mark is below the ceiling, with its distance and that mark. It skips from
// one to the next by geometric gaps.
func (s split) visitFar(
	ctx context.Context, c space.Cloud, source *rand.Rand, visit func(p space.Pair, r, mark float64),
) error {
	if s.ceiling == 0 {
		return nil
	}
	rate, nodes := -math.Log1p(-s.ceiling), c.Len()
	for i := range nodes {
		if err := ctx.Err(); err != nil {
			return err
		}
		for j := i; ; {
			gap := 1 + math.Floor(source.ExpFloat64()/rate)
			if gap >= float64(nodes-j) {
				break
			}
			j += int(gap)
			if r := math.Sqrt(c.Distance2(i, j)); r > s.radius {
				visit(space.Pair{I: int32(i), J: int32(j)}, r, s.ceiling*source.Float64())
			}
		}
	}
	return nil
}

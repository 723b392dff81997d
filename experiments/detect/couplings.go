package detect

import (
	"context"
	"math"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/detect/internal/ising"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
)

// coupling returns half the log-likelihood ratio of an outcome that has the given probabilities for equal and
// for different labels. An outcome that is impossible either way says nothing.
func coupling(equal, different float64) float64 {
	if equal == different {
		return 0
	}
	return math.Log(equal/different) / 2
}

// couplings remembers its last answer, which saves the logarithm wherever the functions are flat.
type couplings struct{ equal, different, last float64 }

func (c *couplings) of(equal, different float64) float64 {
	if equal != c.equal || different != c.different {
		*c = couplings{equal, different, coupling(equal, different)}
	}
	return c.last
}

// posterior returns the Ising model whose law is that of the labels given the graph.
func posterior(ctx context.Context, g model.Graph, f connect.Pair, h horizon) (*ising.Graph, error) {
	b, count := ising.NewBuilder(g.Len()), 0
	expect := func(pairs []space.Pair, _ []float64) {
		for _, p := range pairs {
			b.Expect(p.I, p.J)
		}
		count += len(pairs)
	}
	expect(g.Edges, nil)
	if err := visitPairs(ctx, "multiscale", g.Cloud, h.radius, expect); err != nil {
		return nil, err
	}
	if err := checkMemory("multiscale", leastBytesPerPair*float64(count)); err != nil {
		return nil, err
	}
	var ofEdge, ofNonEdge couplings
	for k, e := range g.Edges {
		if k%checkEvery == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		r := math.Sqrt(g.Distance2(int(e.I), int(e.J)))
		in, out := f.At(r)
		j := ofEdge.of(in, out)
		if r > h.radius && h.pull > 0 && in < 1 { // the balance counts this pair as a non-edge
			j -= ofNonEdge.of(1-in, 1-out)
		}
		b.Couple(e.I, e.J, j)
	}
	err := visitPairs(ctx, "multiscale", g.Cloud, h.radius, func(pairs []space.Pair, r2 []float64) {
		for k, p := range pairs {
			in, out := f.At(math.Sqrt(r2[k]))
			b.Couple(p.I, p.J, ofNonEdge.of(1-in, 1-out))
		}
	})
	if err != nil {
		return nil, err
	}
	return b.Graph(h.balance(g.Cloud)), nil
}

const (
	// leastBytesPerPair is what the finest graph and its first copy take.
	leastBytesPerPair = 24
	// checkEvery is the number of cheap steps between two looks at a context.
	checkEvery = 1 << 16
)

package detect

import (
	"context"
	"math"
	"slices"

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

func nonEdgeCoupling(in, out float64) float64 { return coupling(1-in, 1-out) }

// posterior returns the Ising model whose law is that of the labels given the graph. The edges are listed first,
// and so override the near pairs.
func posterior(ctx context.Context, g model.Graph, f connect.Pair, h horizon, workers int) (*ising.Graph, error) {
	if err := checkRoom(g.Cloud, len(g.Edges), h.radius, leastBytesPerPair); err != nil {
		return nil, err
	}
	const batch = 1024 // edges between two looks at the context
	list, table, r2 := ising.NewCouplings(g.Len()), edgeTable(g.Window, f, h), make([]float64, batch)
	for pairs := range slices.Chunk(g.Edges, batch) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		g.Distances2(pairs, r2)
		list.Add(pairs, table.lookUp(r2[:len(pairs)]))
	}
	table = newCouplingTable(func(r float64) float64 { return nonEdgeCoupling(f.At(r)) }, h.radius, breaksOf(f))
	err := visitPairs(ctx, "multiscale", g.Cloud, h.radius, func(pairs []space.Pair, r2 []float64) {
		list.Add(pairs, table.lookUp(r2))
	})
	if err != nil {
		return nil, err
	}
	return ising.NewGraph(g.Len(), h.balance(g.Cloud), workers, list), nil
}

// leastBytesPerPair is what the finest graph and its schedule take.
const leastBytesPerPair = 28

func breaksOf(f connect.Pair) []float64 { return slices.Concat(f.In.Breaks(), f.Out.Breaks()) }

// edgeTable returns the couplings of edges.
func edgeTable(w space.Window, f connect.Pair, h horizon) couplingTable {
	exact := func(r float64) float64 {
		in, out := f.At(r)
		far := r > h.radius || h.radius == 0
		if far && h.pull != 0 && max(in, out) < 1 { // the balance counts this pair as a non-edge
			return coupling(in, out) - nonEdgeCoupling(in, out)
		}
		return coupling(in, out)
	}
	// Most edges are within twice the horizon, if there is one.
	end := 2 * h.radius
	if end == 0 {
		end = min(f.Range(), w.Diameter())
	}
	return newCouplingTable(exact, end, append(breaksOf(f), h.radius))
}

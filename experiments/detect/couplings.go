package detect

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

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

// orderedGraph is a graph with its nodes in spatial order. The edges keep the old numbers, which saves a copy.
type orderedGraph struct {
	space.Cloud
	edges []space.Pair
	place []int32 // the new number of each node
}

// inOrder returns the graph whose node k is node order[k] of g.
func inOrder(g model.Graph, order []int32) orderedGraph {
	cloud := space.Cloud{Window: g.Window, X: make([]float64, len(g.X))}
	ordered := orderedGraph{cloud, g.Edges, make([]int32, g.Len())}
	for place, node := range order {
		ordered.place[node] = int32(place)
		copy(ordered.At(place), g.At(int(node)))
	}
	return ordered
}

// posterior returns the Ising model whose law is that of the labels given the graph.
func posterior(ctx context.Context, g orderedGraph, f connect.Pair, h horizon, workers int) (*ising.Graph, error) {
	if err := checkRoom(ctx, g, h.radius); err != nil {
		return nil, err
	}
	edges, near := ising.NewCouplings(g.Len()), ising.NewCouplings(g.Len())
	var helper sync.WaitGroup
	var edgeError error
	listEdges := func() { edgeError = coupleEdges(ctx, edges, g, f, h) }
	if workers > 1 {
		helper.Go(listEdges)
	} else {
		listEdges()
	}
	err := coupleNearPairs(ctx, near, g, f, h)
	helper.Wait()
	if err := cmp.Or(err, edgeError); err != nil {
		return nil, err
	}
	return ising.NewGraph(g.Len(), h.balance(g.Cloud), workers, edges, near), nil
}

// leastBytesPerPair is what the finest graph and its schedule take.
const leastBytesPerPair = 28

// checkRoom refuses a graph whose couplings exceed the memory limit. It counts the near pairs only if a sample of
// them says that they might.
func checkRoom(ctx context.Context, g orderedGraph, radius float64) error {
	pairs := float64(len(g.edges))
	if crowding(g.Cloud, radius, max(1, memoryLimit()/leastBytesPerPair-pairs)/2) > 0 {
		err := visitPairs(ctx, "multiscale", g.Cloud, radius, func(near []space.Pair, _ []float64) {
			pairs += float64(len(near))
		})
		if err != nil {
			return err
		}
	}
	return checkMemory("multiscale", leastBytesPerPair*pairs)
}

func breaksOf(f connect.Pair) []float64 { return slices.Concat(f.In.Breaks(), f.Out.Breaks()) }

// coupleEdges lists the couplings of all edges.
func coupleEdges(ctx context.Context, list *ising.Couplings, g orderedGraph, f connect.Pair, h horizon) error {
	exact := func(r float64) float64 {
		in, out := f.At(r)
		far := r > h.radius || h.radius == 0
		if far && h.pull > 0 && in < 1 { // the balance counts this pair as a non-edge
			return coupling(in, out) - coupling(1-in, 1-out)
		}
		return coupling(in, out)
	}
	// Most edges are within twice the horizon, if there is one.
	end := 2 * h.radius
	if end == 0 {
		end = min(f.Range(), g.Window.Diameter())
	}
	table := newCouplingTable(exact, end, append(breaksOf(f), h.radius))
	const batch = 1024 // edges between two looks at the context
	pairs, r2 := make([]space.Pair, batch), make([]float64, batch)
	for edges := range slices.Chunk(g.edges, batch) {
		if err := ctx.Err(); err != nil {
			return err
		}
		pairs = pairs[:len(edges)]
		for k, e := range edges {
			pairs[k] = space.Pair{I: g.place[e.I], J: g.place[e.J]}
		}
		g.Distances2(pairs, r2)
		list.Add(pairs, table.lookUp(r2[:len(pairs)]))
	}
	return nil
}

// coupleNearPairs lists the couplings that the pairs within the horizon have if they are not edges.
func coupleNearPairs(ctx context.Context, list *ising.Couplings, g orderedGraph, f connect.Pair, h horizon) error {
	table := newCouplingTable(func(r float64) float64 {
		in, out := f.At(r)
		return coupling(1-in, 1-out)
	}, h.radius, breaksOf(f))
	return visitPairs(ctx, "multiscale", g.Cloud, h.radius, func(pairs []space.Pair, r2 []float64) {
		list.Add(pairs, table.lookUp(r2))
	})
}

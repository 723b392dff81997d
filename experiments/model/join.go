package model

import (
	"cmp"
	"context"
	"math"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

// Join is [Model.Join] for two communities of equal size.
func Join(ctx context.Context, c space.Cloud, f connect.Pair, key random.Key) (Graph, []int8, error) {
	return Model{Functions: f}.Join(ctx, c, key)
}

// Join runs a [Sampler] on given locations, in their own window, and returns the graph with its labels. The cost is
// linear in nodes and edges, unless the locations fill only a tiny part of the window.
func (m Model) Join(ctx context.Context, c space.Cloud, key random.Key) (Graph, []int8, error) {
	if err := cmp.Or(Graph{Cloud: c}.Validate(), m.ValidateCommunities()); err != nil {
		return Graph{}, nil, err
	}
	labels, coins := make([]int8, c.Len()), key.Stream()
	for id := range labels {
		labels[id] = m.Communities.draw(coins.Uint64())
	}
	m.Window = c.Window
	s := newSampler(m)
	bands := s.graphBands()
	if err := s.take(ctx, givenPoints{c}, key, bands); err != nil {
		return Graph{}, nil, err
	}
	ids := s.grid.IDs()
	for _, id := range ids {
		s.sample.Labels = append(s.sample.Labels, labels[id])
	}
	err := s.examine(ctx, bands, s.addPairs)
	edges := s.sample.Graph.Edges
	for k, e := range edges {
		edges[k] = space.Ordered(int32(ids[e.I]), int32(ids[e.J]))
	}
	return Graph{Cloud: c, Edges: edges}, labels, err
}

// givenPoints all arrive at once.
type givenPoints struct{ space.Cloud }

func (givenPoints) Arrival(uint32) float64 { return 0 }

func (p givenPoints) Distance(a, b uint32) float64 { return math.Sqrt(p.Distance2(int(a), int(b))) }

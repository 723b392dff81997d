package model

import (
	"context"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

// Sample is a graph with the truth behind it.
type Sample struct {
	Graph  Graph
	Labels []int8       // see [Communities.Label]
	Info   []space.Pair // the pairs of I
}

// graphBands makes G from the pairs with marks under f_in, less those of I that their labels do not join. Edges
// thus keep the order in which their pairs were examined, which says nothing about their marks.
type graphBands struct {
	under, info  *Band
	edges, pairs float64 // expected in G and in I at λ = 1
}

// graphBands returns the two bands, which it prepares on first use.
func (s *Sampler) graphBands() []*Band {
	if m := s.model; s.graphs == nil {
		s.graphs = &graphBands{
			under: s.newBand(connect.Pair{In: m.Functions.In, Out: connect.Zero{}}, InfoGraph),
			info:  s.Band(InfoGraph),
			edges: m.MeanPairs(s.planted.Mean(), 1),
			pairs: m.MeanPairs(m.Functions.Info(), 1),
		}
	}
	return []*Band{s.graphs.under, s.graphs.info}
}

// Draw returns the key's sample at lambda, with its nodes in spatial order. The sample is valid until the
// sampler is used again.
func (s *Sampler) Draw(ctx context.Context, key random.Key, lambda float64) (*Sample, error) {
	bands := s.graphBands()
	if err := s.Place(ctx, key, lambda, bands...); err != nil {
		return nil, err
	}
	s.locateAndLabel()
	s.sample.Graph.Edges = reserve(s.sample.Graph.Edges, s.graphs.edges*lambda*lambda)
	s.sample.Info = reserve(s.sample.Info, s.graphs.pairs*lambda*lambda)
	if err := s.examine(ctx, bands, s.addPairs); err != nil {
		return nil, err
	}
	return &s.sample, nil
}

// reserve empties a list, and makes room for the expected number of pairs and their fluctuations.
func reserve(pairs []space.Pair, expected float64) []space.Pair {
	const margin = 1.01 // the count of pairs varies more than a Poisson count
	return space.Resize(pairs, int(margin*expected))[:0]
}

func (s *Sampler) locateAndLabel() {
	w, nodes := s.model.Window, s.grid.Len()
	cloud := space.Cloud{Window: w, X: space.Resize(s.sample.Graph.X, nodes*w.D)}
	labels := space.Resize(s.sample.Labels, nodes)
	coins := s.key.WithText("label")
	communities := &s.planted.Communities
	for node, id := range s.grid.IDs() {
		s.poisson.Position(id, cloud.At(node))
		labels[node] = communities.draw(coins.At(uint64(id)))
	}
	s.sample.Graph.Cloud, s.sample.Graph.Nodes = cloud, 0
	s.sample.Labels = labels
}

// addPairs adds a batch's pairs to G and I.
func (s *Sampler) addPairs(found *batch) {
	edges, info := s.graphs.under.chosen, s.graphs.info.chosen
	labels := s.sample.Labels
	if s.byEquality {
		for k := range info.All() {
			edges.Flip(k, bit(labels[found.I[k]] != labels[found.J[k]]))
		}
	} else {
		for k := range info.All() {
			joins := s.planted.joins(labels[found.I[k]], labels[found.J[k]], s.distance(found, k), s.mark(found, k))
			edges.Flip(k, bit(!joins))
		}
	}
	s.sample.Graph.Edges = found.Pick(s.sample.Graph.Edges, edges)
	s.sample.Info = found.Pick(s.sample.Info, info)
}

package potts

import (
	"math"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/parallel"
	"github.com/geosweep/geosweep/experiments/random"
)

const (
	// fewLabels need no start: two of their permutations differ by at most two swaps.
	fewLabels = 3
	// Each pass mislabels a few regions, but seldom those that another does.
	passes = 3

	fewestReplicas, mostCheapness = 6, 4
	replicaSweeps                 = 3
	// progress is the share of the nodes above which a round must allow more dissent.
	progress = 0.8
)

// start returns labels that differ from the true ones by one permutation in most of the window, or nothing if there is
// no need. Neighbours that have one label in every pass make up the clusters of a last one.
func (s *solver) start(g *Graph) []uint8 {
	if g.labels <= fewLabels {
		return nil
	}
	solutions := s.several(int(math.Ceil(passes*math.Sqrt(s.effort))), func(key random.Key) []uint8 {
		alone := solver{s.ctx, s.effort, 1, key.Stream()}
		return alone.coarsen(g, g.size())
	})
	if s.ctx.Err() != nil {
		return nil
	}
	cluster, count := g.cluster(solutions, 0)
	return spread(s.coarsen(g.merge(cluster, count), g.size()), cluster)
}

// several returns independent labellings.
func (s *solver) several(count int, label func(random.Key) []uint8) [][]uint8 {
	labellings, key := make([][]uint8, count), s.key()
	_ = parallel.Each(s.workers, count, func(r int) error { // no task fails
		if s.ctx.Err() == nil {
			labellings[r] = label(key.With(uint64(r)))
		}
		return nil
	})
	return labellings
}

// replica returns labels that are right locally.
func (s *solver) replica(g *Graph, key random.Key) []uint8 {
	b := grow(g, key)
	s.sweep(b, replicaSweeps)
	return b.state
}

// coarsen labels a graph by merging the neighbours that have one label in nearly all replicas, and labelling the graph
// of those clusters in turn. Whether two labels are equal does not depend on a region's permutation. A small graph gets
// more replicas. It returns nothing if the work is cancelled.
func (s *solver) coarsen(g *Graph, finest int) []uint8 {
	cheapness := min(mostCheapness, math.Sqrt(math.Sqrt(float64(finest+1)/float64(g.size()+1))))
	replicas := s.several(int(fewestReplicas*cheapness), func(key random.Key) []uint8 { return s.replica(g, key) })
	if s.ctx.Err() != nil {
		return nil
	}
	// Below ½, no node can tie two clusters that never agree.
	for _, dissent := range []float64{0.15, 0.25, 0.35, 0.45} {
		if cluster, count := g.cluster(replicas, dissent); float64(count) < progress*float64(g.nodes()) {
			return spread(s.coarsen(g.merge(cluster, count), finest), cluster)
		}
	}
	return replicas[0]
}

// spread gives each node the label of its cluster, if there are any.
func spread(labels []uint8, cluster []int32) []uint8 {
	if labels == nil {
		return nil
	}
	return lo.Map(cluster, func(c int32, _ int) uint8 { return labels[c] })
}

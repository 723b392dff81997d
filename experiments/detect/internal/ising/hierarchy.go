package ising

import (
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/random"
)

// hierarchy is a sequence of ever coarser graphs.
type hierarchy struct {
	stages []stage
	top    *Graph
}

// stage leads from the spins of a graph to those of the finer graph that it was made from.
type stage struct {
	// fine is that graph if the stage merged nodes, which then need to be set free again.
	fine *Graph
	// summed draws each node that was summed out, from its couplings at that moment: first one run, and then the
	// others in any order. Their spins are those nodes, followed by the nodes of the coarse graph.
	summed []run
	// place is twice a fine node's index in that list, plus 1 if it is opposite to the spin there.
	place []int32
}

// roundLimits says how boldly a round proceeds.
type roundLimits struct {
	dissent int     // the most records that may speak against a merge
	degree  int     // the most neighbours of a node that is summed out
	sweeps  float64 // the least factor on the number of sweeps
}

// limitsAfterStalls has the limits after each number of rounds that failed to shrink the graph. After the last, what
// is left is simply sampled.
var limitsAfterStalls = []roundLimits{{24, 4, 1}, {28, 6, 3}, {32, 9, 6}, {36, 9, 12}}

// These were tuned against parallel tempering and long runs, near the thresholds of sparse, dense and Gaussian shapes.
const (
	annealSweeps = 12
	// annealPerMoment is the number of sweeps of annealing for each one between two moments of a history.
	annealPerMoment = 12
	relaxSweeps     = 3
	// mostCheapness bounds the factor on the sweeps of a small graph.
	mostCheapness = 16
	// progress is the share of a graph's size above which a round counts as stalled.
	progress = 0.85
	// sharedDissent is the most that a round on a fine graph may allow if all passes are to share it.
	sharedDissent = 4
)

// isFine reports whether g is among the first levels, which take most of the time.
func (s *solver) isFine(g *Graph) bool {
	const shrink = 8
	return g.size() > s.size/shrink
}

// sweeps scales a number of sweeps by the effort and by how cheap they are on g, or by the least factor. It takes
// the power 3/8 of the saving, so that the levels' costs still fall geometrically.
func (s *solver) sweeps(base float64, g *Graph, least float64) int {
	fourthRoot := math.Sqrt(math.Sqrt(float64(s.size) / float64(g.size()+1)))
	cheapness := min(mostCheapness, fourthRoot*math.Sqrt(fourthRoot))
	return int(math.Ceil(base * s.sweepFactor * max(cheapness, least)))
}

// climb adds rounds to a hierarchy until its top is small or stays as it is. It also returns the hierarchy up to
// the last of the first rounds that made only safe merges, which need not be redone.
func (s *solver) climb(h hierarchy) (whole, safe hierarchy) {
	safe = h
	for stalls := 0; stalls < len(limitsAfterStalls) && h.top.nodes > enumerable && s.ctx.Err() == nil; {
		below := h.top
		var dissent int
		h, dissent = s.round(h, limitsAfterStalls[stalls])
		if below == safe.top && dissent <= sharedDissent && s.isFine(below) {
			safe = h
		}
		if below != safe.top { // no later pass starts from it
			below.dropLinks()
		}
		s.collectAfter(below.size())
		if float64(h.top.size()) > progress*float64(below.size()) {
			stalls++
		}
	}
	return h, safe
}

// round merges and sums out nodes of the top of a hierarchy. It returns the new one, and the dissent allowed.
func (s *solver) round(h hierarchy, limits roundLimits) (_ hierarchy, dissent int) {
	g := h.top
	sweeps := s.sweeps(annealSweeps, g, limits.sweeps)
	histories := s.observe(s.anneal(g, sweeps), (sweeps+annealPerMoment-1)/annealPerMoment)
	if s.ctx.Err() != nil {
		return h, 0
	}
	forest, dissent := s.agreements(g, histories, limits.dissent)
	clusters := newClustering(forest.Number())
	merged := s.merge(g, clusters, s.loyalties(g, histories, clusters))
	h = hierarchy{append(slices.Clip(h.stages), stage{fine: g, place: clusters.place}), merged}
	if !merged.worthEliminating(limits.degree) {
		return h, dissent
	}
	// Where a node's neighbours are strangers to each other, summing it out only adds links.
	coarse, summing := s.eliminate(merged, limits.degree)
	if limits.degree <= shrinkingDegree || coarse.size() < merged.size() {
		h = hierarchy{append(h.stages, summing), coarse}
	}
	return h, dissent
}

// descend samples the top of a hierarchy, and carries the samples down to the finest graph. It returns
// nothing if the work is cancelled.
func (s *solver) descend(h hierarchy) []uint32 {
	var spins []uint32
	if h.top.nodes <= enumerable {
		spins = s.draw(h.top.enumerate(), h.top.nodes)
	} else {
		last := limitsAfterStalls[len(limitsAfterStalls)-1]
		spins = s.anneal(h.top, s.sweeps(2*annealSweeps, h.top, last.sweeps)).spins
	}
	for _, st := range slices.Backward(h.stages) {
		if s.ctx.Err() != nil {
			return nil
		}
		if st.summed != nil {
			spins = s.redraw(st, spins)
		}
		fine := make([]uint32, len(st.place))
		s.team.eachRange(len(fine), func(from, to int) {
			for k, p := range st.place[from:to] {
				fine[from+k] = spinsAt(spins, p)
			}
		})
		spins = fine
		if st.fine != nil {
			s.sweep(s.newBath(st.fine, spins), s.sweeps(relaxSweeps, st.fine, 1))
		}
	}
	return spins
}

// redraw puts the spins of the nodes that a stage summed out in front of those of the rest.
func (s *solver) redraw(st stage, rest []uint32) []uint32 {
	b, key := &bath{spins: make([]uint32, len(st.place))}, random.Key(s.random.Uint64())
	copy(b.spins[len(b.spins)-len(rest):], rest)
	s.perform(st.summed[0], b, key.At(0))
	s.team.each(len(st.summed)-1, func(k int, _ *scratch) { s.perform(st.summed[k+1], b, key.At(uint64(k+1))) })
	return b.spins
}

// spinsAt returns the spins of a node from those of its place.
func spinsAt(spins []uint32, place int32) uint32 { return spins[place>>1] ^ -uint32(place&1) }

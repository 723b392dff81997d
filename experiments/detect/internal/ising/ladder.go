package ising

import (
	"math"
	"slices"
)

// ladder is a sequence of ever coarser graphs.
type ladder struct {
	stages []stage
	top    *Graph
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
	annealSweeps = 10
	// annealPerMoment is the number of sweeps of annealing for each one between two moments of a history.
	annealPerMoment = 10
	relaxSweeps     = 3
	// mostCheapness bounds the factor on the sweeps of a small graph.
	mostCheapness = 12
	// progress is the share of a graph's size above which a round counts as stalled.
	progress = 0.85
	// sharedDissent is the most that a round may allow if all passes are to share it.
	sharedDissent = 1
	// sharedShrink is how far the rounds that all passes share may shrink a graph.
	sharedShrink = 8
)

// sweeps scales a number of sweeps by the effort and by how cheap they are on g, or by the least factor. It takes
// the power 3/8 of the saving, so that the levels' costs still fall geometrically.
func (s *solver) sweeps(base float64, g *Graph, least float64) int {
	fourthRoot := math.Sqrt(math.Sqrt(float64(s.size) / float64(g.size()+1)))
	cheapness := min(mostCheapness, fourthRoot*math.Sqrt(fourthRoot))
	return int(math.Ceil(base * s.pace * max(cheapness, least)))
}

// climb adds rounds to a ladder until its top is small or stays as it is. It also returns the ladder up to the last
// of the first rounds that made only safe merges, which need not be redone.
func (s *solver) climb(l ladder) (whole, safe ladder) {
	safe = l
	for stalls := 0; stalls < len(limitsAfterStalls) && l.top.nodes > enumerable && s.ctx.Err() == nil; {
		below := l.top
		var dissent int
		l, dissent = s.round(l, limitsAfterStalls[stalls])
		if below == safe.top && dissent <= sharedDissent && below.size() > s.size/sharedShrink {
			safe = l
		}
		if float64(l.top.size()) > progress*float64(below.size()) {
			stalls++
		}
	}
	return l, safe
}

// round merges and sums out nodes of the top of a ladder. It returns the longer ladder, and the dissent allowed.
func (s *solver) round(l ladder, limits roundLimits) (_ ladder, dissent int) {
	g := l.top
	sweeps := s.sweeps(annealSweeps, g, limits.sweeps)
	histories := s.observe(s.anneal(g, sweeps), (sweeps+annealPerMoment-1)/annealPerMoment)
	if s.ctx.Err() != nil {
		return l, 0
	}
	forest, dissent := s.agreements(g, histories, limits.dissent)
	place, clusters := forest.number()
	merged := s.merge(g, place, clusters, s.loyalties(g, histories, place, clusters))
	l = ladder{append(slices.Clip(l.stages), stage{fine: g, place: place}), merged}
	// Where a node's neighbours are strangers to each other, summing it out only adds links.
	if coarse, summing := s.eliminate(merged, limits.degree); coarse.size() < merged.size() {
		l = ladder{append(l.stages, summing), coarse}
	}
	return l, dissent
}

// descend samples the top of a ladder, and carries the samples down to the finest graph. It returns
// nothing if the work is cancelled.
func (s *solver) descend(l ladder) []uint32 {
	var spins []uint32
	if l.top.nodes <= enumerable {
		spins = s.draw(l.top.enumerate(), l.top.nodes)
	} else {
		last := limitsAfterStalls[len(limitsAfterStalls)-1]
		spins = s.anneal(l.top, s.sweeps(2*annealSweeps, l.top, last.sweeps)).spins
	}
	for _, st := range slices.Backward(l.stages) {
		if s.ctx.Err() != nil {
			return nil
		}
		if summed := len(st.summed.updates); summed > 0 {
			spins = append(make([]uint32, summed, summed+len(spins)), spins...)
			s.perform(st.summed, &bath{spins: spins}, s.random.Uint64())
		}
		fine := make([]uint32, len(st.place))
		for i, p := range st.place {
			fine[i] = spinsAt(spins, p)
		}
		spins = fine
		if st.fine != nil {
			s.sweep(s.newBath(st.fine, spins), s.sweeps(relaxSweeps, st.fine, 1))
		}
	}
	return spins
}

// spinsAt returns the spins of a node from those of its place.
func spinsAt(spins []uint32, place int32) uint32 { return spins[place>>1] ^ -uint32(place&1) }

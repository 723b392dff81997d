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

// manners lists how boldly a round proceeds. Each round that fails to shrink the graph moves the later ones a
// step down the list; after the last, what is left is simply sampled.
var manners = []struct {
	dissent, degree int     // the most that a merge and an elimination may have
	patience        float64 // the least factor on the number of sweeps
}{{24, 4, 1}, {28, 6, 3}, {32, 9, 6}, {36, 9, 12}}

const (
	annealSweeps = 12
	relaxSweeps  = 8
	// progress is the share of a graph's size above which a round counts as stalled.
	progress = 0.85
	// sharedShrink is how far the stages that all passes share may shrink a graph.
	sharedShrink = 8
)

// sweeps scales a number of sweeps by the effort and by how cheap they are on g. It takes the square root of
// the saving, so that the levels' costs still fall geometrically.
func (s *solver) sweeps(base float64, g *Graph, patience float64) int {
	cheapness := min(20, math.Sqrt(float64(s.size)/float64(g.size()+1)))
	return int(math.Ceil(base * s.pace * max(cheapness, patience)))
}

// climb adds rounds of merging and elimination to a ladder until its top is small or stays as it is. It also
// returns the ladder up to the last of the first rounds that made only safe merges, which need not be redone.
func (s *solver) climb(l ladder) (whole, safe ladder) {
	l.stages, safe = slices.Clip(l.stages), l
	for stalls := 0; stalls < len(manners) && l.top.len() > enumerable; {
		g, manner := l.top, manners[stalls]
		sweeps := s.sweeps(annealSweeps, g, manner.patience)
		histories := s.observe(s.anneal(g, sweeps), (sweeps+7)/8)
		if s.ctx.Err() != nil {
			break
		}
		forest, dissent := g.agreements(histories, manner.dissent)
		place, clusters := forest.number()
		l = ladder{append(l.stages, stage{fine: g, place: place}), g.merge(place, clusters, g.loyalties(histories, place, clusters))}
		if s.ctx.Err() != nil {
			break
		}
		// Where a node's neighbours are strangers to each other, summing it out only adds links.
		if coarse, summing := s.eliminate(l.top, manner.degree); coarse.size() < l.top.size() {
			l = ladder{append(l.stages, summing), coarse}
		}
		if g == safe.top && dissent <= safeDissent && g.size() > s.size/sharedShrink {
			safe = ladder{slices.Clone(l.stages), l.top}
		}
		if float64(l.top.size()) > progress*float64(g.size()) {
			stalls++
		}
	}
	return l, safe
}

// descend samples the top of a ladder, and carries the samples down to the finest graph. It returns
// nothing if the work is cancelled.
func (s *solver) descend(l ladder) []uint32 {
	var spins []uint32
	if l.top.len() <= enumerable {
		spins = s.draw(l.top.enumerate(), l.top.len())
	} else {
		spins = s.anneal(l.top, s.sweeps(2*annealSweeps, l.top, manners[len(manners)-1].patience)).spins
	}
	for _, st := range slices.Backward(l.stages) {
		if s.ctx.Err() != nil {
			return nil
		}
		if st.summed != nil {
			spins = append(make([]uint32, st.summed.len(), st.summed.len()+len(spins)), spins...)
			s.sweep(s.newBath(st.summed, spins), 1)
		}
		fine := make([]uint32, len(st.place))
		for i, p := range st.place {
			fine[i] = spinsAt(spins, p)
		}
		if spins = fine; st.fine != nil {
			s.sweep(s.newBath(st.fine, spins), s.sweeps(relaxSweeps, st.fine, 1))
		}
	}
	return spins
}

// spinsAt returns the spins of a node from those of its place.
func spinsAt(spins []uint32, place int32) uint32 { return spins[place>>1] ^ -uint32(place&1) }

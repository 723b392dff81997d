package ising

import (
	"slices"

	"github.com/geosweep/geosweep/experiments/random"
)

// bath is the replicas of a graph under a heat bath.
type bath struct {
	graph  *Graph
	spins  []uint32
	totals []groupTotal
	warmth int // from warmthSteps at the start of annealing to 0
	frozen bool
}

// newBath prepares to sweep the given spins of g.
func (s *solver) newBath(g *Graph, spins []uint32) *bath {
	b := &bath{graph: g, spins: spins, totals: make([]groupTotal, g.groups)}
	for i, c := range g.charges {
		b.totals[c.group].add(c.amount, spins[i])
	}
	return b
}

// sweep updates every node, the given number of times. It does nothing once the work is cancelled, or once a
// large graph has come through a sweep with no spin changed in any replica, as it does when the signal is strong.
func (s *solver) sweep(b *bath, times int) {
	// A smaller graph can stand still by chance, and a sparser one hardly ever does.
	const large, denseDegree = 1000, 20
	g, plan := b.graph, s.scheduleOf(b.graph)
	mayFreeze := b.warmth == 0 && g.nodes >= large && g.links > denseDegree*g.nodes
	for ; times > 0 && !b.frozen; times-- {
		if mayFreeze {
			s.before = append(s.before[:0], b.spins...)
		}
		key := random.Key(s.random.Uint64())
		if len(plan.parts) == 1 {
			s.perform(plan.parts[0], b, key.At(0))
		} else {
			s.sweepParts(plan, b, key)
		}
		b.frozen = mayFreeze && slices.Equal(s.before, b.spins)
	}
}

func (s *solver) sweepParts(plan *schedule, b *bath, key random.Key) {
	for parity := range 2 {
		s.team.each((len(plan.parts)+1-parity)/2, func(task int, _ *scratch) {
			k := 2*task + parity
			s.perform(plan.parts[k], b, key.At(uint64(k)))
		})
	}
	for k, r := range plan.putOff {
		s.perform(r, b, key.At(uint64(len(plan.parts)+k)))
	}
}

// perform makes the updates of a run, unless the work is cancelled.
func (s *solver) perform(r run, b *bath, seed uint64) {
	if len(r.updates) == 0 || s.ctx.Err() != nil {
		return
	}
	k := kernel{run: r, spins: b.spins, totals: b.totals, noise: noise(), cooling: &coolings()[b.warmth], state: seed}
	versions[len(versions)-1].run(&k)
}

// anneal cools fresh replicas to the posterior's temperature.
func (s *solver) anneal(g *Graph, sweeps int) *bath {
	spins, key := make([]uint32, g.nodes), random.Key(s.random.Uint64())
	s.team.eachRange(g.nodes, func(from, to int) {
		for i := from; i < to; i++ {
			spins[i] = uint32(key.At(uint64(i)))
		}
	})
	b := s.newBath(g, spins)
	for left := sweeps; left > 0; left-- {
		b.warmth = (left*warmthSteps + sweeps - 1) / sweeps
		s.sweep(b, 1)
	}
	b.warmth = 0
	return b
}

package ising

import (
	"math"
	"math/bits"
)

// history is a node's spins in all replicas at four moments.
type history [2]uint64

const records = 4 * replicas

// differences counts the records in which two nodes are opposite.
func (h history) differences(other history) int32 {
	return int32(bits.OnesCount64(h[0]^other[0]) + bits.OnesCount64(h[1]^other[1]))
}

// anneal cools fresh replicas to the posterior's temperature. Each node starts at a temperature that matches
// its own couplings, since those of clusters differ by orders of magnitude.
func (s *solver) anneal(g *Graph, sweeps int) *bath {
	b := s.newBath(g, s.randomSpins(g.len()))
	b.heat = make([]float32, g.len())
	for i := range b.heat {
		var squares float32
		for _, l := range g.row(i) {
			squares += l.j * l.j
		}
		b.heat[i] = max(0, float32(math.Sqrt(float64(squares)))-1)
	}
	for left := sweeps; left > 0; left-- {
		b.warmth = float32(left) / float32(sweeps)
		s.sweep(b, 1)
	}
	b.warmth = 0
	return b
}

// observe records the replicas of a bath, with some sweeps before each moment.
func (s *solver) observe(b *bath, gap int) []history {
	histories := make([]history, len(b.spins))
	for moment := range records / replicas {
		s.sweep(b, gap)
		for i, word := range b.spins {
			histories[i][moment/2] |= uint64(word) << (moment % 2 * replicas)
		}
	}
	return histories
}

const (
	// safeDissent is the number of records that may speak against a pair that is tied without question.
	safeDissent = 1
	// tiedShare is the share of nodes that a round tries to tie to their most faithful neighbour.
	tiedShare = 0.55
)

// agreements ties the neighbours whose relative sign hardly varies. It allows just enough dissent for tiedShare
// of the nodes to be tied, up to the limit, and returns what it allowed.
func (g *Graph) agreements(histories []history, limit int) (_ Forest, allowed int) {
	f := NewForest(g.len())
	best := make([]int64, g.len()) // the least dissent, and in the low half the neighbour that has it
	var counts [records]int
	for i, here := range histories {
		least := int64(records-1) << 32
		for _, l := range g.row(i) {
			differ := here.differences(histories[l.to])
			dissent := min(differ, records-differ)
			least = min(least, int64(dissent)<<32|int64(l.to))
			if (dissent-safeDissent-1)&(l.to-int32(i)) < 0 { // safe, and seen from its higher end
				f.Tie(int32(i), l.to, differ > records/2)
			}
		}
		best[i] = least
		counts[least>>32]++
	}
	for tied := counts[0]; allowed < limit && float64(tied) < tiedShare*float64(g.len()); tied += counts[allowed] {
		allowed++
	}
	for i, least := range best {
		if dissent, k := int(least>>32), int32(least); dissent > safeDissent && dissent <= allowed {
			f.Tie(int32(i), k, histories[i].differences(histories[k]) > records/2)
		}
	}
	return f, allowed
}

// discount is the part of a node's lack of correlation with its cluster that is taken off its couplings. The
// mean-field value, 1, leaves dense graphs underconfident, and 0 leaves all graphs overconfident.
const discount = 0.85

// loyalties weighs each node by its correlation with the most strongly coupled node of its cluster.
func (g *Graph) loyalties(histories []history, place []int32, clusters int) []float32 {
	strengths, leaders := make([]float32, clusters), make([]int32, clusters)
	for i, p := range place {
		var strength float32
		for _, l := range g.row(i) {
			strength += abs(l.j)
		}
		if strength >= strengths[p>>1] {
			strengths[p>>1], leaders[p>>1] = strength, int32(i)
		}
	}
	loyalty := make([]float32, g.len())
	for i, p := range place {
		differ := histories[i].differences(histories[leaders[p>>1]])
		loyalty[i] = 1 - discount*2*float32(min(differ, records-differ))/records
	}
	return loyalty
}

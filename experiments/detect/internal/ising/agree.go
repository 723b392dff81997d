package ising

import (
	"math"
	"math/bits"

	"github.com/geosweep/geosweep/experiments/space"
)

// history is a node's spins in all replicas at four moments.
type history struct{ early, late uint64 }

const (
	moments = 4
	records = moments * replicas
)

// differences counts the records in which two nodes are opposite.
func (h history) differences(other history) int {
	return bits.OnesCount64(h.early^other.early) + bits.OnesCount64(h.late^other.late)
}

// observe records the replicas of a bath, with some sweeps before each moment.
func (s *solver) observe(b *bath, gap int) []history {
	histories := make([]history, len(b.spins))
	for range moments {
		s.sweep(b, gap)
		s.team.eachRange(len(histories), func(from, to int) {
			own := histories[from:to]
			for k, word := range b.spins[from:to] {
				h := own[k]
				own[k] = history{h.early<<replicas | h.late>>replicas, h.late<<replicas | uint64(word)}
			}
		})
	}
	return histories
}

const (
	// safeDissent is the number of records that may speak against a pair that is tied without question.
	safeDissent = 1
	// A round tries to tie a share of the nodes to their most faithful neighbours. It is smaller on coarse graphs,
	// where a false tie turns a whole region over and more rounds cost little.
	fineTiedShare, coarseTiedShare = 0.6, 0.3
)

// match is a node's most faithful neighbour.
type match struct{ neighbour, dissent int32 }

// agreements ties the neighbours whose relative sign hardly varies. It allows just enough dissent for the
// wanted share of the nodes to be tied, up to the limit, and returns what it allowed.
func (s *solver) agreements(g *Graph, histories []history, limit int) (_ Forest, allowed int) {
	a := agreement{histories, NewForest(g.nodes), make([]match, g.nodes)}
	across := make([][]space.Pair, len(g.parts))
	s.team.each(len(g.parts), func(k int, w *scratch) { across[k] = a.tieSafely(&g.parts[k], w) })
	for _, ties := range across {
		for _, t := range ties {
			a.tie(t.I, t.J)
		}
	}
	var counts [records]int // the nodes, by the dissent of their best match
	for _, m := range a.best {
		counts[m.dissent]++
	}
	wanted := coarseTiedShare * float64(g.nodes)
	if s.isFine(g) {
		wanted = fineTiedShare * float64(g.nodes)
	}
	for tied := counts[0]; allowed < limit && float64(tied) < wanted; tied += counts[allowed] {
		allowed++
	}
	if allowed > safeDissent {
		for i, m := range a.best {
			if int(m.dissent) > safeDissent && int(m.dissent) <= allowed {
				a.tie(int32(i), m.neighbour)
			}
		}
	}
	return a.forest, allowed
}

// agreement is the state of [solver.agreements].
type agreement struct {
	histories []history
	forest    Forest
	best      []match
}

// tie gives two nodes the relative sign that they have in most records.
func (a agreement) tie(i, k int32) {
	a.forest.Tie(i, k, a.histories[i].differences(a.histories[k]) > records/2)
}

// tieSafely finds the best match of each node of a part, and makes the safe ties within the part. It returns
// those to earlier parts.
func (a agreement) tieSafely(p *part, w *scratch) (across []space.Pair) {
	for k := range p.len() {
		i, row := int32(p.first+k), p.row(k)
		if len(w.marks) <= len(row) {
			w.marks = make([]int32, 2*len(row)+1)
		}
		var safe int
		a.best[i], safe = compare(a.histories, i, row, w.marks)
		for _, other := range w.marks[:safe] {
			switch {
			case !p.holds(other):
				across = append(across, space.Pair{I: i, J: other})
			case a.forest[i]>>1 != a.forest[other]>>1:
				a.tie(i, other)
			}
		}
	}
	return across
}

// compare returns the best match in node i's row. It also lists the earlier nodes that can safely be tied
// to i, in a buffer that is longer than the row, and returns their number.
func compare(histories []history, i int32, row []link, safe []int32) (best match, found int) {
	here := histories[i]
	least := int64(records-1) << 32 // a match is packed with its dissent above its neighbour
	for _, l := range row {
		differ := here.differences(histories[l.to])
		dissent := min(differ, records-differ)
		least = min(least, int64(dissent)<<32|int64(l.to))
		safe[found] = l.to
		found += count(dissent <= safeDissent) & count(l.to < i)
	}
	return match{int32(least), int32(least >> 32)}, found
}

// discount is the part of a node's lack of correlation with its cluster that is taken off its couplings. The
// mean-field value, 1, leaves dense graphs underconfident and costs overlap, and 0 leaves all graphs overconfident.
const discount = 0.75

// loyalties weighs each node by its correlation with the most strongly coupled node of its cluster.
func (s *solver) loyalties(g *Graph, histories []history, clusters clustering) []float32 {
	// A leader is packed below the bits of its strength, which rise with it. Of equals the last one leads.
	leaders, loyalty := make([]uint64, clusters.len()), make([]float32, g.nodes)
	s.team.eachRange(clusters.len(), func(from, to int) {
		nodes, place := clusters.nodes(from, to), clusters.place
		for _, i := range nodes {
			leader := &leaders[place[i]>>1]
			*leader = max(*leader, uint64(math.Float32bits(g.schedule.strengths[i]))<<32|uint64(i))
		}
		for _, i := range nodes {
			differ := histories[i].differences(histories[uint32(leaders[place[i]>>1])])
			loyalty[i] = 1 - float32(discount*2/records*float32(min(differ, records-differ)))
		}
	})
	return loyalty
}

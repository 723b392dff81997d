package ising

import (
	"math"
	"slices"
)

// stage leads from the spins of a graph to those of the finer graph that it was made from.
type stage struct {
	// fine is that graph if the stage merged nodes, which then need to be set free again.
	fine *Graph
	// summed has a row for each node that was summed out, with its couplings at that moment. Its links index
	// those nodes, last removed first, followed by the nodes of the coarse graph.
	summed *Graph
	// place is twice a fine node's index in that list, plus 1 if it is opposite to the spin there.
	place []int32
}

// merge returns the graph of the clusters that [Forest.number] found. A node's couplings count in proportion
// to its loyalty.
func (g *Graph) merge(place []int32, clusters int, loyalty []float32) *Graph {
	type member struct {
		cluster int32
		share   float32 // loyalty, negated for a node that is opposite to its cluster
	}
	members := make([]member, g.len())
	first, next := make([]int32, clusters), make([]int32, g.len()) // lists of members, counted from 1
	for i, p := range slices.Backward(place) {
		members[i] = member{p >> 1, flipIf(loyalty[i], p)}
		next[i], first[p>>1] = first[p>>1], int32(i+1)
	}
	coarse, sums := g.empty(clusters, len(g.links)/2), adder{make([]int32, clusters)}
	var row []link
	for c, i := range first {
		if g.charges != nil {
			coarse.charges[c].group = g.charges[i-1].group
		}
		for row = row[:0]; i > 0; i = next[i-1] {
			links, share := g.row(int(i-1)), members[i-1].share
			end := len(row)
			row = slices.Grow(row, len(links))[:end+len(links)]
			for _, l := range links { // without a branch, since inward and outward links are mixed at random
				there := members[l.to]
				row[end] = link{there.cluster, l.j * (share * there.share)}
				end += int(uint32(-(there.cluster ^ int32(c))) >> 31)
			}
			row = row[:end]
			if g.charges != nil {
				coarse.charges[c].absorb(g.charges[i-1], share)
			}
		}
		coarse.links = append(coarse.links, sums.sum(row)...)
		coarse.endRow()
	}
	return coarse
}

// absorb adds a share of another node's charge. A charge in another group is dropped: the rest of that group
// is as balanced without it.
func (c *charge) absorb(other charge, share float32) {
	if other.group == c.group {
		c.amount += share * other.amount
	}
}

// firm replaces an infinite coupling that cannot be trusted. It allows one violation in about 400.
const firm = 3

// constrain merges the known spins with each other, and the ends of each infinite coupling. If those couplings
// contradict each other then the model is wrong about them, and they become finite instead.
func (g *Graph) constrain(known []int8) (_ *Graph, place []int32) {
	f, sound := tieKnown(known), true
	for i := range g.len() {
		for _, l := range g.row(i) {
			if abs(l.j) > math.MaxFloat32 && int(l.to) < i {
				sound = f.Tie(int32(i), l.to, l.j < 0) && sound
			}
		}
	}
	if !sound {
		f = tieKnown(known)
		for k, l := range g.links {
			g.links[k].j = max(-firm, min(l.j, firm))
		}
	}
	place, clusters := f.number()
	if clusters == g.len() {
		return g, place
	}
	return g.merge(place, clusters, slices.Repeat([]float32{1}, g.len())), place
}

func tieKnown(known []int8) Forest {
	f, last := NewForest(len(known)), -1
	for i, spin := range known {
		if spin != 0 {
			if last >= 0 {
				f.Tie(int32(last), int32(i), known[last] != spin)
			}
			last = i
		}
	}
	return f
}

package ising

import (
	"slices"

	"github.com/geosweep/geosweep/experiments/space"
)

// Couplings is a list of terms j·s_i·s_k of the score. An infinite j is a constraint.
type Couplings struct {
	partBits uint8
	parts    []pile // the couplings with an end in each part of the graph
}

type coupling struct {
	i, k int32
	j    float32
}

// pile is a list in chunks, which grows without being copied.
type pile [][]coupling

func (p *pile) add(c coupling) {
	const chunk = 1024 // keeps the unused ends of 64 piles under a megabyte
	if len(*p) == 0 || len((*p)[len(*p)-1]) == chunk {
		*p = append(*p, make([]coupling, 0, chunk))
	}
	last := &(*p)[len(*p)-1]
	*last = append(*last, c)
}

// NewCouplings returns an empty list for a graph of the given nodes.
func NewCouplings(nodes int) *Couplings {
	bits := partBits(nodes)
	return &Couplings{partBits: uint8(bits), parts: make([]pile, nodes>>bits+1)}
}

// Add lists a coupling for each pair.
func (c *Couplings) Add(pairs []space.Pair, j []float32) {
	for k, pair := range pairs {
		first, second := pair.I>>c.partBits, pair.J>>c.partBits
		c.parts[first].add(coupling{pair.I, pair.J, j[k]})
		if second != first {
			c.parts[second].add(coupling{pair.I, pair.J, j[k]})
		}
	}
}

// NewGraph uses up the list. Of several couplings between two nodes the first counts, so that a caller can list
// exceptions and then a rule. Loops are dropped.
func NewGraph(nodes int, balance Balance, workers int, list *Couplings) *Graph {
	g := newGraph(nodes)
	g.repulsion, g.groups = balance.Strength, balance.Groups
	if len(balance.Group) > 0 {
		g.charges = make([]charge, nodes)
		for i, group := range balance.Group {
			g.charges[i] = charge{group, 1}
		}
	}
	newTeam(workers).each(len(g.parts), func(k int, w *scratch) {
		p := &g.parts[k]
		w.links, list.parts[k] = p.sortIntoRows(list.parts[k], w.links), nil
		if w.marks == nil {
			w.marks = make([]int32, nodes)
		}
		p.dropRepeats(w.marks)
		p.links = slices.Clone(p.links)
	})
	g.countLinks()
	return g
}

// sortIntoRows fills the part by a counting sort into a buffer, which it returns.
func (p *part) sortIntoRows(chunks pile, buffer []link) []link {
	// An end in another part goes to a spare last row, which saves a branch.
	first, spare := int32(p.first), uint32(p.len())
	rowOf := func(node int32) uint32 { return min(uint32(node-first), spare) }
	next := make([]int, spare+1)
	for _, chunk := range chunks {
		for _, c := range chunk {
			next[rowOf(c.i)]++
			next[rowOf(c.k)]++
		}
	}
	total := 0
	for k, size := range next {
		p.start[k], next[k] = total, total
		total += size
	}
	buffer = space.Resize(buffer, total)
	for _, chunk := range chunks {
		for _, c := range chunk {
			a, b := rowOf(c.i), rowOf(c.k)
			buffer[next[a]] = link{c.k, c.j}
			next[a]++
			buffer[next[b]] = link{c.i, c.j}
			next[b]++
		}
	}
	p.links = buffer[:p.start[spare]]
	return buffer
}

// dropRepeats keeps each row's first link to a node, unless that link is a loop or 0. It leaves in seenBy the
// last row that linked to each node, counted from 1.
func (p *part) dropRepeats(seenBy []int32) {
	links, kept, from := p.links, 0, 0
	for k := range p.len() {
		mark := int32(p.first + k + 1)
		seenBy[p.first+k] = mark
		for _, l := range links[from:p.start[k+1]] {
			links[kept] = l
			kept += count(seenBy[l.to] != mark) & count(l.j != 0)
			seenBy[l.to] = mark
		}
		from = p.start[k+1]
		p.start[k+1] = kept
	}
	p.links = links[:kept]
}

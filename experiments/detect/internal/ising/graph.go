package ising

import (
	"math"
	"slices"
)

// Balance is a weak repulsion between all nodes of a group: the term −Strength·s_i·s_k for each such pair,
// at a cost that is linear in the nodes. The zero Balance is none.
type Balance struct {
	Strength float32
	Groups   int
	Group    []int32 // of each node
}

type link struct {
	to int32
	j  float32
}

// charge is a node's part in the balance: a node that stands for several counts with their signed number.
type charge struct {
	group  int32
	amount float32
}

// Graph is spins and their couplings. Each coupling is in the rows of both its ends.
type Graph struct {
	start []int // row i is links[start[i]:start[i+1]]
	links []link

	repulsion float32
	groups    int
	charges   []charge // nil without a balance
}

func (g *Graph) len() int { return len(g.start) - 1 }

func (g *Graph) row(i int) []link { return g.links[g.start[i]:g.start[i+1]] }

// size is the cost of a sweep, in links.
func (g *Graph) size() int { return len(g.links) + nodeCost*g.len() }

const nodeCost = 6

// empty returns a graph with g's balance and room for the given rows, which are added with endRow.
func (g *Graph) empty(nodes, links int) *Graph {
	coarse := &Graph{start: make([]int, 1, nodes+1), links: make([]link, 0, links), repulsion: g.repulsion, groups: g.groups}
	if g.charges != nil {
		coarse.charges = make([]charge, nodes)
	}
	return coarse
}

func (g *Graph) endRow() { g.start = append(g.start, len(g.links)) }

// adder sums the links of a row that lead to the same node.
type adder struct{ slot []int32 }

// sum does so in place, and drops links that are negligible or whose end is marked as gone.
func (a adder) sum(row []link) []link {
	kept := int32(0)
	for _, l := range row {
		switch at := a.slot[l.to]; {
		case at > 0:
			row[at-1].j += l.j
		case at == 0:
			row[kept] = l
			kept++
			a.slot[l.to] = kept
		}
	}
	row = row[:kept]
	for _, l := range row {
		a.slot[l.to] = 0
	}
	return slices.DeleteFunc(row, func(l link) bool { return abs(l.j) < negligible })
}

const (
	gone       = -1
	negligible = 1e-4
)

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// flipIf negates x if the lowest bit is set.
func flipIf(x float32, bit int32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ uint32(bit)<<31)
}

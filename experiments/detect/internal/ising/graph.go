package ising

import (
	"math"
	"math/bits"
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
//
// The rows are stored in parts of consecutive nodes, which are the units of parallel work. The parts depend
// only on the number of nodes, so no result depends on the number of workers.
type Graph struct {
	nodes    int
	partBits int // a part has 1<<partBits nodes
	parts    []part
	links    int // in all rows

	// Hub says that a node may be coupled to nearly all others, as one that stands for a field is.
	Hub bool

	repulsion float32
	groups    int
	charges   []charge // nil without a balance

	schedule *schedule // nil until the first sweep
}

// part holds the rows of the nodes from first on. Its row k is links[start[k]:start[k+1]].
type part struct {
	first int
	start []int
	links []link
}

const (
	// leastPartBits makes a part's sweep long enough to be worth a goroutine.
	leastPartBits = 12
	// partCountBits allows 64 parts. More would be thinner than the couplings' range in d = 3.
	partCountBits = 6
)

func partBits(nodes int) int { return max(leastPartBits, bits.Len(uint(nodes))-partCountBits) }

// newGraph returns a graph whose parts are still to be filled.
func newGraph(nodes int) *Graph {
	g := &Graph{nodes: nodes, partBits: partBits(nodes)}
	for first := 0; first < nodes; first += 1 << g.partBits {
		size := min(1<<g.partBits, nodes-first)
		g.parts = append(g.parts, part{first: first, start: make([]int, size+1)})
	}
	return g
}

// coarser returns a graph with g's balance, whose parts and charges are still to be filled.
func (g *Graph) coarser(nodes int) *Graph {
	coarse := newGraph(nodes)
	coarse.Hub, coarse.repulsion, coarse.groups = g.Hub, g.repulsion, g.groups
	if g.charges != nil {
		coarse.charges = make([]charge, nodes)
	}
	return coarse
}

// countLinks ends the filling of the parts.
func (g *Graph) countLinks() {
	g.links = 0
	for _, p := range g.parts {
		g.links += len(p.links)
	}
}

// dropLinks leaves a graph that can only be swept, by the schedule that it has.
func (g *Graph) dropLinks() { g.parts = nil }

func (g *Graph) row(i int32) []link {
	p := &g.parts[i>>g.partBits]
	return p.row(int(i) - p.first)
}

func (p *part) len() int { return len(p.start) - 1 }

func (p *part) row(k int) []link { return p.links[p.start[k]:p.start[k+1]] }

// holds reports whether a node is in the part.
func (p *part) holds(node int32) bool { return uint(int(node)-p.first) < uint(p.len()) }

// readAhead brings the scattered rows of a batch of nodes into the cache, if one starts at k. Its reads overlap, whereas
// work on the rows would wait for each in turn. Inlining would let the compiler drop them.
//
//go:noinline
func readAhead(nodes []int32, k int, rowOf func(int32) []link) (sum int32) { //nolint:unparam // the sum keeps the reads
	const batch = 64
	if k%batch != 0 {
		return 0
	}
	for _, i := range nodes[k:min(k+batch, len(nodes))] {
		if row := rowOf(i); len(row) > 0 {
			sum += row[0].to + row[len(row)-1].to
		}
	}
	return sum
}

// size is the cost of a sweep, in links.
func (g *Graph) size() int { return g.links + nodeCost*g.nodes }

// nodeCost is the measured cost of a node's update beside its links, in links.
const nodeCost = 6

// adder sums the links of a row that lead to the same node. It has an entry for each node, all 0 between calls.
type adder []float32

// negligible is a coupling too weak to keep: it is below the resolution of a sweep.
const negligible = 1e-4

// sum does so in place, and drops the sums that are negligible. It has no branch on the data.
func (a adder) sum(row []link) []link {
	for _, l := range row {
		a[l.to] += l.j
	}
	kept := 0
	for _, l := range row {
		j := a[l.to]
		a[l.to] = 0
		row[kept] = link{l.to, j}
		kept += count(abs(j) >= negligible)
	}
	return row[:kept]
}

// count is 1 for true and 0 for false. It compiles to no branch.
func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// flipIf negates x if the lowest bit is set.
func flipIf(x float32, bit int32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ uint32(bit)<<31)
}

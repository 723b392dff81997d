package detect

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
)

// Grid is the outcome of Sankararaman and Baccelli's Good-Bad-Grid algorithm, with its working.
type Grid struct {
	Result
	// CellSide is the side of the cubes that tile the window, and TotalCells their number.
	CellSide, TotalCells float64
	// Centres holds the centre of each cell that has a node. Empty cells are bad and are not listed.
	Centres space.Cloud
	Good    []bool  // of each listed cell
	CellOf  []int32 // of each node
	// Conflicts counts the pairs of touching good cells whose test disagrees with the labels, which happens when
	// the signs around a ring of good cells multiply to −1.
	Conflicts int
}

const (
	// rangeShare is the share of ∫|f_in − f_out| that lies within the range of an unbounded shape.
	rangeShare = 0.5
	// leastShare is 1 − ε: the share of the mean number of nodes that a good cell holds at least.
	leastShare = 0.5
	// maxTests bounds the pairwise tests, at about an hour of work.
	maxTests = 1e11
)

// GoodBadGrid labels the components of good cells by pairwise tests, and gives all other nodes +1.
func GoodBadGrid(ctx context.Context, in Input) (Result, error) {
	grid, err := NewGrid(ctx, in)
	return grid.Result, err
}

// cellsAlong returns the number of cells along an axis. Their side is at most a quarter of the range R, and
// small enough that the diagonal of a block of 3^d is at most 1.5·R, so that all its pairs share neighbours.
func cellsAlong(m model.Model) float64 {
	w := m.Window
	reach := m.Functions.Info().Extent(w.D, w.Volume(), rangeShare)
	if reach == 0 { // f_in = f_out
		reach = m.Functions.Mean().Extent(w.D, w.Volume(), rangeShare)
	}
	if reach == 0 {
		return 1
	}
	side := min(reach, w.Diameter()) / max(4, 2*math.Sqrt(float64(w.D)))
	return math.Ceil(w.Side / side * (1 - 1e-12)) // a whole number stays as it is, whatever the rounding
}

// NewGrid runs [GoodBadGrid] and keeps its working. It takes the locations as exact.
func NewGrid(ctx context.Context, in Input) (Grid, error) {
	in, err := in.checked("gbg", gridNeeds)
	if err != nil {
		return Grid{}, err
	}
	if _, err := gridBytes(in.model(), in.Lambda, 0); err != nil {
		return Grid{}, err
	}
	w, along := in.Graph.Window, cellsAlong(in.model())
	t := tiling{Grid: Grid{
		Result:     guess(in.Graph.Len()),
		CellSide:   w.Side / along,
		TotalCells: math.Pow(along, float64(w.D)),
	}}
	t.fill(in.Graph.Cloud, along)
	if err := t.connect(ctx); err != nil {
		return Grid{}, err
	}
	neighbours, err := newNeighbourSets(ctx, in.Graph)
	if err != nil {
		return Grid{}, err
	}
	blockDiagonal := min(3*t.CellSide*math.Sqrt(float64(w.D)), w.Diameter())
	t.test = &pairTest{in.Graph.Cloud, NewPairLaw(in.model(), in.Lambda, blockDiagonal), neighbours}
	least := leastShare * in.Lambda * w.Volume() / t.TotalCells
	for cell := range t.Good {
		t.Good[cell] = float64(len(t.nodes.Of(int32(cell)))) >= least && t.consistent(ctx, int32(cell))
	}
	component := t.label()
	if t.Conflicts == 0 && in.LocationNoise == 0 { // otherwise any part of a component may be turned over
		t.trustLargest(component, 1)
	}
	return t.Grid, ctx.Err()
}

// tiling is a Grid under construction.
type tiling struct {
	Grid
	test      *pairTest
	nodes     space.Rows // of each cell
	touching  space.Rows // the cells that share at least a corner with each
	block     []int32
	likeFirst []bool
}

// fill sorts the nodes into cells. Only cells with nodes are stored, since in high d nearly all are empty.
func (t *tiling) fill(c space.Cloud, along float64) {
	centreOf := space.Cloud{Window: c.Window, X: make([]float64, len(c.X))}
	for k, x := range c.X {
		centreOf.X[k] = (min(math.Floor(x/t.CellSide), along-1) + 0.5) * t.CellSide
	}
	nodes := c.All()
	compare := func(a, b int32) int { return slices.Compare(centreOf.At(int(a)), centreOf.At(int(b))) }
	slices.SortFunc(nodes, func(a, b int32) int { return cmp.Or(compare(a, b), cmp.Compare(a, b)) })
	t.CellOf = make([]int32, c.Len())
	t.Centres.Window = c.Window
	var starts []int
	for k, node := range nodes {
		if k == 0 || compare(nodes[k-1], node) != 0 {
			starts = append(starts, k)
			t.Centres.X = append(t.Centres.X, centreOf.At(int(node))...)
		}
		t.CellOf[node] = int32(len(starts) - 1)
	}
	t.nodes = space.Rows{Start: append(starts, c.Len()), J: nodes}
	t.Good = make([]bool, t.Centres.Len())
}

// connect finds the cells that touch.
func (t *tiling) connect(ctx context.Context) error {
	w := t.Centres.Window
	line := space.Window{D: 1, Side: w.Side, Torus: w.Torus}
	var touching []space.Pair
	diagonal := t.CellSide * math.Sqrt(float64(w.D)+0.5) // with room for rounding
	err := visitPairs(ctx, "gbg", t.Centres, diagonal, func(pairs []space.Pair, _ []float64) {
		for _, p := range pairs {
			a, b := t.Centres.At(int(p.I)), t.Centres.At(int(p.J))
			touch := true
			for axis := range a {
				touch = touch && line.Distance2(a[axis:axis+1], b[axis:]) < 2*t.CellSide*t.CellSide
			}
			if touch {
				touching = append(touching, p)
			}
		}
	})
	t.touching = space.Adjacency(t.Centres.Len(), touching)
	return err
}

// consistent reports whether some partition of the cell's block agrees with all its tests. If one does, it
// is the one that the tests with the first node give.
func (t *tiling) consistent(ctx context.Context, cell int32) bool {
	t.block = append(t.block[:0], t.nodes.Of(cell)...)
	t.likeFirst = t.likeFirst[:0]
	for _, other := range t.touching.Of(cell) {
		t.block = append(t.block, t.nodes.Of(other)...)
	}
	for k, node := range t.block {
		t.likeFirst = append(t.likeFirst, t.test.same(node, t.block[0]))
		for m := 1; m < k; m++ {
			if t.test.same(node, t.block[m]) != (t.likeFirst[k] == t.likeFirst[m]) {
				return false
			}
		}
		if ctx.Err() != nil {
			return false
		}
	}
	return true
}

// label passes signs breadth-first between the first nodes of good cells, and from each to its cell. It returns
// each node's component.
func (t *tiling) label() []int32 {
	component := slices.Repeat([]int32{-1}, len(t.Labels))
	follow := func(from, to int32) int8 {
		if t.test.same(from, to) {
			return t.Labels[from]
		}
		return -t.Labels[from]
	}
	var queue []int32
	for seed, good := range t.Good {
		root := t.nodes.Of(int32(seed))[0]
		if !good || component[root] >= 0 {
			continue
		}
		component[root] = root
		queue = append(queue[:0], int32(seed))
		for next := 0; next < len(queue); next++ {
			cell := queue[next]
			first := t.nodes.Of(cell)[0]
			for _, node := range t.nodes.Of(cell) {
				t.Labels[node], component[node] = follow(first, node), root
			}
			for _, other := range t.touching.Of(cell) {
				if !t.Good[other] {
					continue
				}
				node := t.nodes.Of(other)[0]
				if component[node] < 0 {
					t.Labels[node], component[node] = follow(first, node), root
					queue = append(queue, other)
				}
				if cell < other && t.Labels[node] != follow(first, node) {
					t.Conflicts++
				}
			}
		}
	}
	return component
}

func gridBytes(m model.Model, lambda, _ float64) (float64, error) {
	w, along := m.Window, cellsAlong(m)
	nodes, edges := lambda*w.Volume(), m.MeanPairs(m.Functions.Mean(), lambda)
	block := nodes * math.Pow(min(1, 3/along), float64(w.D))
	cells := min(nodes, math.Pow(along, float64(w.D)))
	bytes := 1<<20 + (100+24*float64(w.D))*nodes + 40*edges + 16*cells*min(block, math.Pow(3, float64(w.D)))
	// A block is given up at its first inconsistency, which comes at once unless pairs share many neighbours.
	if tests := cells * block * block / 2; tests > maxTests && edges*edges > nodes*nodes*block {
		return bytes, fmt.Errorf("gbg would need about %.2g pairwise tests, above its limit of %.2g: "+
			"use fewer nodes, or multiscale", tests, maxTests)
	}
	return bytes, checkPairs("gbg", edges)
}

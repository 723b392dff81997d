package ising

import (
	"math"
	"slices"
)

// eliminator sums out spins one at a time. Rows are only appended to, and tidied when they are read.
type eliminator struct {
	rows    [][]link
	charges []charge
	sums    adder
	order   []int32
}

// eliminate sums out the nodes with few neighbours, and returns the graph of the rest.
func (s *solver) eliminate(g *Graph, maxDegree int) (*Graph, stage) {
	e := eliminator{rows: make([][]link, g.len()), charges: slices.Clone(g.charges), sums: adder{make([]int32, g.len())}}
	const spare = 4
	arena := make([]link, len(g.links)+spare*g.len())
	for i := range e.rows {
		room := len(g.row(i)) + spare
		e.rows[i], arena = append(arena[:0:room], g.row(i)...), arena[room:]
	}
	touched := make([]bool, g.len())
	for limit := min(3, maxDegree); limit <= maxDegree && s.ctx.Err() == nil; limit += 1 + limit/4 {
		for pass := 0; pass < 8; pass++ {
			before := len(e.order)
			for i := range e.rows {
				if e.sums.slot[i] == gone {
					continue
				}
				if touched[i] {
					e.rows[i], touched[i] = e.sums.sum(e.rows[i]), false
				}
				if len(e.rows[i]) <= limit && g.len()-len(e.order) > enumerable {
					e.remove(i)
					for _, l := range e.rows[i] {
						touched[l.to] = true
					}
				}
			}
			if len(e.order)-before <= (g.len()-before)/50 {
				break
			}
		}
	}
	return e.finish(g)
}

// remove replaces node i by couplings between its neighbours: the pair terms of ln cosh Σ J_k s_k. They are
// exact for up to three neighbours. With more, the other neighbours act on a pair as Gaussian noise of
// variance v, which is close to heating it by the factor √(1 + πv/2).
func (e *eliminator) remove(i int) {
	row := e.rows[i]
	e.sums.slot[i] = gone
	e.order = append(e.order, int32(i))
	var squares float32
	var strongest link
	for _, l := range row {
		squares += l.j * l.j
		if abs(l.j) > abs(strongest.j) {
			strongest = l
		}
	}
	for k, a := range row {
		for m, b := range row[:k] {
			var j float32
			if len(row) == 3 {
				c := row[3-k-m].j
				j = (lnCosh(a.j+b.j+c) + lnCosh(a.j+b.j-c) - lnCosh(a.j-b.j+c) - lnCosh(a.j-b.j-c)) / 4
			} else {
				rest := max(0, squares-a.j*a.j-b.j*b.j)
				heat := float32(math.Sqrt(float64(1 + math.Pi/2*rest)))
				j = heat * (lnCosh((a.j+b.j)/heat) - lnCosh((a.j-b.j)/heat)) / 2
			}
			if abs(j) > weakestFill || a == strongest || b == strongest {
				e.rows[a.to] = append(e.rows[a.to], link{b.to, j})
				e.rows[b.to] = append(e.rows[b.to], link{a.to, j})
			}
		}
	}
	if e.charges != nil && len(row) > 0 {
		e.charges[strongest.to].absorb(e.charges[i], float32(math.Tanh(float64(strongest.j))))
	}
}

// weakestFill keeps the graph sparse: a weaker new coupling is dropped, unless it is to the strongest neighbour.
const weakestFill = 0.02

// lnCosh returns ln(2 cosh x).
func lnCosh(x float32) float32 {
	x = abs(x)
	if x >= 8 {
		return x
	}
	at := int(x * lnCoshSteps)
	return lnCoshTable[at] + (lnCoshTable[at+1]-lnCoshTable[at])*(x*lnCoshSteps-float32(at))
}

const lnCoshSteps = 128

var lnCoshTable = func() (table [8*lnCoshSteps + 1]float32) {
	for i := range table {
		table[i] = float32(math.Log(2 * math.Cosh(float64(i)/lnCoshSteps)))
	}
	return table
}()

// finish numbers the nodes as a stage needs them, and gathers the rows.
func (e *eliminator) finish(g *Graph) (*Graph, stage) {
	removed := int32(len(e.order))
	place := make([]int32, g.len())
	slices.Reverse(e.order)
	summedLinks, coarseLinks, next := 0, 0, removed
	for k, i := range e.order {
		place[i] = int32(k) << 1
		summedLinks += len(e.rows[i])
	}
	for i := range place {
		if e.sums.slot[i] != gone {
			e.rows[i] = e.sums.sum(e.rows[i])
			place[i], next, coarseLinks = next<<1, next+1, coarseLinks+len(e.rows[i])
		}
	}
	summed, coarse := new(Graph).empty(len(e.order), summedLinks), g.empty(int(next-removed), coarseLinks)
	add := func(to *Graph, row []link, offset int32) {
		for _, l := range row {
			to.links = append(to.links, link{place[l.to]>>1 - offset, l.j})
		}
		to.endRow()
	}
	for _, i := range e.order {
		add(summed, e.rows[i], 0)
	}
	for i, row := range e.rows {
		if e.sums.slot[i] != gone {
			if e.charges != nil {
				coarse.charges[coarse.len()] = e.charges[i]
			}
			add(coarse, row, removed)
		}
	}
	return coarse, stage{summed: summed, place: place}
}

package ising

import (
	"math"
	"slices"
)

// eliminator sums out spins one at a time. Rows are only appended to, and tidied when they are read.
type eliminator struct {
	rows    [][]link
	states  []nodeState
	charges []charge
}

type nodeState uint8

const (
	tidy   nodeState = iota // the row is the graph's own, or has been summed since it last changed
	untidy                  // the row may have repeats, and links to nodes that are gone
	gone
)

// region is a range of nodes in which one worker sums out those with no neighbour outside it.
type region struct {
	from, to int32
	sums     adder
	spare    []link  // room for rows that grow
	order    []int32 // of the nodes that are gone
	keep     int     // the number of nodes that must be left
}

// eliminate sums out the nodes with few neighbours, and returns the graph of the rest.
func (s *solver) eliminate(g *Graph, maxDegree int) (*Graph, stage) {
	e := eliminator{make([][]link, g.nodes), make([]nodeState, g.nodes), slices.Clone(g.charges)}
	s.team.eachPart(g, func(p *part, _ *scratch) {
		links := slices.Clone(p.links)
		for k := range p.len() {
			e.rows[p.first+k] = links[p.start[k]:p.start[k+1]:p.start[k+1]]
		}
	})
	whole := region{to: int32(g.nodes), sums: s.team[0].adder(g.nodes), keep: enumerable}
	if len(g.parts) > 1 {
		orders := make([][]int32, len(g.parts))
		s.team.each(len(g.parts), func(k int, w *scratch) {
			p := &g.parts[k]
			r := region{from: int32(p.first), to: int32(p.first + p.len()), sums: w.adder(g.nodes)}
			e.thin(&r, exactDegree)
			orders[k] = r.order
		})
		whole.order = slices.Concat(orders...)
	}
	for limit := exactDegree; limit <= maxDegree && s.ctx.Err() == nil; limit += 1 + limit/4 {
		e.thin(&whole, limit)
	}
	return s.finish(&e, g, whole.order)
}

// exactDegree is the most neighbours with which a node is summed out exactly.
const exactDegree = 3

// thin sums out the nodes of a region that have at most the given degree, in scans that go on while they remove
// more than one node in 50.
func (e *eliminator) thin(r *region, degree int) {
	const mostScans, worthwhile = 8, 50
	left := func() int { return int(r.to-r.from) - len(r.order) }
	outside := func(l link) bool { return l.to < r.from || l.to >= r.to }
	for range mostScans {
		before := left()
		for i := r.from; i < r.to && left() > r.keep; i++ {
			if e.states[i] == untidy {
				e.tidy(i, r)
			}
			if e.states[i] != gone && len(e.rows[i]) <= degree && !slices.ContainsFunc(e.rows[i], outside) {
				e.remove(i, r)
			}
		}
		if before-left() <= before/worthwhile {
			return
		}
	}
}

// tidy sums a row, and drops its links to the nodes of the region that are gone.
func (e *eliminator) tidy(i int32, r *region) {
	row, kept := e.rows[i], 0
	states := e.states[r.from:r.to]
	for _, l := range row {
		row[kept] = l
		if k := uint(l.to - r.from); k < uint(len(states)) {
			kept -= count(states[k] == gone)
		}
		kept++
	}
	e.rows[i] = r.sums.sum(row[:kept])
	e.states[i] = tidy
}

// extend appends a link to a row, which moves to the region's spare room if it is full.
func (e *eliminator) extend(i int32, l link, r *region) {
	const chunk = 1 << 11 // links that are allocated at a time
	row := e.rows[i]
	if len(row) == cap(row) {
		room := 2*len(row) + exactDegree
		if len(r.spare) < room {
			r.spare = make([]link, max(room, chunk))
		}
		row = append(r.spare[:0:room], row...)
		r.spare = r.spare[room:]
	}
	e.rows[i] = append(row, l)
}

// remove replaces node i by couplings between its neighbours: the pair terms of ln cosh Σ J_k s_k. They are
// exact for up to three neighbours. With more, the other neighbours act on a pair as Gaussian noise of
// variance v, which is close to heating it by the factor √(1 + πv/2).
func (e *eliminator) remove(i int32, r *region) {
	row := e.rows[i]
	e.states[i] = gone
	r.order = append(r.order, i)
	var squares float32
	var strongest link
	for _, l := range row {
		e.states[l.to] = max(e.states[l.to], untidy)
		squares += float32(l.j * l.j)
		if abs(l.j) > abs(strongest.j) {
			strongest = l
		}
	}
	for k, a := range row {
		for m, b := range row[:k] {
			var j float32
			if len(row) == exactDegree {
				c := row[0+1+2-k-m].j
				j = (lnCosh(a.j+b.j+c) + lnCosh(a.j+b.j-c) - lnCosh(a.j-b.j+c) - lnCosh(a.j-b.j-c)) / 4
			} else {
				rest := max(0, squares-float32(a.j*a.j)-float32(b.j*b.j))
				heat := float32(math.Sqrt(float64(1 + float32(math.Pi/2*rest))))
				j = heat * (lnCosh((a.j+b.j)/heat) - lnCosh((a.j-b.j)/heat)) / 2
			}
			if abs(j) > weakestFill || a == strongest || b == strongest {
				e.extend(a.to, link{b.to, j}, r)
				e.extend(b.to, link{a.to, j}, r)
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
	return lnCoshTable[at] + float32((lnCoshTable[at+1]-lnCoshTable[at])*(x*lnCoshSteps-float32(at)))
}

const lnCoshSteps = 128

var lnCoshTable = func() (table [8*lnCoshSteps + 1]float32) {
	for i := range table {
		table[i] = float32(math.Log(2 * math.Cosh(float64(i)/lnCoshSteps)))
	}
	return table
}()

// finish numbers the nodes as a stage needs them, and gathers the rows. The order is that of their removal.
func (s *solver) finish(e *eliminator, g *Graph, order []int32) (*Graph, stage) {
	removed := len(order)
	slices.Reverse(order)
	for i, state := range e.states {
		if state != gone {
			order = append(order, int32(i))
		}
	}
	place := make([]int32, g.nodes)
	for k, i := range order {
		place[i] = int32(k) << 1
	}
	coarse := g.coarser(g.nodes - removed)
	s.team.eachPart(coarse, func(p *part, w *scratch) {
		sums, links := w.adder(coarse.nodes), w.links[:0]
		for k, i := range order[removed+p.first:][:p.len()] {
			end := len(links)
			links = slices.Grow(links, len(e.rows[i]))[:end+len(e.rows[i])]
			for _, l := range e.rows[i] {
				to := place[l.to]>>1 - int32(removed)
				links[end] = link{to, l.j}
				end += count(to >= 0)
			}
			if e.states[i] == untidy {
				end = p.start[k] + len(sums.sum(links[p.start[k]:end]))
			}
			links, p.start[k+1] = links[:end], end
			if e.charges != nil {
				coarse.charges[p.first+k] = e.charges[i]
			}
		}
		p.links, w.links = slices.Clone(links), links
	})
	coarse.countLinks()
	return coarse, stage{summed: e.redraw(order[:removed], place), place: place}
}

// redraw returns the updates that draw the nodes that are gone, in the given order.
func (e *eliminator) redraw(order, place []int32) run {
	quads := 0
	for _, i := range order {
		quads += quadsFor(len(e.rows[i]))
	}
	r := run{updates: make([]update, 0, len(order)), quads: make([]quad, 0, quads)}
	for k, i := range order {
		row := e.rows[i]
		for at, l := range row {
			row[at].to = place[l.to] >> 1
		}
		r.add(int32(k), row)
	}
	return r
}

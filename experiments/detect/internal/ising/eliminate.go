package ising

import "slices"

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

// worthEliminating reports whether enough nodes have few neighbours to pay for a copy of the graph. Those that are
// passed over are merged or summed out in a later round.
func (g *Graph) worthEliminating(maxDegree int) bool {
	const cheapNodes, leastShare = 256, 1.0 / 8
	few := 0
	for _, p := range g.parts {
		for k := range p.len() {
			few += count(p.start[k+1]-p.start[k] <= maxDegree)
		}
	}
	return g.nodes <= cheapNodes || float64(few) >= leastShare*float64(g.nodes)
}

// shrinkingDegree is the most neighbours with which summing a node out is sure to lower a graph's size.
const shrinkingDegree = 4

// eliminate sums out the nodes with few neighbours, and returns the graph of the rest. It uses up g unless maxDegree
// is above shrinkingDegree. The insides of regions come first, at the same time, and then the whole.
func (s *solver) eliminate(g *Graph, maxDegree int) (*Graph, stage) {
	e := eliminator{make([][]link, g.nodes), make([]nodeState, g.nodes), slices.Clone(g.charges)}
	s.team.eachPart(g, func(own *part, _ *scratch) {
		p := *own
		if maxDegree > shrinkingDegree {
			p.links = slices.Clone(p.links)
		}
		for row := range p.len() {
			e.rows[p.first+row] = slices.Clip(p.row(row))
		}
	})
	borders := g.regionBorders()
	orders := make([][]int32, len(borders))
	if len(g.parts) > 1 {
		s.team.each(len(borders)-1, func(k int, w *scratch) {
			orders[k+1] = e.thin(region{from: borders[k], to: borders[k+1], sums: w.adder(g.nodes)}, maxDegree)
		})
	}
	whole := region{to: int32(g.nodes), sums: s.team.workers[0].adder(g.nodes), keep: enumerable}
	for _, order := range orders {
		whole.keep += len(order)
	}
	orders[0] = e.thin(whole, maxDegree)
	return s.finish(&e, g, orders)
}

// exactDegree is the most neighbours with which a node is summed out exactly.
const exactDegree = 3

// thin sums out the nodes of a region that have at most the given degree, lower degrees first. It returns them, the
// last removed first.
func (e *eliminator) thin(r region, maxDegree int) []int32 {
	// A degree is given up once a scan removes at most one node in 50.
	const mostScans, worthwhile = 8, 50
	for degree := exactDegree; degree <= maxDegree; degree += 1 + degree/4 {
		for scan := range mostScans {
			before := r.left()
			e.scan(&r, degree, scan > 0)
			if before-r.left() <= before/worthwhile {
				break
			}
		}
	}
	slices.Reverse(r.order)
	return r.order
}

// scan sums out each node in turn that has at most the given degree, and no neighbour outside the region. If it is
// done again with one degree, it passes over the nodes whose rows have not changed.
func (e *eliminator) scan(r *region, degree int, again bool) {
	outside := func(l link) bool { return l.to < r.from || l.to >= r.to }
	for i := r.from; i < r.to && r.left() > 0; i++ {
		if e.states[i] == untidy {
			e.tidy(i, r)
		} else if again || e.states[i] == gone {
			continue
		}
		if len(e.rows[i]) <= degree && !slices.ContainsFunc(e.rows[i], outside) {
			e.remove(i, r)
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

// finish numbers the nodes as a stage needs them, and gathers the rows. The orders list the nodes that are gone.
func (s *solver) finish(e *eliminator, g *Graph, orders [][]int32) (*Graph, stage) {
	order := make([]int32, 0, g.nodes)
	for _, nodes := range orders {
		order = append(order, nodes...)
	}
	removed := len(order)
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
	summed := make([]run, len(orders))
	s.team.each(len(orders)+len(coarse.parts), func(task int, w *scratch) {
		if task < len(orders) { // these come first, since the first may be the longest task by far
			summed[task] = e.redraw(orders[task], place)
		} else {
			e.gather(coarse, &coarse.parts[task-len(orders)], order[removed:], place, w)
		}
	})
	coarse.countLinks()
	return coarse, stage{summed: summed, place: place}
}

// gather fills a part of the graph of the nodes that are left.
func (e *eliminator) gather(coarse *Graph, p *part, left, place []int32, w *scratch) {
	removed := int32(len(place) - len(left))
	sums, links := w.adder(coarse.nodes), w.links[:0]
	own := left[p.first:][:p.len()]
	for k, i := range own {
		readAhead(own, k, e.row)
		end := len(links)
		links = slices.Grow(links, len(e.rows[i]))[:end+len(e.rows[i])]
		for _, l := range e.rows[i] {
			to := place[l.to]>>1 - removed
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
}

func (e *eliminator) row(i int32) []link { return e.rows[i] }

// redraw returns the updates that draw the nodes that are gone, in the given order.
func (e *eliminator) redraw(order, place []int32) run {
	quads := 0
	for _, i := range order {
		quads += quadsFor(len(e.rows[i]))
	}
	r := run{updates: make([]update, 0, len(order)), quads: make([]quad, 0, quads)}
	for k, i := range order {
		readAhead(order, k, e.row)
		row := e.rows[i]
		for at, l := range row {
			row[at].to = place[l.to] >> 1
		}
		r.add(place[i]>>1, row, false)
	}
	return r
}

package space

import (
	"context"
	"slices"
)

// Source is a set of points that a [Grid] can sort.
type Source interface {
	// Len returns the number of points.
	Len() int
	// Identify writes the identities of the points from first on, as many as ids holds.
	Identify(first int, ids []uint32)
	// Lattice writes the lattice coordinates of some points along the first len(axes) axes.
	Lattice(ids []uint32, axes [][]uint32)
}

// Grid holds points sorted into cells. A node is a place in that order. The zero Grid is ready to use,
// and keeps its buffers from one Sort to the next.
type Grid struct {
	window  Window
	radius  float64
	layout  layout
	ids     []uint32
	lattice []uint32 // axis by axis, each padded so that a vector may read past its end
	start   []uint32 // cell c holds the nodes from start[c] to start[c+1]
	fullest int      // nodes in the fullest cell
	chunk   chunk
	reaches []uint32 // for each chunk, the end of the cells that it and those before it have points in
	found   []int32  // room for a batch of candidates
}

// chunk is a stretch of the source that is small enough to stay in the cache while it is handled.
type chunk struct {
	ids  []uint32
	axes [MaxDim][]uint32
}

const chunkPoints = 1 << 11 // 32 kB in d = 2

// Len returns the number of nodes.
func (g *Grid) Len() int { return len(g.ids) }

// IDs returns each node's identity in the source.
func (g *Grid) IDs() []uint32 { return g.ids }

// Axis returns each node's lattice coordinate along an axis.
func (g *Grid) Axis(axis int) []uint32 { return g.lattice[axis*g.stride():][:g.Len()] }

func (g *Grid) stride() int { return g.Len() + lanes }

// Sort fills the grid with the source's points, ready to list the pairs within radius. It is a counting sort that
// moves only the identities: asking the source for the coordinates again costs less than scattering them.
func (g *Grid) Sort(ctx context.Context, w Window, points Source, radius float64) error {
	nodes := points.Len()
	g.window = w
	g.radius = radius
	g.layout = chooseLayout(w, nodes, radius)
	g.ids = Resize(g.ids, nodes)
	g.lattice = Resize(g.lattice, w.D*g.stride())
	g.start = Resize(g.start, g.layout.count()+2)

	cells := g.Axis(0) // of the points in the source's order, until the coordinates take their place
	if err := g.count(ctx, points, cells); err != nil {
		return err
	}
	if err := g.place(ctx, points, cells); err != nil {
		return err
	}
	axes := make([][]uint32, w.D)
	return g.eachChunk(ctx, func(from, to int) {
		for axis := range axes {
			axes[axis] = g.Axis(axis)[from:to]
		}
		points.Lattice(g.ids[from:to], axes)
	})
}

// count finds the points' cells, and leaves the size of cell c in start[c+2].
//
// Memory comes into the cache much faster in order than at random. So here and in place, each stretch of an array
// is first passed over in order when a chunk reaches it.
func (g *Grid) count(ctx context.Context, points Source, cells []uint32) error {
	g.start[0], g.start[1] = 0, 0
	counts, reached := g.start[2:], uint32(0)
	g.reaches = g.reaches[:0]
	err := g.eachChunk(ctx, func(from, to int) {
		g.findCells(points, from, cells[from:to])
		reach := max(reached, slices.Max(cells[from:to])+1)
		clear(counts[reached:reach])
		countCells(counts, cells[from:to])
		g.reaches, reached = append(g.reaches, reach), reach
	})
	clear(counts[reached:])
	return err
}

// place moves the identities to their cells, and uses up the list of those. Filling cell c advances start[c+1] from
// its first node to its end, which is where the next cell starts.
func (g *Grid) place(ctx context.Context, points Source, cells []uint32) error {
	counts, reached := g.start[2:], uint32(0)
	var total runningTotal
	err := g.eachChunk(ctx, func(from, to int) {
		reach, before := g.reaches[from/chunkPoints], total.nodes
		total.accumulate(counts[reached:reach])
		clear(g.ids[before:total.nodes])
		reached = reach

		ids, places := g.chunk.ids[:to-from], cells[from:to]
		points.Identify(from, ids)
		takePlaces(g.start[1:], places)
		scatter(g.ids, ids, places)
	})
	total.accumulate(counts[reached:])
	g.fullest = int(total.fullest)
	return err
}

// runningTotal sums the sizes of cells.
type runningTotal struct{ nodes, fullest uint32 }

// accumulate replaces each of the next sizes by the total up to it.
func (t *runningTotal) accumulate(counts []uint32) {
	nodes, fullest := t.nodes, t.fullest
	for cell, count := range counts {
		nodes += count
		fullest = max(fullest, count)
		counts[cell] = nodes
	}
	t.nodes, t.fullest = nodes, fullest
}

// eachChunk handles the nodes a chunk at a time, unless the work is cancelled.
func (g *Grid) eachChunk(ctx context.Context, handle func(from, to int)) error {
	for from := 0; from < g.Len(); from += chunkPoints {
		if err := ctx.Err(); err != nil {
			return err
		}
		handle(from, min(from+chunkPoints, g.Len()))
	}
	return nil
}

// findCells writes the cells of the points from first on.
func (g *Grid) findCells(points Source, first int, cells []uint32) {
	c := &g.chunk
	c.ids = Resize(c.ids, len(cells))
	axes := c.axes[:len(g.layout.cells)]
	for axis := range axes {
		axes[axis] = Resize(axes[axis], len(cells))
	}
	points.Identify(first, c.ids)
	points.Lattice(c.ids, axes)
	clear(cells)
	for axis, count := range g.layout.cells {
		refineCells(cells, axes[axis], uint32(count), g.window.CellScale(count))
	}
}

// CellScale returns the s for which a lattice coordinate x lies in cell x·s/2^32 of the given number.
func (w Window) CellScale(cells int) uint64 { return uint64(cells) << (32 - w.LatticeBits()) }

// refineCells cuts each point's cell into count along one more axis; see [Window.CellScale].
func refineCells(cells, coordinates []uint32, count uint32, scale uint64) {
	coordinates = coordinates[:len(cells)]
	for i := refineCellsVector(cells, coordinates, count, scale); i < len(cells); i++ {
		cells[i] = cells[i]*count + uint32(uint64(coordinates[i])*scale>>32)
	}
}

// The next three are not inlined, since their loops would then run short of registers.

//go:noinline
func countCells(counts, cells []uint32) {
	for _, cell := range cells {
		counts[cell]++
	}
}

// takePlaces replaces each cell by its next free place.
//
//go:noinline
func takePlaces(next, cells []uint32) {
	for i, cell := range cells {
		at := next[cell]
		next[cell] = at + 1
		cells[i] = at
	}
}

//go:noinline
func scatter(to, from, places []uint32) {
	for i, value := range from[:len(places)] {
		to[places[i]] = value
	}
}

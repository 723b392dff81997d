package space

import "context"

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
	found   []int32 // room for a batch of candidates
}

// chunk is a stretch of the source that is small enough to stay in the cache while it is handled.
type chunk struct {
	ids    []uint32
	axes   [MaxDim][]uint32 // its own buffers
	sorted [MaxDim][]uint32 // stretches of the grid's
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
	clear(g.start)

	cells := g.Axis(0) // of the points in the source's order, until the coordinates take their place
	counts := g.start[2:]
	err := g.eachChunk(ctx, func(from, to int) {
		g.findCells(points, from, cells[from:to])
		countCells(counts, cells[from:to])
	})
	if err != nil {
		return err
	}
	g.fullest = accumulate(counts)

	var reached uint32
	err = g.eachChunk(ctx, func(from, to int) {
		points.Identify(from, g.chunk.ids[:to-from])
		reached = g.place(cells[from:to], reached)
	})
	if err != nil {
		return err
	}
	return g.eachChunk(ctx, func(from, to int) {
		for axis := range w.D {
			g.chunk.sorted[axis] = g.Axis(axis)[from:to]
		}
		points.Lattice(g.ids[from:to], g.chunk.sorted[:w.D])
	})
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

func countCells(counts, cells []uint32) {
	for _, cell := range cells {
		counts[cell]++
	}
}

// accumulate turns counts into their running totals, and returns the greatest count.
func accumulate(counts []uint32) int {
	var total, fullest uint32
	for cell, count := range counts {
		total += count
		fullest = max(fullest, count)
		counts[cell] = total
	}
	return int(fullest)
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

// place moves the chunk's identities to their cells, which it overwrites. Filling a cell advances start[c+1] from its
// first node to its end, which is where the next cell starts. No node from reached on has been written; it returns
// the new such.
func (g *Grid) place(cells []uint32, reached uint32) uint32 {
	next, places := g.start[1:], cells
	end := reached
	for i, cell := range cells {
		at := next[cell]
		next[cell] = at + 1
		places[i] = at
		end = max(end, at+1)
	}
	// Memory comes into the cache much faster in order than at random, so each new stretch is cleared first.
	clear(g.ids[reached:end])
	scatter(g.ids, g.chunk.ids, places)
	return end
}

// scatter is not inlined, since its loop would then run short of registers.
//
//go:noinline
func scatter(to, from, places []uint32) {
	for i, value := range from[:len(places)] {
		to[places[i]] = value
	}
}

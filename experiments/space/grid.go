package space

import (
	"context"
	"slices"
)

// Source is a set of points that a [Grid] can sort.
type Source interface {
	// Len returns the number of points.
	Len() int
	// Lattice writes the identities of the points from first on, as many as ids holds, and their lattice
	// coordinates along the first len(axes) axes.
	Lattice(first int, ids []uint32, axes [][]uint32)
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
	ids, cells []uint32
	axes       [][]uint32
}

const chunkPoints = 1 << 14 // 256 kB in d = 2

// Len returns the number of nodes.
func (g *Grid) Len() int { return len(g.ids) }

// IDs returns each node's identity in the source.
func (g *Grid) IDs() []uint32 { return g.ids }

// Axis returns each node's lattice coordinate along an axis.
func (g *Grid) Axis(axis int) []uint32 { return g.lattice[axis*g.stride():][:g.Len()] }

func (g *Grid) stride() int { return g.Len() + lanes }

// Sort fills the grid with the source's points, ready to list the pairs within radius. It is a counting
// sort that reads the source twice instead of copying it.
func (g *Grid) Sort(ctx context.Context, w Window, points Source, radius float64) error {
	nodes := points.Len()
	g.window = w
	g.radius = radius
	g.layout = chooseLayout(w, nodes, radius)
	g.ids = Resize(g.ids, nodes)
	g.lattice = Resize(g.lattice, w.D*g.stride())
	g.start = Resize(g.start, g.layout.count()+2)
	clear(g.start)

	counts := g.start[2:]
	for first := 0; first < nodes; first += chunkPoints {
		if err := ctx.Err(); err != nil {
			return err
		}
		g.read(points, first)
		for _, cell := range g.chunk.cells {
			counts[cell]++
		}
	}
	var total, fullest uint32
	for cell, count := range counts {
		total += count
		fullest = max(fullest, count)
		counts[cell] = total
	}
	g.fullest = int(fullest)

	var reached uint32
	for first := 0; first < nodes; first += chunkPoints {
		if err := ctx.Err(); err != nil {
			return err
		}
		if nodes > chunkPoints {
			g.read(points, first)
		}
		reached = g.place(reached)
	}
	return nil
}

// read loads a chunk and finds its points' cells.
func (g *Grid) read(points Source, first int) {
	c := &g.chunk
	size := min(chunkPoints, points.Len()-first)
	c.ids = Resize(c.ids, size)
	c.cells = Resize(c.cells, size)
	c.axes = slices.Grow(c.axes[:0], MaxDim)[:g.window.D]
	for axis := range c.axes {
		c.axes[axis] = Resize(c.axes[axis], size)
	}
	points.Lattice(first, c.ids, c.axes)
	clear(c.cells)
	for axis, count := range g.layout.cells {
		refineCells(c.cells, c.axes[axis], uint32(count), g.window.CellScale(count))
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

// place moves the chunk's points to their cells. Filling a cell advances start[c+1] from its first node
// to its end, which is where the next cell starts. No node from reached on has been written; it returns the new such.
func (g *Grid) place(reached uint32) uint32 {
	next, places := g.start[1:], g.chunk.cells
	end := reached
	for i, cell := range places {
		at := next[cell]
		next[cell] = at + 1
		places[i] = at
		end = max(end, at+1)
	}
	// Memory comes into the cache much faster in order than at random, so each new stretch is cleared first.
	clear(g.ids[reached:end])
	scatter(g.ids, g.chunk.ids, places)
	for axis, coordinates := range g.chunk.axes {
		clear(g.Axis(axis)[reached:end])
		scatter(g.Axis(axis), coordinates, places)
	}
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

package space

import (
	"context"
	"unsafe"
)

// Candidates is a batch of pairs, I[k] < J[k], that may be within a grid's radius. R2 is the squared
// distance in lattice units; its root is off by at most [Window.LatticeError].
type Candidates struct {
	I, J []int32
	R2   []float32
}

// Measure fills in R2 for some pairs of the grid's nodes.
func (g *Grid) Measure(c Candidates) {
	first, second := c.I[:len(c.R2)], c.J[:len(c.R2)]
	clear(c.R2)
	for axis := range g.window.D {
		x := g.Axis(axis)
		for k := range c.R2 {
			gap := float32(int32(x[first[k]] - x[second[k]]))
			c.R2[k] += gap * gap
		}
	}
}

const (
	lanes      = 8    // nodes that one vector compares
	batchPairs = 1024 // a batch is handed over once it has this many, while it is in the first-level cache
)

// rowScan is the state of the search from the nodes of one row. The assembly version reads its fields.
type rowScan struct {
	lattice  []uint32
	start    []uint32
	rows     []uint32 // the first cell of each row to search
	found    Candidates
	stride   int    // of lattice
	rowAxis  int    // offset in lattice of the axis along the rows
	scale    uint64 // see CellScale
	rowCells int
	reach    int
	node     int // next to search from
	end      int
	count    int // of found
	limit    float32
	wraps    bool
}

// Scan hands every pair within the grid's radius to visit, once and by its first node, along with a few just
// beyond it. The batch is valid during the call.
func (g *Grid) Scan(ctx context.Context, visit func(Candidates)) error {
	s := g.newRowScan()
	flush := func() error {
		visit(Candidates{s.found.I[:s.count], s.found.J[:s.count], s.found.R2[:s.count]})
		s.count = 0
		return ctx.Err()
	}
	for row := range g.layout.count() / s.rowCells {
		s.node = int(g.start[row*s.rowCells])
		s.end = int(g.start[(row+1)*s.rowCells])
		if s.node < s.end {
			s.rows = g.layout.laterRows(row, s.wraps, s.rows)
		}
		for s.node < s.end {
			scanRowVector(&s)
			s.portable()
			if s.count < batchPairs {
				continue
			}
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}

func (g *Grid) newRowScan() rowScan {
	w, l := g.window, g.layout
	// A batch overshoots by the pairs of one node at most.
	room := batchPairs + min(g.Len(), g.fullest*(2*l.reach+1)*l.neighbourRows()) + lanes
	g.found = Resize(g.found, 3*room)
	limit := (g.radius + w.LatticeError(g.radius)) / w.LatticeUnit()
	return rowScan{
		lattice:  g.lattice,
		start:    g.start,
		found:    thirds(g.found),
		stride:   g.stride(),
		rowAxis:  (len(l.cells) - 1) * g.stride(),
		scale:    w.CellScale(l.rowCells()),
		rowCells: l.rowCells(),
		reach:    l.reach,
		limit:    float32(limit * limit),
		wraps:    w.Torus,
	}
}

// thirds lays a batch out in one buffer, so that the assembly needs only two registers for it.
func thirds(buffer []int32) Candidates {
	room := len(buffer) / 3
	r2 := unsafe.Slice((*float32)(unsafe.Pointer(&buffer[2*room])), room)
	return Candidates{I: buffer[:room], J: buffer[room : 2*room], R2: r2}
}

// portable searches from one node after another until the row ends or the batch is full.
func (s *rowScan) portable() {
	for ; s.node < s.end && s.count < batchPairs; s.node++ {
		cell := int(uint64(s.lattice[s.rowAxis+s.node]) * s.scale >> 32)
		from, to := cell-s.reach, cell+s.reach+1
		s.searchCells(max(from, 0), min(to, s.rowCells))
		switch {
		case s.wraps && from < 0:
			s.searchCells(from+s.rowCells, s.rowCells)
		case s.wraps && to > s.rowCells:
			s.searchCells(0, to-s.rowCells)
		}
	}
}

// searchCells compares the node with the later nodes in the given cells of each row.
func (s *rowScan) searchCells(from, to int) {
	lattice, node, count := s.lattice, s.node, s.count
	for _, row := range s.rows {
		end := int(s.start[int(row)+to])
		for other := max(int(s.start[int(row)+from]), node+1); other < end; other++ {
			var r2 float32
			for axis := 0; axis < len(lattice); axis += s.stride {
				gap := float32(int32(lattice[axis+node] - lattice[axis+other]))
				r2 += gap * gap
			}
			s.found.I[count], s.found.J[count], s.found.R2[count] = int32(node), int32(other), r2
			if r2 <= s.limit {
				count++
			}
		}
	}
	s.count = count
}

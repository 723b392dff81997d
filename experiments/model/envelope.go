package model

import (
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/space"
)

// The choices in this file decide which random numbers a far pair gets, so changing them needs a new revision of
// every experiment.

// envelope bounds f_in beyond the near radius by a step function of the offset between two nodes' cells.
// Offsets wrap around in a box too, where the wrapped distance is a lower bound of the true one.
type envelope struct {
	cells   int64 // along each axis; odd, so that the offsets are symmetric
	blocks  []block
	ends    []float64 // of each block's stretch of the hazard
	guide   []int32   // the first block that reaches into each equal part of the total hazard
	perPart float64   // parts for each unit of hazard
}

// block is the offsets that lie in a span along every axis.
type block struct {
	start      float64 // of its stretch of the hazard
	perHazard  float64 // offsets for each unit of hazard: −1/ln(1 − ceiling)
	ceiling    float64 // of f_in at these offsets
	lastNumber int64   // offsets − 1
	axes       []span
	offsets    float64
	waste      float64 // the most by which splitting the block can lower offsets·ceiling
}

// span is the offsets o with low ≤ |o| ≤ high.
type span struct{ low, high int32 }

const (
	maxFarCells     = 1 << 40 // keeps an offset's number well inside the precision of a float64
	maxCellsPerAxis = 1 << 30 // keeps a cell wider than a lattice step
	blocksPerAxis   = 256     // splitting stops here, which bounds the set-up
	toleratedWaste  = 1. / 8  // or once the blocks' waste is this share of their draws
	partsPerBlock   = 8       // so that the guide's first guess is nearly always right
	leastCeiling    = 1e-200  // a block under it is never hit, and its hazard would underflow
)

// newEnvelope picks the cell size that needs the fewest draws at a mean degree near the thresholds. Small
// cells are mostly empty, and large ones loosen the bound.
func newEnvelope(m Model, near float64) envelope {
	w := m.Window
	ceiling := connect.Ceiling(m.Functions.In)
	bound := func(r float64) float64 { return ceiling(max(r, near)) }
	nodes := w.Volume() / typicalVolume(m)

	var best envelope
	bestDraws := math.Inf(1)
	for _, perCell := range []float64{4, 1, 1. / 4, 1. / 16} {
		perAxis := math.Pow(min(nodes/perCell, maxFarCells), 1/float64(w.D))
		cells := int64(min(perAxis, maxCellsPerAxis)) | 1
		if cells == best.cells {
			continue
		}
		e := layOut(cells, splitOffsets(w, cells, bound))
		slots := 1 + nodes/math.Pow(float64(cells), float64(w.D))
		if draws := e.total() * slots; draws < bestDraws {
			best, bestDraws = e, draws
		}
	}
	best.makeGuide()
	return best
}

// layOut puts the blocks end to end along the hazard.
func layOut(cells int64, blocks []block) envelope {
	e := envelope{cells: cells}
	e.blocks = slices.DeleteFunc(blocks, func(b block) bool { return b.ceiling < leastCeiling })
	for i := range e.blocks {
		b := &e.blocks[i]
		b.start = e.total()
		b.perHazard = -1 / math.Log1p(-b.ceiling)
		b.lastNumber = int64(b.offsets) - 1
		e.ends = append(e.ends, b.start+b.offsets/b.perHazard)
	}
	return e
}

func (e *envelope) makeGuide() {
	e.perPart = float64(partsPerBlock*len(e.blocks)) / e.total()
	for block, end := range e.ends {
		for len(e.guide) <= int(end*e.perPart) {
			e.guide = append(e.guide, int32(block))
		}
	}
}

// blockAt returns the block that covers a place in the hazard.
func (e *envelope) blockAt(at float64) int32 {
	part := int(at * e.perPart)
	block := len(e.ends) - 1
	if part < len(e.guide) {
		block = int(e.guide[part])
	}
	for e.ends[block] <= at && block+1 < len(e.ends) {
		block++
	}
	return int32(block)
}

// total returns the expected number of draws over all offsets.
func (e *envelope) total() float64 {
	if len(e.ends) == 0 {
		return 0
	}
	return e.ends[len(e.ends)-1]
}

// splitOffsets starts from one block of all offsets, and halves the most wasteful ones round after round.
func splitOffsets(w space.Window, cells int64, bound func(r float64) float64) []block {
	side := max(w.Side/float64(cells)-2*w.LatticeUnit(), 0) // cell borders are rounded to the lattice
	whole := slices.Repeat([]span{{high: int32(cells / 2)}}, w.D)
	blocks := []block{newBlock(whole, side, bound)}
	for len(blocks) < blocksPerAxis*w.D {
		var draws, waste, worst float64
		for _, b := range blocks {
			draws += float64(b.offsets * b.ceiling)
			waste += b.waste
			worst = max(worst, b.waste)
		}
		if waste <= toleratedWaste*draws {
			break
		}
		for i, b := range blocks {
			if b.waste >= worst/2 {
				inner, outer := split(b.axes)
				blocks[i] = newBlock(inner, side, bound)
				blocks = append(blocks, newBlock(outer, side, bound))
			}
		}
	}
	return blocks
}

func newBlock(axes []span, cellSide float64, bound func(r float64) float64) block {
	b := block{axes: axes, offsets: 1}
	var nearest, farthest float64
	for _, s := range axes {
		nearest += gap2(s.low)
		farthest += gap2(s.high)
		b.offsets *= float64(s.choices())
	}
	b.ceiling = bound(cellSide * math.Sqrt(nearest))
	b.waste = b.offsets * (b.ceiling - bound(cellSide*math.Sqrt(farthest)))
	return b
}

// gap2 is the least squared distance, in cell sides, between cells at the given offset along one axis.
func gap2(offset int32) float64 {
	gap := float64(max(offset-1, 0))
	return float64(gap * gap)
}

// split cuts the axis along which the distance varies most, at the geometric mean of its ends.
func split(axes []span) (inner, outer []span) {
	widest := 0
	for axis, s := range axes {
		if s.spread() > axes[widest].spread() {
			widest = axis
		}
	}
	s := axes[widest]
	mean := int32(math.Sqrt(float64(max(s.low, 1)) * float64(s.high)))
	inner, outer = slices.Clone(axes), slices.Clone(axes)
	inner[widest].high = min(mean, s.high-1)
	outer[widest].low = inner[widest].high + 1
	return inner, outer
}

func (s span) spread() float64 { return gap2(s.high) - gap2(s.low) }

// choices returns the number of offsets: each size has two signs, apart from 0.
func (s span) choices() uint64 {
	return 2*uint64(s.high-s.low+1) - bit(s.low == 0)
}

// offset returns the given choice: high, −high, high−1, and so on inwards.
func (s span) offset(choice uint64) int64 {
	size := int64(s.high) - int64(choice/2)
	sign := 1 - 2*int64(choice%2)
	return sign * size
}

package model

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

// The choices in this file decide which random numbers a far pair gets, so changing them needs a new
// [Model.SamplerRevision].

// envelope is the law of the darts that a node throws at one slot of all cells. Their number is Poisson, and each
// takes a uniform entry of the table and a uniform offset in that entry's block. So each offset is hit independently,
// and with at least the chance that f_in gives any far pair there.
type envelope struct {
	cells
	blocks []block
	table  [tableSize]uint16
	atMost []float64             // the distribution function of the number of darts
	fewest [1 << guideBits]int32 // darts, by the leading bits of the word that decides their number
	zoom   float64               // a power of two that takes the greatest chance to between ½ and 1
}

// block is the offsets that agree with first, apart from the free bits.
type block struct {
	first, free offset
	chance      float64 // that an offset is hit
	darts       float64 // the least that the block needs, on average
	waste       float64 // the most by which splitting it can lower that
}

const (
	tableBits      = 13
	guideBits      = 10
	tableSize      = 1 << tableBits
	maxCellBits    = 64 - tableBits // one random word picks an entry and an offset
	maxBitsPerAxis = 30             // leaves a bit of the lattice for the halves of a cell
	blocksPerAxis  = 128            // splitting stops here, which bounds the set-up
	toleratedWaste = 1. / 16        // or once the blocks' waste is this share of their darts
)

// newEnvelope picks the cell size that costs least at a mean degree near the thresholds. Small
// cells are mostly empty, and large ones loosen the bound.
func newEnvelope(m Model, near float64) *envelope {
	w := m.Window
	ceiling := connect.Ceiling(m.Functions.In)
	bound := func(r float64) float64 { return ceiling(max(r-w.LatticeError(r), near)) }
	nodes := w.Volume() / typicalVolume(m)

	e, leastCost := &envelope{}, math.Inf(1)
	const fullest = 2  // nodes in the largest cells that are tried
	const turnCost = 2 // in darts
	most := min(maxCellBits, maxBitsPerAxis*w.D)
	first := bits.Len64(uint64(min(nodes/fullest, math.Ldexp(1, most-1))))
	for cellBits := first; cellBits <= most; cellBits++ {
		c := newCells(w.D, cellBits)
		blocks := splitOffsets(w, c, bound)
		turns := 1 + math.Ldexp(nodes, -cellBits)/2 // of a node
		cost := turns * (turnCost + leastDarts(blocks))
		if cost >= leastCost {
			break
		}
		e.cells, e.blocks, leastCost = c, blocks, cost
	}
	e.tabulate()
	return e
}

func leastDarts(blocks []block) (sum float64) {
	for _, b := range blocks {
		sum += b.darts
	}
	return sum
}

// tabulate gives each block whole entries of the table, and so a little more than the darts it needs.
func (e *envelope) tabulate() {
	e.blocks = slices.DeleteFunc(e.blocks, func(b block) bool { return b.darts == 0 })
	if len(e.blocks) == 0 {
		return
	}
	perEntry := leastDarts(e.blocks) / float64(tableSize-len(e.blocks))
	left, greatest := e.table[:], 0.0
	for i := range e.blocks {
		b := &e.blocks[i]
		entries := int(b.darts/perEntry) + 1
		if i == len(e.blocks)-1 {
			entries = len(left)
		}
		for k := range entries {
			left[k] = uint16(i)
		}
		left = left[entries:]
		b.chance = -math.Expm1(-perEntry * float64(entries) / b.offsets())
		greatest = max(greatest, b.chance)
	}
	e.zoom = math.Ldexp(1, -1-math.Ilogb(greatest))
	e.tabulateCounts(perEntry * tableSize)
}

func (e *envelope) tabulateCounts(mean float64) {
	darts := distuv.Poisson{Lambda: mean}
	for p := 0.0; p < 1; e.atMost = append(e.atMost, p) {
		p = darts.CDF(float64(len(e.atMost)))
	}
	for leading := range e.fewest {
		e.fewest[leading] = int32(sort.SearchFloat64s(e.atMost, float64(leading)/(1<<guideBits)))
	}
}

// count turns a random word into a number of darts.
func (e *envelope) count(word uint64) int {
	darts := int(e.fewest[word>>(64-guideBits)])
	for random.Unit(word) >= e.atMost[darts] {
		darts++
	}
	return darts
}

func (b block) offsets() float64 { return float64(uint64(1) << bits.OnesCount64(b.free)) }

// splitOffsets starts from one block of all offsets, and halves the most wasteful ones round after round.
func splitOffsets(w space.Window, c cells, bound func(r float64) float64) []block {
	// hazard is the mean number of darts that hits an offset often enough. Single precision hides the last bits, in
	// which processors differ.
	hazard := func(ranks offset) float64 {
		exact := -math.Log1p(-bound(w.Side * c.gap(ranks)))
		return float64(float32(exact * (1 + 0x1p-23)))
	}
	newBlock := func(first, free offset) block {
		b := block{first: first, free: free}
		b.darts = b.offsets() * hazard(first)
		b.waste = b.darts - b.offsets()*hazard(first|free)
		return b
	}
	blocks := []block{newBlock(0, 1<<c.bits-1)}
	for len(blocks) < blocksPerAxis*w.D {
		var waste, worst float64
		for _, b := range blocks {
			waste += b.waste
			worst = max(worst, b.waste)
		}
		if waste <= toleratedWaste*leastDarts(blocks) {
			break
		}
		for i, b := range blocks {
			if b.waste >= worst/2 {
				cut := c.widestBit(b)
				blocks[i] = newBlock(b.first, b.free^cut)
				blocks = append(blocks, newBlock(b.first|cut, b.free^cut))
			}
		}
	}
	return blocks
}

// widestBit returns a block's highest free bit on the axis along which the distance varies most.
func (c cells) widestBit(b block) (cut offset) {
	widest := 0.0
	for _, f := range c.fields {
		if spread := f.gap2(b.first|b.free) - f.gap2(b.first); spread > widest {
			widest, cut = spread, 1<<(f.shift+uint(bits.Len64(f.of(b.free)))-1)
		}
	}
	return cut
}

// gap returns the least distance from a node to the cell at an offset, in sides of the window.
func (c cells) gap(ranks offset) float64 {
	sum := 0.0
	for _, f := range c.fields {
		sum += f.gap2(ranks)
	}
	return math.Sqrt(sum)
}

func (f field) gap2(ranks offset) float64 {
	gap := float64(max(f.of(ranks), 1)-1) / float64(uint64(2)<<f.width)
	return float64(gap * gap) // the conversion forbids a fused multiply-add
}

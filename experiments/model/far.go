package model

import (
	"context"
	"math"

	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

// farPairs finds the pairs whose marks are small enough to matter beyond the near radius, without visiting the others.
//
// Each node throws darts at the addresses whose slot is at most its own. Where one hits a node, that pair's mark is
// uniform under the chance of a hit; the other pairs' marks are above it. A pair with equal slots belongs to the node
// in the higher cell. So each pair has one thrower, and its mark does not depend on λ.
//
// Most darts come to nothing. They are handled in batches, a short loop for each step, which spares the processor from
// guessing branches.
type farPairs struct {
	*envelope
	book   addressBook
	turns  []turn
	darts  []dart
	landed []int32 // places among those
	hits   batch
}

// turn is a node's darts at one slot.
type turn struct {
	key          random.Key
	cell, mirror uint64 // of the node's home
	below        uint64 // the cells under this number hold the pairs that belong to the node
	node, slot   int32
	first        int // of its darts in the batch
}

type dart struct {
	word     uint64 // picks its offset
	cell     uint64 // at that offset
	turn     int32
	resident int32 // that it hits, if it hits one
	block    uint16
}

const farBatch = 256 // darts, which then stay in the first-level cache

// draw hands the pairs that are hit to visit, in batches.
func (f *farPairs) draw(ctx context.Context, s *Sampler, visit func(*batch)) error {
	if len(f.blocks) == 0 {
		return nil
	}
	f.book.fill(s, f.cells)
	f.turns = space.Resize(f.turns, farBatch+1)
	f.darts = space.Resize(f.darts, farBatch+len(f.atMost))
	key, ids := s.key.WithText("far"), s.grid.IDs()
	turns, darts := int32(0), 0
	own, lastCell := int32(0), uint64(math.MaxUint64)
	for _, r := range f.book.residents {
		h := &f.book.homes[r.node]
		own = (own + 1) * int32(bit(h.cell == lastCell))
		lastCell = h.cell
		for slot := range own + 1 {
			word := key.At(uint64(slot)<<32 | uint64(ids[r.node]))
			t := &f.turns[turns]
			t.key, t.node, t.slot, t.first = random.Key(word), r.node, slot, darts
			t.cell, t.mirror = h.cell, h.mirror
			t.below = h.cell | -bit(slot < own) // all cells, at a lower slot
			darts += f.count(word)
			turns += int32(bit(darts > t.first)) // the next turn replaces one without darts
			if darts < farBatch {
				continue
			}
			visit(f.throw(s, f.turns[:turns], f.darts[:darts]))
			turns, darts = 0, 0
			if err := ctx.Err(); err != nil {
				return err
			}
		}
	}
	visit(f.throw(s, f.turns[:turns], f.darts[:darts]))
	return ctx.Err()
}

// throw returns the pairs that the darts of some turns hit.
func (f *farPairs) throw(s *Sampler, turns []turn, darts []dart) *batch {
	f.aim(turns, darts)
	f.mark(f.land(darts))
	s.grid.Measure(f.hits.Candidates)
	return &f.hits
}

// aim finds each dart's turn, block and cell.
func (f *farPairs) aim(turns []turn, darts []dart) {
	clear(darts)
	for i := range turns {
		darts[turns[i].first].turn = int32(i)
	}
	current := int32(0)
	for i := range darts {
		d := &darts[i]
		current = max(current, d.turn)
		t := &turns[current]
		d.turn, d.word = current, t.key.At(uint64(i-t.first))
		d.block = f.table[d.word>>maxCellBits]
	}
	cells, blocks := f.cells, f.blocks
	for i := range darts {
		d := &darts[i]
		t, b := &turns[d.turn], &blocks[d.block]
		d.cell = cells.move(t.cell, t.mirror, b.first|d.word&b.free)
	}
}

// land lists the darts that hit a node, if that pair belongs to their thrower.
func (f *farPairs) land(darts []dart) []int32 {
	f.landed = space.Resize(f.landed, len(darts))
	landed, kept := f.landed, uint64(0)
	for i := range darts {
		d := &darts[i]
		t := &f.turns[d.turn]
		first, end := f.book.lookUp(d.cell)
		d.resident = first + t.slot
		landed[kept] = int32(i)
		kept += bit(d.resident < end) & bit(d.cell < t.below)
	}
	return landed[:kept]
}

// mark lists the pairs that the darts hit. The first dart to hit a pair gives it its mark.
func (f *farPairs) mark(landed []int32) {
	hits, kept := &f.hits, 0
	hits.resize(len(landed))
	for _, i := range landed {
		d := &f.darts[i]
		thrower, target := f.turns[d.turn].node, &f.book.residents[d.resident]
		if target.lastThrower == thrower {
			continue
		}
		target.lastThrower = thrower
		mark := f.blocks[d.block].chance * random.Unit(random.Key(d.word).At(1))
		hits.I[kept], hits.J[kept] = min(thrower, target.node), max(thrower, target.node)
		hits.marks[kept] = mark
		hits.leading[kept] = uint32(int64(mark * f.zoom * (1 << 32)))
		kept++
	}
	hits.resize(kept)
}

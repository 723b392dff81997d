package model

import (
	"math/bits"

	"github.com/geosweep/geosweep/experiments/space"
)

// addressBook finds nodes by address: a cell, and a slot that is the node's rank of arrival in that cell. Later
// arrivals change no address.
type addressBook struct {
	homes     []home     // by node
	residents []resident // by bucket, cell and arrival
	start     []int32    // bucket b is residents[start[b]:start[b+1]]
	bits      uint       // of a bucket's number
	shared    bool       // some cells share a bucket, since nodes are few
}

type home struct {
	cell    uint64
	mirror  uint64 // the fields of the axes along which the node is in the upper half of its cell
	arrival float64
}

type resident struct {
	node        int32
	lastThrower int32 // that hit it, or itself
}

// bucketsPerNode keeps memory in step with the nodes. It also fixes the order of a sample's far edges.
const bucketsPerNode = 8

// fill sorts the sampler's nodes into the cells.
func (a *addressBook) fill(s *Sampler, c cells) {
	ids := s.grid.IDs()
	a.homes = space.Resize(a.homes, len(ids))
	for node, id := range ids {
		a.homes[node] = home{arrival: s.points.Arrival(id)}
	}
	for axis, f := range c.fields {
		finer := s.model.Window.LatticeBits() - f.width - 1
		for node, x := range s.grid.Axis(axis) {
			h, half := &a.homes[node], uint64(x)>>(finer%64) // %64 spares each shift a check
			h.cell |= half >> 1 << (f.shift % 64)
			h.mirror |= -(half & 1) & f.mask
		}
	}
	a.bits = min(c.bits, uint(bits.Len(bucketsPerNode*uint(len(ids)))))
	a.shared = c.bits > a.bits
	a.distribute()
	a.sortBuckets(ids)
}

// bucket is a cell's low bits, plus a hash of any others.
func (a *addressBook) bucket(cell uint64) uint64 {
	if !a.shared {
		return cell
	}
	const scramble = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio
	return (cell + (cell>>a.bits)*scramble>>32) & (1<<a.bits - 1)
}

// distribute is a counting sort by bucket. Filling a bucket moves its cursor to the start of the next.
func (a *addressBook) distribute() {
	a.start = space.Resize(a.start, 1<<a.bits+2)
	clear(a.start)
	cursor, counts := a.start[1:], a.start[2:]
	for _, h := range a.homes {
		counts[a.bucket(h.cell)]++
	}
	var total int32
	for bucket, count := range counts {
		total += count
		counts[bucket] = total
	}
	a.residents = space.Resize(a.residents, len(a.homes))
	for node, h := range a.homes {
		next := &cursor[a.bucket(h.cell)]
		a.residents[*next] = resident{int32(node), int32(node)}
		*next++
	}
}

// sortBuckets puts the residents of each bucket in order of address, by insertion.
func (a *addressBook) sortBuckets(ids []uint32) {
	precedes := func(p, q int32) bool {
		g, h := &a.homes[p], &a.homes[q]
		if g.cell != h.cell {
			return g.cell < h.cell
		}
		return g.arrival < h.arrival || g.arrival == h.arrival && ids[p] < ids[q]
	}
	for i, r := range a.residents {
		first := int(a.start[a.bucket(a.homes[r.node].cell)])
		for ; i > first && precedes(r.node, a.residents[i-1].node); i-- {
			a.residents[i] = a.residents[i-1]
		}
		a.residents[i] = r
	}
}

// lookUp returns the stretch of the residents that live in a cell.
func (a *addressBook) lookUp(cell uint64) (first, end int32) {
	bucket := a.bucket(cell)
	first, end = a.start[bucket], a.start[bucket+1]
	for a.shared && first < end && a.homes[a.residents[first].node].cell < cell {
		first++
	}
	for a.shared && first < end && a.homes[a.residents[end-1].node].cell > cell {
		end--
	}
	return first, end
}

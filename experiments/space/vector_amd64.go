//go:build !purego

package space

import (
	"math"

	"github.com/geosweep/geosweep/experiments/internal/simd"
)

// packLanes[mask] lists the set bits of mask, which is the permutation that moves those lanes to the front.
var packLanes [1 << lanes][lanes]uint8

func init() {
	for mask := range packLanes {
		set := packLanes[mask][:0]
		for lane := range uint8(lanes) {
			if mask>>lane&1 == 1 {
				set = append(set, lane)
			}
		}
	}
}

func scanRowVector(s *rowScan) {
	if simd.AVX2 {
		scanRowAVX2(s)
	}
}

// scanRowAVX2 is [rowScan.portable], eight nodes at a time.
//
//go:noescape
func scanRowAVX2(s *rowScan)

func pickVector(pairs []Pair, c Candidates, chosen Subset) (words, count int) {
	words = len(c.I) / wordBits
	if !simd.AVX2 || words == 0 {
		return 0, 0
	}
	return words, pickAVX2(&pairs[0], &c.I[0], &c.J[0], &chosen[0], words*wordBits/lanes)
}

//go:noescape
func pickAVX2(pairs *Pair, first, second *int32, chosen *uint64, vectors int) (count int)

func refineCellsVector(cells, coordinates []uint32, count uint32, scale uint64) (done int) {
	done = len(cells) - len(cells)%lanes
	if !simd.AVX2 || done == 0 || scale > math.MaxUint32 {
		return 0
	}
	refineCellsAVX2(&cells[0], &coordinates[0], done, count, uint32(scale))
	return done
}

//go:noescape
func refineCellsAVX2(cells, coordinates *uint32, points int, count, scale uint32)

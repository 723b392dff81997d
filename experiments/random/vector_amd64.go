//go:build !purego

package random

import "github.com/geosweep/geosweep/experiments/internal/simd"

const lanes = 8

func leadingAtPairsVector(k Key, leading, ids []uint32, first, second []int32) (done int) {
	done = len(leading) - len(leading)%lanes
	if !simd.AVX2 || done == 0 {
		return 0
	}
	leadingAtPairsAVX2(k, &leading[0], &ids[0], &first[0], &second[0], done)
	return done
}

//go:noescape
func leadingAtPairsAVX2(k Key, leading, ids *uint32, first, second *int32, count int)

func fillHalvesVector(c Column, high, low, rows []uint32) (done int) {
	done = len(rows) - len(rows)%lanes
	if !simd.AVX2 || done == 0 {
		return 0
	}
	start := uint64(c.Key) + c.Index*golden
	step := c.Width * golden
	fillHalvesAVX2(start, step, c.StrataBits, &high[0], &low[0], &rows[0], done)
	return done
}

//go:noescape
func fillHalvesAVX2(start, step, strataBits uint64, high, low, rows *uint32, count int)

//go:build !purego

package model

import (
	"github.com/geosweep/geosweep/experiments/internal/simd"
	"github.com/geosweep/geosweep/experiments/space"
)

func lookUpVector(t *table, found *batch, chosen, doubtful space.Subset) (done int) {
	const lanes = 8
	vectors := len(found.R2) / lanes
	if !simd.AVX2 || vectors == 0 {
		return 0
	}
	lookUpAVX2(t, &found.R2[0], &found.leading[0], &chosen[0], &doubtful[0], vectors)
	return vectors * lanes
}

//go:noescape
func lookUpAVX2(t *table, r2 *float32, leading *uint32, chosen, doubtful *uint64, vectors int)

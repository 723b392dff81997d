//go:build !purego

package model

import "github.com/geosweep/geosweep/experiments/internal/simd"

func lookUpVector(b *Band, r2 []float32, leading []uint32) (done int) {
	const lanes = 8
	vectors := len(r2) / lanes
	if !simd.AVX2 || vectors == 0 {
		return 0
	}
	lookUpAVX2(b, &r2[0], &leading[0], vectors)
	return vectors * lanes
}

//go:noescape
func lookUpAVX2(b *Band, r2 *float32, leading *uint32, vectors int)

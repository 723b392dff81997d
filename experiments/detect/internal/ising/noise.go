package ising

import (
	"math"
	"sync"

	"github.com/geosweep/geosweep/experiments/random"
)

// A heat bath sets a spin to +1 if field + T·atanh(U) ≥ 0, for U uniform on (−1, 1). Sweeps do this in 16-bit
// integers. Each row has its own unit, a power of two, and the noise comes from a table for each ratio of the
// temperature T to that unit.
const (
	// stepsPerOctave is the number of tables for each factor of 2 in that ratio.
	stepsPerOctave = 4
	// loudest is the ratio in table 0. Half of its largest noise, 4096·atanh(1 − 1/2048)/2, is under noiseOffset.
	loudest = 1 << 12
	// noiseTables reach down to a ratio at which all noise is under one unit.
	noiseTables = 14 * stepsPerOctave
	// noiseBits makes tables of 4 kB, several of which fit in the first-level cache.
	noiseBits = 11
	// noiseOffset is added to the noise and to the field, so that their sum is never negative, and its top bit is
	// the spin.
	noiseOffset = 1 << 14
)

// noiseTable holds the quantiles of half the noise as little-endian 16-bit numbers, in random order and with the
// first repeated at the end. An update reads one stretch of it from a random place, so each replica on its own sees
// the right law.
type noiseTable [noiseTableBytes]byte

const noiseTableBytes = 2 * (1<<noiseBits + replicas)

var noise = sync.OnceValue(func() *[noiseTables]noiseTable {
	var quantiles []float64
	for _, rank := range random.NewKey(0).WithText("heat bath").Rand().Perm(1 << noiseBits) {
		quantiles = append(quantiles, math.Atanh(float64(2*rank+1-1<<noiseBits)/(1<<noiseBits)))
	}
	quantiles = append(quantiles, quantiles[:replicas]...)
	tables := new([noiseTables]noiseTable)
	for t := range tables {
		ratio := loudest * math.Exp2(-float64(t)/stepsPerOctave)
		for k, quantile := range quantiles {
			value := int(math.Floor(quantile*ratio/2)) + noiseOffset
			tables[t][2*k], tables[t][2*k+1] = byte(value), byte(value>>8)
		}
	}
	return tables
})

// warmthSteps is the number of temperatures through which annealing can pass.
const warmthSteps = 32

// cooling gives a node's temperature from the one at which its annealing starts, both in steps above 1.
type cooling [noiseTables]uint8

// coolings fall linearly in temperature, from the start at warmthSteps to 1 at 0.
var coolings = sync.OnceValue(func() *[warmthSteps + 1]cooling {
	tables := new([warmthSteps + 1]cooling)
	for warmth := range tables {
		for heat := range noiseTables {
			excess := (math.Exp2(float64(heat)/stepsPerOctave) - 1) * float64(warmth) / warmthSteps
			tables[warmth][heat] = uint8(math.Round(stepsPerOctave * math.Log2(1+excess)))
		}
	}
	return tables
})

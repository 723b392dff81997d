package ising

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// enumerable is the number of nodes whose configurations are cheap to list.
const enumerable = 10

// enumerate returns the exact law of a small graph's spins, with the last fixed at −1: entry c is the weight of the
// configuration whose bits are c. Weights are whole numbers, which hides the last bits of the exponential and makes
// their sums exact, so all processors agree.
func (g *Graph) enumerate() []float64 {
	scores := make([]float64, 1<<max(g.nodes-1, 0))
	for c := 1; c < len(scores); c++ {
		i := bits.TrailingZeros(uint(c)) // c is an earlier configuration with spin i turned up
		var field float32
		for _, l := range g.row(int32(i)) {
			field -= flipIf(l.j, int32(c>>l.to))
		}
		for k, other := range g.charges {
			if own := g.charges[i]; k != i && other.group == own.group {
				field += flipIf(float32(g.repulsion*own.amount*other.amount), int32(c>>k))
			}
		}
		scores[c] = scores[c&(c-1)] + 2*float64(field)
	}
	const greatestWeight, lowestScore = 1 << 30, -22 // e^−22·2^30 rounds to 0
	best, law := slices.Max(scores), make([]float64, len(scores))
	for c, score := range scores {
		if score-best > lowestScore {
			law[c] = math.Round(greatestWeight * math.Exp(score-best))
		}
	}
	return law
}

// draw fills the replicas by stratified sampling, each with a random global sign.
func (s *solver) draw(law []float64, nodes int) []uint32 {
	upTo := floats.CumSum(make([]float64, len(law)), law)
	spins, signs := make([]uint32, nodes), uint32(s.random.Uint64())
	for r := range replicas {
		quantile := (float64(r) + s.random.Float64()) / replicas
		c, _ := slices.BinarySearch(upTo, quantile*upTo[len(upTo)-1])
		for i := range spins {
			spins[i] |= uint32(c>>i&1) << r
		}
	}
	for i := range spins {
		spins[i] ^= signs
	}
	return spins
}

// exactNodes is the size up to which a whole input is solved exactly.
const exactNodes = 18

// exact returns the signs of greatest expected overlap, and each node's mean under the global sign that suits
// them. Node i stands for weights[i] spins.
func (g *Graph) exact(weights []float64) (signs, means []float64) {
	law, total := g.enumerate(), floats.Sum(weights)
	leads := make([]float64, len(law)) // Σ weight·s·s′ of two configurations that differ in the bits of c
	overlaps := make([]float64, len(law))
	leads[0], overlaps[0] = total, total
	for c := 1; c < len(leads); c++ {
		leads[c] = leads[c&(c-1)] - 2*weights[bits.TrailingZeros(uint(c))]
		overlaps[c] = math.Abs(leads[c])
	}
	// The expected overlap of every configuration is a convolution over exclusive or.
	floats.Mul(walshTransform(overlaps), walshTransform(slices.Clone(law)))
	best := floats.MaxIdx(walshTransform(overlaps))
	signs, means = make([]float64, g.nodes), make([]float64, g.nodes)
	spin := func(c, i int) int { return 2*(c>>i&1) - 1 }
	normal := floats.Sum(law)
	for i := range signs {
		signs[i] = float64(spin(best, i))
		for c, weight := range law {
			means[i] += weight * float64(cmp.Compare(leads[c^best], 0)*spin(c, i))
		}
		means[i] /= normal
	}
	return signs, means
}

// walshTransform applies the Walsh–Hadamard transform in place.
func walshTransform(x []float64) []float64 {
	for half := 1; half < len(x); half *= 2 {
		for from := 0; from < len(x); from += 2 * half {
			for c := from; c < from+half; c++ {
				x[c], x[c+half] = x[c]+x[c+half], x[c]-x[c+half]
			}
		}
	}
	return x
}

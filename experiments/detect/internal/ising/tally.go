package ising

import (
	"math"
	"math/bits"
	"slices"
)

// tally adds up samples. A sample's global sign means nothing, so each is first turned to agree with the known
// spins or, if there are none, with the signs of the sums so far, as the overlap would.
type tally struct {
	sums    []int32
	samples int
	probes  []int32 // the nodes that decide a sample's sign; a cluster recurs in proportion to its size
	anchor  int32   // the place of a known +1, or −1
}

// maxProbes measures a sample's overlap with the sums to about 1/64.
const maxProbes = 4096

func newTally(nodes int, place []int32, anchor int32) *tally {
	t := &tally{sums: make([]int32, nodes), anchor: anchor}
	for i := 0; i < len(place); i += 1 + len(place)/maxProbes {
		t.probes = append(t.probes, place[i]>>1)
	}
	return t
}

// turn returns the replicas that are to be turned over.
func (t *tally) turn(spins []uint32) (turn uint32) {
	switch {
	case t.anchor >= 0:
		turn = ^spinsAt(spins, t.anchor)
	case t.samples > 0:
		turn = t.opposed(spins, func(i int32) int32 { return t.sums[i] })
	default: // the first samples are turned towards one of them, and then towards their own sum
		turn = t.opposed(spins, func(i int32) int32 { return 2*int32(spins[i]&1) - 1 })
		for range 3 {
			turn = t.opposed(spins, func(i int32) int32 { return sum(spins[i] ^ turn) })
		}
	}
	return turn
}

// count adds the replicas, with some turned over.
func (t *tally) count(workers *team, spins []uint32, turn uint32) {
	workers.eachRange(len(spins), func(from, to int) {
		sums := t.sums[from:to]
		for k, word := range spins[from:to] {
			sums[k] += sum(word ^ turn)
		}
	})
	t.samples += replicas
}

// opposed returns the replicas whose product with the signs of a vector is negative.
func (t *tally) opposed(spins []uint32, vector func(node int32) int32) (turn uint32) {
	const byteOnes = 0x0101_0101_0101_0101
	var against [replicas]int
	for probes := range slices.Chunk(t.probes, math.MaxUint8) {
		var counts [4]uint64 // byte b of word w counts replica w + 8·(b mod 4) + 4·(b div 4)
		for _, i := range probes {
			differ := spins[i] ^ allReplicas*uint32(count(vector(i) >= 0))
			spread := uint64(differ) | uint64(differ>>4)<<32
			counts[0] += spread & byteOnes
			counts[1] += spread >> 1 & byteOnes
			counts[2] += spread >> 2 & byteOnes
			counts[3] += spread >> 3 & byteOnes
		}
		for r := range against {
			against[r] += int(uint8(counts[r%4] >> (r/8*8 + r/4%2*32)))
		}
	}
	for r, n := range against {
		if 2*n > len(t.probes) {
			turn |= 1 << r
		}
	}
	return turn
}

// sum adds a node's spins over the replicas.
func sum(word uint32) int32 { return int32(2*bits.OnesCount32(word) - replicas) }

func (t *tally) mean(node int32) float64 { return float64(t.sums[node]) / float64(max(t.samples, 1)) }

// dispute returns the overlap that is at stake, beyond sampling noise, between the samples of an earlier copy of
// the tally and those since.
func (t *tally) dispute(earlier tally, place []int32) float64 {
	if earlier.samples == 0 {
		return 0
	}
	total, noise := 0.0, 1/math.Sqrt(replicas)
	for _, p := range place {
		before := earlier.mean(p >> 1)
		since := float64(t.sums[p>>1]-earlier.sums[p>>1]) / float64(t.samples-earlier.samples)
		if before*since < 0 {
			total += max(0, min(math.Abs(before), math.Abs(since))-noise)
		}
	}
	return total / float64(len(place))
}

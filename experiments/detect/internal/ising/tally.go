package ising

import (
	"math"
	"math/bits"
)

// tally adds up samples. A sample's global sign means nothing, so each is first turned to agree with the known
// spins or, if there are none, with the signs of the sums so far, as the overlap would.
type tally struct {
	sums    []int32
	samples int
	probes  []link // the nodes that decide a sample's sign; a cluster recurs in proportion to its size
	anchor  int32  // the place of a known +1, or −1
}

const maxProbes = 4096

func newTally(nodes int, place []int32, anchor int32) *tally {
	t := &tally{sums: make([]int32, nodes), anchor: anchor}
	for i := 0; i < len(place); i += 1 + len(place)/maxProbes {
		t.probes = append(t.probes, link{to: place[i] >> 1})
	}
	return t
}

func (t *tally) add(spins []uint32) {
	var turn uint32
	switch {
	case t.anchor >= 0:
		turn = ^spinsAt(spins, t.anchor)
	case t.samples > 0:
		turn = t.opposed(spins, func(i int32) int32 { return t.sums[i] })
	default: // the first samples are turned towards one of them, and then towards their own sum
		turn = t.opposed(spins, func(i int32) int32 { return int32(spins[i]&1)*2 - 1 })
		for range 3 {
			turn = t.opposed(spins, func(i int32) int32 { return sum(spins[i] ^ turn) })
		}
	}
	for i, word := range spins {
		t.sums[i] += sum(word ^ turn)
	}
	t.samples += replicas
}

// opposed returns the replicas whose product with the signs of a vector is negative.
func (t *tally) opposed(spins []uint32, vector func(node int32) int32) (turn uint32) {
	for k, probe := range t.probes {
		t.probes[k].j = float32(vector(probe.to)>>31 | 1)
	}
	all, up := gather(t.probes, spins)
	for r := range replicas {
		if 2*up[r] < all {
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
	total, noise := 0.0, 1/math.Sqrt(replicas)
	for _, p := range place {
		before := earlier.mean(p >> 1)
		if since := float64(t.sums[p>>1]-earlier.sums[p>>1]) / float64(t.samples-earlier.samples); before*since < 0 {
			total += max(0, min(math.Abs(before), math.Abs(since))-noise)
		}
	}
	return total / float64(len(place))
}

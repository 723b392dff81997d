package ising

import (
	"math"
	"sync"

	"github.com/geosweep/geosweep/experiments/random"
)

// replicas is the number of configurations that are simulated side by side. A node's spins in all of them
// are one word, in which a set bit is +1.
const replicas = 32

const noiseBits = 12

// noise holds the quantiles of the variable that a heat bath compares with the field, atanh of a uniform one,
// in random order and with the first repeated at the end. An update reads one stretch of it from a random
// place, so each replica on its own sees the right law.
var noise = sync.OnceValue(func() *[1<<noiseBits + replicas]float32 {
	var table [1<<noiseBits + replicas]float32
	for i, rank := range random.NewKey(0).WithText("heat bath").Rand().Perm(1 << noiseBits) {
		table[i] = float32(math.Atanh((2*float64(rank)+1)/(1<<noiseBits) - 1))
	}
	copy(table[1<<noiseBits:], table[:])
	return &table
})

// bath updates a range of nodes in all replicas. The assembly version knows its layout.
type bath struct {
	start     []int
	links     []link
	spins     []uint32
	heat      []float32 // node i is at temperature 1 + warmth·heat[i]; unused when warmth is 0
	charges   []charge
	totals    [][replicas]float32 // Σ charge·spin of each group
	noise     *[1<<noiseBits + replicas]float32
	state     uint64 // of a linear congruential generator, whose top bits pick the noise
	from, to  int
	warmth    float32
	repulsion float32
	digest    uint64 // of the spins after the last sweep
	frozen    bool
}

// Knuth's MMIX generator.
const (
	multiplier = 6364136223846793005
	increment  = 1442695040888963407
)

// update is the fastest version of [bath.portable] that the processor can run.
var update = (*bath).portable

// portable draws each spin from its law given the others. The conversions forbid fused multiply-adds, so
// that all processors agree.
func (b *bath) portable() {
	for i := b.from; i < b.to; i++ {
		all, up := gather(b.links[b.start[i]:b.start[i+1]], b.spins)
		b.state = b.state*multiplier + increment
		kicks := b.noise[b.state>>(64-noiseBits):][:replicas]
		temperature := float32(1)
		if b.warmth != 0 {
			temperature += float32(b.warmth * b.heat[i])
		}
		var word uint32
		for r := range replicas {
			field := up[r] + up[r] - all
			if b.charges != nil {
				c := b.charges[i]
				b.totals[c.group][r] += flipIf(c.amount, int32(b.spins[i]>>r&1))
				field -= float32(float32(b.repulsion*c.amount) * b.totals[c.group][r])
			}
			word |= math.Float32bits(float32(kicks[r]*temperature)-field) >> 31 << r
		}
		b.spins[i] = word
		if b.charges != nil {
			b.deposit(i)
		}
	}
}

// bitValues holds the bits of each byte as 0 and 1.
var bitValues = func() (table [256][8]float32) {
	for value := range table {
		for bit := range 8 {
			table[value][bit] = float32(value >> bit & 1)
		}
	}
	return table
}()

// gather returns Σ J over the links, and for each replica Σ J over those that end in +1. It takes eight
// replicas at a time, whose sums fit in registers.
func gather(links []link, spins []uint32) (all float32, up [replicas]float32) {
	for _, l := range links {
		all += l.j
	}
	for first := uint(0); first < replicas; first += 8 {
		var s0, s1, s2, s3, s4, s5, s6, s7 float32
		for _, l := range links {
			set := &bitValues[uint8(spins[l.to]>>first)]
			s0, s1, s2, s3 = s0+l.j*set[0], s1+l.j*set[1], s2+l.j*set[2], s3+l.j*set[3]
			s4, s5, s6, s7 = s4+l.j*set[4], s5+l.j*set[5], s6+l.j*set[6], s7+l.j*set[7]
		}
		*(*[8]float32)(up[first:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
	}
	return all, up
}

// deposit adds node i's charge to its group's totals.
func (b *bath) deposit(i int) {
	c := b.charges[i]
	for r := range replicas {
		b.totals[c.group][r] -= flipIf(c.amount, int32(b.spins[i]>>r&1))
	}
}

// newBath prepares to sweep the rows of g, whose links index spins.
func (s *solver) newBath(g *Graph, spins []uint32) *bath {
	b := &bath{start: g.start, links: g.links, spins: spins, noise: noise(), state: s.random.Uint64(), repulsion: g.repulsion}
	if len(g.charges) > 0 {
		b.charges, b.totals = g.charges, make([][replicas]float32, g.groups)
		for i := range g.charges {
			b.deposit(i)
		}
	}
	return b
}

// sweep updates every node, the given number of times. It does nothing once the work is cancelled, or once a
// large graph has come through a sweep with no spin changed in any replica, as it does when the signal is strong.
func (s *solver) sweep(b *bath, times int) {
	const stretch, large, denseDegree = 1 << 12, 1000, 20
	nodes := len(b.start) - 1
	for ; times > 0 && !b.frozen; times-- {
		for b.from = 0; b.from < nodes && s.ctx.Err() == nil; b.from += stretch {
			b.to = min(b.from+stretch, nodes)
			update(b)
		}
		if b.warmth == 0 && nodes >= large && len(b.links) > denseDegree*nodes {
			digest := uint64(1)
			for _, word := range b.spins {
				digest = digest*multiplier + uint64(word)
			}
			b.frozen, b.digest = digest == b.digest, digest
		}
	}
}

// randomSpins returns independent signs.
func (s *solver) randomSpins(nodes int) []uint32 {
	spins := make([]uint32, nodes)
	for i := range spins {
		spins[i] = uint32(s.random.Uint64())
	}
	return spins
}

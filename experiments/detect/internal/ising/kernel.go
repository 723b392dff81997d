package ising

import (
	"encoding/binary"
	"math"
)

// replicas is the number of configurations that are simulated side by side. A node's spins in all of them
// are one word, in which a set bit is +1.
const replicas = 32

// allReplicas is +1 in all of them.
const allReplicas = 1<<replicas - 1

// kernel is the work of one run in all replicas. The assembly versions know its layout.
//
// The fields of a node are summed in 32 lanes of 16 bits. Lanes 4k to 4k+3 are replicas k, k+16, k+8 and k+24,
// an order into which both a vector and a plain word can spread the bits cheaply.
type kernel struct {
	run
	spins   []uint32
	totals  []groupTotal
	noise   *[noiseTables]noiseTable
	cooling *cooling
	state   uint64 // of a linear congruential generator, whose top bits pick the noise
}

// groupTotal is Σ charge·spin of a group. Each half has the even lanes of 16, and then the odd ones.
type groupTotal [replicas]float32

// replicaOfTotal gives the replica of each entry of a groupTotal.
var replicaOfTotal = [replicas]uint8{
	0, 8, 1, 9, 2, 10, 3, 11, 16, 24, 17, 25, 18, 26, 19, 27,
	4, 12, 5, 13, 6, 14, 7, 15, 20, 28, 21, 29, 22, 30, 23, 31,
}

// add adds a node's charge times its spins.
func (t *groupTotal) add(amount float32, spins uint32) {
	signed := [2]float32{-amount, amount}
	for k, replica := range &replicaOfTotal {
		t[k] += signed[spins>>(replica&31)&1]
	}
}

// Knuth's MMIX generator.
const (
	multiplier = 6364136223846793005
	increment  = 1442695040888963407
)

// version is one way to run a kernel. All give the same bits.
type version struct {
	name string
	run  func(*kernel)
}

// versions lists those that the processor can run, the fastest last.
var versions = append([]version{{"portable", (*kernel).portable}}, vectorVersions()...)

// laneOnes has 1 in each of a word's four lanes. As a constant it would be loaded anew for each use.
var laneOnes uint64 = 0x0001_0001_0001_0001

// laneSums holds the 32 lanes, four to a word.
type laneSums [replicas / 4]uint64

// portable draws each spin from its law given the others.
func (k *kernel) portable() {
	quads, ones := k.quads, laneOnes
	for at, u := range k.updates {
		k.state = k.state*multiplier + increment
		table := &k.noise[u.table-k.cooling[u.heat]]
		kicks := (*[2 * replicas]byte)(table[k.state>>(64-noiseBits)*2:])
		var sums laneSums
		sums.gather(quads[:u.quads], k.spins)
		quads = quads[u.quads:]
		bias, tops := uint64(u.bias)*ones, uint64(0)
		for w := range sums {
			sums[w] += bias + binary.LittleEndian.Uint64(kicks[8*w:])
			tops = tops>>1 | sums[w]&(ones<<15) // each lane gathers its eight spins in its high byte
		}
		if k.pushes != nil {
			k.spins[u.node] = k.balanced(&sums, k.pushes[at], k.spins[u.node])
		} else {
			k.spins[u.node] = uint32(tops>>8) | uint32(tops>>32)
		}
	}
}

// gather adds to each lane the couplings to the neighbours that are +1. A negative sum borrows from the next lane,
// which the bias pays back. A loop over the words would take half as long again.
func (sums *laneSums) gather(quads []quad, spins []uint32) {
	ones := laneOnes
	spread := func(word uint32) uint64 { return uint64(word) | uint64(word>>8)<<32 }
	for ; len(quads) > 0; quads = quads[1:] {
		q := &quads[0]
		ja, jb, jc, jd := uint64(q.j[0]), uint64(q.j[1]), uint64(q.j[2]), uint64(q.j[3])
		a, b, c, d := spread(spins[q.to[0]]), spread(spins[q.to[1]]), spread(spins[q.to[2]]), spread(spins[q.to[3]])
		word := func(w int) uint64 { return a>>w&ones*ja + b>>w&ones*jb + c>>w&ones*jc + d>>w&ones*jd }
		sums[0] += word(0)
		sums[1] += word(1)
		sums[2] += word(2)
		sums[3] += word(3)
		sums[4] += word(4)
		sums[5] += word(5)
		sums[6] += word(6)
		sums[7] += word(7)
	}
}

// balanced returns a node's new spins under the balance, and moves its charge from the old ones to them.
func (k *kernel) balanced(sums *laneSums, p push, old uint32) (spins uint32) {
	totals, signed := &k.totals[p.group], [2]float32{-p.amount, p.amount}
	replace := func(total *float32, field uint16, old uint32) uint32 {
		others := *total - signed[old&1]
		// The half makes up for the noise having been rounded down. The conversion forbids a fused multiply-add.
		against := float32(p.gain*others) - (float32(field) - (2*noiseOffset - 0.5))
		spin := math.Float32bits(against) >> 31
		*total = others + signed[spin]
		return spin
	}
	for w, word := range sums {
		at := w&4*4 + w&3*2 // of replica w; see replicaOfTotal
		four := replace(&totals[at], uint16(word), old)
		four |= replace(&totals[at+1], uint16(word>>32), old>>8) << 8
		four |= replace(&totals[at+8], uint16(word>>16), old>>16) << 16
		four |= replace(&totals[at+9], uint16(word>>48), old>>24) << 24
		spins |= four << w
		old >>= 1
	}
	return spins
}

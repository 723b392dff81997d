package harness

import (
	"iter"
	"math/bits"
)

// bitset is a set of trial numbers.
type bitset []uint64

const wordBits = 64

func (b bitset) word(i int) uint64 {
	if i < len(b) {
		return b[i]
	}
	return 0
}

func (b bitset) has(trial int) bool { return b.word(trial/wordBits)&bit(trial) != 0 }

// bit returns a trial's place in its word.
func bit(trial int) uint64 { return 1 << (trial % wordBits) }

func (b *bitset) add(trial int) {
	if missing := trial/wordBits + 1 - len(*b); missing > 0 {
		*b = append(*b, make(bitset, missing)...)
	}
	(*b)[trial/wordBits] |= bit(trial)
}

// below yields the members that are less than limit, in order.
func (b bitset) below(limit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range b {
			for word != 0 {
				trial := wordBits*i + bits.TrailingZeros64(word)
				if trial >= limit || !yield(trial) {
					return
				}
				word &^= bit(trial)
			}
		}
	}
}

package space

import (
	"iter"
	"math/bits"
	"slices"
)

// Subset has a bit for each of a batch's [Candidates]: candidate k is bit k%64 of word k/64.
type Subset []uint64

const wordBits = 64

// Empty returns an empty subset of the given number of candidates, reusing s if it is large enough.
func (s Subset) Empty(candidates int) Subset {
	s = Resize(s, (candidates+wordBits-1)/wordBits)
	clear(s)
	return s
}

// Flip adds or removes candidate k if bit is 1, and does nothing if it is 0.
func (s Subset) Flip(k int, bit uint64) { s[uint(k)/wordBits] ^= bit << (uint(k) % wordBits) }

// All yields the members in ascending order.
func (s Subset) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range s {
			for ; word != 0; word &= word - 1 { // clears the lowest bit
				if !yield(w*wordBits + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Pick appends the chosen candidates to pairs, in order. It needs room for all candidates, and makes it if need be.
func (c Candidates) Pick(pairs []Pair, chosen Subset) []Pair {
	pairs = slices.Grow(pairs, len(c.I))
	room := pairs[len(pairs):cap(pairs)]
	words, count := pickVector(room, c, chosen)
	first, second := c.I[words*wordBits:], c.J[words*wordBits:]
	for k := range chosen[words:].All() {
		room[count] = Pair{first[k], second[k]}
		count++
	}
	return pairs[:len(pairs)+count]
}

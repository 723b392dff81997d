package random

// AtPair returns the word of two numbers, whichever comes first.
func (k Key) AtPair(a, b uint32) uint64 {
	return k.At(uint64(min(a, b))<<32 | uint64(max(a, b)))
}

// LeadingAtPairs sets leading[n] to the high half of k.AtPair(ids[first[n]], ids[second[n]]). The vector version
// does not check the indices.
func (k Key) LeadingAtPairs(leading, ids []uint32, first, second []int32) {
	first, second = first[:len(leading)], second[:len(leading)]
	for n := leadingAtPairsVector(k, leading, ids, first, second); n < len(leading); n++ {
		leading[n] = uint32(k.AtPair(ids[first[n]], ids[second[n]]) >> 32)
	}
}

package stats

import (
	"math"
	"math/big"
	"slices"
)

// The layout of a float64.
const (
	fractionBits = 52
	exponentMask = 1<<11 - 1
	// lowestPower is that of the last bit of the smallest numbers.
	lowestPower = -1074
)

const (
	// digitBits leaves an int64 room for 2³¹ terms, above twice the most trials, so no carry is ever needed.
	digitBits = 32
	digitMask = 1<<digitBits - 1
	// digitsInTerm hold a 53-bit significand at any shift.
	digitsInTerm = 3
)

// exactSum is a sum of finite numbers in fixed point: Σ digits[i]·2^(digitBits·(first+i) + lowestPower). It keeps only
// the digits that its terms have reached, which are rarely more than eight. The zero value is 0.
type exactSum struct {
	first  int
	digits []int64
}

// add runs five times for each stored value, which is why it takes the number apart by its bits.
func (s *exactSum) add(x float64) {
	if x == 0 {
		return
	}
	bits := math.Float64bits(x)
	significand := bits & (1<<fractionBits - 1)
	place := int(bits >> fractionBits & exponentMask) // of the last bit, above lowestPower
	if place > 0 {
		// A normal number has a hidden leading bit, and its exponents start at 1.
		significand |= 1 << fractionBits
		place--
	}
	sign := 1 - 2*int64(bits>>63)
	digit, shift := place/digitBits, uint(place%digitBits)
	if digit < s.first || digit+digitsInTerm > s.first+len(s.digits) {
		s.reach(digit, digit+digitsInTerm)
	}
	digits := s.digits[digit-s.first:][:digitsInTerm]
	upper := significand >> (digitBits - shift)
	digits[0] += sign * int64(significand<<shift&digitMask)
	digits[1] += sign * int64(upper&digitMask)
	digits[2] += sign * int64(upper>>digitBits)
}

// reach makes room for the digits from first to just before end.
func (s *exactSum) reach(first, end int) {
	if len(s.digits) == 0 {
		s.first = first
	}
	below := max(s.first-first, 0)
	above := max(end-s.first-len(s.digits), 0)
	s.digits = slices.Concat(make([]int64, below), s.digits, make([]int64, above))
	s.first -= below
}

func (s *exactSum) merge(other exactSum) {
	if len(other.digits) == 0 {
		return
	}
	s.reach(other.first, other.first+len(other.digits))
	for i, digit := range other.digits {
		s.digits[other.first-s.first+i] += digit
	}
}

func (s exactSum) total() *big.Float {
	var whole, term big.Int
	for _, digit := range slices.Backward(s.digits) {
		whole.Lsh(&whole, digitBits)
		whole.Add(&whole, term.SetInt64(digit))
	}
	total := new(big.Float).SetPrec(exactBits).SetInt(&whole)
	return total.SetMantExp(total, digitBits*s.first+lowestPower)
}

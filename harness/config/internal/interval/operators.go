package interval

import "math"

// Negate bounds −a.
func Negate(a Bound) Bound { return Bound{a.value.negated(), a.slope.negated()} }

// Add bounds a + b.
func Add(a, b Bound) Bound { return Bound{a.value.plus(b.value), a.slope.plus(b.slope)} }

// Subtract bounds a − b.
func Subtract(a, b Bound) Bound { return Add(a, Negate(b)) }

// Multiply bounds a·b.
func Multiply(a, b Bound) Bound {
	return Bound{a.value.times(b.value), a.slope.times(b.value).plus(a.value.times(b.slope))}
}

// Divide bounds a/b.
func Divide(a, b Bound) Bound { return Multiply(a, Pow(b, Constant(-1))) }

// Mod bounds [math.Mod].
func Mod(a, b Bound) Bound { return Subtract(a, Multiply(b, staircase(Divide(a, b), math.Trunc))) }

// Pow bounds a to the power b.
func Pow(a, b Bound) Bound {
	if !b.isConstant() {
		return Exp(Multiply(b, Log(a)))
	}
	exponent := b.value.low
	if exponent < 0 && a.value.low < 0 && a.value.high >= 0 { // a pole
		return Bound{unknown, unknown}
	}
	return a.chain(a.value.power(exponent), a.value.power(exponent-1).scaled(exponent))
}

// Min bounds the lesser of a and b.
func Min(a, b Bound) Bound {
	switch {
	case a.value.high <= b.value.low:
		return a
	case b.value.high <= a.value.low:
		return b
	}
	value := span{min(a.value.low, b.value.low), min(a.value.high, b.value.high)}
	return Bound{value, a.slope.hull(b.slope)}
}

// Max bounds the greater of a and b.
func Max(a, b Bound) Bound { return Negate(Min(Negate(a), Negate(b))) }

// condition bounds a function that is 1 or 0.
func condition(always, never bool) Bound {
	switch {
	case always:
		return Constant(1)
	case never:
		return Constant(0)
	}
	return Bound{span{0, 1}, unknown}
}

// Less bounds a < b.
func Less(a, b Bound) Bound {
	return condition(a.value.high < b.value.low, a.value.low >= b.value.high)
}

// Greater bounds a > b.
func Greater(a, b Bound) Bound { return Less(b, a) }

// AtMost bounds a ≤ b.
func AtMost(a, b Bound) Bound { return Not(Greater(a, b)) }

// AtLeast bounds a ≥ b.
func AtLeast(a, b Bound) Bound { return Not(Less(a, b)) }

// Equal bounds a = b.
func Equal(a, b Bound) Bound { return And(AtMost(a, b), AtLeast(a, b)) }

// Unequal bounds a ≠ b.
func Unequal(a, b Bound) Bound { return Not(Equal(a, b)) }

func (b Bound) isTrue() bool  { return !b.value.holds(0) }
func (b Bound) isFalse() bool { return b.value == zero }

// Not bounds a = 0.
func Not(a Bound) Bound { return condition(a.isFalse(), a.isTrue()) }

// And bounds "neither a nor b is 0".
func And(a, b Bound) Bound { return condition(a.isTrue() && b.isTrue(), a.isFalse() || b.isFalse()) }

// Or bounds "a or b is not 0".
func Or(a, b Bound) Bound { return Not(And(Not(a), Not(b))) }

// Choose bounds test ? a : b.
func Choose(test, a, b Bound) Bound {
	switch {
	case test.isTrue():
		return a
	case test.isFalse():
		return b
	}
	return Bound{a.value.hull(b.value), unknown}
}

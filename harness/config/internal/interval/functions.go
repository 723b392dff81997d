package interval

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Sqrt bounds [math.Sqrt].
func Sqrt(a Bound) Bound { return Pow(a, Constant(0.5)) }

// Cbrt bounds [math.Cbrt].
func Cbrt(a Bound) Bound {
	value := a.value.through(math.Cbrt)
	return a.chain(value, value.power(-2).scaled(1.0/3))
}

// Exp bounds [math.Exp].
func Exp(a Bound) Bound {
	value := a.value.through(math.Exp)
	return a.chain(value, value)
}

// Log bounds [math.Log].
func Log(a Bound) Bound { return a.chain(a.value.through(math.Log), a.value.reciprocal()) }

// Log2 bounds [math.Log2].
func Log2(a Bound) Bound { return Multiply(Log(a), Constant(math.Log2E)) }

// Log10 bounds [math.Log10].
func Log10(a Bound) Bound { return Multiply(Log(a), Constant(math.Log10E)) }

// Abs bounds [math.Abs].
func Abs(a Bound) Bound { return Bound{a.value.abs(), Max(a, Negate(a)).slope} }

// staircase bounds a monotone function that is constant between its jumps.
func staircase(a Bound, f func(float64) float64) Bound {
	value := a.value.through(f)
	if value.width() == 0 {
		return Bound{value, zero}
	}
	return Bound{value, unknown}
}

// Floor bounds [math.Floor].
func Floor(a Bound) Bound { return staircase(a, math.Floor) }

// Ceil bounds [math.Ceil].
func Ceil(a Bound) Bound { return staircase(a, math.Ceil) }

// Round bounds [math.Round].
func Round(a Bound) Bound { return staircase(a, math.Round) }

// Sin bounds [math.Sin].
func Sin(a Bound) Bound { return a.chain(a.value.sin(), a.value.cos()) }

// Cos bounds [math.Cos].
func Cos(a Bound) Bound { return a.chain(a.value.cos(), a.value.sin().negated()) }

// Tan bounds [math.Tan].
func Tan(a Bound) Bound { return Divide(Sin(a), Cos(a)) }

// oneMinusSquare returns 1 − s².
func (s span) oneMinusSquare() span { return one.plus(s.power(2).negated()) }

// Asin bounds [math.Asin].
func Asin(a Bound) Bound {
	return a.chain(a.value.through(math.Asin), a.value.oneMinusSquare().power(-0.5))
}

// Acos bounds [math.Acos].
func Acos(a Bound) Bound { return Subtract(Constant(math.Pi/2), Asin(a)) }

// Atan bounds [math.Atan].
func Atan(a Bound) Bound {
	return a.chain(a.value.through(math.Atan), one.plus(a.value.power(2)).reciprocal())
}

func (s span) sinh() span { return s.through(math.Sinh) }
func (s span) cosh() span { return s.abs().through(math.Cosh) }

// Sinh bounds [math.Sinh].
func Sinh(a Bound) Bound { return a.chain(a.value.sinh(), a.value.cosh()) }

// Cosh bounds [math.Cosh].
func Cosh(a Bound) Bound { return a.chain(a.value.cosh(), a.value.sinh()) }

// Tanh bounds [math.Tanh].
func Tanh(a Bound) Bound {
	value := a.value.through(math.Tanh)
	return a.chain(value, value.oneMinusSquare())
}

// erfSlope returns 2/√π·exp(−s²), the derivative of erf.
func (s span) erfSlope() span { return s.power(2).negated().through(math.Exp).scaled(2 / math.SqrtPi) }

// Erf bounds [math.Erf].
func Erf(a Bound) Bound { return a.chain(a.value.through(math.Erf), a.value.erfSlope()) }

// Erfc bounds [math.Erfc].
func Erfc(a Bound) Bound { return a.chain(a.value.through(math.Erfc), a.value.erfSlope().negated()) }

// gammaTurn is the positive root of the digamma function ψ. Γ falls before it and rises after.
const gammaTurn = 1.4616321449683623

// Gamma bounds [math.Gamma], for positive arguments. Its derivative is Γ·ψ, and ψ rises.
func Gamma(a Bound) Bound {
	if a.value.low <= 0 {
		return Bound{unknown, unknown}
	}
	value := a.value.through(math.Gamma)
	if a.value.holds(gammaTurn) {
		value.low = math.Gamma(gammaTurn)
	}
	return a.chain(value, value.times(a.value.through(mathext.Digamma)))
}

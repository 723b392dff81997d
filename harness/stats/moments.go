// Package stats turns the values of independent trials into a mean with a 95% interval.
//
// Sums are exact, so an estimate does not depend on the order in which its values arrived, and they take
// constant memory however many trials there are.
package stats

import (
	"math"
	"math/big"
)

// maxValue keeps sums of cubes finite.
const maxValue = 1e90

// Moments accumulates values. The zero value is empty.
type Moments struct {
	count, zeros        int
	sum, squares, cubes exactSum
	least, greatest     extreme
}

// extreme is the least or the greatest value, and how many values equal it.
type extreme struct {
	value float64
	count int
}

// include takes in the same extreme of other values. Beyond says whether that lies further out.
func (e *extreme) include(other extreme, beyond bool) {
	switch {
	case e.count == 0 || beyond:
		*e = other
	case other.value == e.value:
		e.count += other.count
	}
}

// Add includes a value. NaN and infinities stand for "undefined in this trial" and are left out.
func (m *Moments) Add(x float64) {
	if math.IsNaN(x) || math.Abs(x) > maxValue {
		return
	}
	m.count++
	if x == 0 {
		m.zeros++
	}
	m.least.include(extreme{x, 1}, x < m.least.value)
	m.greatest.include(extreme{x, 1}, x > m.greatest.value)

	// A fused multiply-add gives the rounding error of a product. The conversions forbid any other fusing.
	square := float64(x * x)
	squareError := math.FMA(x, x, -square)
	cube := float64(square * x)
	cubeError := math.FMA(squareError, x, math.FMA(square, x, -cube)) // leaves the cube right to 31 digits
	m.sum.add(x)
	m.squares.add(square)
	m.squares.add(squareError)
	m.cubes.add(cube)
	m.cubes.add(cubeError)
}

// Merge includes all the values of other.
func (m *Moments) Merge(other Moments) {
	if other.count == 0 {
		return
	}
	m.count += other.count
	m.zeros += other.zeros
	m.least.include(other.least, other.least.value < m.least.value)
	m.greatest.include(other.greatest, other.greatest.value > m.greatest.value)
	m.sum.merge(other.sum)
	m.squares.merge(other.squares)
	m.cubes.merge(other.cubes)
}

// shape describes the law of a mean.
type shape struct {
	mean, stderr float64
	// skewness is Σd³/(Σd²)^1.5 over the deviations d from the mean: the values' own skewness over √n. It nears ±1
	// when one value makes all the variance.
	skewness float64
}

// shape needs at least one value. The standard error of a single one is NaN.
func (m Moments) shape() shape {
	n := float64(m.count)
	sum, squares := m.sum.total(), m.squares.total()
	sumSquared := product(sum, sum)

	// second = nΣd² = nΣx² − (Σx)²
	second := product(big.NewFloat(n), squares)
	second.Sub(second, sumSquared)

	// third = n²Σd³ = n²Σx³ − Σx·(3·second + (Σx)²)
	factor := product(big.NewFloat(3), second)
	factor.Add(factor, sumSquared)
	third := product(big.NewFloat(n), product(big.NewFloat(n), m.cubes.total()))
	third.Sub(third, product(sum, factor))

	spread := max(rounded(second), 0) // squares that underflow can leave it below 0
	s := shape{mean: rounded(sum) / n, stderr: math.Sqrt(spread/(n-1)) / n}
	if spread > 0 {
		skewness := rounded(third) / spread / math.Sqrt(n*spread)
		s.skewness = min(max(skewness, -1), 1)
	}
	return s
}

// exactBits holds the cube of any sum of doubles, whose bits span at most 2200 places.
const exactBits = 3 * 2200

func product(x, y *big.Float) *big.Float { return new(big.Float).SetPrec(exactBits).Mul(x, y) }

func rounded(x *big.Float) float64 {
	nearest, _ := x.Float64()
	return nearest
}

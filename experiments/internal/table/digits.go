package table

import (
	"math"
	"strconv"
	"strings"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/harness/number"
)

// Figure is a number as it is printed, in ASCII: (Value ± Error) × 10^Power.
type Figure struct {
	Value string // empty if there is none, or "inf"
	Error string // empty if the value is exact, or has Low and High
	// Low and High are the ends of an interval that is too lopsided for an Error.
	Low, High string
	Power     int
}

const infinite = "inf"

// Round gives a threshold the digits that its interval supports. The printed interval holds the true one, and an
// exact bound is rounded to its safe side.
func Round(t ladder.Threshold) Figure {
	switch {
	case !t.Decided():
		return Figure{}
	case math.IsInf(t.Value, 1):
		return Figure{Value: infinite}
	case t.Value == 0:
		return Figure{Value: "0"}
	}
	var f Figure
	if t.Value >= 1e6 || t.Value < 1e-4 { // more zeros are hard to count
		f.Power = leadingPower(t.Value)
	}
	unit := math.Pow10(f.Power)
	if t.HasInterval() {
		f.setInterval(t.Value/unit, t.Low/unit, t.High/unit)
	} else {
		f.setExact(t.Value/unit, t.Kind)
	}
	return f
}

// leadingPower is the power of ten of a positive number's first digit.
func leadingPower(x float64) int { return int(math.Floor(math.Log10(x))) }

// fixed writes x with its last digit at the given power of ten.
func fixed(x float64, last int, round func(float64) float64) string {
	if math.IsInf(x, 1) {
		return infinite
	}
	const reliable = 12 // digits: beyond them 0.1 + 0.2 would round up to 0.31
	step := math.Pow10(last)
	return strconv.FormatFloat(round(number.Round(x/step, reliable))*step, 'f', max(0, -last), 64)
}

func (f *Figure) setExact(value float64, kind string) {
	const digits = 4
	round := math.Round
	switch kind {
	case ladder.Lower:
		round = math.Floor
	case ladder.Upper:
		round = math.Ceil
	}
	last := leadingPower(value) - digits + 1
	f.Value = fixed(value, last, round)
	if printed, _ := strconv.ParseFloat(f.Value, 64); printed == value && last < 0 {
		f.Value = strings.TrimSuffix(strings.TrimRight(f.Value, "0"), ".")
	}
}

func (f *Figure) setInterval(value, low, high float64) {
	const (
		mostRelativeError = 0.25 // beyond it, value ± error would claim much that the interval excludes
		mostDigits        = 8
	)
	half := max(value-low, high-value)
	if half > mostRelativeError*value {
		last := leadingPower(value) - 1
		f.Value = fixed(value, last, math.Round)
		f.Low = fixed(low, last, math.Floor)
		f.High = fixed(high, last, math.Ceil)
		return
	}
	// The error gets two digits if it starts with 1 or 2, where one would change it by up to a half.
	last := max(leadingPower(half/3), leadingPower(value)-mostDigits)
	f.Value = fixed(value, last, math.Round)
	printed, _ := strconv.ParseFloat(f.Value, 64)
	f.Error = fixed(max(printed-low, high-printed), last, math.Ceil)
}

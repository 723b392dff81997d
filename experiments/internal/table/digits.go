package table

import (
	"cmp"
	"fmt"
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

const (
	infinite = "inf"
	reliable = 12 // digits: beyond them 0.1 + 0.2 would round up to 0.31
)

// Round gives a threshold the digits that its interval supports. The printed interval holds the true one, and an
// exact bound is rounded to its safe side.
func Round(t ladder.Threshold) Figure {
	const (
		digits, mostDigits = 4, 8
		mostRelativeError  = 0.25 // beyond it, value ± error would claim much that the interval excludes
	)
	if !t.HasInterval() || t.Value == 0 || math.IsInf(t.Value, 1) || !t.Decided() {
		return exact(t.Value, t.Kind, digits)
	}
	f, unit := scaledFor(t.Value)
	value, low, high := t.Value/unit, t.Low/unit, t.High/unit
	if half := max(value-low, high-value); half > mostRelativeError*value {
		f.setEnds(value, low, high, leadingPower(value)-1)
	} else { // the error gets two digits if it starts with 1 or 2, where one would change it by up to a half
		f.setError(value, low, high, max(leadingPower(half/3), leadingPower(value)-mostDigits))
	}
	return f
}

// scaledFor returns a figure with the Power that suits a positive number.
func scaledFor(size float64) (f Figure, unit float64) {
	if size >= 1e6 || size < 1e-4 { // more zeros are hard to count
		f.Power = leadingPower(size)
	}
	return f, math.Pow10(f.Power)
}

// exact rounds a number without an interval, to its safe side if it is of a kind that has one.
func exact(value float64, kind string, digits int) Figure {
	switch {
	case math.IsNaN(value):
		return Figure{}
	case math.IsInf(value, 1):
		return Figure{Value: infinite}
	case value == 0:
		return Figure{Value: "0"}
	}
	f, unit := scaledFor(math.Abs(value))
	value /= unit
	round := math.Round
	switch kind {
	case ladder.Lower:
		round = math.Floor
	case ladder.Upper:
		round = math.Ceil
	}
	last := leadingPower(math.Abs(value)) - digits + 1
	f.Value = fixed(value, last, round)
	if printed, _ := strconv.ParseFloat(f.Value, 64); printed == number.Round(value, reliable) && last < 0 {
		f.Value = strings.TrimSuffix(strings.TrimRight(f.Value, "0"), ".")
	}
	return f
}

// MeanCell gives a mean the digits that its interval supports. It may have any sign, and the interval may be NaN.
func MeanCell(mean, low, high float64) Cell {
	const digits, mostSkew = 4, 1.5 // the ratio of the interval's sides up to which ± is a fair summary
	c := Cell{Value: mean, Low: low, High: high, Uncertain: !math.IsNaN(low), N: math.NaN()}
	short, long := min(mean-low, high-mean), max(mean-low, high-mean)
	if math.IsNaN(long) || long == 0 {
		c.Figure = exact(mean, "", digits)
		return c
	}
	if math.IsInf(long, 1) {
		long = cmp.Or(math.Abs(mean), 1)
	}
	f, unit := scaledFor(max(math.Abs(mean), long))
	if high-low < (1+mostSkew)*short {
		f.setError(mean/unit, low/unit, high/unit, leadingPower(long/unit/3))
	} else {
		f.setEnds(mean/unit, low/unit, high/unit, leadingPower(long/unit/10))
	}
	c.Figure = f
	return c
}

// leadingPower is the power of ten of a positive number's first digit.
func leadingPower(x float64) int { return int(math.Floor(math.Log10(x))) }

// fixed writes x with its last digit at the given power of ten.
func fixed(x float64, last int, round func(float64) float64) string {
	if math.IsInf(x, 0) {
		return strings.TrimPrefix(strings.ToLower(fmt.Sprint(x)), "+")
	}
	step := math.Pow10(last)
	rounded := round(number.Round(x/step, reliable))*step + 0 // −0 becomes 0
	return strconv.FormatFloat(rounded, 'f', max(0, -last), 64)
}

func (f *Figure) setEnds(value, low, high float64, last int) {
	f.Value = fixed(value, last, math.Round)
	f.Low = fixed(low, last, math.Floor)
	f.High = fixed(high, last, math.Ceil)
}

func (f *Figure) setError(value, low, high float64, last int) {
	f.Value = fixed(value, last, math.Round)
	printed, _ := strconv.ParseFloat(f.Value, 64)
	f.Error = fixed(max(printed-low, high-printed), last, math.Ceil)
}

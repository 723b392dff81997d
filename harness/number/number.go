// Package number holds the small formulas that several layers need: rounding to significant digits, Wilson's
// interval, and selection by rank. It imports nothing of this module, so every package may use it.
package number

import "strconv"

// Round returns the float64 nearest to x written with the given number of significant decimal digits, which must be
// at least 1. Infinities and NaN stay as they are.
func Round(x float64, digits int) float64 {
	// The text always parses. Rounding up from the largest float64 gives an infinity.
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return rounded
}

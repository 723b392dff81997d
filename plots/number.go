package plots

import (
	"math"
	"strconv"
	"strings"

	"github.com/geosweep/geosweep/harness/number"
)

// Number writes a value for a label, with up to six significant digits: 0.25, 4000, 2×10⁶, ∞.
func Number(v float64) string { return Rounded(v, 6) }

// Rounded is [Number] with up to the given number of significant digits, which must be at least 1.
func Rounded(v float64, digits int) string {
	switch {
	case math.IsInf(v, 1):
		return "∞"
	case math.IsInf(v, -1):
		return "−∞"
	case needsExponent(math.Abs(v)):
		return scientific(v, digits)
	}
	return withMinus(strconv.FormatFloat(number.Round(v, digits), 'f', -1, 64))
}

// needsExponent reports whether a number of this size has too many zeros to count.
func needsExponent(size float64) bool { return size >= 1e6 || size < 1e-4 }

var superscript = strings.NewReplacer(
	"-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

func scientific(v float64, digits int) string {
	if v == 0 {
		return "0"
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(number.Round(v, digits), 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent) // FormatFloat wrote it
	text := "10" + superscript.Replace(strconv.Itoa(power))
	if mantissa == "1" {
		return text
	}
	return withMinus(mantissa) + "×" + text
}

func withMinus(number string) string { return strings.Replace(number, "-", "−", 1) }

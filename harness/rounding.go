package harness

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/geosweep/geosweep/harness/number"
)

// Processors round exponentials and sums of products differently, so one config can give each its own last digits
// of a parameter or of λ. This file says when two numbers, identities or plans are the same but for that.
const (
	// roundingError is ten times the relative step of the coarsest computed numbers, which have 12 digits.
	roundingError = 1e-10
	// stableDigits come out the same on all processors, but for about one number in ten million.
	stableDigits = 8
)

var numberInText = regexp.MustCompile(`\d+(\.\d+)?(e[-+]\d+)?`)

func nearlyEqual(x, y float64) bool {
	return math.Abs(x-y) <= roundingError*max(math.Abs(x), math.Abs(y))
}

// StableText rounds the numbers in a text to the digits on which processors agree. Whole numbers, such as seeds,
// stay as they are.
func StableText(text string) string {
	if !hasLongNumber(text) {
		return text
	}
	return numberInText.ReplaceAllStringFunc(text, func(digits string) string {
		x, err := strconv.ParseFloat(digits, 64)
		if err != nil || !strings.Contains(digits, ".") || number.Round(x, stableDigits) == x {
			return digits
		}
		return fmt.Sprint(number.Round(x, stableDigits))
	})
}

// hasLongNumber spares most texts the regular expression, which would take seconds for a large plan.
func hasLongNumber(text string) bool {
	run := 0
	for _, c := range []byte(text) {
		run++
		if c != '.' && (c < '0' || c > '9') {
			run = 0
		}
		if run > stableDigits {
			return true
		}
	}
	return false
}

// sameButForRounding reports whether two texts differ only in the last digits of their numbers.
func sameButForRounding(a, b string) bool {
	if StableText(a) != StableText(b) {
		return false
	}
	inA, inB := numberInText.FindAllString(a, -1), numberInText.FindAllString(b, -1)
	if len(inA) != len(inB) {
		return false
	}
	for i := range inA {
		x, _ := strconv.ParseFloat(inA[i], 64)
		y, _ := strconv.ParseFloat(inB[i], 64)
		if inA[i] != inB[i] && !nearlyEqual(x, y) {
			return false
		}
	}
	return true
}

// Precedes reports whether q has p's cells but for rounding, and p's digits sort first. A merge that keeps the first
// of such plans gives the same tables in any order.
func (p *Plan) Precedes(q *Plan) bool {
	own, ownErr := json.Marshal(Plan{Cells: p.Cells, Precision: p.Precision})
	other, otherErr := json.Marshal(Plan{Cells: q.Cells, Precision: q.Precision})
	if ownErr != nil || otherErr != nil {
		return false
	}
	return string(own) < string(other) && sameButForRounding(string(own), string(other))
}

// Package sheet keeps text from being run as a formula when a spreadsheet opens a CSV file. It imports nothing of
// this module, so every package may use it.
package sheet

import (
	"regexp"
	"unicode"
	"unicode/utf8"
)

var (
	// A formula starts with one of =+-@, or with their full-width forms in East Asian locales. Importers may trim
	// the space before it, and some treat a leading tab or line end as the start of a new cell.
	formulaStart = regexp.MustCompile(`^[\s\pZ]*[=+\-@＝＋－＠\t\r\n]`)
	signedNumber = regexp.MustCompile(`^ *[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)? *$`)
)

// IsFormula reports whether a spreadsheet might run the text. A decimal number with a sign is no formula.
func IsFormula(text string) bool {
	if first, _ := utf8.DecodeRuneInString(text); unicode.IsLetter(first) || unicode.IsDigit(first) {
		return false // which the patterns would take ten times as long to say
	}
	return formulaStart.MatchString(text) && !signedNumber.MatchString(text)
}

// Text returns the text for a CSV cell: with an apostrophe before it if it [IsFormula], and otherwise as it is.
func Text(text string) string {
	if IsFormula(text) {
		return "'" + text
	}
	return text
}

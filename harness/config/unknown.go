package config

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestName is the most characters of a name that are compared or shown.
const longestName = 80

// Unknown returns the error for a name that is none of the valid ones. It lists those, and suggests one if it is near.
func Unknown(what, name string, valid []string) error {
	name = fmt.Sprintf("%.*s", longestName, name)
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %q: there are none here", what, name)
	}
	for _, candidate := range valid {
		if strings.EqualFold(candidate, name) {
			return fmt.Errorf("unknown %s %q: letter case matters, so write %q", what, name, candidate)
		}
	}
	choices := strings.Join(valid, ", ")
	if suggestion, found := nearest(name, valid); found {
		return fmt.Errorf("unknown %s %q: did you mean %q? The choices are %s", what, name, suggestion, choices)
	}
	return fmt.Errorf("unknown %s %q: the choices are %s", what, name, choices)
}

// spelling removes what differs between ways to write one name, such as lambda_0, λ0 and λ₀.
var spelling = strings.NewReplacer("_", "", "-", "", " ", "", "λ", "lambda", "π", "pi", "₀", "0", "₁", "1")

// nearest returns the valid name that is the fewest edits away, among those that the name may be a slip for.
func nearest(name string, valid []string) (suggestion string, found bool) {
	typed := spelling.Replace(strings.ToLower(name))
	fewest := math.MaxInt
	for _, candidate := range valid {
		meant := spelling.Replace(strings.ToLower(candidate))
		edits := levenshtein.ComputeDistance(typed, meant)
		if sortedLetters(typed) == sortedLetters(meant) {
			edits = min(edits, 1) // swapped letters are one slip
		}
		if edits < fewest && mayBeSlip(typed, meant, edits) {
			suggestion, fewest = candidate, edits
		}
	}
	return suggestion, suggestion != ""
}

// mayBeSlip reports whether at most a third of the letters differ, or one name is a telling part of the other.
func mayBeSlip(typed, meant string, edits int) bool {
	const shortestPart = 3
	if 3*edits <= max(len(typed), len(meant)) {
		return true
	}
	if min(len(typed), len(meant)) < shortestPart {
		return false
	}
	return strings.Contains(meant, typed) || strings.HasPrefix(typed, meant)
}

func sortedLetters(name string) string {
	letters := []rune(name)
	slices.Sort(letters)
	return string(letters)
}

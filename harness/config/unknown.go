package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestName is the most characters of a name that are compared or shown.
const longestName = 80

// Unknown returns the error for a name that is none of the valid ones. It lists those, and suggests the nearest if
// at most half its letters differ.
func Unknown(what, name string, valid []string) error {
	name = fmt.Sprintf("%.*s", longestName, name)
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %q: there are none here", what, name)
	}
	edits := func(other string) int {
		return levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(other))
	}
	nearest := slices.MinFunc(valid, func(a, b string) int { return edits(a) - edits(b) })
	choices := strings.Join(valid, ", ")
	switch {
	case edits(nearest) == 0:
		return fmt.Errorf("unknown %s %q: letter case matters, so write %q", what, name, nearest)
	case 2*edits(nearest) <= max(len(name), len(nearest)):
		return fmt.Errorf("unknown %s %q: did you mean %q? The choices are %s", what, name, nearest, choices)
	}
	return fmt.Errorf("unknown %s %q: the choices are %s", what, name, choices)
}

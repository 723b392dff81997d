package config

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown returns the error for a name that is none of the valid ones, with the nearest of those.
func Unknown(what, name string, valid []string) error {
	const longest = 80
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %.*q: there are none here", what, longest, name)
	}
	lower := strings.ToLower(name[:min(len(name), longest)])
	nearest, least := "", 0
	for i, candidate := range valid {
		folded := strings.ToLower(candidate)
		distance := 2 * levenshtein.ComputeDistance(lower, folded)
		if min(len(lower), len(folded)) > 2 && (strings.HasPrefix(folded, lower) || strings.HasPrefix(lower, folded)) {
			distance = min(distance, 3)
		}
		if i == 0 || distance < least {
			nearest, least = candidate, distance
		}
	}
	if least == 0 {
		return fmt.Errorf("unknown %s %q: letter case matters, so write %q", what, name, nearest)
	}
	return fmt.Errorf("unknown %s %.*q: did you mean %q? The choices are %s", what, longest, name, nearest, strings.Join(valid, ", "))
}

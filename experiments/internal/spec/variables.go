package spec

import (
	"regexp"
	"slices"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/harness/config"
)

const notFixed = " is not fixed here: the order is d, params, n, connection functions, lambda0, lambda"

// The variables that follow from a point's connection functions.
const (
	Lambda0       = "lambda0"
	ExactRecovery = "exact_recovery"
)

// emptyScope is where every expression starts, before any variable is fixed.
var emptyScope = config.Scope{Unfixed: map[string]string{
	"r":           `r has a value only in the f of shape "formula"`,
	"d":           "d" + notFixed,
	"n":           "n" + notFixed,
	Lambda0:       Lambda0 + notFixed,
	ExactRecovery: ExactRecovery + " has a value only after the connection functions, as in lambda",
	"lambda":      "lambda" + notFixed,
}}

var wordPattern = regexp.MustCompile(`[\pL\pN_]+`)

// mentions reports whether a variable appears in any expression within the value.
func mentions(value any, variable string) bool {
	var parts []any
	switch v := value.(type) {
	case string:
		return slices.Contains(wordPattern.FindAllString(v, -1), variable)
	case config.Table:
		parts = lo.Values(lo.OmitByKeys(v, []string{"name", "shape"}))
	case []any, []config.Table:
		parts = config.Items(v)
	}
	return slices.ContainsFunc(parts, func(part any) bool { return mentions(part, variable) })
}

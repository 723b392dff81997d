package point

import (
	"fmt"
	"slices"

	"github.com/geosweep/geosweep/harness"
)

// ParamsFor returns the connection's params if the estimator is a program, and nil for any other.
func (p Resolved) ParamsFor(estimator string) map[string]float64 {
	if !slices.Contains(p.Programs, estimator) {
		return nil
	}
	params := map[string]float64{}
	for _, param := range p.Params {
		params[param.Name] = param.Value
	}
	delete(params, "location_noise") // a column like a param, but a setting of its own
	return params
}

// Shared returns a place without the params that only programs use.
func (p Resolved) Shared(place harness.Point) harness.Point {
	isProgramParam := func(param harness.Param) bool { return slices.Contains(p.ProgramParams, param.Name) }
	place.Params = slices.DeleteFunc(slices.Clone(place.Params), isProgramParam)
	return place
}

// ParamsIdentity spells out the params that an estimator sees, after a space. Those that an expression uses count
// too, since several values may give one model.
func (p Resolved) ParamsIdentity(estimator string) string {
	params := p.ParamsFor(estimator)
	if len(params) == 0 {
		return ""
	}
	return fmt.Sprint(" params=", params) // sorted by name
}

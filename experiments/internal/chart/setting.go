package chart

import (
	"slices"

	"github.com/geosweep/geosweep/harness/number"
	"github.com/geosweep/geosweep/plots"
)

// Significant digits of a setting. One with no more than typedDigits was typed rather than computed, and keeps all.
const (
	usualDigits = 6
	typedDigits = 9
	allDigits   = 17
)

// setting writes the value of a setting, with enough digits to tell it from its neighbours.
func setting(value float64, neighbours ...float64) string {
	digits := usualDigits
	if number.Round(value, typedDigits) == value {
		digits = typedDigits
	}
	for _, other := range neighbours {
		for digits < allDigits && other != value && number.Round(other, digits) == number.Round(value, digits) {
			digits++
		}
	}
	return plots.Rounded(value, digits)
}

// valuesOn lists the numbers that the report has on an axis, ascending.
func (r *Report) valuesOn(a axis) []float64 {
	if values, known := r.values[a]; known {
		return values
	}
	values := r.models().values(a)
	for i := range r.Points {
		p := &r.Points[i]
		if c := a.of(r.siteAt(p, &p.Point)); c.isNumber() {
			values = append(values, c.number)
		}
		if a == lambdaAxis {
			values = append(values, p.Lambdas...)
		}
	}
	slices.Sort(values)
	if r.values == nil {
		r.values = map[axis][]float64{}
	}
	r.values[a] = slices.Compact(values)
	return r.values[a]
}

// number writes the site's value on an axis, unlike any other that its report has there.
func (s site) number(a axis) string {
	value, values := a.of(s).number, s.report.valuesOn(a)
	i, _ := slices.BinarySearch(values, value)
	return setting(value, values[max(i-1, 0):min(i+2, len(values))]...)
}

package config

import (
	"errors"
	"fmt"
	"math"
)

var rangeKeys = []string{"from", "to", "step", "count", "scale"}

// stepSlack is the share of a step that is put down to rounding, so that a range reaches its end and hits 0.
const stepSlack = 1e-9

// IsLogRange reports whether the value is a range with scale = "log".
func IsLogRange(value any) bool {
	r, _ := value.(Table)
	return r["scale"] == "log"
}

// expand returns the values of { from, to, step } or { from, to, count, scale }.
func (s Scope) expand(r Table) ([]float64, error) {
	if err := CheckKeys(r, rangeKeys); err != nil {
		return nil, err
	}
	from, err := s.Number(r["from"])
	if err != nil {
		return nil, Within("from", err)
	}
	to, err := s.Number(r["to"])
	if err != nil {
		return nil, Within("to", err)
	}
	if r["scale"] != nil {
		if _, err := Choices(r["scale"], "scale", []string{"linear", "log"}); err != nil {
			return nil, err
		}
	}
	log := IsLogRange(r)
	switch {
	case (r["step"] == nil) == (r["count"] == nil):
		return nil, errors.New("a range needs either step or count")
	case log && (r["step"] != nil || from <= 0 || to <= 0):
		return nil, errors.New(`a range with scale = "log" needs a count, and from and to above 0`)
	case math.IsInf(to-from, 0):
		return nil, errors.New("the range is too wide")
	case r["step"] != nil:
		step, err := s.Number(r["step"])
		if err != nil {
			return nil, Within("step", err)
		}
		return stepRange(from, to, step)
	default:
		count, err := s.Whole(r["count"], 1, MaxAxis)
		if err != nil {
			return nil, Within("count", err)
		}
		return countRange(from, to, count, log), nil
	}
}

func stepRange(from, to, step float64) ([]float64, error) {
	steps := (to - from) / step
	if step == 0 || steps < 0 {
		return nil, fmt.Errorf("step = %g never leads from %g to %g", step, from, to)
	}
	count := math.Floor(steps+stepSlack) + 1
	if count > MaxAxis {
		return nil, fmt.Errorf("the range has %.3g values, above the limit of %d: use a larger step", count, MaxAxis)
	}
	return progression(from, step, int(count)), nil
}

func countRange(from, to float64, count int, log bool) []float64 {
	if count == 1 {
		return []float64{from}
	}
	values := progression(from, (to-from)/float64(count-1), count)
	if log {
		logRatio := math.Log(to) - math.Log(from)
		for i := 1; i < count; i++ {
			values[i] = round(math.Exp(math.Log(from)+logRatio*float64(i)/float64(count-1)), rangeDigits)
		}
	}
	values[count-1] = to
	return values
}

func progression(from, step float64, count int) []float64 {
	values := make([]float64, count)
	values[0] = from
	for i := 1; i < count; i++ {
		// The conversion rounds the product, which some processors would otherwise fuse with the sum.
		x := from + float64(float64(i)*step)
		if math.Abs(x) > stepSlack*math.Abs(step) {
			values[i] = round(x, rangeDigits)
		}
	}
	return values
}

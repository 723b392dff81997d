package config

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Computed numbers are rounded, so that 0.1 + 2·0.1 and "1 - 0.7" are the 0.3 that a user would type.
const (
	expressionDigits = 15
	rangeDigits      = 12
)

var rangeKeys = []string{"from", "to", "step", "count", "scale"}

var errEmptyList = errors.New("the list is empty")

func round(x float64, digits int) float64 {
	if x == math.Trunc(x) {
		return x + 0 // −0 becomes 0
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return rounded
}

// Number reads a finite number or an expression.
func (s Scope) Number(value any) (float64, error) {
	var x float64
	switch v := value.(type) {
	case nil:
		return 0, errors.New("it is missing")
	case int64:
		x = float64(v)
	case float64:
		x = v + 0
	case string:
		t, err := compiler{scope: s}.parse(v)
		if err != nil {
			return 0, err
		}
		if x = t.at(0); t.text != constant(x).text { // a plain number keeps all its digits
			x = round(x, expressionDigits)
		}
	case []any, Table:
		return 0, fmt.Errorf(`expected one number, found %s: to sweep it, write params = { a = [...] } in the connection and "a" here`, Describe(v))
	default:
		return 0, fmt.Errorf("expected a number, found %s", Describe(v))
	}
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%s is not a finite number", Describe(value))
	}
	return x, nil
}

// Whole reads a whole number from low to high. 1e4 is one.
func (s Scope) Whole(value any, low, high int) (int, error) {
	x, err := s.Number(value)
	if err != nil {
		return 0, err
	}
	return int(x), CheckWhole(x, low, high)
}

// CheckWhole refuses all but a whole number from low to high.
func CheckWhole(x float64, low, high int) error {
	if x != math.Trunc(x) || x < float64(low) || x > float64(high) {
		return fmt.Errorf("%g is not a whole number from %d to the limit of %d", x, low, high)
	}
	return nil
}

// List reads one number, a range, or a list of numbers and ranges.
func (s Scope) List(value any) ([]float64, error) {
	var all []float64
	for _, item := range Items(value) {
		if r, isRange := item.(Table); isRange {
			values, err := s.expand(r)
			if err != nil {
				return nil, err
			}
			all = append(all, values...)
		} else {
			x, err := s.Number(item)
			if err != nil {
				return nil, err
			}
			all = append(all, x)
		}
		if len(all) > MaxAxis {
			return nil, fmt.Errorf("the list is above the limit of %d values", MaxAxis)
		}
	}
	if all == nil {
		return nil, errEmptyList
	}
	return all, nil
}

// Axis reads a list, sorted and without repeats.
func (s Scope) Axis(value any) ([]float64, error) {
	values, err := s.List(value)
	slices.Sort(values)
	return slices.Compact(values), err
}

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
	switch log := IsLogRange(r); {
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
	count := math.Floor(steps+1e-9) + 1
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
		for i := 1; i < count; i++ {
			values[i] = round(math.Exp(math.Log(from)+(math.Log(to)-math.Log(from))*float64(i)/float64(count-1)), rangeDigits)
		}
	}
	values[count-1] = to
	return values
}

func progression(from, step float64, count int) []float64 {
	values := make([]float64, count)
	values[0] = from
	for i := 1; i < count; i++ {
		if x := from + float64(float64(i)*step); math.Abs(x) > 1e-9*math.Abs(step) { // else 0, but for rounding
			values[i] = round(x, rangeDigits)
		}
	}
	return values
}

package plots

import (
	"math"
	"slices"
	"strconv"
)

// ticks returns at most about limit labelled ticks, and unlabelled minor ones.
func (s scale) ticks(limit int) []Tick {
	const fewestDecades = 0.9 // a shorter log axis would get only two of the labels 1, 2 and 5
	ticks := slices.Clone(s.given)
	switch {
	case ticks != nil:
	case !s.log:
		ticks = linearTicks(s.from, s.to, limit)
	case s.to-s.from < fewestDecades:
		ticks = linearTicks(math.Pow(10, s.from), math.Pow(10, s.to), limit)
	default:
		ticks = logTicks(s.from, s.to, limit)
	}
	return slices.DeleteFunc(ticks, func(t Tick) bool { return !s.covers(t.At) })
}

// roundStep returns the first of 1, 2 and 5 times a power of ten that is no smaller than least.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}

func linearTicks(from, to float64, limit int) []Tick {
	const (
		rounding  = 1e-9
		allDigits = 13 // that a sum of steps keeps exactly
	)
	step := roundStep((to - from) / float64(limit))
	decimals := max(0, int(-math.Floor(math.Log10(step)+rounding)))
	largest := max(math.Abs(from), math.Abs(to))
	var ticks []Tick
	for i := range limit + 2 {
		at := (math.Floor(from/step) + float64(i)) * step
		label := withMinus(strconv.FormatFloat(at, 'f', decimals, 64))
		if needsExponent(largest) {
			label = scientific(at, allDigits)
		}
		ticks = append(ticks, Tick{at, label})
	}
	return ticks
}

// logTicks takes the logarithms of the axis's ends.
func logTicks(from, to float64, limit int) []Tick {
	const mostWithMinor = 10 // decades that get minor ticks
	decades := to - from
	stride := int(math.Ceil(decades / float64(limit)))
	labelled := []int{1}
	if 3*decades <= float64(limit)+1 || decades < 2 {
		labelled = []int{1, 2, 5}
	}
	label := Number
	if from <= -4 || to >= 5 { // more zeros are hard to count
		label = func(v float64) string { return scientific(v, 1) }
	}
	var ticks []Tick
	for power := int(math.Floor(from)); float64(power) <= to; power++ {
		for digit := 1; digit <= 9; digit++ {
			t := Tick{At: float64(digit) * math.Pow10(power)}
			if power%stride == 0 && slices.Contains(labelled, digit) {
				t.Label = label(t.At)
			}
			if t.Label != "" || decades <= mostWithMinor {
				ticks = append(ticks, t)
			}
		}
	}
	return ticks
}

package plots

import (
	"math"
	"slices"
)

// scale maps values to shares of an axis. Its ends are logarithms on a log axis.
type scale struct {
	log      bool
	from, to float64
	infinity float64 // the place of +Inf, which is itself infinite on most axes
	given    []Tick
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func positive(v float64) bool { return v > 0 && finite(v) }

func (a Axis) fixed() bool { return a.Min < a.Max && finite(a.Min) && finite(a.Max) }

// newScale fits the axis to the values, and adds a share of the range at each end.
func newScale(a Axis, values []float64, padding float64) scale {
	s := scale{given: a.Ticks, from: math.Inf(1), to: math.Inf(-1), infinity: math.Inf(1)}
	reachesInfinity := slices.Contains(values, math.Inf(1)) && !a.fixed()
	values = slices.Concat(values, a.Reach)
	s.log = a.Log && slices.ContainsFunc(values, positive)
	switch {
	case a.fixed() && (!s.log || a.Min > 0):
		values = []float64{a.Min, a.Max}
	case a.FromZero:
		values = append(values, 0)
	}
	for _, v := range values {
		if t := s.transform(v); finite(t) {
			s.from = min(s.from, t)
			s.to = max(s.to, t)
		}
	}
	s.widenIfEmpty()
	if reachesInfinity {
		s.placeInfinity()
	}
	pad := padding * (s.to - s.from)
	s.from -= pad
	s.to += pad
	return s
}

// placeInfinity lengthens the axis by a quarter, to a tick for +Inf.
func (s *scale) placeInfinity() {
	const mostTicks = 5
	s.given = append(s.ticks(mostTicks), Tick{At: math.Inf(1), Label: "∞"})
	s.to += (s.to - s.from) / 4
	s.infinity = s.to
}

// widenIfEmpty gives a range to an axis with one value or none.
func (s *scale) widenIfEmpty() {
	const resolution = 1e-12 // relative: ticks any closer could not be told apart
	onlyZero := !s.log && s.from == 0 && s.to == 0
	switch {
	case s.from > s.to || onlyZero:
		s.from, s.to = 0, 1
	case s.to-s.from <= resolution*math.Abs(s.to):
		half := 0.5
		if !s.log {
			half *= math.Abs(s.to)
		}
		s.from -= half
		s.to += half
	}
}

// withoutNegligible drops the values that lie so far under the largest that they would crush the rest of a log axis.
// Such values are mostly rounding errors of zero, or the far end of a tail.
func withoutNegligible(values []float64) []float64 {
	const widestRatio = 1e10
	largest := 0.0
	for _, v := range values {
		if positive(v) {
			largest = max(largest, v)
		}
	}
	return slices.DeleteFunc(values, func(v float64) bool { return v < largest/widestRatio })
}

func (s scale) transform(v float64) float64 {
	const limit = 1e300 // so that differences stay finite
	switch {
	case math.IsInf(v, 1):
		return s.infinity
	case s.log:
		return math.Log10(max(v, 0))
	case finite(v):
		return min(max(v, -limit), limit)
	}
	return v
}

// share is 0 at the start of the axis and 1 at its end. Only NaN maps to a non-finite share.
func (s scale) share(v float64) float64 {
	const far = 1e6 // lengths of the axis: a line towards anything farther looks the same
	return min(max((s.transform(v)-s.from)/(s.to-s.from), -far), far)
}

// places reports whether the value has a position, on the axis or beyond its ends.
func (s scale) places(v float64) bool { return finite(s.transform(v)) }

// covers reports whether the value lies on the axis.
func (s scale) covers(v float64) bool {
	const rounding = 1e-9
	return s.share(v) >= -rounding && s.share(v) <= 1+rounding
}

// exceeds reports whether the value lies beyond an end of the axis. Zero on a log axis lies nowhere.
func (s scale) exceeds(v float64) bool {
	return (s.places(v) || math.IsInf(v, 0)) && !s.covers(v)
}

package chart

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/harness/config"
)

// expression is what an axis of a figure shows.
type expression struct {
	config.Expression
	text string
}

func (q *query) compile(flag, text string) (*expression, error) {
	compiled, err := config.Compile(text, q.scope.variables)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return &expression{compiled, strings.TrimSpace(text)}, nil
}

// expressions returns those that place a reading.
func (q *query) expressions() []*expression {
	return slices.DeleteFunc([]*expression{q.x, q.y}, func(e *expression) bool { return e == nil })
}

// selection places the readings along x, and leaves out those that have no place or no value.
func (q *query) selection() (s selection, err error) {
	q.X = cmp.Or(q.X, q.defaultX().column)
	wordAxis, inWords := lo.Find([]axis{connectionAxis, boundaryAxis}, func(a axis) bool { return a.column == q.X })
	if !inWords {
		if q.x, err = q.compile("--x", q.X); err != nil {
			return s, err
		}
	}
	if err := q.dropUndrawable(); err != nil {
		return s, err
	}
	if q.X == lambdaAxis.column {
		q.readings = sharedOnce(q.readings)
	}
	s = selection{report: q.report, view: q.readings, x: wordAxis}
	if inWords {
		names := categories(s)
		if len(names) > mostCategories {
			return s, fmt.Errorf("%d names are too many for the x axis; the limit is %d", len(names), mostCategories)
		}
		s.position = func(m reading) float64 { return float64(1 + slices.Index(names, wordAxis.of(m.site).word)) }
	} else {
		s.x = q.runningAxis()
		s.position = func(m reading) float64 { return q.x.At(q.scope.row(m)) }
	}
	s.across = s.independent(s.x)
	return s, nil
}

// categories lists the places on an axis of words.
func categories(s selection) []string {
	var names []string
	for _, part := range s.split(s.x) {
		names = append(names, s.x.of(part[0].site).word)
	}
	return names
}

// defaultX is λ for means, if λ varies or is marked. Otherwise it is the axis with the most values, a param first.
func (q *query) defaultX() axis {
	axes := q.readings.axes()
	if slices.Contains(axes, lambdaAxis) {
		if q.readings.varies(lambdaAxis) || len(q.Marks) > 0 {
			return lambdaAxis
		}
		return q.readings.abscissa(lambdaAxis)
	}
	valued := q.readings.where(func(m reading) bool { return !math.IsNaN(m.value) })
	best, most := connectionAxis, 1
	for _, a := range slices.Backward(without(axes, connectionAxis, boundaryAxis)) {
		everywhere := !slices.ContainsFunc(valued, func(m reading) bool { return !a.of(m.site).isNumber() })
		if count := len(valued.values(a)); everywhere && count > most {
			best, most = a, count
		}
	}
	return best
}

// runningAxis returns the axis along which the points of a curve differ. It is the last one that x reads, directly
// or else through a threshold, and that has several values.
func (q *query) runningAxis() axis {
	var direct, others []axis
	for _, a := range slices.Backward(q.readings.axes()) {
		if q.x.Uses(a.column) {
			direct = append(direct, a)
		} else if a.rank < volumeRank && a != boundaryAxis && q.usedThresholds() != nil {
			others = append(others, a)
		}
	}
	candidates := append(slices.Concat(direct, others), lambdaAxis)
	for _, a := range candidates {
		if q.readings.breadth(a, q.readings.independent(a)) > 1 {
			return a
		}
	}
	return candidates[0]
}

// usedThresholds names the thresholds that the axes read.
func (q *query) usedThresholds() []string {
	var used []string
	for _, name := range q.scope.thresholds {
		if slices.ContainsFunc(q.expressions(), func(e *expression) bool { return e.Uses(name) }) {
			used = append(used, name)
		}
	}
	return used
}

// obstacle says why a reading cannot be drawn, if it cannot.
func (q *query) obstacle(m reading) string {
	if math.IsNaN(m.value) {
		return q.whyMissing(m.name, m.site)
	}
	if q.y != nil && math.IsInf(m.value, 0) {
		return m.name + " is infinite"
	}
	if q.x == nil {
		return ""
	}
	row := q.scope.row(m)
	for _, name := range q.usedThresholds() {
		if value, has := row.Numbers[name]; !has || math.IsNaN(value) {
			return q.whyMissing(name, m.site)
		} else if math.IsInf(value, 0) {
			return name + " is infinite"
		}
	}
	for _, e := range q.expressions() {
		if m.threshold != nil && e.Uses(lambdaAxis.column) {
			return m.name + " is itself an intensity: plot it against d or a param, or draw it with --mark"
		}
		missingLocations := e.text == noiseAxis.column // which has a place of its own on an axis
		if place := e.At(row); math.IsNaN(place) || (math.IsInf(place, 0) && !missingLocations) {
			return fmt.Sprintf("%s has no finite value there", e.text)
		}
	}
	return ""
}

func (q *query) whyMissing(name string, at site) string {
	for _, t := range q.report.thresholdsAt(at) {
		if t.Name == name {
			return fmt.Sprintf("%s has no value (%s)", name, t.Note)
		}
	}
	return "the model has no " + name
}

// dropUndrawable warns of each reason for which it drops readings. It is an error if none is left.
func (q *query) dropUndrawable() error {
	kept := q.readings.where(func(m reading) bool { return q.obstacle(m) == "" })
	if kept == nil {
		return errors.New("nothing is left to plot: " + q.obstacle(q.readings[0]))
	}
	axes := q.readings.varying(without(q.readings.axes(), volumeAxis, lambdaAxis, distanceAxis))
	for _, dropped := range lo.PartitionBy(q.readings, q.obstacle) {
		if reason := q.obstacle(dropped[0]); reason != "" {
			q.warn("Left out %s: %s.", join(" with ", "some rows", inventory(dropped, axes)), reason)
		}
	}
	q.readings = kept
	return nil
}

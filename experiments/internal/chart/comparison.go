package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/plots"
)

// comparisonFigures sets each estimator against the first, on the same graphs, in overlap and in time.
func (r *Report) comparisonFigures(means view[reading]) []figure {
	estimators := r.Config.Estimators
	if len(estimators) < 2 {
		return nil
	}
	first := estimators[0]
	var differences, times []quantity
	for i, e := range estimators {
		times = append(times, mean(e, e))
		if i > 0 {
			differences = append(differences, mean(measure.DifferenceMetric(e, first).Name, e))
		}
	}
	paired := means.where(func(m reading) bool {
		return slices.ContainsFunc(differences, func(q quantity) bool { return q.name == m.name })
	})
	return chart{
		name:    "comparison",
		title:   "Estimators on the same graphs",
		note:    "Each difference is taken graph by graph. Times are by the clock, and include drawing the graph.",
		against: []axis{lambdaAxis},
		across:  []axis{volumeAxis},
		panels:  func(c *canvas) []plots.Panel { return comparisonPanels(c, differences, times) },
	}.draw(r, paired)
}

func comparisonPanels(c *canvas, differences, times []quantity) []plots.Panel {
	first := times[0].name
	settings := c.split(c.across...)
	shown := spread(settings, max(2, mostCurves/len(times)))
	if len(shown) < len(settings) {
		c.view = slices.Concat(shown...)
		c.remark = fmt.Sprintf("%d of %d settings are shown; summary.csv has all.", len(shown), len(settings))
	}
	s := c.selection
	gain := s.panel("", plots.Axis{Label: "overlap minus that of " + first}, differences...)
	gain.Levels = []plots.Level{{Label: "as good as " + first, Y: 0}}
	if s.view = c.report.timesAt(s.view); s.view == nil {
		return []plots.Panel{gain}
	}
	cost := s.panel("", plots.Axis{Label: "seconds for a trial", Log: true}, times...)
	for i, g := range gain.Series { // a curve looks the same in both panels
		if k := slices.IndexFunc(cost.Series, func(t plots.Series) bool { return t.Label == g.Label }); k >= 0 {
			gain.Series[i].Group, gain.Series[i].Variant = cost.Series[k].Group, cost.Series[k].Variant
		}
	}
	return []plots.Panel{gain, cost}
}

// timesAt returns each estimator's time at the sites of some means.
func (r *Report) timesAt(means view[reading]) view[reading] {
	var times view[reading]
	for _, same := range means.split(means.axes()...) {
		at := same[0].site
		start := sort.Search(len(r.Timings), func(i int) bool {
			return cmp.Or(r.Timings[i].Point.Compare(*at.place), cmp.Compare(r.Timings[i].Lambda, at.lambda)) >= 0
		})
		for _, t := range r.Timings[start:] {
			if t.Lambda != at.lambda || t.Point.Compare(*at.place) != 0 {
				break
			}
			if t.Estimator != "" {
				time := reading{site: at, name: t.Estimator, value: t.Seconds, low: math.NaN(), high: math.NaN()}
				times = append(times, time)
			}
		}
	}
	return times
}

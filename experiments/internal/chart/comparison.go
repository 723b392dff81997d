package chart

import (
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/plots"
)

// comparisonFigures sets each estimator against the first, on the same graphs, in overlap and in time.
func (r *Report) comparisonFigures(means view) []figure {
	var paired view
	var differences, times []quantity
	for _, e := range r.Config.Estimators {
		name := measure.DifferenceMetric(e, r.Config.Estimators[0]).Name // which the first does not have
		paired = append(paired, means.named(name)...)
		differences, times = append(differences, mean(name, e)), append(times, mean(secondsOf(e), e))
	}
	if paired == nil {
		return nil
	}
	return chart{
		name:   "comparison",
		title:  "Estimators on the same graphs",
		note:   "Each difference is taken graph by graph. Times are by the clock, and include drawing the graph.",
		across: []axis{volumeAxis},
		panels: func(c *canvas) []plots.Panel { return comparisonPanels(c, differences, times) },
	}.draw(r, append(paired, r.mainTimes()...))
}

func comparisonPanels(c *canvas, differences, times []quantity) []plots.Panel {
	first := times[0].label
	settings := c.split(c.across...)
	most := max(2, mostCurves/len(times))
	c.view = slices.Concat(spread(settings, most)...)
	c.remark = omitted(len(settings), most, "sizes", "summary.csv")
	gain := c.panel("", plots.Axis{Label: "overlap minus that of " + first}, differences...)
	gain.Series = append(gain.Series, c.level("as good as "+first, 0))
	cost := c.panel("", plots.Axis{Label: "seconds for a trial", Log: true}, times...)
	if cost.Series == nil {
		return []plots.Panel{gain}
	}
	for i, g := range gain.Series { // a curve looks the same in both panels
		if k := slices.IndexFunc(cost.Series, func(t plots.Series) bool { return t.Label == g.Label }); k >= 0 {
			gain.Series[i].Group, gain.Series[i].Variant = cost.Series[k].Group, cost.Series[k].Variant
		}
	}
	return []plots.Panel{gain, cost}
}

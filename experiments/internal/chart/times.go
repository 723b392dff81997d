package chart

import (
	"cmp"
	"math"
	"sort"

	"github.com/geosweep/geosweep/harness/number"
)

const (
	// secondsName stands for all of [Report.mainTimes].
	secondsName = "seconds"
	timesNote   = "Times are means by the clock, without intervals, and include drawing the graph."
)

// secondsOf names the time of an estimator or a measure.
func secondsOf(name string) string { return secondsName + "_" + name }

// times returns the rows of timings.csv.
func (r *Report) times() view {
	const digits = 3 // as in that file
	var times view
	for i := range r.Points {
		p := &r.Points[i]
		lambda0 := p.Model.Lambda0()
		k := sort.Search(len(r.Timings), func(k int) bool { return r.Timings[k].Point.Compare(p.Place()) >= 0 })
		for ; k < len(r.Timings) && r.Timings[k].Point.Compare(p.Place()) == 0; k++ {
			t := &r.Timings[k]
			m := reading{site: r.siteAt(p, &p.Point), timing: t}
			m.name, m.label = secondsOf(cmp.Or(t.Estimator, t.Measure)), "seconds for a trial"
			m.lambda, m.lambda0 = t.Lambda, lambda0
			m.value, m.low, m.high = number.Round(t.Seconds, digits), math.NaN(), math.NaN()
			times = append(times, m)
		}
	}
	return times
}

// mainTimes returns the times of the estimators or, in a sweep without any, those of its measures.
func (r *Report) mainTimes() view {
	times := r.times()
	var chosen view
	for _, e := range r.Config.Estimators {
		chosen = append(chosen, times.where(func(m reading) bool { return m.timing.Estimator == e })...)
	}
	if chosen == nil {
		return times
	}
	return chosen
}

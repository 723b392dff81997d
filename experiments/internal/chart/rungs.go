package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/table"
	"github.com/geosweep/geosweep/plots"
)

// rung is one threshold of each of several models.
type rung table.Column

// rungsOf returns the thresholds that keep accepts and that have a value in some model, in the ladder's order.
func rungsOf(models view, keep func(ladder.Threshold) bool) []rung {
	unwanted := func(t ladder.Threshold) bool { return !keep(t) || !t.Decided() }
	var thresholds [][]ladder.Threshold
	for _, m := range models {
		thresholds = append(thresholds, slices.DeleteFunc(m.ladder.Largest(), unwanted))
	}
	var rungs []rung
	for _, column := range table.Columns(thresholds) {
		rungs = append(rungs, rung(column))
	}
	return rungs
}

// onLadder accepts the thresholds of detection, which are the bounds and the estimators' own.
func onLadder(t ladder.Threshold) bool {
	return t.Bounds(ladder.Lower) || t.Bounds(ladder.Upper) || t.Estimator != ""
}

// coalesced joins the rungs that are equal in every model, since one would hide the other.
func coalesced(rungs []rung) []rung {
	var kept []rung
	for _, r := range rungs {
		i := slices.IndexFunc(kept, func(k rung) bool {
			return slices.EqualFunc(k.Cells, r.Cells, func(a, b ladder.Threshold) bool {
				return cmp.Compare(a.Value, b.Value) == 0
			})
		})
		if i < 0 {
			kept = append(kept, r)
		} else {
			kept[i].Label += " = " + r.Label
		}
	}
	return kept
}

// series draws the rung against the given positions of its models.
func (r rung) series(positions []float64) plots.Series {
	s := plots.Series{Label: r.Label, Kind: plots.ErrorBars}
	for i, t := range r.Cells {
		from, to := t.Range()
		s.Add(positions[i], t.Value, from, to)
	}
	return s
}

// inRows draws the rung along the x axis, with its models at the given heights.
func (r rung) inRows(heights ...float64) plots.Series {
	s := r.series(heights)
	s.X, s.Y, s.Kind, s.Horizontal = s.Y, s.X, plots.Points, true
	return s
}

// lambdaScale returns a log axis for some models. It reaches each model's best upper bound. A weaker one is let off the
// axis if it is far above all else. Max is 0 if no threshold has a place on it.
func lambdaScale(models view) plots.Axis {
	const (
		far    = 5   // times the largest other value
		margin = 1.3 // at each end
	)
	least, needed, most := math.Inf(1), 0.0, 0.0
	for _, m := range models {
		for _, t := range m.ladder.Largest() {
			if !onLadder(t) || !t.Decided() || math.IsInf(t.Value, 1) {
				continue
			}
			from, to := t.Range()
			from, to = max(from, t.Value/2), min(to, 2*t.Value) // a farther end would take up most of the axis
			least, most = min(least, from), max(most, to)
			if t.Kind != ladder.Upper {
				needed = max(needed, to)
			}
		}
		if best := ladder.Solvable(m.ladder.Thresholds); !math.IsInf(best, 1) {
			needed = max(needed, best)
		}
	}
	if most > far*needed {
		most = needed
	}
	return plots.Axis{Label: lambdaAxis.label, Log: true, Min: least / margin, Max: most * margin}
}

// rungsNote gives the source of each rung, and the windows of those that depend on theirs.
func rungsNote(rungs []rung) string {
	var all []ladder.Threshold
	for _, r := range rungs {
		for _, t := range r.Cells {
			if t.InOneWindow() {
				t.Label += " at n = " + setting(t.Point.N)
			}
			if t.Decided() {
				all = append(all, t)
			}
		}
	}
	return sources(all)
}

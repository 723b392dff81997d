package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"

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

// finite returns the thresholds that have a place on an axis.
func (r rung) finite() []ladder.Threshold {
	return slices.DeleteFunc(slices.Clone(r.Cells), func(t ladder.Threshold) bool {
		return !t.Decided() || math.IsInf(t.Value, 1)
	})
}

// extent returns the ends of the finite intervals. Without any, they are +Inf and 0.
func (r rung) extent() (least, most float64) {
	least = math.Inf(1)
	for _, t := range r.finite() {
		from, to := t.Range()
		// An end far from its value would take up most of a log axis.
		least = min(least, max(from, t.Value/2))
		most = max(most, min(to, 2*t.Value))
	}
	return least, most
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

// series draws the rung against the given positions of its models. A horizontal one has λ along the x axis.
func (r rung) series(positions []float64, kind plots.Kind, horizontal bool) plots.Series {
	s := plots.Series{Label: r.Label, Kind: kind, Horizontal: horizontal}
	for i, t := range r.Cells {
		from, to := t.Range()
		s.Add(positions[i], t.Value, from, to)
	}
	if horizontal {
		s.X, s.Y = s.Y, s.X
	}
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
	for _, r := range rungsOf(models, onLadder) {
		from, to := r.extent()
		least, most = min(least, from), max(most, to)
		if !slices.ContainsFunc(r.Cells, func(t ladder.Threshold) bool { return t.Kind == ladder.Upper }) {
			needed = max(needed, to)
		}
	}
	for _, m := range models {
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
		var volumes []float64
		for _, t := range r.finite() {
			volumes = append(volumes, t.Point.N)
		}
		for _, t := range r.finite() {
			if t.InOneWindow() {
				ends := slices.Compact([]string{setting(slices.Min(volumes)), setting(slices.Max(volumes))})
				t.Label += " at n = " + strings.Join(ends, " to ")
			}
			all = append(all, t)
		}
	}
	return sources(all)
}

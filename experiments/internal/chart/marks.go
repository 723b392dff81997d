package chart

import (
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/table"
	"github.com/geosweep/geosweep/plots"
)

// valueText writes a threshold's value as a table does, without its error.
func valueText(t ladder.Threshold) string {
	f := table.Round(t)
	if math.IsInf(t.Value, 1) {
		return plots.Number(t.Value)
	}
	if f.Power != 0 {
		return f.Value + "×" + plots.Number(math.Pow10(f.Power))
	}
	return f.Value
}

// mark is a threshold as a line across some curves.
type mark struct {
	plots.Mark
	threshold ladder.Threshold
	curves    []curve
}

// markOf places a threshold on an axis of λ.
func markOf(t ladder.Threshold) plots.Mark {
	m := plots.Mark{Label: t.Label, X: t.Value, IntervalLabel: "95% interval", Text: t.Label + " = " + valueText(t)}
	m.Low, m.High = t.Range()
	return m
}

// same allows for the rounding of integrals.
func same(a, b float64) bool { return a == b || math.Abs(a/b-1) < 1e-9 }

// marksOf returns a mark for each place that a threshold has among the curves, which run along λ. Unless one place
// holds for all, each mark names its curves, and has their colour if they have one.
func (s selection) marksOf(name string, curves []curve) []mark {
	var marks []mark
	for _, c := range curves {
		t, found := find(s.report.thresholdsAt(c.view[0].site), name)
		if !found {
			continue
		}
		at := c.view[0]
		place := func(lambda float64) float64 {
			at.lambda = lambda
			return s.place(at)
		}
		m := markOf(t)
		m.X, m.Low, m.High = place(m.X), min(place(m.Low), place(m.High)), max(place(m.Low), place(m.High))
		if i := slices.IndexFunc(marks, func(o mark) bool { return same(o.X, m.X) }); i >= 0 {
			marks[i].curves = append(marks[i].curves, c)
			marks[i].Low, marks[i].High = min(marks[i].Low, m.Low), max(marks[i].High, m.High)
		} else {
			marks = append(marks, mark{m, t, []curve{c}})
		}
	}
	for i := range marks {
		m := &marks[i]
		if len(m.curves) < len(curves) {
			m.Label = strings.Replace(m.Label+" ("+s.whose(m.curves, curves)+")", ") (", "; ", 1)
			if !slices.ContainsFunc(m.curves, func(c curve) bool { return c.group != m.curves[0].group }) {
				m.Group = m.curves[0].group
			}
		}
		m.Text = m.Label
		if m.X == m.threshold.Value {
			m.Text += " = " + valueText(m.threshold)
		}
	}
	return marks
}

// whose names some of the curves: by what they share, if no other curve has that too, and otherwise one by one.
func (s selection) whose(some, all []curve) string {
	sites := view(lo.Map(some, func(c curve, _ int) reading { return c.view[0] }))
	varying := s.varying(s.across)
	shared := sites.describe(varying)
	if lo.CountBy(all, func(c curve) bool { return lo.Every(c.words, shared) }) == len(some) {
		return strings.Join(shared, ", ")
	}
	var names []string
	for _, part := range sites.split(varying...) {
		names = append(names, strings.Join(part.describe(varying), ", "))
	}
	return strings.Join(names, "; ")
}

// merged returns the marks to draw. Those at one place become one, as for λ₁ = λ₂.
func merged(marks []mark) []plots.Mark {
	var all []plots.Mark
	for _, m := range marks {
		i := slices.IndexFunc(all, func(o plots.Mark) bool { return o.X == m.X && o.Group == m.Group })
		if i < 0 {
			all = append(all, m.Mark)
			continue
		}
		all[i].Text = all[i].Label + " = " + m.Text
		all[i].Label += " = " + m.Label
	}
	return all
}

// marks returns the thresholds that keep accepts, for an automatic panel. Those that differ between its curves are
// given for a few of them.
func (s selection) marks(keep func(ladder.Threshold) bool) []mark {
	const mostDiffering = 4 // of all thresholds together
	curves := s.shown()
	var names []string
	for _, c := range curves {
		for _, t := range s.report.thresholdsAt(c.view[0].site) {
			if keep(t) {
				names = append(names, t.Name)
			}
		}
	}
	byName := lo.Map(lo.Uniq(names), func(name string, _ int) []mark { return s.marksOf(name, curves) })
	differing := lo.CountBy(byName, func(marks []mark) bool { return len(marks) > 1 })
	var all []mark
	for _, marks := range byName {
		all = append(all, spread(marks, max(1, mostDiffering/max(differing, 1)))...)
	}
	return all
}

// shared returns the thresholds that have one value at all of the selection's sites.
func (s selection) shared() []ladder.Threshold {
	all := s.report.thresholdsAt(s.view[0].site)
	for _, part := range s.split(without(s.axes(), lambdaAxis, distanceAxis)...) {
		here := s.report.thresholdsAt(part[0].site)
		all = slices.DeleteFunc(all, func(t ladder.Threshold) bool {
			other, found := find(here, t.Name)
			return !found || !same(other.Value, t.Value)
		})
	}
	return all
}

// regions shades what the bounds decide, as far as their intervals make it certain.
func regions(thresholds []ladder.Threshold) []plots.Region {
	impossible, solvable := ladder.Impossible(thresholds), ladder.Solvable(thresholds)
	var all []plots.Region
	if impossible > 0 {
		const label = "impossible as n → ∞"
		all = append(all, plots.Region{Label: label, From: math.Inf(-1), To: impossible, Ink: plots.Vermilion})
	}
	if !math.IsInf(solvable, 1) {
		from := max(solvable, impossible)
		all = append(all, plots.Region{Label: "solvable", From: from, To: math.Inf(1), Ink: plots.Green})
	}
	return all
}

// sources says whose the thresholds are and how they were found. Those with one source share a sentence. One whose
// source differs between models, as the confidence of a certificate can, has a sentence for each.
func sources(thresholds []ladder.Threshold) string {
	var sentences []string
	for _, sharing := range lo.PartitionBy(thresholds, func(t ladder.Threshold) string { return t.Source }) {
		var labels []string
		for _, t := range lo.UniqBy(sharing, func(t ladder.Threshold) string { return t.Label }) {
			differs := func(other ladder.Threshold) bool { return other.Label == t.Label && other.Source != t.Source }
			if slices.ContainsFunc(thresholds, differs) {
				t.Label += " in some models"
			}
			labels = append(labels, t.Label)
		}
		sentences = append(sentences, strings.Join(labels, ", ")+": "+sharing[0].Source+".")
	}
	return strings.Join(sentences, " ")
}

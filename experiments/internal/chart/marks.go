package chart

import (
	"math"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/plots"
)

// mark is a threshold as a figure shows it.
type mark struct {
	plots.Mark        // label, value and interval
	name, kind string // as in thresholds.csv
	source     string // completes the label to a sentence that says whose it is and how it was found
}

// marksAt returns the thresholds that the report knows for a point.
func (r *Report) marksAt(p point.Point) []mark {
	var marks []mark
	for _, t := range r.ladderAt(p) {
		if !t.InOneWindow() { // a curve shows that by itself
			marks = append(marks, mark{markOf(t), t.Name, t.Kind, t.Source})
		}
	}
	return marks
}

// marksAll in a chart's marks stands for every threshold, and the regions between them.
const marksAll = "all"

// annotation is what a figure says about thresholds.
type annotation struct {
	marks   []plots.Mark
	regions []plots.Region
	note    string
}

// annotate marks the named thresholds. One that differs between the scene's curves is given for the last of
// them and says so, and it bounds no region. Against another axis than λ they can only be listed.
func annotate(r *Report, s scene, names []string) annotation {
	if names == nil {
		return annotation{}
	}
	pointAxes := without(s.axes(), lambdaAxis)
	points := s.split(pointAxes...)
	var everyPoint [][]mark
	for _, at := range spread(points, mostCurves) {
		everyPoint = append(everyPoint, r.marksAt(*at[0].point))
	}
	var a annotation
	var shared []mark
	var sources []string
	for _, m := range everyPoint[len(everyPoint)-1] {
		if math.IsNaN(m.X) || !slices.Contains(names, m.name) && !slices.Contains(names, marksAll) {
			continue
		}
		lacks := func(marks []mark) bool {
			return !slices.ContainsFunc(marks, func(o mark) bool { return o.name == m.name && (o.X == m.X || math.Abs(o.X/m.X-1) < 1e-9) })
		}
		differs := slices.ContainsFunc(everyPoint, lacks)
		if s.x != lambdaAxis {
			if !differs {
				sources = append(sources, m.Caption()+" is "+m.source)
			}
			continue
		}
		sources = append(sources, m.Label+" is "+m.source)
		if differs {
			m.Label += " (" + strings.Join(points[len(points)-1].describe(s.varying(pointAxes)), ", ") + ")"
		} else if m.kind != "upper" || !slices.ContainsFunc(s.view, func(d datum) bool { return d.point.LocationNoise > 0 }) {
			shared = append(shared, m) // noise keeps a lower bound true, but not an upper one
		}
		if i := slices.IndexFunc(a.marks, func(o plots.Mark) bool { return o.X == m.X }); i >= 0 {
			a.marks[i].Label += " = " + m.Label
		} else {
			a.marks = append(a.marks, m.Mark)
		}
	}
	if slices.Contains(names, marksAll) {
		a.regions = regions(shared)
	}
	if sources != nil {
		a.note = "Thresholds: " + strings.Join(sources, "; ") + "."
	}
	return a
}

// regions shades what the best bounds decide.
func regions(marks []mark) []plots.Region {
	lower, upper := math.Inf(-1), math.NaN()
	for _, m := range marks {
		if m.kind == "lower" {
			lower = max(lower, m.X)
		}
		if m.kind == "upper" && !(m.X >= upper) {
			upper = m.X
		}
	}
	all := []plots.Region{
		{Label: "impossible as n → ∞", From: math.Inf(-1), To: lower, Ink: plots.Vermilion},
		{Label: "open, between these bounds", From: lower, To: upper, Ink: plots.Grey},
		{Label: "solvable", From: upper, To: math.Inf(1), Ink: plots.Green},
	}
	return slices.DeleteFunc(all, func(r plots.Region) bool { return !(r.From < r.To) })
}

package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/harness/stats"
	"github.com/geosweep/geosweep/harness/summary"
	"github.com/geosweep/geosweep/plots"
)

// ladderView presents each family's thresholds as rows, so that they can be split like a measure's.
func (r *Report) ladderView() view {
	var v view
	for _, l := range r.Ladders {
		p := &l.Points[len(l.Points)-1]
		for _, t := range l.At(*p) {
			row := &summary.Row{Point: l.Place, Measure: "overlap", Estimate: stats.Estimate{Mean: t.Value, Low: t.Low, High: t.High}}
			v = append(v, datum{Row: row, point: p, metric: t.Name})
		}
	}
	return v
}

// modelWords names the model of some thresholds, leaving out what varies among them.
func modelWords(v view) []string {
	axes := without(v.axes(), lambdaAxis, boundaryAxis)
	if v[0].Point.N == 0 {
		axes = without(axes, volumeAxis)
	}
	return v.describe(axes)
}

func modelFigure(name, title string, v view, note string, panels ...plots.Panel) figure {
	words := modelWords(v)
	return figure{Name: plots.FileName(name, strings.ReplaceAll(strings.Join(words, " "), " = ", "")),
		Figure: plots.Figure{Title: title, Subtitle: strings.Join(words, ", ") + v.functions(), Note: note, Panels: panels}}
}

// fileWord names the axis in a file's name.
func (a axis) fileWord() string {
	if a == noiseAxis {
		return "noise"
	}
	return a.symbol
}

// rungSeries returns each threshold against an axis, and a note that says what they are.
func (r *Report) rungSeries(v view, x axis) (all []plots.Series, note string) {
	var infinite []string
	for _, t := range r.ladderAt(*v[0].point) {
		series, shown := plots.Series{Label: t.Label, Kind: plots.ErrorBars}, false
		for _, at := range v.of(t.Name).split(x) {
			series.Add(x.value(at[0]), at[0].Mean, at[0].Low, at[0].High)
			// A special case at one end has a longer source than the general one, which the note should give.
			for _, own := range r.ladderAt(*at[0].point) {
				if own.Name == t.Name && own.Value < math.Inf(1) && (!shown || len(own.Source) < len(t.Source)) {
					t, shown = own, true
				}
			}
		}
		if slices.Contains(series.Y, math.Inf(1)) {
			infinite = append(infinite, t.Label)
		}
		if !shown {
			continue
		}
		if t.Point.Boundary != "" && !v.varies(x) {
			series.Label += " at n = " + plots.Number(t.Point.N)
		}
		note = joinWords(note, sentence(t))
		if same := slices.IndexFunc(all, func(s plots.Series) bool { return slices.Equal(s.Y, series.Y) }); same >= 0 {
			all[same].Label += " = " + t.Label // one would hide the other
		} else {
			all = append(all, series)
		}
	}
	if infinite != nil {
		note = joinWords(note, "Infinite where not drawn:", strings.Join(infinite, ", ")+".")
	}
	return all, note
}

// ladderFigures draws one connection's thresholds against each axis that it sweeps.
func (r *Report) ladderFigures(v view) []figure {
	const title = "Bounds on the threshold of community detection"
	const meaning = "Detection is impossible below a lower bound and solvable above an upper one. Bars are 95% intervals."
	name, sought := "ladder-by", r.ladderOf(*v[0].point).Sought != nil
	if !sought {
		name = "sweep-ladder-by"
	}
	var figures []figure
	for _, x := range without(v.axes(), connectionAxis, boundaryAxis, lambdaAxis) {
		for _, part := range spread(v.split(v.independent(x)...), mostFigures) {
			// A sweep has a ladder only along what was meant to move the bounds.
			if !part.varies(x) || !sought && (x.rank > paramRank || len(part.split(x)) < 3) {
				continue
			}
			series, note := r.rungSeries(part, x)
			panel := plots.Panel{X: scene{view: part, x: x}.xAxis(), Y: plots.Axis{Label: lambdaAxis.name, Log: true}, Series: series}
			figures = append(figures, modelFigure(plots.FileName(name, x.fileWord()), title, part, joinWords(meaning, note), panel))
		}
	}
	if figures != nil || !sought {
		return figures
	}
	series, note := r.rungSeries(v, dimensionAxis)
	panel := plots.Panel{X: plots.Axis{Label: lambdaAxis.name, Log: true}, Y: plots.Axis{Min: 0.5, Max: float64(len(series)) + 0.5}}
	slices.SortStableFunc(series, func(a, b plots.Series) int { return cmp.Compare(a.Y[0], b.Y[0]) })
	marks := slices.DeleteFunc(r.marksAt(*v[0].point), func(m mark) bool { return math.IsNaN(m.X) })
	for i, s := range series {
		at := float64(i + 1)
		caption := plots.Mark{Label: s.Label, X: s.Y[0], Low: s.Low[0], High: s.High[0]}.Caption()
		panel.Y.Ticks = append(panel.Y.Ticks, plots.Tick{At: at, Label: caption})
		panel.Series = append(panel.Series, plots.Series{Group: "rung", Kind: plots.Points, X: s.Y, Y: []float64{at}})
	}
	if series == nil {
		return nil
	}
	panel.Regions, panel.X.Min, panel.X.Max = regions(marks), series[0].Y[0]/2, series[len(series)-1].Y[0]*2
	return []figure{modelFigure("ladder", title, v, joinWords(note, "thresholds.csv has the intervals."), panel)}
}

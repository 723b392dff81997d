package chart

import (
	"fmt"
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/plots"
)

// Limits that keep the figures of a huge sweep few.
const (
	mostFigures = 24 // of one chart; more settings go on sheets, one panel each
	mostPanels  = 12
	mostSheets  = 8
)

// chart is a kind of figure. It is drawn once for each setting of the axes that it neither plots against nor tells
// apart by curves.
type chart struct {
	name, title, note string
	// prefersVolume plots against n rather than λ. A sweep along neither is plotted against what varies.
	prefersVolume bool
	// byDistance plots against the distance, and keeps to across, whatever varies.
	byDistance bool
	// across lists the axes whose values share a panel as curves.
	across []axis
	// panels returns the main one first.
	panels func(c *canvas) []plots.Panel
}

// canvas is a selection on its way to a figure. It collects the thresholds that the footnote must explain.
type canvas struct {
	selection
	marked []ladder.Threshold
	remark string // ends the footnote
}

// mark adds the thresholds that keep accepts to a panel or, unless it is against λ, to the footnote.
func (c *canvas) mark(p plots.Panel, keep func(ladder.Threshold) bool) plots.Panel {
	if c.x != lambdaAxis {
		for _, t := range c.shared() {
			if keep(t) {
				t.Label = markOf(t).Text
				c.marked = append(c.marked, t)
			}
		}
		return p
	}
	marks := c.marks(keep)
	for i, m := range marks {
		c.marked = append(c.marked, m.threshold)
		if e := m.threshold.Estimator; e != "" && hasGroup(p, e) {
			marks[i].Group = e
		}
	}
	p.Marks = merged(marks)
	return p
}

func hasGroup(p plots.Panel, group string) bool {
	return slices.ContainsFunc(p.Series, func(s plots.Series) bool { return s.Group == group })
}

// colourEstimators gives each estimator the same colour in every figure that tells them apart by colour.
func (r *Report) colourEstimators(f *plots.Figure) {
	if slices.ContainsFunc(r.Config.Estimators, func(e string) bool { return hasGroup(f.Panels[0], e) }) {
		f.Groups = r.Config.Estimators
	}
}

// oneOf accepts the thresholds of the given names.
func oneOf(names ...string) func(ladder.Threshold) bool {
	return func(t ladder.Threshold) bool { return slices.Contains(names, t.Name) }
}

func (c chart) draw(r *Report, v view) []figure {
	selections := c.selections(r, v)
	if len(selections) > mostFigures {
		return c.sheets(r, v, selections)
	}
	var figures []figure
	for _, s := range selections {
		page := &canvas{selection: s}
		f := plots.Figure{Title: c.title, Subtitle: s.subtitle(), Panels: c.panels(page)}
		if len(f.Panels) == 1 { // which needs no title of its own
			f.Title, f.Panels[0].Title = join(": ", f.Title, f.Panels[0].Title), ""
		}
		r.colourEstimators(&f)
		f.Note = join(" ", c.footnote(r, s.view, page), page.remark)
		fixed := without(without(s.axes(), s.across...), s.x)
		if s.varies(lambdaAxis) && !s.varies(relativeAxis) {
			fixed = append(fixed, relativeAxis)
		}
		figures = append(figures, figure{Name: fileName(c.name, s.describe(fixed)), Figure: f})
	}
	return figures
}

// sheets puts the main panels of many settings on a few pages.
func (c chart) sheets(r *Report, v view, all []selection) []figure {
	const width = 220 * plots.Millimetre // for the captions of marks
	varying := v.varying(v.axes())
	var figures []figure
	for sheet := range slices.Chunk(spread(all, mostSheets*mostPanels), mostPanels) {
		f := plots.Figure{Title: c.title, Subtitle: v.subtitle(), Width: width}
		page := &canvas{}
		for _, page.selection = range sheet {
			panel := c.panels(page)[0]
			panel.Title = join(": ", join(", ", page.describe(varying)...), panel.Title)
			f.Panels = append(f.Panels, panel)
		}
		r.colourEstimators(&f)
		f.Note = join(" ", c.footnote(r, v, page), omitted(len(all), mostSheets*mostPanels, "settings", "summary.csv"))
		figures = append(figures, figure{Name: fmt.Sprintf("%s-sheet-%d", c.name, len(figures)+1), Figure: f})
	}
	return figures
}

// footnote explains the means of a view, and the thresholds that its panels have asked for.
func (c chart) footnote(r *Report, v view, page *canvas) string {
	return join(" ", "Means of "+trials(v)+", simulated, with 95% intervals.", r.failuresNote(v), noiseNote(v), c.note,
		sources(page.marked), omitted(len(page.split(page.across...)), mostCurves, "curves", "summary.csv"))
}

func (c chart) selections(r *Report, v view) []selection {
	var selections []selection
	for _, family := range v.split(without([]axis{connectionAxis, boundaryAxis}, c.across...)...) {
		x := family.abscissa(lambdaAxis)
		if c.prefersVolume {
			x = family.abscissa(volumeAxis, lambdaAxis)
		} else if c.byDistance {
			x = distanceAxis
		}
		settings := family.independent(x)
		across := slices.DeleteFunc(slices.Clone(settings), func(a axis) bool { return !slices.Contains(c.across, a) })
		// Against λ each model has its own thresholds, and so its own figure. Otherwise a free axis gives curves.
		if x != lambdaAxis && !c.byDistance && len(family.varying(across)) == 0 {
			if free := family.varying(settings); len(free) > 0 && free[len(free)-1].rank >= paramRank {
				across = append(across, free[len(free)-1])
			}
		}
		for _, part := range family.split(without(settings, across...)...) {
			selections = append(selections, selection{report: r, view: part, x: x, across: across})
		}
	}
	return selections
}

// defaultFigures gives each metric of a measure a panel.
func defaultFigures(r *Report, name string, means view) []figure {
	return chart{
		name:   name,
		title:  "The measure " + name,
		across: []axis{volumeAxis},
		panels: func(c *canvas) []plots.Panel {
			var panels []plots.Panel
			for _, metric := range spread(quantities(c.view), mostPanels) {
				panels = append(panels, c.panel(metric, plots.Axis{}, mean(metric, "")))
			}
			return panels
		},
	}.draw(r, means)
}

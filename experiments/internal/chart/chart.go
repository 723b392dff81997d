package chart

import (
	"fmt"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/plots"
)

// Limits that keep the figures of a huge sweep few.
const (
	mostFigures    = 24 // of one chart; more settings go on sheets, one panel each
	panelsPerSheet = 12
	mostSheets     = 8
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
	listed []ladder.Threshold // those that the x axis cannot show
	detail string             // ends the subtitle
	remark string             // ends the footnote
}

// mark adds the thresholds that keep accepts to a panel or, unless it is against λ, to the footnote.
func (c *canvas) mark(p plots.Panel, keep func(ladder.Threshold) bool) plots.Panel {
	if c.x != lambdaAxis {
		for _, t := range c.shared() {
			if _, seen := find(c.listed, t.Name); keep(t) && !seen {
				c.listed = append(c.listed, t)
			}
		}
		return p
	}
	marks := c.marks(keep)
	for _, m := range marks {
		c.marked = append(c.marked, m.threshold)
	}
	p.Marks = merged(marks)
	return p
}

// oneOf accepts the thresholds of the given names.
func oneOf(names ...string) func(ladder.Threshold) bool {
	return func(t ladder.Threshold) bool { return slices.Contains(names, t.Name) }
}

// thresholdsNote explains the thresholds that the panels have asked for.
func (c *canvas) thresholdsNote() string {
	thresholds := slices.Clone(c.marked)
	for _, t := range c.listed {
		t.Label = markOf(t).Text
		thresholds = append(thresholds, t)
	}
	return sources(thresholds)
}

func (r *Report) meansNote(v view) string {
	return join(" ", "Means of "+trials(v)+", simulated, with 95% intervals.", r.failuresNote(v))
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
		foldTitle(&f)
		f.Subtitle = join("; ", f.Subtitle, page.detail)
		f.Note = join(" ", r.meansNote(s.view), c.note, page.thresholdsNote(), page.remark, page.omitted())
		fixed := without(without(s.axes(), s.across...), s.x)
		if s.varies(lambdaAxis) && !s.varies(relativeAxis) {
			fixed = append(fixed, relativeAxis)
		}
		figures = append(figures, figure{Name: fileName(c.name, s.describe(fixed)), Figure: f})
	}
	return figures
}

// foldTitle saves a line in a figure of one panel.
func foldTitle(f *plots.Figure) {
	if len(f.Panels) == 1 {
		f.Title = join(": ", f.Title, f.Panels[0].Title)
		f.Panels[0].Title = ""
	}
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

// sheets puts the main panels of many settings on a few pages.
func (c chart) sheets(r *Report, v view, all []selection) []figure {
	const width = 220 * plots.Millimetre // for the captions of marks
	shown := spread(all, mostSheets*panelsPerSheet)
	common := fmt.Sprintf("%s\nThe sheets show the main panel of %d of the %d settings in summary.csv.",
		v.subtitle(), len(shown), len(all))
	varying := v.varying(v.axes())
	var figures []figure
	for sheet := range slices.Chunk(shown, panelsPerSheet) {
		f := plots.Figure{Title: c.title, Subtitle: common, Width: width}
		page := &canvas{}
		for _, s := range sheet {
			page.selection = s
			panel := c.panels(page)[0]
			panel.Title = join(": ", strings.Join(s.describe(varying), ", "), panel.Title)
			f.Panels = append(f.Panels, panel)
		}
		f.Note = join(" ", r.meansNote(v), c.note, sources(page.marked), page.omitted())
		figures = append(figures, figure{Name: fmt.Sprintf("%s-sheet-%d", c.name, len(figures)+1), Figure: f})
	}
	return figures
}

// defaultFigures gives each metric of a measure a panel.
func defaultFigures(r *Report, name string, means view) []figure {
	return chart{
		name:   name,
		title:  "The measure " + name,
		across: []axis{volumeAxis},
		panels: func(c *canvas) []plots.Panel {
			var panels []plots.Panel
			for _, metric := range spread(quantities(c.view), panelsPerSheet) {
				panels = append(panels, c.panel(metric, plots.Axis{}, mean(metric, "")))
			}
			return panels
		},
	}.draw(r, means)
}

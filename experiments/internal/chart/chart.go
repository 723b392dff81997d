package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/plots"
)

// Limits that keep the figures of a huge sweep few and legible. summary.csv always has everything.
const (
	mostCurves     = 12
	mostFigures    = 24 // of one chart; more settings go on sheets, one panel each
	panelsPerSheet = 12
	mostSheets     = 8
)

const intervalNote = "Simulated means; bands and bars are 95% intervals."

// chart is a kind of figure. It is drawn once for each setting of the axes that it neither plots against nor
// tells apart by curves, so rows that differ in anything are never joined or averaged.
type chart struct {
	name, title, note string
	// against lists the axes to plot against, best first. A sweep along none of them is plotted against what varies.
	against []axis
	// fixed keeps to against[0] and to across, whatever varies.
	fixed bool
	// across lists the axes whose values share a panel as curves.
	across []axis
	// marks names the thresholds to show. Those of overlap, and its regions, are chosen by marksAll.
	marks  []string
	panels func(s scene) []plots.Panel // the main one first
}

// scene is the rows of one figure, with the roles of their axes.
type scene struct {
	view
	x      axis
	curves []axis
	marks  annotation
}

// plainName turns a setting into part of a file's name.
var plainName = strings.NewReplacer(" = ", "", "λ", "lambda", "σ", "noise", "×10", "e", "−", "minus", "⁻", "minus",
	"⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")

func (c chart) draw(r *Report, v view) []figure {
	scenes := c.scenes(v)
	if len(scenes) > mostFigures {
		return c.sheets(r, v, scenes)
	}
	var figures []figure
	for _, s := range scenes {
		s.marks = annotate(r, s, c.marks)
		name := plainName.Replace(strings.Join(s.describe(without(without(s.axes(), s.curves...), s.x)), " "))
		figures = append(figures, figure{Name: plots.FileName(c.name, name), Figure: plots.Figure{
			Title: c.title, Subtitle: s.caption() + s.functions(), Panels: c.panels(s),
			Note: joinWords(intervalNote, c.note, s.marks.note, s.omitted()),
		}})
	}
	return figures
}

func (c chart) scenes(v view) []scene {
	var scenes []scene
	for _, family := range v.split(without([]axis{connectionAxis, boundaryAxis}, c.across...)...) {
		x := c.against[0]
		if !c.fixed {
			x = family.abscissa(c.against...)
		}
		settings := family.independent(x)
		curves := without(settings, without(settings, c.across...)...)
		// Against λ each model has its own thresholds, and so its own figure. Otherwise a free axis gives curves.
		if x != lambdaAxis && !c.fixed && len(family.varying(curves)) == 0 {
			for _, a := range slices.Backward(settings) {
				if a.rank >= paramRank && family.varies(a) {
					curves = append(curves, a)
					break
				}
			}
		}
		for _, part := range family.split(without(settings, curves...)...) {
			scenes = append(scenes, scene{view: part, x: x, curves: curves})
		}
	}
	return scenes
}

// sheets puts the main panels of many settings on a few pages.
func (c chart) sheets(r *Report, v view, all []scene) []figure {
	scenes := spread(all, mostSheets*panelsPerSheet)
	subtitle := fmt.Sprintf("%s\nThe sheets show the main panel of %d of the %d settings in summary.csv.", v.caption(), len(scenes), len(all))
	varying := v.varying(v.axes())
	var figures []figure
	for page := range slices.Chunk(scenes, panelsPerSheet) {
		f := plots.Figure{Title: c.title, Subtitle: subtitle}
		for _, s := range page {
			s.marks = annotate(r, s, c.marks)
			panel := c.panels(s)[0]
			panel.Title = strings.TrimSpace(strings.Join(s.describe(varying), ", ") + "\n" + panel.Title)
			f.Panels, f.Note = append(f.Panels, panel), joinWords(intervalNote, c.note, s.omitted())
		}
		figures = append(figures, figure{Name: fmt.Sprintf("%s-sheet-%d", c.name, len(figures)+1), Figure: f})
	}
	return figures
}

func (s scene) omitted() string {
	if count := len(s.split(s.curves...)); count > mostCurves {
		return fmt.Sprintf("%d of %d curves are shown; summary.csv has all.", mostCurves, count)
	}
	return ""
}

func joinWords(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

// line is a metric to draw, once for each curve of a scene. A reference takes the colour of the line before it.
type line struct {
	metric, label string
	kind          plots.Kind
}

// panel draws lines against the scene's x axis. The y axis is labelled by the first metric unless it has a label.
func (s scene) panel(title string, y plots.Axis, lines ...line) plots.Panel {
	p := plots.Panel{Title: title, X: s.xAxis(), Y: y, Marks: s.marks.marks, Regions: s.marks.regions}
	varying := s.varying(s.curves)
	var references []plots.Series
	for _, curve := range spread(s.split(varying...), mostCurves) {
		group := ""
		for _, l := range lines {
			series := plots.Series{Label: l.label, Kind: l.kind, Group: group}
			for _, at := range curve.of(l.metric).split(s.x) {
				d := at[0]
				series.Add(s.x.value(d), d.Mean, d.Low, d.High)
				p.Y.Label = cmp.Or(p.Y.Label, d.Metric.Label)
			}
			switch {
			case series.X == nil:
			case l.kind == plots.Reference:
				series.Low, series.High = nil, nil
				references = append(references, series)
			default:
				series.Label = strings.Trim(l.label+", "+strings.Join(curve.describe(varying), ", "), ", ")
				group = cmp.Or(series.Label, "the only curve")
				series.Group = group
				p.Series = append(p.Series, series)
			}
		}
	}
	p.Series = append(p.Series, references...)
	return p
}

// xAxis is logarithmic if the values are spread that way.
func (s scene) xAxis() plots.Axis {
	a := plots.Axis{Label: s.x.name}
	var values []float64
	for _, at := range s.split(s.x) {
		values = append(values, s.x.value(at[0]))
	}
	least, middle, most := values[0], (values[(len(values)-1)/2]+values[len(values)/2])/2, values[len(values)-1]
	a.Log = s.x == lambdaAxis && s.view[0].point.LogLambda ||
		least > 0 && most >= 8*least && (s.x == volumeAxis || len(values) > 3 && s.x != distanceAxis && middle < 1.3*math.Sqrt(least*most))
	if s.x == dimensionAxis {
		for _, d := range values {
			a.Ticks = append(a.Ticks, plots.Tick{At: d, Label: plots.Number(d)})
		}
	}
	return a
}

var (
	unitAxis     = plots.Axis{Max: 1}
	fromZeroAxis = plots.Axis{FromZero: true}
	logAxis      = plots.Axis{Log: true}
)

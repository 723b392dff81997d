package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/plots"
)

// mostCurves keeps an automatic panel legible. summary.csv always has everything.
const mostCurves = 12

// selection is the readings of one figure, with the roles of their axes.
type selection struct {
	report *Report
	view
	x      axis
	across []axis // whose values share a panel as curves
	// position, if set, places a reading along the x axis, in place of its value on x.
	position func(reading) float64
}

func (s selection) place(r reading) float64 {
	if s.position != nil {
		return s.position(r)
	}
	return s.x.value(r.site)
}

// curve is the readings that one line joins. It may hold several quantities.
type curve struct {
	view
	words []string // what tells it from the others
	// Curves of one group share a colour, and those of one variant their dashes.
	group, variant string
}

// curves splits the selection, and names each part by what differs.
func (s selection) curves() []curve {
	varying := s.varying(s.across)
	var curves []curve
	for _, part := range s.split(varying...) {
		curves = append(curves, curve{view: part, words: part.describe(varying)})
	}
	return curves
}

// styled gives the curves groups and variants. Where they differ in several things, the last is shown by dashes and the
// others by colour, so that like goes with like.
func styled(curves []curve) []curve {
	const mostVariants = 4
	sizes := map[string]int{} // of the groups
	largest := 0
	for i, c := range curves {
		group := strings.Join(c.words[:max(len(c.words)-1, 0)], ", ")
		sizes[group]++
		largest = max(largest, sizes[group])
		curves[i].group, curves[i].variant = group, fmt.Sprint(sizes[group])
	}
	paired := len(sizes) > 1 && largest > 1 && sizes[""] == 0
	if paired && len(sizes) <= plots.SeriesInks && largest <= mostVariants {
		return curves
	}
	for i, c := range curves {
		curves[i].group = cmp.Or(strings.Join(c.words, ", "), "the only curve")
		curves[i].variant = ""
	}
	return curves
}

// quantity is something to draw along each curve of a selection.
type quantity struct {
	name, label string
	kind        plots.Kind
}

// mean is a quantity with bars, which stay apart where bands would merge.
func mean(name, label string) quantity { return quantity{name, label, plots.ErrorBars} }

// reference is a dashed line with no interval. It takes the colour of the curve that it belongs to.
func reference(name, label string) quantity { return quantity{name, label, plots.Reference} }

// lines returns a curve for each quantity and each curve of the selection that has it.
func lines(curves []curve, quantities []quantity) []curve {
	var all []curve
	for _, q := range quantities {
		for _, c := range curves {
			words := c.words
			if q.label != "" {
				words = append([]string{q.label}, words...)
			}
			if readings := c.named(q.name); readings != nil {
				all = append(all, curve{view: readings, words: words})
			}
		}
	}
	return styled(all)
}

// series joins the readings of one quantity from left to right.
func (s selection) series(c curve, kind plots.Kind) plots.Series {
	series := plots.Series{Label: strings.Join(c.words, ", "), Kind: kind, Group: c.group, Variant: c.variant}
	leftToRight := func(a, b reading) int { return cmp.Compare(s.place(a), s.place(b)) }
	sorted := slices.SortedStableFunc(slices.Values(c.view), leftToRight)
	for i, r := range sorted {
		if i > 0 && s.report.withholdsBetween(sorted[i-1].mean, r.mean) {
			series.Add(s.place(r), math.NaN(), math.NaN(), math.NaN()) // breaks the line
		}
		series.Add(s.place(r), r.value, r.low, r.high)
	}
	return series
}

// shown returns the curves of an automatic panel.
func (s selection) shown() []curve { return styled(spread(s.curves(), mostCurves)) }

// panel draws quantities against the selection's x axis. All but the references must be of one kind.
func (s selection) panel(title string, y plots.Axis, quantities ...quantity) plots.Panel {
	p := plots.Panel{Title: title, X: s.xAxis(), Y: y}
	curves := s.shown()
	references, measured := lo.FilterReject(quantities, func(q quantity, _ int) bool { return q.kind == plots.Reference })
	for _, line := range lines(curves, measured) {
		p.Series = append(p.Series, s.series(line, measured[0].kind))
		p.Y.Label = cmp.Or(p.Y.Label, line.view[0].label, line.view[0].name)
	}
	for _, q := range references {
		for _, c := range curves {
			c.view, c.words = c.named(q.name), []string{q.label}
			if len(measured) > 1 { // it belongs to several colours, and so is grey
				c.group = ""
			}
			if series := s.series(c, plots.Reference); c.view != nil {
				series.Low, series.High = nil, nil
				p.Series = append(p.Series, series)
			}
		}
	}
	return p
}

// level is a dashed line at one height, along all of the selection.
func (s selection) level(label string, y float64) plots.Series {
	xs := s.values(s.x)
	return plots.Series{Label: label, Kind: plots.Reference, X: xs, Y: slices.Repeat([]float64{y}, len(xs))}
}

// xAxis is logarithmic if the values are spread that way.
func (s selection) xAxis() plots.Axis {
	a := axisFor(s.x, s.values(s.x))
	a.Log = a.Log || (s.x == lambdaAxis && s.view[0].point.LogLambda)
	return a
}

// axisFor suits an axis of a panel to its ascending values.
func axisFor(x axis, values []float64) plots.Axis {
	const (
		leastLogRatio = 8
		nearGeometric = 1.3 // the median over the geometric mean of the ends, at most
	)
	a := plots.Axis{Label: x.label}
	values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return math.IsInf(v, 1) })
	if len(values) == 0 {
		return a
	}
	if x == dimensionAxis {
		for _, d := range values {
			a.Ticks = append(a.Ticks, plots.Tick{At: d, Label: plots.Number(d)})
		}
		return a
	}
	least, most := values[0], values[len(values)-1]
	median := (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	geometric := len(values) > fewestOnAxis && x != distanceAxis && median < nearGeometric*math.Sqrt(least*most)
	a.Log = least > 0 && most >= leastLogRatio*least && (x == volumeAxis || geometric)
	return a
}

func unitAxis(label string) plots.Axis { return plots.Axis{Label: label, Max: 1} }

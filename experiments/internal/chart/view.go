package chart

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/harness/summary"
	"github.com/geosweep/geosweep/plots"
)

// datum is a row of the summary with the point that it belongs to.
type datum struct {
	*summary.Row
	point    *point.Point
	metric   string  // without its distance
	distance float64 // of a metric named by [measure.AtDistance]
}

// axis is something in which rows differ. An axis may depend on those of lower rank, as λ = 2·λ₀ does on a param.
type axis struct {
	rank         int
	symbol, name string
}

const paramRank = 4

var (
	connectionAxis = axis{1, "", "connection"}
	dimensionAxis  = axis{2, "d", "dimension d"}
	boundaryAxis   = axis{3, "", "boundary"}
	noiseAxis      = axis{5, "σ", "location noise σ in each coordinate"}
	volumeAxis     = axis{6, "n", "volume n of the window"}
	lambdaAxis     = axis{7, "λ", "intensity λ"}
	distanceAxis   = axis{8, "r", "distance r"}
)

const noiseParam = "location_noise"

func (a axis) value(d datum) float64 {
	switch a {
	case dimensionAxis:
		return float64(d.Point.D)
	case noiseAxis:
		return d.point.LocationNoise
	case volumeAxis:
		return d.Point.N
	case lambdaAxis:
		return d.Lambda
	case distanceAxis:
		return d.distance
	}
	for _, p := range d.Point.Params {
		if p.Name == a.name && a.rank == paramRank {
			return p.Value
		}
	}
	return 0
}

// coordinate is a place on an axis: a number or a word.
type coordinate struct {
	number float64
	word   string
}

func (a axis) of(d datum) coordinate {
	switch a {
	case connectionAxis:
		return coordinate{word: d.Point.Connection}
	case boundaryAxis:
		return coordinate{word: d.Point.Boundary}
	}
	return coordinate{number: a.value(d)}
}

func (c coordinate) compare(other coordinate) int {
	return cmp.Or(cmp.Compare(c.number, other.number), strings.Compare(c.word, other.word))
}

// view is some rows of one measure, in the table's order. It is never empty.
type view []datum

// view returns a measure's rows, or nil. Only overlap heeds the location noise, so the others keep one level of it.
func (r *Report) view(measure string) view {
	var v view
	leastNoise := map[string]float64{}
	for _, p := range r.Points {
		if least, ok := leastNoise[p.Connection]; !ok || p.LocationNoise < least {
			leastNoise[p.Connection] = p.LocationNoise
		}
	}
	for i := range r.Points {
		p := &r.Points[i]
		if measure != "overlap" && p.LocationNoise > leastNoise[p.Connection] {
			continue
		}
		rows := r.Table.At(p.Place())
		for k := range rows {
			if rows[k].Measure != measure {
				continue
			}
			d := datum{Row: &rows[k], point: p, metric: rows[k].Metric.Name}
			if metric, r, found := strings.Cut(d.metric, "_at_"); found && measure != "overlap" {
				d.metric = metric
				d.distance, _ = strconv.ParseFloat(r, 64) // atDistance wrote it
			}
			v = append(v, d)
		}
	}
	return v
}

// axes lists, by rank, the axes that name a point of the view and its λ.
func (v view) axes() []axis {
	axes := []axis{connectionAxis, dimensionAxis, boundaryAxis, volumeAxis, lambdaAxis}
	for _, d := range v {
		for _, p := range d.Point.Params {
			a := axis{paramRank, p.Name, p.Name}
			if p.Name == noiseParam {
				a = noiseAxis
			}
			if !slices.Contains(axes, a) && (a != noiseAxis || d.Measure == "overlap") {
				axes = append(axes, a)
			}
		}
	}
	slices.SortStableFunc(axes, func(a, b axis) int { return a.rank - b.rank })
	return axes
}

func without(axes []axis, dropped ...axis) []axis {
	return slices.DeleteFunc(slices.Clone(axes), func(a axis) bool { return slices.Contains(dropped, a) })
}

func (v view) where(keep func(datum) bool) view {
	return slices.DeleteFunc(slices.Clone(v), func(d datum) bool { return !keep(d) })
}

func (v view) of(metric string) view {
	return v.where(func(d datum) bool { return d.metric == metric })
}

// split groups the rows that agree on the axes, in ascending order.
func (v view) split(axes ...axis) []view {
	if len(v) == 0 {
		return nil
	}
	if len(axes) == 0 {
		return []view{v}
	}
	if !v.varies(axes[0]) {
		return v.split(axes[1:]...)
	}
	groups := map[coordinate]view{}
	for _, d := range v {
		c := axes[0].of(d)
		groups[c] = append(groups[c], d)
	}
	var parts []view
	for _, c := range slices.SortedFunc(maps.Keys(groups), coordinate.compare) {
		parts = append(parts, groups[c].split(axes[1:]...)...)
	}
	return parts
}

func (v view) varies(a axis) bool {
	return slices.ContainsFunc(v, func(d datum) bool { return a.of(d) != a.of(v[0]) })
}

func (v view) varying(axes []axis) []axis {
	return slices.DeleteFunc(slices.Clone(axes), func(a axis) bool { return !v.varies(a) })
}

// breadth is the most values that a takes while the other axes are fixed.
func (v view) breadth(a axis, others []axis) int {
	most := 0
	for _, part := range v.split(others...) {
		most = max(most, len(part.split(a)))
	}
	return most
}

// abscissa picks what to plot against: the first preferred axis with three values or more, or else the
// axis with the most values.
func (v view) abscissa(preferred ...axis) axis {
	axes := v.axes()
	best, most := lambdaAxis, 1
	for _, a := range slices.Concat(preferred, without(axes, connectionAxis, boundaryAxis)) {
		earlier := slices.DeleteFunc(slices.Clone(axes), func(b axis) bool { return b.rank >= a.rank })
		count := v.breadth(a, earlier)
		if count >= 3 && slices.Contains(preferred, a) {
			return a
		}
		if count > most {
			best, most = a, count
		}
	}
	return best
}

// independent returns the axes that tell curves against x apart. It leaves out those that merely follow x.
func (v view) independent(x axis) []axis {
	axes := without(v.axes(), x)
	for _, a := range slices.Backward(slices.Clone(axes)) {
		rest := without(axes, a)
		if a.rank >= max(x.rank, paramRank) && v.breadth(a, rest) > 1 && v.breadth(a, append(slices.Clip(rest), x)) == 1 {
			axes = rest
		}
	}
	return axes
}

// describe names the view's place on those of the axes where it has just one.
func (v view) describe(axes []axis) []string {
	var parts []string
	for _, a := range axes {
		switch c := a.of(v[0]); {
		case v.varies(a):
		case a.symbol == "":
			parts = append(parts, c.word)
		default:
			parts = append(parts, a.symbol+" = "+plots.Number(c.number))
		}
	}
	return parts
}

// caption gives the setting and the number of trials.
func (v view) caption() string {
	fewest, most := v[0].Trials, 0
	for _, d := range v {
		fewest, most = min(fewest, d.Trials), max(most, d.Trials)
	}
	trials := fmt.Sprintf("%d to %d trials", fewest, most)
	if most == 1 {
		trials = "1 trial"
	} else if fewest == most {
		trials = fmt.Sprintf("%d trials", most)
	}
	return strings.TrimPrefix(strings.Join(v.describe(v.axes()), ", ")+"; "+trials+" at each point", "; ")
}

// functions gives, as a further line, what the view's connection functions have in common.
func (v view) functions() string {
	if v.varies(connectionAxis) {
		return ""
	}
	describe := func(shapeOf func(*point.Point) spec.Shape) string {
		shape := shapeOf(v[0].point)
		parts := []string{shape.Name}
		for _, key := range slices.Sorted(maps.Keys(shape.Numbers)) {
			if slices.ContainsFunc(v, func(d datum) bool { return shapeOf(d.point).Numbers[key] != shape.Numbers[key] }) {
				parts = append(parts, key+" varies")
			} else {
				parts = append(parts, key+" = "+plots.Number(shape.Numbers[key]))
			}
		}
		return strings.Join(parts, ", ")
	}
	return "\nfᵢₙ: " + describe(func(p *point.Point) spec.Shape { return p.In }) + "; fₒᵤₜ: " + describe(func(p *point.Point) spec.Shape { return p.Out })
}

// spread returns at most limit items, evenly spaced from the first to the last.
func spread[T view | scene](items []T, limit int) []T {
	if len(items) <= limit {
		return items
	}
	picked := make([]T, limit)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/(limit-1)]
	}
	return picked
}

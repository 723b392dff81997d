package plots

import (
	"cmp"
	"image/color"
	"slices"
)

// Lengths of a legend, in points.
const (
	swatchWidth   = 18.0
	swatchGap     = 3.0 // before the label
	columnGap     = 9.0
	legendPadding = 2.5
)

// entry is one line of a legend: any of a patch, a line, a marker and a bar, then the label.
type entry struct {
	label string
	patch color.NRGBA
	style style
	bar   bool // the line is that of an interval
}

// rank orders a legend: curves, reference lines, the intervals of marks, and regions.
func (e entry) rank() int {
	switch {
	case e.patch.A > 0 && e.style.pen.colour.A == 0:
		return 3
	case e.bar:
		return 2
	case e.patch.A == 0 && e.style.marker == nil:
		return 1
	}
	return 0
}

// distinct drops entries with no label, and repeats of a label. One that stands for several colours is grey.
func distinct(entries []entry) []entry {
	var kept []entry
	for _, e := range entries {
		i := slices.IndexFunc(kept, func(k entry) bool { return k.label == e.label })
		switch {
		case e.label == "":
		case i < 0:
			kept = append(kept, e)
		case kept[i].style.pen.colour != e.style.pen.colour:
			kept[i].style.pen.colour = quietInk
		}
	}
	slices.SortStableFunc(kept, func(a, b entry) int { return cmp.Compare(a.rank(), b.rank()) })
	return kept
}

// legend is entries in columns.
type legend [][]entry

func newLegend(entries []entry, rows int) legend { return slices.Collect(slices.Chunk(entries, rows)) }

func columnWidth(column []entry) float64 {
	widest := 0.0
	for _, e := range column {
		widest = max(widest, smallFace.width(e.label))
	}
	return swatchWidth + swatchGap + widest
}

func (l legend) width() float64 {
	width := -columnGap
	for _, column := range l {
		width += columnWidth(column) + columnGap
	}
	return width
}

func (l legend) height() float64 { return float64(len(l[0])) * smallFace.lineHeight() }

// draw wraps the labels that would pass right, and returns where the legend ends.
func (l legend) draw(d *drawing, corner point, right float64) (bottom float64) {
	x := corner.x
	for _, column := range l {
		y := corner.y
		for _, e := range column {
			d.swatch(e, point{x, y + smallFace.lineHeight()/2})
			y = d.paragraph(smallFace, drawable(e.label), x+swatchWidth+swatchGap, right, y, alignLeft)
		}
		x += columnWidth(column) + columnGap
		bottom = max(bottom, y)
	}
	return bottom
}

// swatch draws an entry's symbol rightwards from start.
func (d *drawing) swatch(e entry, start point) {
	const patchInset, patchHalfHeight = 3, 3
	end := point{start.x + swatchWidth, start.y}
	if e.patch.A > 0 {
		patch := box{start.x + patchInset, start.y - patchHalfHeight, end.x - patchInset, end.y + patchHalfHeight}
		d.fill(e.patch, patch.outline())
		d.stroke(edgePen, patch.outline())
	}
	if e.bar {
		d.bar(box{start.x, start.y, end.x, end.y}, e.style.pen, start, end)
	} else if e.style.pen.width > 0 {
		d.segment(e.style.pen, start, end)
	}
	if e.style.marker != nil {
		d.marker(e.style, start.toward(end, 0.5), markerRadius)
	}
}

// legendBelow draws the entries in as few rows as fit, and returns where it ends.
func (d *drawing) legendBelow(entries []entry, left, right, top float64) float64 {
	if len(entries) == 0 {
		return top
	}
	rows := 1
	for rows < len(entries) && newLegend(entries, rows).width() > right-left {
		rows++
	}
	l := newLegend(entries, rows)
	indent := max(0, right-left-l.width()) / 2
	return l.draw(d, point{left + indent, top + legendPadding}, right)
}

// legendInside draws the legend in the frame, if there is a place along its edge where it covers no data.
func (c *chart) legendInside(d *drawing) bool {
	const (
		inset     = 4.0 // from the frame
		clearance = 3.0 // from the data
		mostShare = 0.3 // of the frame's area
	)
	hasRows := len(c.Y.Ticks) > 0 // in which the legend's symbols would look like data
	if c.Scene != nil || c.Heat != nil || hasRows || len(c.entries) == 0 {
		return false
	}
	room := c.frame.grown(-inset - legendPadding)
	for _, columns := range []int{1, 2} {
		l := newLegend(c.entries, (len(c.entries)+columns-1)/columns)
		slack := point{room.width() - l.width(), room.height() - l.height()}
		if slack.x < 0 || slack.y < 0 || l.width()*l.height() > mostShare*room.width()*room.height() {
			continue
		}
		for _, share := range legendPlaces {
			left := room.left + share.x*slack.x
			top := room.top + share.y*slack.y
			outer := box{left, top, left + l.width(), top + l.height()}.grown(legendPadding)
			if !d.covers(outer.grown(clearance)) {
				d.backdrop(pen{colour: white}, outer.outline())
				d.backdrop(edgePen, outer.outline())
				l.draw(d, point{left, top}, room.right)
				return true
			}
		}
	}
	return false
}

// legendPlaces are tried in turn, as shares of the free width and height: the corners, then along the edges.
var legendPlaces = func() []point {
	const steps = 12
	places := []point{{0, 0}, {1, 0}, {1, 1}, {0, 1}}
	for step := 1.0; step < steps; step++ {
		t := step / steps
		places = append(places, point{1, 1 - t}, point{0, t}, point{t, 0}, point{1 - t, 1})
	}
	fromCorner := func(p point) float64 { return min(p.x, 1-p.x) + min(p.y, 1-p.y) }
	slices.SortStableFunc(places, func(p, q point) int { return cmp.Compare(fromCorner(p), fromCorner(q)) })
	return places
}()

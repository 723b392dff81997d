package plots

import (
	"fmt"
	"math"
	"slices"
)

func (p Panel) validate() error {
	for _, s := range p.Series {
		n := len(s.X)
		if len(s.Y) != n || len(s.Low) != len(s.High) || (s.Low != nil && len(s.Low) != n) {
			return fmt.Errorf("series %q: X, Y, Low and High differ in length", s.Label)
		}
	}
	if p.Scene != nil {
		return p.Scene.validate()
	}
	if p.Heat != nil {
		return p.Heat.validate()
	}
	return nil
}

// chart is a panel on its way to the page.
type chart struct {
	Panel
	axes
	left     float64 // of the panel, with its margin
	view     view    // of the scene, if there is one
	footnote string
}

// newChart fits the scales of a panel of the given width.
func newChart(p Panel, width float64) *chart {
	const (
		padding   = 0.03 // of the range, so that markers are clear of the frame
		nameShare = 0.45 // of the width, at most, for the names along the y axis
	)
	c := &chart{Panel: p}
	c.Y.Ticks = slices.Clone(p.Y.Ticks)
	for i, t := range c.Y.Ticks {
		c.Y.Ticks[i].Label = smallFace.shorten(t.Label, nameShare*width)
	}
	switch {
	case p.Scene != nil:
		c.view = p.Scene.view()
		c.X, c.Y = c.view.axes(p.Scene.Dim)
		c.x = newScale(c.X, nil, 0)
		c.y = newScale(c.Y, nil, 0)
	case p.Heat != nil:
		c.x = heatScale(c.X, p.Heat.X)
		c.y = heatScale(c.Y, p.Heat.Y)
	default:
		xs, ys := p.extent()
		c.x = newScale(c.X, xs, padding)
		c.y = newScale(c.Y, ys, padding)
	}
	return c
}

// extent lists the values that the axes should reach.
func (p Panel) extent() (xs, ys []float64) {
	for _, s := range p.Series {
		if s.Horizontal {
			xs, ys = append(xs, s.reach(p.X.Log)...), append(ys, s.Y...)
		} else {
			xs, ys = append(xs, s.X...), append(ys, s.reach(p.Y.Log)...)
		}
	}
	if p.Y.Log {
		ys = withoutNegligible(ys)
	}
	return xs, ys
}

// margins is the room that the chart needs on each side of its frame, whose height must be set.
func (c *chart) margins() (left, right float64) {
	const overhang = 5 // of the last label on the x axis
	left = sideWidth(c.y, c.Y.Label, c.frame.height())
	if c.Heat == nil {
		return left, overhang
	}
	return left, colourBarGap + colourBarWidth + sideWidth(c.Heat.scale(), c.Heat.Label, c.frame.height())
}

// headroom is the room for the title and the captions of marks. The frame's sides must be set.
func (c *chart) headroom() float64 {
	const overhang = 3 // of the top label on the y axis
	title := float64(len(labelFace.wrap(c.Title, c.frame.width()))) * labelFace.lineHeight()
	return title + max(c.arrangeMarks(c.Marks).height(), overhang)
}

// draw draws all but the legend, and returns where it ends, with the legend's entries.
func (c *chart) draw(d *drawing, chosen *styles, top float64) (bottom float64, entries []entry) {
	d.paragraph(labelFace, c.Title, c.frame.left, c.frame.right, top, alignLeft)
	if c.Scene != nil {
		entries = d.scene(c.axes, c.Scene, c.view)
	} else {
		entries = c.drawData(d, chosen)
	}
	bottom = d.frame(c.axes, c.X.Label, c.Y.Label)
	return d.paragraph(noteFace, c.footnote, c.frame.left, c.frame.right, bottom, alignCentre), entries
}

func (c *chart) drawData(d *drawing, chosen *styles) (entries []entry) {
	if c.Heat != nil {
		position(&chosen.groups, "the map") // takes the first ink, which is too like its shades
		d.heat(c.axes, c.Heat)
	} else {
		d.grid(c.axes)
	}
	shaded := d.regions(c.axes, c.Regions)
	curves := make([]curve, len(c.Series))
	for i, s := range c.Series {
		curves[i] = curve{Series: s, axes: c.axes, style: chosen.of(s), halo: c.Heat != nil}
		entries = append(entries, curves[i].entry())
	}
	intervals := d.marks(c.axes, c.Marks, chosen)
	d.curves(curves)
	return slices.Concat(entries, intervals, shaded)
}

// remarks says what the panel cannot show. The frame's sides must be set.
func (c *chart) remarks() []string {
	var infinite, beyond, dropped bool
	for _, s := range c.Series {
		for i := range s.X {
			line := curve{Series: s, axes: c.axes}
			if line.leavesFrame(i) {
				infinite = infinite || math.IsInf(s.measured(i), 0)
				beyond = beyond || finite(s.measured(i))
			}
			dropped = dropped || (finite(s.X[i]) && finite(s.Y[i]) && !line.places(i))
		}
	}
	remarks := slices.Concat(c.view.remarks, c.arrangeMarks(c.Marks).remarks)
	if beyond {
		remarks = append(remarks, "Arrows mark values beyond the axis.")
	}
	if infinite {
		remarks = append(remarks, "Double arrows mark infinite values.")
	}
	if dropped {
		remarks = append(remarks, "Values of 0 or less do not show on a log axis.")
	}
	return remarks
}

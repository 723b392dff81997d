package plots

import (
	"cmp"
	"math"
	"slices"
)

const (
	markerRadius = 1.9 // in points
	capLength    = 1.5 // to each side of a bar
	bandOpacity  = 0.2
	haloWidth    = 1.2 // added to that of a line
)

func (s Series) hasInterval(i int) bool { return s.Low != nil && s.Low[i] <= s.High[i] }

// measured returns the coordinate of a point that has the interval.
func (s Series) measured(i int) float64 {
	if s.Horizontal {
		return s.X[i]
	}
	return s.Y[i]
}

// reach returns the finite measured values with the ends of their intervals. An end far from its value is brought
// closer, since it would crush the rest of the axis.
func (s Series) reach(log bool) []float64 {
	const (
		mostRatio  = 10 // to its value, on a log axis
		mostExcess = 3  // times the largest value, on a linear one
	)
	var values []float64
	excess := 0.0
	for i := range s.X {
		if value := s.measured(i); finite(value) {
			values = append(values, value)
			excess = max(excess, mostExcess*math.Abs(value))
		}
	}
	excess = cmp.Or(excess, math.Inf(1))
	for i := range s.Low {
		switch value := s.measured(i); {
		case !finite(value + s.High[i] - s.Low[i]):
		case !log:
			values = append(values, max(s.Low[i], value-excess), min(s.High[i], value+excess))
		case value > 0:
			values = append(values, max(s.Low[i], value/mostRatio), min(s.High[i], value*mostRatio))
		}
	}
	return values
}

// curve is a series on a pair of axes.
type curve struct {
	Series
	axes
	style style
	halo  bool // a white rim keeps its line visible on a heat map
	// shifts move the bars and markers sideways on the page; see [dodge].
	shifts []float64
}

func (c curve) banded() bool { return c.Kind == Band || c.Kind == Reference }

// hidesBar reports whether a point's marker covers its interval.
func (c curve) hidesBar(i int) bool {
	low, high := c.ends(i)
	return c.Kind != Reference && low.distance(high) < 1.5*markerRadius
}

func (c curve) places(i int) bool { return c.x.places(c.X[i]) && c.y.places(c.Y[i]) }

// stretches returns the runs of consecutive points that keep accepts. A point at x = ∞ stands apart.
func (c curve) stretches(keep func(i int) bool) [][]int {
	var all [][]int
	for i := range c.X {
		if !keep(i) {
			continue
		}
		if i == 0 || !keep(i-1) || !finite(c.X[i]) {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], i)
	}
	return all
}

// ends returns where a point's interval starts and ends on the page.
func (c curve) ends(i int) (low, high point) {
	if c.Horizontal {
		return c.at(c.Low[i], c.Y[i]), c.at(c.High[i], c.Y[i])
	}
	return c.at(c.X[i], c.Low[i]), c.at(c.X[i], c.High[i])
}

func (c curve) entry() entry {
	e := entry{label: c.Label, style: c.style}
	switch c.Kind {
	case Points:
		e.style.pen.width = 0
	case Line:
		e.style.marker = nil
	}
	return e
}

// curves draws in layers, so that no interval hides a line, and no line a marker.
func (d *drawing) curves(curves []curve) {
	dodge(curves)
	for _, c := range curves {
		if c.halo {
			c.style.pen = pen{colour: white, width: c.style.pen.width + haloWidth}
			d.line(c)
		}
	}
	for _, c := range curves {
		d.intervals(c)
	}
	for _, c := range curves {
		d.line(c)
	}
	var tips []point
	for _, c := range curves {
		d.markers(c)
		tips = d.arrows(c, tips)
	}
}

// intervals draws a band, or bars.
func (d *drawing) intervals(c curve) {
	for _, stretch := range c.stretches(func(i int) bool { return c.places(i) && c.hasInterval(i) }) {
		if c.banded() && len(stretch) > 1 {
			d.band(c, stretch)
		} else {
			d.bars(c, stretch, pen{colour: c.style.pen.colour, width: barWidth})
		}
	}
}

func (d *drawing) band(c curve, stretch []int) {
	var lows, highs []point
	for _, i := range stretch {
		low, high := c.ends(i)
		lows = append(lows, c.frame.clamp(low))
		highs = append(highs, c.frame.clamp(high))
	}
	slices.Reverse(lows)
	d.fill(faded(c.style.pen.colour, bandOpacity), append(highs, lows...))
}

// bars thins the bars of a dense line, which would merge into a slab, and leaves out those that a marker hides.
func (d *drawing) bars(c curve, stretch []int, p pen) {
	const leastSpacing = 2*capLength + 1
	last := math.Inf(-1)
	for _, i := range stretch {
		low, high := c.ends(i)
		crowded := c.Kind != Points && !c.Horizontal && math.Abs(low.x-last) < leastSpacing
		if !crowded && !c.hidesBar(i) {
			last = low.x
			low.x += c.shifts[i]
			high.x += c.shifts[i]
			d.bar(c.frame, p, low, high)
		}
	}
}

// bar draws an upright or level interval, with a cap at each end that lies in the frame.
func (d *drawing) bar(frame box, p pen, low, high point) {
	d.strokeWithin(frame, p, []point{low, high})
	across := point{capLength, 0}
	if low.x != high.x {
		across = point{0, capLength}
	}
	for _, end := range []point{low, high} {
		if frame.holds(end) {
			d.segment(p, point{end.x - across.x, end.y - across.y}, point{end.x + across.x, end.y + across.y})
		}
	}
}

func (d *drawing) line(c curve) {
	const loneReach = 12 // to each side of a reference with one point
	for _, stretch := range c.stretches(c.places) {
		line := make([]point, len(stretch))
		for k, i := range stretch {
			line[k] = c.at(c.X[i], c.Y[i])
		}
		switch {
		case c.Kind == Points:
			continue
		case c.Kind == Reference && len(line) == 1:
			line = []point{{line[0].x - loneReach, line[0].y}, {line[0].x + loneReach, line[0].y}}
		}
		d.strokeWithin(c.frame, c.style.pen, line)
	}
}

// markers thins the markers of a dense line, so that they do not hide it.
func (d *drawing) markers(c curve) {
	const leastSpacing = 3 * markerRadius
	if c.Kind == Reference || c.Kind == Line {
		return
	}
	last := point{math.Inf(-1), 0}
	for i := range c.X {
		p := c.at(c.X[i], c.Y[i])
		if !c.places(i) || !c.frame.holds(p) || (c.Kind != Points && p.distance(last) < leastSpacing) {
			continue
		}
		last = p
		p.x += c.shifts[i]
		d.marker(c.style, p, markerRadius)
	}
}

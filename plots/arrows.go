package plots

import (
	"image/color"
	"math"
)

// Lengths of an arrow, in points.
const (
	arrowLength    = 10.0
	arrowHead      = 3.2
	arrowHalfWidth = 1.6
	arrowGap       = 1.0 // from the frame
)

// leavesFrame reports whether a point gets an arrow. A reference line simply runs out of the frame.
func (c curve) leavesFrame(i int) bool {
	if c.Horizontal {
		return c.x.exceeds(c.X[i]) && c.y.covers(c.Y[i]) && c.Kind == Points
	}
	if c.Kind == Reference && finite(c.Y[i]) {
		return false
	}
	return c.y.exceeds(c.Y[i]) && c.x.covers(c.X[i])
}

// arrows points to the values beyond the frame, with two heads to infinite ones. An arrow stands behind earlier
// ones to about the same place. It returns their tips with its own.
func (d *drawing) arrows(c curve, tips []point) []point {
	for i := range c.X {
		if !c.leavesFrame(i) {
			continue
		}
		target := c.at(c.X[i], c.Y[i])
		tip := c.frame.clamp(target)
		earlier := 0.0
		for _, other := range tips {
			if math.Abs(other.x-tip.x) < 2*arrowHalfWidth && math.Abs(other.y-tip.y) < arrowLength {
				earlier++
			}
		}
		tips = append(tips, tip)
		inward := point{0, math.Copysign(1, tip.y-target.y)}
		if c.Horizontal {
			inward = point{math.Copysign(1, tip.x-target.x), 0}
		}
		behind := earlier * (arrowLength + arrowGap)
		tip = point{tip.x + behind*inward.x, tip.y + behind*inward.y}
		d.arrow(c.style.pen.colour, tip, inward, math.IsInf(c.measured(i), 0))
	}
	return tips
}

// arrow draws an arrow whose shaft runs from the tip in a direction of unit length.
func (d *drawing) arrow(colour color.NRGBA, tip, direction point, double bool) {
	at := func(along, across float64) point {
		along += arrowGap
		return point{tip.x + along*direction.x + across*direction.y, tip.y + along*direction.y + across*direction.x}
	}
	head := func(start float64) []point {
		return []point{at(start, 0), at(start+arrowHead, arrowHalfWidth), at(start+arrowHead, -arrowHalfWidth)}
	}
	d.segment(pen{colour: colour, width: referenceWidth}, at(arrowHead, 0), at(arrowLength, 0))
	d.fill(colour, head(0))
	if double {
		d.fill(colour, head(arrowHead))
	}
}

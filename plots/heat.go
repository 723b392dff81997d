package plots

import (
	"errors"
	"image/color"
	"math"
	"slices"
)

const (
	colourBarGap   = 6.0
	colourBarWidth = 7.0
	heatShades     = 64 // in the colour bar
)

// heatRamp runs from light to dark in one hue. So it reads in grey, and the curves on it keep their own colours. Its
// lightest shade differs from the white of a cell without a value.
var heatRamp = []color.NRGBA{
	{229, 226, 241, 255}, {192, 187, 220, 255}, {150, 140, 193, 255}, {105, 84, 159, 255}, {58, 28, 110, 255},
}

// heatColour returns the shade at a share of the ramp.
func heatColour(share float64) color.NRGBA {
	place := min(max(share, 0), 1) * float64(len(heatRamp)-1)
	below := min(int(place), len(heatRamp)-2)
	from, to := heatRamp[below], heatRamp[below+1]
	mix := func(a, b uint8) uint8 {
		return uint8(math.Round(float64(a) + (place-float64(below))*(float64(b)-float64(a))))
	}
	return color.NRGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 255}
}

func (h *Heat) validate() error {
	ragged := slices.ContainsFunc(h.Values, func(row []float64) bool { return len(row) != len(h.X) })
	if len(h.X) == 0 || len(h.Y) == 0 || len(h.Values) != len(h.Y) || ragged {
		return errors.New("a heat map needs a row of values for each Y, with a value for each X")
	}
	for _, centres := range [][]float64{h.X, h.Y} {
		if !slices.IsSorted(centres) || !(centres[0] > math.Inf(-1)) {
			return errors.New("a heat map needs X and Y in ascending order")
		}
	}
	return nil
}

func (h *Heat) scale() scale {
	return newScale(Axis{Min: h.Min, Max: h.Max}, slices.Concat(h.Values...), 0)
}

// cellEdges puts edges halfway between the places of some centres. A lone cell fills any frame.
func cellEdges(centres []float64, place func(float64) float64) []float64 {
	last := len(centres) - 1
	if last == 0 {
		return []float64{place(-math.MaxFloat64), place(math.MaxFloat64)}
	}
	var edges []float64
	for i := range last {
		edges = append(edges, (place(centres[i])+place(centres[i+1]))/2)
	}
	edges = append(edges, 2*place(centres[last])-edges[last-1])
	return slices.Insert(edges, 0, 2*place(centres[0])-edges[0])
}

// heatScale reaches the outer edges of the cells.
func heatScale(a Axis, centres []float64) scale {
	a.Log = a.Log && centres[0] > 0
	s := newScale(a, centres, 0)
	if !a.fixed() && len(centres) > 1 {
		edges := cellEdges(centres, s.transform)
		s.from, s.to = edges[0], edges[len(centres)]
	}
	return s
}

func (d *drawing) heat(a axes, h *Heat) {
	values := h.scale()
	xs := cellEdges(h.X, a.pageX)
	ys := cellEdges(h.Y, a.pageY)
	for j, row := range h.Values {
		for i, v := range row {
			if !math.IsNaN(v) {
				d.tile(a.frame, heatColour(values.share(v)), point{xs[i], ys[j]}, point{xs[i+1], ys[j+1]})
			}
		}
	}
	left := a.frame.right + colourBarGap
	bar := axes{frame: box{left, a.frame.top, left + colourBarWidth, a.frame.bottom}, y: values}
	step := bar.frame.height() / heatShades
	for i := range heatShades {
		y := bar.frame.bottom - float64(i)*step
		d.tile(bar.frame, heatColour((float64(i)+0.5)/heatShades), point{left, y}, point{bar.frame.right, y - step})
	}
	d.stroke(framePen, bar.frame.outline())
	d.verticalAxis(bar, h.Label, rightSide)
}

// tile reaches a little under the tiles that follow it, up and right, so that no seam shows.
func (d *drawing) tile(frame box, c color.NRGBA, bottomLeft, topRight point) {
	const overlap = 0.4
	p := frame.clamp(bottomLeft)
	q := frame.clamp(point{topRight.x + overlap, topRight.y - overlap})
	d.fill(c, box{p.x, q.y, q.x, p.y}.outline())
}

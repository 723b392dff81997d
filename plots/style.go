package plots

import (
	"cmp"
	"image/color"
	"math"
	"slices"
)

// Ink is a colour that readers with any common colour blindness can tell from the others (after Okabe and Ito).
type Ink int

// The inks. Series take those before Grey, in this order.
const (
	Blue Ink = iota
	Vermilion
	Green
	Purple
	Orange
	Sky
	Black
	Grey
	White
)

// SeriesInks is how many groups of series get a colour of their own. Further ones are dashed.
const SeriesInks = int(Grey)

var inks = [...]color.NRGBA{
	Blue:      {0, 114, 178, 255},
	Vermilion: {213, 94, 0, 255},
	Green:     {0, 158, 115, 255},
	Purple:    {204, 121, 167, 255},
	Orange:    {230, 159, 0, 255},
	Sky:       {86, 180, 233, 255},
	Black:     {20, 20, 20, 255},
	Grey:      {140, 140, 140, 255},
	White:     {255, 255, 255, 255},
}

var (
	white    = inks[White]
	textInk  = inks[Black]
	quietInk = color.NRGBA{75, 75, 75, 255}
	framePen = pen{colour: color.NRGBA{40, 40, 40, 255}, width: 0.6}
	gridPen  = pen{colour: color.NRGBA{0, 0, 0, 20}, width: 0.4}
	edgePen  = pen{colour: inks[Grey], width: 0.3} // around a patch in a legend
	// dashPatterns alternate drawn and skipped lengths.
	dashPatterns = [][]float64{{4, 2}, {1, 1.6}, {6, 1.6, 1, 1.6}, {9, 2.5}, {2.2, 2.2}}
)

// Widths of lines, in points.
const (
	curveWidth     = 1.0
	referenceWidth = 0.8
	barWidth       = 0.6
)

func (i Ink) colour() color.NRGBA { return inks[uint(i)%uint(len(inks))] }

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(float64(c.A) * opacity)
	return c
}

// pen describes a line. Lengths are in points.
type pen struct {
	colour color.NRGBA
	width  float64
	dashes []float64
}

// marker is the outline of a symbol of about unit radius.
type marker []point

// polygon returns a regular polygon with a corner at the top, turned on by a share of one side.
func polygon(corners int, turn, radius float64) marker {
	m := make(marker, corners)
	for i := range m {
		sin, cos := math.Sincos(2 * math.Pi * (float64(i) + turn) / float64(corners))
		m[i] = point{radius * sin, -radius * cos}
	}
	return m
}

func (m marker) at(centre point, radius float64) []point {
	outline := make([]point, len(m))
	for i, p := range m {
		outline[i] = point{centre.x + radius*p.x, centre.y + radius*p.y}
	}
	return outline
}

// The radii give the symbols about equal areas.
var (
	circle = polygon(16, 0, 1)
	square = polygon(4, 0.5, 1.25)
	// Five markers against seven inks: no pair repeats within 35 curves.
	markers = []marker{circle, square, polygon(3, 0, 1.4), polygon(4, 0, 1.3), polygon(3, 0.5, 1.4)}
)

// style is how one series appears.
type style struct {
	pen    pen
	marker marker
	open   bool // the marker is not filled
}

// styles hands out styles, in order of first use within a figure.
type styles struct {
	groups, variants, references []string
}

// position returns the index of a name, which it first adds to the list if need be.
func position(list *[]string, name string) int {
	if !slices.Contains(*list, name) {
		*list = append(*list, name)
	}
	return slices.Index(*list, name)
}

// colour returns a group's colour, or grey for no group.
func (s *styles) colour(group string) color.NRGBA {
	if group == "" {
		return quietInk
	}
	return inks[position(&s.groups, group)%SeriesInks]
}

func (s *styles) of(series Series) style {
	if series.Kind == Reference {
		dashes := dashPatterns[position(&s.references, series.Label)%len(dashPatterns)]
		return style{pen: pen{s.colour(series.Group), referenceWidth, dashes}}
	}
	group := position(&s.groups, cmp.Or(series.Group, series.Label))
	variant := position(&s.variants, series.Variant)
	chosen := style{
		pen:    pen{colour: inks[group%SeriesInks], width: curveWidth},
		marker: markers[(group+variant/2)%len(markers)],
		open:   variant%2 == 1,
	}
	if round := group/SeriesInks + variant; round > 0 {
		chosen.pen.dashes = dashPatterns[(round-1)%len(dashPatterns)]
	}
	return chosen
}

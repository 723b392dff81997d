package plots

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// Lengths of the page, in points.
const (
	pageMargin = 3.0
	panelGap   = 8.0
	textGap    = 4.0 // between the panels and the text above or below them
	// A figure is as wide as one and a half or two columns of a journal, unless that would crush its panels.
	singleWidth   = 140 * Millimetre
	doubleWidth   = 180 * Millimetre
	panelWidth    = 60 * Millimetre
	smallestFrame = 15 * Millimetre
	largestPage   = 1000 * Millimetre
)

func (f Figure) columns() int {
	switch n := len(f.Panels); {
	case f.Columns > 0:
		return min(f.Columns, n)
	case n == 4:
		return 2
	default:
		return min(n, 3)
	}
}

func (f Figure) width() float64 {
	if f.columns() == 1 {
		return cmp.Or(f.Width, singleWidth)
	}
	return cmp.Or(f.Width, max(doubleWidth, panelWidth*float64(f.columns())))
}

func (f Figure) validate() error {
	if len(f.Panels) == 0 {
		return errors.New("the figure has no panels")
	}
	for _, length := range []float64{f.Width, f.Height} {
		if math.IsNaN(length) || length < 0 || length > largestPage {
			return fmt.Errorf("a side of %.4g mm: use up to %.0f mm", length/Millimetre, largestPage/Millimetre)
		}
	}
	for i, p := range f.Panels {
		if err := p.validate(); err != nil {
			return fmt.Errorf("panel %d: %w", i+1, err)
		}
	}
	return nil
}

// Remarks says, in sentences, what the figure cannot show: marks and values that its axes do not reach.
func (f Figure) Remarks() ([]string, error) {
	d, err := f.layOut()
	if err != nil {
		return nil, err
	}
	return d.remarks, nil
}

// layOut draws the figure at its size.
func (f Figure) layOut() (*drawing, error) {
	if err := f.validate(); err != nil {
		return nil, err
	}
	if f.Height == 0 {
		return page{Figure: f}.draw()
	}
	// The text takes what it needs, and the frames get the rest. What it needs depends a little on the frames.
	const slack, leastStep = 0.01, 0.5
	rows := math.Ceil(float64(len(f.Panels)) / float64(f.columns()))
	for p := (page{f, f.Height / rows}); p.frameHeight >= smallestFrame; {
		d, err := p.draw()
		if err != nil {
			return nil, err
		}
		if d.height < f.Height+slack {
			d.height = f.Height
			return d, nil
		}
		p.frameHeight -= max((d.height-f.Height)/rows, leastStep)
	}
	return nil, fmt.Errorf("a height of %.4g mm leaves no room for the data beside the text", f.Height/Millimetre)
}

// page is a figure with the height of its frames; 0 leaves that to each panel.
type page struct {
	Figure
	frameHeight float64
}

// draw places everything from the top down; the page is as tall as that takes.
func (p page) draw() (*drawing, error) {
	charts, err := p.charts()
	if p.Width == 0 { // a figure that chooses its width makes room for its labels
		for err != nil && p.width() < largestPage {
			p.Width = p.width() + panelWidth
			charts, err = p.charts()
		}
	}
	if err != nil {
		return nil, err
	}
	d := &drawing{width: p.width()}
	left, right := pageMargin, d.width-pageMargin
	y := d.paragraph(titleFace, p.Title, left, right, pageMargin, alignLeft)
	y = d.paragraph(subtitleFace, p.Subtitle, left, right, y, alignLeft)
	if y > pageMargin {
		y += textGap
	}
	common := p.placeRemarks(d, charts)
	y = p.drawPanels(d, charts, y)
	if note := strings.TrimSpace(strings.Join(append(common, p.Note), " ")); note != "" {
		y = d.paragraph(noteFace, note, left, right, y+textGap, alignLeft)
	}
	d.height = y + pageMargin
	return d, nil
}

// charts gives each panel the sides and the height of its frame. The frames of a column line up.
func (p page) charts() ([]*chart, error) {
	columns := p.columns()
	pitch := (p.width() - 2*pageMargin + panelGap) / float64(columns)
	width := pitch - panelGap
	// Frames go from about square in a narrow panel to about 3:2 in a wide one.
	height := 21*Millimetre + 0.42*width
	var charts []*chart
	var leftMargin, rightMargin float64
	for _, panel := range p.Panels {
		c := newChart(panel, width)
		c.frame.bottom = cmp.Or(p.frameHeight, panel.Height, height)
		left, right := c.margins()
		leftMargin = max(leftMargin, left)
		rightMargin = max(rightMargin, right)
		charts = append(charts, c)
	}
	if width-leftMargin-rightMargin < smallestFrame {
		return nil, fmt.Errorf("a width of %.4g mm leaves no room for the data beside the text", p.width()/Millimetre)
	}
	for i, c := range charts {
		c.left = pageMargin + float64(i%columns)*pitch
		c.frame.left = c.left + leftMargin
		c.frame.right = c.left + width - rightMargin
		if c.Scene != nil && c.Scene.Dim > 1 { // distances must look alike along both axes
			side := min(c.frame.width(), cmp.Or(p.frameHeight, c.frame.width()))
			c.frame.right = c.frame.left + side
			c.frame.bottom = side
		}
	}
	return charts, nil
}

// placeRemarks returns the remarks that all panels share, for the footnote. The others go under their panels.
func (p page) placeRemarks(d *drawing, charts []*chart) (common []string) {
	own := make([][]string, len(charts))
	for i, c := range charts {
		own[i] = c.remarks()
	}
	d.remarks = lo.Union(own...)
	if p.OmitRemarks {
		return nil
	}
	common = lo.Intersect(own...)
	for i, c := range charts {
		c.footnote = strings.Join(lo.Without(own[i], common...), " ")
	}
	return common
}

// drawPanels draws the charts row by row with their legends, and returns where they end.
func (p page) drawPanels(d *drawing, charts []*chart, y float64) float64 {
	shared := styles{groups: slices.Clone(p.Groups)}
	var entries []entry
	top := y
	for row := range slices.Chunk(charts, p.columns()) {
		headroom := 0.0
		for _, c := range row {
			headroom = max(headroom, c.headroom())
		}
		for _, c := range row {
			c.frame.top += top + headroom
			c.frame.bottom += top + headroom
			if c.OwnLegend || c.Scene != nil {
				bottom, own := c.draw(d, &styles{}, top)
				y = max(y, d.legend(own, c.left, c.frame.right, bottom))
			} else {
				bottom, own := c.draw(d, &shared, top)
				y, entries = max(y, bottom), append(entries, own...)
			}
		}
		top = y + panelGap
	}
	return d.legend(entries, pageMargin, d.width-pageMargin, y)
}

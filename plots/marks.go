package plots

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Lengths above a frame, in points.
const (
	laneHeight   = 4.5 // of one interval
	leaderHeight = 4.0 // of the line from a mark to its caption
	captionGap   = 8.0
)

// Caption returns the mark's Text or else "Label = X", with three digits.
func (m Mark) Caption() string { return cmp.Or(m.Text, m.Label+" = "+Rounded(m.X, 3)) }

// placedMark is a mark with the places of its caption and its interval.
type placedMark struct {
	Mark
	caption     string
	left, width float64 // of the caption
	row         int     // of the caption, upwards from 0
	lane        int     // of the interval, upwards from 1; 0 if it is too short to see
}

// markLayout is what stands above a frame.
type markLayout struct {
	marks       []placedMark // from left to right
	rows, lanes int
	remarks     []string // give the values that the captions do not
}

// arrangeMarks sets the captions in one row if they fit, without their values if need be.
func (a axes) arrangeMarks(marks []Mark) markLayout {
	const shortest = 3 // a shorter bar is only a blot on its mark's line
	var l markLayout
	var values, offAxis []string
	total := -captionGap
	leftToRight := func(p, q Mark) int { return cmp.Compare(p.X, q.X) }
	for _, m := range slices.SortedStableFunc(slices.Values(marks), leftToRight) {
		if a.x.covers(m.X) {
			l.marks = append(l.marks, placedMark{Mark: m, caption: m.Caption()})
			total += smallFace.width(m.Caption()) + captionGap
		} else if !math.IsNaN(m.X) {
			offAxis = append(offAxis, m.Caption())
		}
	}
	for i := range l.marks {
		m := &l.marks[i]
		if total > a.frame.width() {
			if m.caption != m.Label {
				values = append(values, m.caption)
			}
			m.caption = smallFace.shorten(m.Label, a.frame.width())
		}
		m.width = smallFace.width(m.caption)
		m.left = a.pageX(m.X) - m.width/2
		if m.Low < m.High && a.strip(m.Low, m.High).width() >= shortest {
			l.lanes++
			m.lane = l.lanes
		}
	}
	l.fillRows(a.frame)
	if values != nil {
		l.remarks = append(l.remarks, "Marked: "+strings.Join(values, ", ")+".")
	}
	if offAxis != nil {
		l.remarks = append(l.remarks, "Off the axis: "+strings.Join(offAxis, ", ")+".")
	}
	return l
}

// fillRows puts as many captions in each row as fit.
func (l *markLayout) fillRows(frame box) {
	for rest := l.marks; len(rest) > 0; l.rows++ {
		count, used := 1, rest[0].width
		for count < len(rest) && used+captionGap+rest[count].width <= frame.width() {
			used += captionGap + rest[count].width
			count++
		}
		separate(rest[:count], l.rows, frame)
		rest = rest[count:]
	}
}

// separate pushes the captions of one row apart to the right, and then back over the frame.
func separate(marks []placedMark, row int, frame box) {
	edge := frame.left
	for i := range marks {
		marks[i].row, marks[i].left = row, max(marks[i].left, edge)
		edge = marks[i].left + marks[i].width + captionGap
	}
	edge = frame.right
	for i := range slices.Backward(marks) {
		marks[i].left = min(marks[i].left, edge-marks[i].width)
		edge = marks[i].left - captionGap
	}
}

func (l markLayout) height() float64 {
	if l.rows == 0 {
		return 0
	}
	return float64(l.lanes)*laneHeight + leaderHeight + float64(l.rows)*smallFace.lineHeight()
}

// marks draws the marks, and returns the legend entries of their intervals.
func (d *drawing) marks(a axes, marks []Mark, chosen *styles) []entry {
	const leaderInset = 3 // from the end of a caption
	l := a.arrangeMarks(marks)
	lanesTop := a.frame.top - float64(l.lanes)*laneHeight
	captionsBottom := lanesTop - leaderHeight
	var entries []entry
	for _, m := range l.marks {
		p := pen{colour: chosen.colour(m.Group), width: barWidth}
		x := a.pageX(m.X)
		line := []point{{x, a.frame.bottom}, {x, lanesTop}}
		if m.row == 0 {
			line = append(line, point{min(max(x, m.left+leaderInset), m.left+m.width-leaderInset), captionsBottom})
		}
		d.stroke(p, line)
		captionFace := smallFace
		if m.Group != "" {
			captionFace.colour = p.colour
		}
		middle := captionsBottom - (float64(m.row)+0.5)*smallFace.lineHeight()
		d.text(captionFace, m.caption, point{m.left, middle}, alignLeft)
		if m.lane > 0 {
			y := a.frame.top - float64(m.lane)*laneHeight + 1
			p.width = curveWidth
			d.bar(box{a.frame.left, y, a.frame.right, y}, p, point{a.pageX(m.Low), y}, point{a.pageX(m.High), y})
			entries = append(entries, entry{label: m.IntervalLabel, style: style{pen: p}, bar: true})
		}
	}
	return entries
}

// regions shades the visible regions and returns their legend entries.
func (d *drawing) regions(a axes, regions []Region) []entry {
	const opacity = 0.1
	var entries []entry
	for _, r := range regions {
		if strip := a.strip(r.From, r.To); strip.width() > 0 {
			shade := faded(r.Ink.colour(), opacity)
			d.fill(shade, strip.outline())
			entries = append(entries, entry{label: r.Label, patch: shade})
		}
	}
	return entries
}

package plots

// outlines returns the polygons that a shape covers.
func (s shape) outlines() [][]point {
	if s.filled() {
		return s.lines
	}
	var outlines [][]point
	for _, line := range s.lines {
		for _, dash := range dashed(line, s.pen.dashes) {
			if outline := thicken(dash, s.pen.width); len(outline) > 0 {
				outlines = append(outlines, outline)
			}
		}
	}
	return outlines
}

// dashed cuts a line into its dashes. The pattern alternates drawn and skipped lengths.
func dashed(line []point, pattern []float64) [][]point {
	if pattern == nil {
		return [][]point{line}
	}
	// Cut the line into pieces of the pattern's lengths, and keep every other one.
	pieces := [][]point{{line[0]}}
	left := pattern[0]
	for i := 1; i < len(line); i++ {
		p, q := line[i-1], line[i]
		for p.distance(q) > left {
			p = p.toward(q, left/p.distance(q))
			pieces[len(pieces)-1] = append(pieces[len(pieces)-1], p)
			left = pattern[len(pieces)%len(pattern)]
			pieces = append(pieces, []point{p})
		}
		pieces[len(pieces)-1] = append(pieces[len(pieces)-1], q)
		left -= p.distance(q)
	}
	var dashes [][]point
	for i := 0; i < len(pieces); i += 2 {
		dashes = append(dashes, pieces[i])
	}
	return dashes
}

// thicken returns the outline of a line: up one side and down the other, with bevelled joins.
func thicken(line []point, width float64) []point {
	outline := make([]point, 0, 4*len(line))
	side := func(p, q point) {
		length := p.distance(q)
		if length == 0 {
			return
		}
		dx := (q.y - p.y) / length * width / 2
		dy := (p.x - q.x) / length * width / 2
		outline = append(outline, point{p.x + dx, p.y + dy}, point{q.x + dx, q.y + dy})
	}
	for i := 1; i < len(line); i++ {
		side(line[i-1], line[i])
	}
	for i := len(line) - 1; i > 0; i-- {
		side(line[i], line[i-1])
	}
	return outline
}

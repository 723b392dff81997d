package dataset

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/experiments/internal/packed"
	"github.com/geosweep/geosweep/experiments/internal/pages"
)

// MaxCoordinate bounds a coordinate's size, so that differences stay finite.
const MaxCoordinate = 1e100

// pollRows is how often a long read looks at its context.
const pollRows = 1 << 16

func (o Options) parseNodes(ctx context.Context, s source) (*Data, error) {
	t, c, err := o.openNodes(s)
	if err != nil {
		return nil, err
	}
	d := &Data{D: len(c.axes), Geographic: c.geographic, options: o, nodesFile: s.name}
	if d.numberedHeader, err = o.skipNumberedHeader(t, c); err != nil {
		return nil, err
	}
	lines, err := d.readNodes(ctx, t, c)
	if err != nil {
		return nil, err
	}
	if len(d.IDs) == 0 {
		return nil, fault(s.name, 0, "no nodes under the header; a line that starts with #, %% or // is a comment")
	}
	if d.endsWithTotals() {
		return nil, fault(s.name, int(lines[len(lines)-1]),
			"this row holds the totals of the columns, not a node: remove it")
	}
	if node := d.firstOffTheGlobe(); node >= 0 {
		return nil, fault(s.name, int(lines[node]), "node %.40q has longitude %g and latitude %g, "+
			"which are not degrees on a globe: check the order of the columns, longitude first",
			d.IDs[node], d.X[2*node], d.X[2*node+1])
	}
	d.IDs = packed.Pack(d.IDs).AppendTo(d.IDs[:0]) // the copy frees the file's text
	var first, repeat int
	if d.index, first, repeat = newIndex(d.IDs); d.index == nil {
		return nil, fault(s.name, int(lines[repeat]), "node %.40q is repeated from line %d: "+
			"give each node one row and its own id, or choose the ids' column with --node-columns",
			d.IDs[repeat], lines[first])
	}
	if d.numberedHeader {
		d.note("%s: line %d numbers the columns, and is read as a header", s.name, t.headerLine)
	} else if t.header == nil && o.NodeColumns == nil {
		d.note("%s has no header: read as an id and %d coordinates", s.name, d.D)
	}
	d.noteUnused(t, append([]int{c.id}, c.axes...)...)
	return d, nil
}

// nodeList is the nodes of some rows.
type nodeList struct {
	ids   []string
	x     []float64
	lines []int32
	marks decimalMarks
}

// readNodes fills in the ids and coordinates, and returns each node's line.
func (d *Data) readNodes(ctx context.Context, t *table, c nodeColumns) ([]int32, error) {
	lists, err := readParts(t, d.options.Workers, func(part *table) (*nodeList, error) { return c.readRows(ctx, part) })
	if err != nil {
		return nil, err
	}
	whole := lists[0]
	for _, next := range lists[1:] {
		whole.ids = append(whole.ids, next.ids...)
		whole.x = append(whole.x, next.x...)
		whole.lines = append(whole.lines, next.lines...)
		whole.marks.join(next.marks)
	}
	d.IDs, d.X = whole.ids, whole.x
	return whole.lines, whole.marks.check(t.name)
}

func (c nodeColumns) readRows(ctx context.Context, t *table) (*nodeList, error) {
	size := t.rowsLeft()
	list := &nodeList{
		ids:   pages.Make[string](size)[:0],
		x:     pages.Make[float64](size * len(c.axes))[:0],
		lines: make([]int32, 0, size),
	}
	for t.next() {
		if len(list.ids)%pollRows == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if t.marked && c.hidesNode(t) {
			return nil, t.fault("%.40q may start a comment or a node: "+
				"put it in quotation marks, or a space after the comment sign", t.fields[0])
		}
		if t.marked || t.repeatsHeader() {
			continue
		}
		if err := list.add(t, c); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// add checks the current row and appends its node.
func (l *nodeList) add(t *table, c nodeColumns) error {
	if err := t.checkShape(c.width); err != nil {
		return err
	}
	id := t.field(c.id)
	for k, i := range c.axes {
		field := t.field(i)
		if field == "" {
			return t.fault("coordinate %d of node %.40q is missing: give it, or remove the node and its edges", k+1, id)
		}
		value, ok := parseNumber(field)
		if !ok || !(math.Abs(value) <= MaxCoordinate) {
			return t.fault("coordinate %d of node %.40q is %.40q: give a finite number, "+
				"with no unit or thousands separator and at most %g in size", k+1, id, field, MaxCoordinate)
		}
		l.marks.see(field, t.line)
		l.x = append(l.x, value)
	}
	if t.separator == blanks && len(t.fields) < c.width && c.width != maxColumns {
		return t.fault("%d fields where %d are expected, and spaces do not show which is missing: fill it in",
			len(t.fields), c.width)
	}
	if id == "" {
		return t.fault("the id is missing: give each node one")
	}
	l.ids = append(l.ids, id)
	l.lines = append(l.lines, int32(t.line))
	return nil
}

// hidesNode reports whether a row that starts with a comment sign may be a node, such as a hashtag's.
// Behind the sign, a space or a whole number is taken to show a row that was commented out.
func (c nodeColumns) hidesNode(t *table) bool {
	rest := strings.TrimLeft(t.fields[0], "#%/")
	if rest == "" || rest[0] == ' ' || isNumber(rest) || len(t.fields) > c.width {
		return false
	}
	return all(c.axes, func(i int) bool { return isNumber(t.field(i)) })
}

// endsWithTotals reports whether the last row is a spreadsheet's sum of the others.
func (d *Data) endsWithTotals() bool {
	const shown = 1e-3 // a spreadsheet may save only the digits that it shows
	last := len(d.IDs) - 1
	if !slices.Contains([]string{"total", "totals", "grandtotal", "sum"}, plainName(d.IDs[last])) {
		return false
	}
	var sum, size float64
	for node := range last {
		sum += d.X[node*d.D]
		size += math.Abs(d.X[node*d.D])
	}
	return math.Abs(d.X[last*d.D]-sum) < shown*size
}

package dataset

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// MaxCoordinate bounds a coordinate's size, so that differences stay finite.
const MaxCoordinate = 1e100

func (o Options) parseNodes(ctx context.Context, s source) (*Data, error) {
	t, c, err := o.openNodes(s)
	if err != nil {
		return nil, err
	}
	d := &Data{D: len(c.axes), Geographic: c.geographic, options: o, nodesFile: s.name}
	// A first row of 0, 1, 2, … is a header if the coordinates below it have fractions, and may be a node otherwise.
	if rows := t.rowsAhead(); d.D > 0 && len(rows) > 1 && t.startsWithColumnNumbers() {
		d.numberedHeader = !all(fieldsAt(rows[1:], c.axes[0]), isWhole)
		if !d.numberedHeader && o.NodeColumns == nil {
			return nil, fault(s.name, rows[0].line, "this row may be a node, or the header that pandas "+
				"writes by default: give --node-columns %s if it is a header, or the columns' numbers from 1 if it is a node",
				strings.Join(rows[0].fields, ","))
		}
		d.skipNumberedHeader(t)
	}
	lines, err := d.readNodes(ctx, t, c)
	if err != nil {
		return nil, err
	}
	if len(d.IDs) == 0 {
		return nil, fault(s.name, 0, "no nodes under the header; a line that starts with #, %% or // is a comment")
	}
	if d.D > 0 && d.endsWithTotals() {
		return nil, fault(s.name, int(lines[len(lines)-1]),
			"this row holds the totals of the columns, not a node: remove it")
	}
	var first, repeat int
	if d.index, first, repeat = newIndex(d.IDs); d.index == nil {
		return nil, fault(s.name, int(lines[repeat]), "node %.40q is repeated from line %d: "+
			"give each node one row and its own id, or choose the ids' column with --node-columns",
			d.IDs[repeat], lines[first])
	}
	if t.header == nil && o.NodeColumns == nil && c.id != byRow {
		d.note("%s has no header: read as an id and %d coordinates", s.name, d.D)
	}
	if c.inOneField && slices.Index(t.header, layoutColumn) == c.axes[0] {
		d.note("%s: in Netzschleuder's files %s is a layout for drawing, made from the edges", s.name, layoutColumn)
	}
	d.noteUnused(t, append([]int{c.id}, c.axes...)...)
	return d, nil
}

// readNodes fills in the ids and coordinates, and returns each node's line.
func (d *Data) readNodes(ctx context.Context, t *table, c nodeColumns) ([]int32, error) {
	size := t.rowsLeft()
	d.IDs, d.X = make([]string, 0, size), make([]float64, 0, size*d.D)
	lines := make([]int32, 0, size)
	var marks decimalMarks
	end := t.at // of the row before
	hidesNode := func(string) bool { return c.hidesNode(t) }
	err := t.eachRow(ctx, hidesNode, func() error {
		if c.id == byRow && emptyRow.MatchString(t.text[end:t.start]) {
			return t.fault("a row of empty fields above this one may be a node without a place, " +
				"which would change the numbers of the rows: fill it in, or remove it if it is no node")
		}
		end = t.at
		lines = append(lines, int32(t.line))
		return d.addNode(t, c, &marks)
	})
	return lines, cmp.Or(err, marks.check(t.name))
}

// emptyRow matches a line of separators and quotation marks alone.
var emptyRow = regexp.MustCompile(`(^|[\r\n])\s*[,;|"][,;|" \t]*[\r\n]`)

// addNode checks the current row and appends its node.
func (d *Data) addNode(t *table, c nodeColumns, marks *decimalMarks) error {
	if t.marked {
		return t.fault("%.40q may start a comment or a node: "+
			"put it in quotation marks, or a space after the comment sign", t.fields[0])
	}
	var id string
	if c.id == byRow {
		id = strconv.Itoa(*d.options.RowNumbers + len(d.IDs))
	} else {
		id = strings.Clone(t.field(c.id)) // the copy frees the file's text
	}
	var point []string
	if c.inOneField {
		if point = splitPoint(t.field(c.axes[0])); len(point) != d.D {
			return t.fault("node %.40q is at %.60q: give %d coordinates, as for the first", id, t.field(c.axes[0]), d.D)
		}
	}
	for k, i := range c.axes {
		field := t.field(i)
		if c.inOneField {
			field = point[k]
		}
		if field == "" {
			return t.fault("coordinate %d of node %.40q is missing: give it, or remove the node and its edges", k+1, id)
		}
		value, ok := parseNumber(field)
		if !ok || !(math.Abs(value) <= MaxCoordinate) {
			return t.fault("coordinate %d of node %.40q is %.40q: give a finite number, "+
				"with no unit or thousands separator and at most %g in size", k+1, id, field, MaxCoordinate)
		}
		marks.see(field, t.line)
		d.X = append(d.X, value)
	}
	if t.separator == blanks && len(t.fields) < t.width && t.width != maxColumns {
		return t.fault("%d fields where %d are expected, and spaces do not show which is missing: fill it in",
			len(t.fields), t.width)
	}
	if id == "" {
		return t.fault("the id is missing: give each node one")
	}
	if x := d.X[len(d.X)-d.D:]; d.Geographic && (math.Abs(x[0]) > 360 || math.Abs(x[1]) > 90) {
		return t.fault("node %.40q has longitude %g and latitude %g, which are not degrees on a globe: "+
			"check the order of the columns, longitude first", id, x[0], x[1])
	}
	d.IDs = append(d.IDs, id)
	return nil
}

// hidesNode reports whether a row that starts with a comment sign may be a node, such as a hashtag's.
// Behind the sign, a space or a whole number is taken to show a row that was commented out.
func (c nodeColumns) hidesNode(t *table) bool {
	rest := strings.TrimLeft(t.fields[0], "#%/")
	if rest == "" || rest[0] == ' ' || isNumber(rest) || len(t.fields) > t.width {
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

package dataset

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/space"
)

var (
	idNames = []string{"id", "nodeid", "node", "vertexid", "vertex", "name", "nodename"}

	// letteredAxis matches x, posx, xcoord and x with a unit, such as xkm.
	letteredAxis = regexp.MustCompile(
		`^(?:pos|position|coord|coordinate|loc|location)?([xyz])(?:pos|position|coord|coordinate|[kcmnuµ]?m)?$`)
	numberedAxis = regexp.MustCompile(`^(?:x|pos|coord|dim)(\d{1,3})$`)
	mapAxes      = map[string]int{"easting": 0, "northing": 1}

	longitudeNames = []string{"longitude", "lon", "long", "lng", "longitudedeg"}
	latitudeNames  = []string{"latitude", "lat", "latitudedeg"}

	// pointNames are those of a column that holds all coordinates.
	pointNames = []string{"pos", "position", "coordinates", "coords", "location", "geometry", "wkt"}
)

const (
	nameTheColumns = "choose the columns with --node-columns, or start the file with a header such as id,x,y; " +
		"if there are no coordinates, choose the ids alone"
	numberTheRows = "if the edges name the nodes by their rows, give --row-numbers 0 or 1, the number of the first"
)

// layoutColumn marks a file of Netzschleuder, whose edges name the nodes by its first column.
const layoutColumn = "_pos"

// byRow stands for the column of ids where [Options.RowNumbers] replaces them.
const byRow = -2

// nodeColumns says where a row has its id and its coordinates.
type nodeColumns struct {
	id         int
	axes       []int
	geographic bool
	inOneField bool // all axes are the same column
}

// axisColumn is a column that is named as a coordinate.
type axisColumn struct {
	column, axis int
	numbered     bool
}

func axisColumns(header []string) []axisColumn {
	var found []axisColumn
	for i, name := range header {
		name = plainName(name)
		if m := letteredAxis.FindStringSubmatch(name); m != nil {
			found = append(found, axisColumn{column: i, axis: strings.Index("xyz", m[1])})
		} else if axis, ok := mapAxes[name]; ok {
			found = append(found, axisColumn{column: i, axis: axis})
		} else if m := numberedAxis.FindStringSubmatch(name); m != nil {
			axis, _ := strconv.Atoi(m[1]) // the pattern allows only digits
			found = append(found, axisColumn{column: i, axis: axis, numbered: true})
		}
	}
	slices.SortStableFunc(found, func(a, b axisColumn) int { return cmp.Compare(a.axis, b.axis) })
	return found
}

// angleColumns returns the columns of longitude and latitude, or nil.
func angleColumns(header []string) []int {
	longitude, latitude := column(header, longitudeNames...), column(header, latitudeNames...)
	if longitude < 0 || latitude < 0 {
		return nil
	}
	return []int{longitude, latitude}
}

// isNodeHeader tells a header from the row of a node that is named "x1" or has a "y" for yes.
func isNodeHeader(fields []string) bool {
	hasFraction := slices.ContainsFunc(fields, func(f string) bool { return isNumber(f) && !isWhole(f) })
	hasNames := len(axisColumns(fields)) > 0 || angleColumns(fields) != nil
	return hasNames && !hasFraction && !isNodeRow(fields)
}

func isNodeRow(fields []string) bool { return len(fields) > 1 && all(fields[1:], isNumber) }

func namesPoints(fields []string) bool { return column(fields, pointNames...) >= 0 }

// pointSize returns the number of coordinates that the first row has in one column.
func (t *table) pointSize(column int) int {
	fields := fieldsAt(t.rowsAhead(), column)
	if len(fields) == 0 || !strings.ContainsAny(fields[0], "([{,") || !all(splitPoint(fields[0]), isNumber) {
		return 0
	}
	return len(splitPoint(fields[0]))
}

// openNodes finds the layout of a file of nodes.
func (o Options) openNodes(s source) (t *table, c nodeColumns, err error) {
	if s.matrixBanner() != nil {
		return nil, c, fault(s.name, 0, "this is a Matrix Market file, which can give only the edges: "+
			"save the coordinates as a table with a row for each node, and give --row-numbers 1")
	}
	if o.NodeColumns != nil {
		t, c, err = o.openChosenNodes(s)
	} else if t = findHeader(s, isNodeHeader, isNodeRow); t != nil {
		c, err = o.namedColumns(t)
	} else if t = findHeader(s, namesPoints, isNodeRow); t != nil && t.pointSize(column(t.header, pointNames...)) > 1 {
		c = nodeColumns{axes: []int{column(t.header, pointNames...)}}
		c.id, err = o.idColumn(t, c.axes)
	} else if o.RowNumbers == nil && (o.NoCoordinates || isOneColumn(s)) {
		t, c = openIDs(s)
	} else {
		t, c, err = o.openBareNodes(s)
	}
	if o.NoCoordinates {
		return t, nodeColumns{id: c.id}, err
	}
	if err == nil && len(c.axes) == 1 && t.pointSize(c.axes[0]) > 1 {
		c.axes, c.inOneField = slices.Repeat(c.axes, t.pointSize(c.axes[0])), true
	}
	c.geographic = c.geographic || o.Geographic
	switch {
	case err != nil:
	case len(c.axes) > space.MaxDim:
		err = fault(s.name, t.headerLine, "%d coordinates: the limit is %d", len(c.axes), space.MaxDim)
	case c.geographic && len(c.axes) != 2:
		err = fault(s.name, t.headerLine, "%d coordinates, but --geographic takes longitude and latitude: "+
			"choose them with --node-columns", len(c.axes))
	}
	return t, c, err
}

func (o Options) openChosenNodes(s source) (*table, nodeColumns, error) {
	t, places, err := choice{"--node-columns", o.NodeColumns, isNodeRow, isNumber}.open(s)
	if err != nil || len(places) == 0 {
		return t, nodeColumns{}, err
	}
	c := nodeColumns{id: places[0], axes: places[1:]}
	if o.RowNumbers != nil {
		c.id, c.axes = byRow, places
	}
	angles := angleColumns(t.header)
	if angles != nil && slices.Contains(c.axes, angles[0]) && slices.Contains(c.axes, angles[1]) {
		c.geographic = true
		if len(c.axes) == 2 { // their names give their order
			c.axes = angles
		}
	}
	return t, c, nil
}

func (o Options) namedColumns(t *table) (c nodeColumns, err error) {
	found := axisColumns(t.header)
	planar := len(found) > 1 && found[0].axis <= 1 // and not just a height
	if angles := angleColumns(t.header); angles != nil && (o.Geographic || !planar) {
		c.axes, c.geographic = angles, true
	} else if c.axes = inOneSet(found); c.axes == nil {
		names := lo.Map(found, func(a axisColumn, _ int) string { return t.header[a.column] })
		return c, fault(t.name, t.headerLine, "the columns %.200s are not one set of coordinates, "+
			"such as x, y, z or x1, x2, …: choose the columns with --node-columns", strings.Join(names, ", "))
	}
	c.id, err = o.idColumn(t, c.axes)
	return c, cmp.Or(err, t.checkUnique(c.axes...))
}

func (o Options) idColumn(t *table, axes []int) (int, error) {
	id := column(t.header, idNames...)
	switch {
	case o.RowNumbers != nil:
		return byRow, nil
	case t.header[0] == "index" && slices.Contains(t.header, layoutColumn):
		id = 0
	case id < 0:
		id = t.firstOtherColumn(axes)
	}
	if id < 0 {
		return 0, fault(t.name, t.headerLine, "no column of ids: add one named id, or %s", numberTheRows)
	}
	return id, t.checkUnique(id)
}

// inOneSet returns the columns if they have each axis once, from x, x0 or x1 on, and otherwise nil.
func inOneSet(found []axisColumn) []int {
	first := 0
	if found[0].numbered {
		first = min(found[0].axis, 1)
	}
	var columns []int
	for k, a := range found {
		if a.numbered != found[0].numbered || a.axis != first+k {
			return nil
		}
		columns = append(columns, a.column)
	}
	return columns
}

// firstOtherColumn returns the first that is not an axis, or −1. One without a name may only number the rows, so
// it counts only if the axes follow it, or if there is no other.
func (t *table) firstOtherColumn(axes []int) int {
	noneNamed := len(t.unused(axes...)) == 0
	for i, name := range t.header {
		if !slices.Contains(axes, i) && (name != "" || noneNamed || slices.Contains(axes, i+1)) {
			return i
		}
	}
	return -1
}

// telling is the number of rows from which a pattern in them is no chance.
const telling = 10

// openBareNodes reads a file without a header as an id and then coordinates, unless it looks like something else.
func (o Options) openBareNodes(s source) (*table, nodeColumns, error) {
	t, c := findData(s, isNodeRow), nodeColumns{}
	t.width = usualWidth(t.head())
	t.skipTitles(func(r row) bool {
		return !r.marked && (len(r.fields) == t.width || isNodeRow(r.fields) || isNumber(r.fields[0]))
	})
	rows := t.rowsAhead()
	if len(rows) == 0 {
		return nil, c, fault(s.name, 0, "no nodes: the file is empty, or all comments")
	}
	firstAxis, whole := 1, 0
	if o.RowNumbers != nil {
		c.id, firstAxis = byRow, 0
	}
	for i := firstAxis; i < t.width; i++ {
		c.axes = append(c.axes, i)
		if all(fieldsAt(rows, i), isWhole) {
			whole++
		}
	}
	var problem string
	switch ids := fieldsAt(rows, 0); {
	case len(rows[0].fields) <= firstAxis || !all(rows[0].fields[firstAxis:], isNumber) ||
		len(c.axes) == 0 || len(c.axes) > space.MaxDim:
		problem = fmt.Sprintf("no coordinates were found in %.60q", strings.Join(rows[0].fields, string(t.separator)))
	case c.id != byRow && all(ids, isNumber) && !all(ids, isWhole):
		problem = "there is no header, and the first column does not look like ids (" + numberTheRows + ")"
	case whole > 0 && whole < len(c.axes) && len(rows) >= telling:
		problem = "there is no header, and a column of whole numbers may or may not be a coordinate"
	default:
		return t, c, nil
	}
	return nil, c, fault(s.name, rows[0].line, "%s: %s", problem, nameTheColumns)
}

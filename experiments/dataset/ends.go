package dataset

import (
	"slices"
	"strings"

	"github.com/samber/lo"
)

// ends are the names of an edge's two ends. With a third beside them, a row is a triangle of a mesh.
type ends struct{ from, to, third string }

var endNames = []ends{
	{from: "source", to: "target"},
	{from: "sourceid", to: "targetid"},
	{from: "from", to: "to"},
	{from: "fromid", to: "toid"},
	{from: "fromnodeid", to: "tonodeid"},
	{from: "fromnode", to: "tonode"},
	{from: "src", to: "dst"},
	{from: "source", to: "destination"},
	{from: "origin", to: "destination"},
	{from: "node1", to: "node2", third: "node3"},
	{from: "nodea", to: "nodeb", third: "nodec"},
	{from: "id1", to: "id2", third: "id3"},
	{from: "v1", to: "v2", third: "v3"},
	{from: "start", to: "end"},
	{from: "u", to: "v"},
	{from: "i", to: "j", third: "k"},
	{from: "a", to: "b", third: "c"},
}

// weightNames are those of a column that may say whether a pair is joined at all.
var weightNames = []string{"weight", "w", "value", "strength", "count", "edge", "connected", "linked", "adjacent"}

// edgeColumns says where a row has an edge's ends.
type edgeColumns struct {
	from, to int
	weight   int    // −1 if there is none
	third    int    // −1 unless a column may hold a third node
	index    *index // of the names that the ends have
	entries  string // the number of rows, if the file declares it
}

// namedEnds reports whether a header names two ends, and where they are.
func namedEnds(header []string) (edgeColumns, bool) {
	plain := lo.Map(header, func(name string, _ int) string { return plainName(name) })
	for _, names := range endNames {
		c := edgeColumns{from: slices.Index(plain, names.from), to: slices.Index(plain, names.to), third: -1}
		if names.third != "" {
			c.third = slices.Index(plain, names.third)
		}
		if c.from >= 0 && c.to >= 0 {
			c.weight = column(header, weightNames...)
			return c, true
		}
	}
	return edgeColumns{}, false
}

func (d *Data) knows(id string) bool {
	if d.index == nil {
		return d.mayBeID(id)
	}
	return d.index.find(id) >= 0
}

func (d *Data) isEdgeRow(fields []string) bool {
	return len(fields) > 1 && d.knows(fields[0]) && d.knows(fields[1])
}

// openEdges finds the layout of a file of edges, and refuses one that may be something else than a list of them.
func (d *Data) openEdges(s source) (*table, edgeColumns, error) {
	if s.matrixBanner() != nil {
		return d.openMatrix(s)
	}
	if d.options.EdgeColumns != nil {
		return d.openChosenEdges(s)
	}
	isHeader := func(fields []string) bool {
		c, found := namedEnds(fields)
		return found && !d.isEdgeRow([]string{fields[c.from], fields[c.to]})
	}
	t := findHeader(s, isHeader, d.isEdgeRow)
	if t == nil {
		return d.openBareEdges(s)
	}
	c, _ := namedEnds(t.header)
	rows := t.rowsAhead()
	if last := len(t.header) - 1; c.weight < 0 && last == max(c.from, c.to)+1 && all(fieldsAt(rows, last), isYesOrNo) {
		c.weight = last
	}
	d.noteUnused(t, c.from, c.to)
	if err := d.checkThird(t, c, rows); err != nil {
		return nil, c, err
	}
	return t, c, t.checkUnique(c.from, c.to)
}

func (d *Data) openChosenEdges(s source) (*table, edgeColumns, error) {
	c := edgeColumns{weight: -1}
	if count := len(d.options.EdgeColumns); count != 2 && count != 3 {
		return nil, c, fault(s.name, 0, "--edge-columns needs the two ends and perhaps a weight, such as from,to")
	}
	chosen := choice{"--edge-columns", d.options.EdgeColumns, d.isEdgeRow, d.knows}
	t, places, err := chosen.open(s)
	if err != nil {
		return nil, c, err
	}
	c.from, c.to = places[0], places[1]
	if len(places) == 3 {
		c.weight = places[2]
	}
	if t.header != nil {
		d.noteUnused(t, places...)
		if chosen.placesIn(nil) != nil { // no name vouches for it
			d.note("%s: line %d has no known id, and is read as a header", s.name, t.headerLine)
		}
	}
	d.skipNumberedHeader(t)
	return t, c, nil
}

// openBareEdges takes the first two columns of a file that has no known header.
func (d *Data) openBareEdges(s source) (*table, edgeColumns, error) {
	c := edgeColumns{from: 0, to: 1, third: 2, weight: -1}
	t := d.openBare(s, d.isEdgeRow)
	rows := t.rowsAhead()
	if d.isMatrix(rows) {
		return nil, c, fault(s.name, 0, "this looks like an adjacency matrix, with a row and a column for each node: "+
			"give a list with the two ends of one edge on each line, or --edge-columns 1,2 if it is one")
	}
	if thirds := fieldsAt(rows, 2); len(thirds) == 0 {
		t.width = 2
	} else if isNumber(thirds[0]) || isYesOrNo(thirds[0]) {
		c.weight = 2
	}
	if err := d.checkThird(t, c, rows); err != nil {
		return nil, c, err
	}
	// pandas writes no spaces by default, and NetworkX, whose first edge is often 0 1, nothing else.
	if len(rows) > 1 && t.startsWithColumnNumbers() && t.separator != blanks {
		return nil, c, fault(s.name, rows[0].line, "this row may be an edge, or the header that pandas writes "+
			"by default: give --edge-columns 0,1 if it is a header, or --edge-columns 1,2 if it is an edge")
	}
	return t, c, nil
}

// skipNumberedHeader takes a first row of 0, 1, … for a header if the nodes' file has such a one.
func (d *Data) skipNumberedHeader(t *table) {
	if d.numberedHeader && t.startsWithColumnNumbers() {
		first := t.rowsAhead()[0]
		t.takeHeader(first, first.fields)
		d.note("%s: line %d numbers the columns, and is read as a header", t.name, t.headerLine)
	}
}

// isMatrix reports whether the head of a file has a row for each node, with a number for each node.
func (d *Data) isMatrix(rows []row) bool {
	nodes := len(d.IDs)
	full := lo.CountBy(rows, func(r row) bool {
		return len(r.fields) >= min(nodes, maxColumns) && all(r.fields[1:], isNumber)
	})
	if len(rows) == headRows { // there may be more
		return nodes >= headRows-1 && 2*full > headRows
	}
	return nodes > 2 && (full == nodes || full == nodes+1 && usualWidth(rows) > nodes)
}

// checkThird refuses rows that go on with more nodes. Whole weights may be ids too, but they take fewer values.
func (d *Data) checkThird(t *table, c edgeColumns, rows []row) error {
	if c.third < 0 || d.index == nil {
		return nil
	}
	thirds := fieldsAt(rows, c.third)
	known := slices.DeleteFunc(slices.Clone(thirds), func(id string) bool { return !d.knows(id) })
	if len(known) == 0 || (len(known) < len(thirds) && !d.options.SkipUnknown && !d.endsOnly) {
		return nil
	}
	ragged := len(thirds) < len(rows) && distinct(thirds) > 1
	if !ragged && 2*distinct(known) <= distinct(fieldsAt(rows, c.to)) {
		return nil
	}
	return fault(t.name, rows[0].line, "rows have more than two nodes, as in an adjacency list "+
		"(a node and its neighbours), a mesh's triangles, or where the first column may number the rows: "+
		"give the two ends of one edge on each line, "+
		"or choose their columns with --edge-columns if the others are not nodes")
}

func distinct(values []string) int { return len(lo.Uniq(values)) }

// openBare returns the table of a file with no known header, whose rows start with an id.
func (d *Data) openBare(s source, isData func([]string) bool) *table {
	t := findData(s, isData)
	width, numericIDs := usualWidth(t.head()), all(d.IDs[:min(len(d.IDs), headRows)], isNumber)
	t.skipTitles(func(r row) bool {
		startsWithID := d.knows(r.fields[0]) || isNumber(r.fields[0])
		mayHaveIDs := len(r.fields) == width && (!numericIDs || isNumber(lo.NthOrEmpty(r.fields, 1)))
		return isData(r.fields) || !r.marked && (startsWithID || mayHaveIDs)
	})
	d.skipNumberedHeader(t)
	return t
}

func isYesOrNo(field string) bool {
	value, ok := parseNumber(field)
	if ok {
		return value == 0 || value == 1
	}
	return slices.Contains([]string{"true", "false", "yes", "no"}, strings.ToLower(field))
}

// saysNoEdge reports whether a weight is 0 or less, false, or missing.
func saysNoEdge(field string) bool {
	if value, ok := parseNumber(field); ok {
		return !(value > 0)
	}
	return slices.Contains([]string{"", "na", "n/a", "false", "no"}, strings.ToLower(field))
}

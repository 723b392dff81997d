package dataset

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

// This file reads graphs without coordinates, whose ids come from a list or from the edges alone.

// isOneColumn reports whether a file of nodes has room for nothing but ids.
func isOneColumn(s source) bool {
	return all(separators, func(separator byte) bool {
		rows := newTable(s, separator).head()
		namesIDs := slices.ContainsFunc(rows, func(r row) bool { return len(r.fields) == 1 && hasIDColumn(r.fields) })
		return usualWidth(rows) == 1 || (separator == blanks && namesIDs)
	})
}

func hasIDColumn(fields []string) bool { return column(fields, idNames...) >= 0 }

// openIDs finds the ids in a file of nodes: in the column that is named so, or else in the first.
func openIDs(s source) (*table, nodeColumns) {
	isNumbered := func(fields []string) bool { return isNumber(fields[0]) }
	if t := findHeader(s, hasIDColumn, isNumbered); t != nil {
		return t, nodeColumns{id: column(t.header, idNames...)}
	}
	t := findData(s, isNumbered)
	if t.mostAre(isNumbered) { // any text above them is a title or a header
		t.skipTitles(func(r row) bool { return isNumbered(r.fields) })
	}
	return t, nodeColumns{}
}

// mostAre reports whether something holds for half of the next rows or more.
func (t *table) mostAre(holds func(fields []string) bool) bool {
	rows := t.rowsAhead()
	return 2*lo.CountBy(rows, func(r row) bool { return holds(r.fields) }) >= max(len(rows), 1)
}

// nodesOfEdges returns data whose nodes are the ends of the edges, in the order of their first mention.
func (o Options) nodesOfEdges(ctx context.Context, s source) (*Data, error) {
	if o.NodeColumns != nil || o.RowNumbers != nil || o.Geographic {
		return nil, fault(s.name, 0, "--node-columns, --row-numbers and --geographic describe the file of --nodes: give it")
	}
	ids, err := o.endsOf(ctx, s)
	if err != nil {
		return nil, err
	}
	if len(ids) == 0 {
		return nil, fault(s.name, 0, "no edges were found, and so no nodes")
	}
	d := &Data{IDs: ids, options: o, nodesFile: s.name, endsOnly: true}
	d.index, _, _ = newIndex(ids)
	return d, nil
}

// endsOf lists each id in a file of edges once.
func (o Options) endsOf(ctx context.Context, s source) (ids []string, err error) {
	if s.matrixBanner() != nil {
		return matrixIDs(s)
	}
	guess := &Data{options: o, mayBeID: o.guessIDs(s)}
	t, c, err := guess.openEdges(s)
	if err != nil {
		return nil, err
	}
	first, mentions := t.rowsAhead(), map[string]int{}
	err = t.eachRow(ctx, func(string) bool { return false }, func() error {
		for _, id := range []string{t.field(c.from), t.field(c.to)} {
			if mentions[id]++; mentions[id] == 1 && id != "" {
				ids = append(ids, strings.Clone(id))
			}
		}
		return nil
	})
	if err := cmp.Or(err, checkIDs(s, ids)); err != nil {
		return nil, err
	}
	if o.EdgeColumns == nil && len(first) > 1 {
		err = checkFirstRow(t, c, first[0], mentions)
	}
	isRespelled := func(id string) bool { // as 7.0 is beside 7
		spellings := wholeSpellings(id)
		return spellings != nil && spellings[0] != id && mentions[spellings[0]] > 0
	}
	return slices.DeleteFunc(ids, isRespelled), err
}

// guessIDs returns a test that tells ids from the words of a header, before the nodes are known.
func (o Options) guessIDs(s source) func(field string) bool {
	isNumbered := func(fields []string) bool { return len(fields) > 1 && all(fields[:2], isNumber) }
	if findData(s, isNumbered).mostAre(isNumbered) {
		return isNumber
	}
	return func(field string) bool {
		name := plainName(field)
		if o.EdgeColumns != nil && len(name) == 1 { // the user has said that a and b are no header
			return true
		}
		return field != "" && !slices.ContainsFunc(endNames, func(e ends) bool { return name == e.from || name == e.to })
	}
}

// checkIDs refuses what a list of nodes would have shown to be a slip: a few words among numbers, such as NA, and two
// ids that differ only in their spaces.
func checkIDs(s source, ids []string) error {
	const cure = "correct it, or list the ids with --nodes"
	words := slices.DeleteFunc(slices.Clone(ids), isNumber)
	if len(words) > 0 && telling*len(words) < len(ids) {
		return fault(s.name, 0, "the id %.40q is no number, unlike nearly all others: %s", words[0], cure)
	}
	spelled := map[string]string{}
	for _, id := range words {
		plain := strings.Join(strings.Fields(id), " ")
		if other, seen := spelled[plain]; seen {
			return fault(s.name, 0, "the id %.40q differs from %.40q only in its spaces: %s", id, other, cure)
		}
		spelled[plain] = id
	}
	return nil
}

// checkFirstRow refuses a header that names a node, and a first edge of words that no other row has.
func checkFirstRow(t *table, c edgeColumns, first row, mentions map[string]int) error {
	fields, line := first.fields, first.line
	if t.header != nil {
		fields, line = t.header, t.headerLine
	}
	if len(fields) <= max(c.from, c.to) {
		return nil
	}
	from, to := fields[c.from], fields[c.to]
	doubtful := mentions[from]+mentions[to] > 0
	if t.header == nil {
		doubtful = mentions[from]+mentions[to] == 2 && !isNumber(from) && !isNumber(to)
	}
	if !doubtful {
		return nil
	}
	return fault(t.name, line, "%.40q and %.40q may be an edge, or a header or a title: "+
		"start the edges with the header source,target, or list the ids with --nodes", from, to)
}

// matrixIDs numbers the rows of a Matrix Market file from 1.
func matrixIDs(s source) ([]string, error) {
	if sizes := fieldsAt(newTable(s, blanks).rowsAhead(), 0); len(sizes) > 0 {
		if size, err := strconv.Atoi(sizes[0]); err == nil && size > 0 && size <= len(s.text) {
			return rowNumbers(1, size), nil
		}
	}
	return nil, fault(s.name, 0, "the matrix has no size, or far more rows than entries: list the ids with --nodes")
}

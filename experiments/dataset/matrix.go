package dataset

import (
	"slices"
	"strconv"
	"strings"
)

// matrixBanner returns the words of a Matrix Market file's first line, or nil for any other file.
func (s source) matrixBanner() []string {
	const longest = 100
	start := strings.ToLower(s.text[:min(len(s.text), longest)])
	words := strings.Fields(start)
	if len(words) < 3 || strings.TrimLeft(words[0], "%") != "matrixmarket" {
		return nil
	}
	return words
}

// openMatrix reads a sparse matrix in the Matrix Market format, whose row k stands for the k-th node.
func (d *Data) openMatrix(s source) (*table, edgeColumns, error) {
	c := edgeColumns{from: 0, to: 1, weight: 2}
	if s.matrixBanner()[2] != "coordinate" {
		return nil, c, fault(s.name, 0, "this is a dense Matrix Market file: save it as a sparse one")
	}
	if len(d.options.EdgeColumns) == 2 {
		c.weight = -1
	}
	t := newTable(s, blanks)
	rows, nodes := t.rowsAhead(), strconv.Itoa(len(d.IDs))
	if len(rows) == 0 || len(rows[0].fields) != 3 || rows[0].fields[0] != nodes || rows[0].fields[1] != nodes {
		return nil, c, fault(s.name, 0, "the matrix must have a row and a column for each of the %s nodes of %s, "+
			"and say so in its first line after the comments", nodes, d.nodesFile)
	}
	t.at, t.nextLine = rows[0].at, rows[0].nextLine
	c.entries = rows[0].fields[2]
	numbers := rowNumbers(1, len(d.IDs))
	c.index, _, _ = newIndex(numbers)
	for _, inOrder := range [][]string{numbers, rowNumbers(0, len(d.IDs))} {
		if all(inOrder, d.knows) && !slices.Equal(inOrder, d.IDs) {
			return nil, c, fault(d.nodesFile, 0, "the ids may number the matrix's rows, but are not in order: "+
				"sort the nodes by id if they do, or give --row-numbers 1 if the file is in the matrix's order")
		}
	}
	if !slices.Equal(numbers, d.IDs) {
		d.note("%s: row k of the matrix is read as the k-th node of %s", s.name, d.nodesFile)
	}
	return t, c, nil
}

func rowNumbers(first, count int) []string {
	ids := make([]string, count)
	for k := range ids {
		ids[k] = strconv.Itoa(first + k)
	}
	return ids
}

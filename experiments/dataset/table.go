package dataset

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// headRows is how many rows are examined to find a file's layout. Comments are not counted.
const headRows = 200

// separators are tried in this order. A comma comes late because it may also be a decimal mark.
var separators = []byte{'\t', ';', '|', ',', blanks}

// table is a scanner that stands before the first row of data.
type table struct {
	scanner
	header     []string // as written; nil if there is none
	headerLine int
	width      int // the most fields that a row may have
}

func newTable(s source, separator byte) *table {
	return &table{scanner: newScanner(s, separator), width: maxColumns}
}

// head returns the scanner's next rows, and leaves it where it is.
func (s *scanner) head() []row {
	const mostRows = 50 * headRows // with the comments
	ahead := *s
	ahead.fields = nil
	var rows []row
	for count := 0; count < headRows && len(rows) < mostRows && ahead.next(); {
		rows = append(rows, ahead.row)
		ahead.fields = nil
		if !ahead.marked {
			count++
		}
	}
	return rows
}

// rowsAhead returns the table's next rows of data.
func (t *table) rowsAhead() []row {
	return slices.DeleteFunc(t.head(), func(r row) bool { return r.marked })
}

// fieldsAt returns a column's fields, from the rows that reach it.
func fieldsAt(rows []row, column int) []string {
	var fields []string
	for _, r := range rows {
		if column < len(r.fields) {
			fields = append(fields, r.fields[column])
		}
	}
	return fields
}

func all[T any](values []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(values, func(value T) bool { return !holds(value) })
}

// startsWithColumnNumbers reports whether a table without a header goes on with 0, 1, …, as pandas names columns by
// default.
func (t *table) startsWithColumnNumbers() bool {
	first := lo.FirstOrEmpty(t.rowsAhead()).fields
	return t.header == nil && len(first) > 1 && slices.Equal(first, rowNumbers(0, len(first)))
}

// takeHeader moves the table below a row, and gives its columns some names.
func (t *table) takeHeader(r row, names []string) {
	t.header, t.headerLine = names, r.line
	t.at, t.nextLine = r.at, r.nextLine
}

// findHeader returns the table under the row that best passes for a header, or nil.
func findHeader(s source, isHeader, isData func(fields []string) bool) *table {
	var best *table
	bestScore := -1
	for _, separator := range separators {
		rows := newTable(s, separator).head()
		for i, r := range rows {
			names := r.names()
			if !isHeader(names) {
				if startsData(rows[i:], isData) {
					break
				}
				continue
			}
			width := usualWidth(rows[i+1:])
			// R's write.table leaves out the row names' column.
			if separator == blanks && width == len(names)+1 && !r.marked {
				names = slices.Insert(names, 0, "")
			}
			fits := width == len(names) || width == 0
			if !fits && (r.marked || width == 1) {
				continue
			}
			if score := headerScore(r, fits); score > bestScore {
				best, bestScore = newTable(s, separator), score
				best.takeHeader(r, names)
				best.width = len(names)
			}
		}
	}
	return best
}

// headerScore ranks the rows that pass for a header, since a title may use the same words. Those as wide as the
// data come first, then those outside comments, then those with no number.
func headerScore(r row, asWideAsData bool) int {
	score := 0
	if asWideAsData {
		score += 4
	}
	if !r.marked {
		score += 2
	}
	if !slices.ContainsFunc(r.names(), isNumber) {
		score++
	}
	return score
}

// startsData reports whether the rows open with a run of data, after which no header is sought.
func startsData(rows []row, isData func(fields []string) bool) bool {
	const run = 4 // rows; titles seldom look like data for so long
	return !rows[0].marked && all(rows[:min(run, len(rows))], func(r row) bool { return r.marked || isData(r.fields) })
}

// names returns the row's fields without a comment sign, behind which NumPy and SNAP put their headers.
func (r row) names() []string {
	names := slices.Clone(r.fields)
	if r.marked {
		names[0] = strings.TrimLeft(names[0], "#%/ \t")
		if names[0] == "" {
			return names[1:]
		}
	}
	return names
}

// usualWidth returns the median number of fields, or 0 if all rows are comments.
func usualWidth(rows []row) int {
	var widths []int
	for _, r := range rows {
		if !r.marked {
			widths = append(widths, len(r.fields))
		}
	}
	if len(widths) == 0 {
		return 0
	}
	slices.Sort(widths)
	return widths[len(widths)/2]
}

// findData returns the table of a file without a header, with the separator that gives the most rows of data.
func findData(s source, isData func(fields []string) bool) (best *table) {
	bestScore := -1
	for _, separator := range separators {
		t, score := newTable(s, separator), 0
		for _, r := range t.head() {
			if isData(r.fields) {
				score += 2 * headRows // outweighs all rows that merely split
			} else if len(r.fields) > 1 && !r.marked {
				score++
			}
		}
		if score > bestScore {
			best, bestScore = t, score
		}
	}
	return best
}

// skipTitles moves to the first row that may be data, if there is one, and returns the row above it. A row of data
// with a fault must pass the test too, so that it gets its error.
func (t *table) skipTitles(mayBeData func(row) bool) (above row) {
	rows := t.head()
	first := slices.IndexFunc(rows, mayBeData)
	if first < 0 {
		return row{}
	}
	t.at, t.nextLine = rows[first].start, rows[first].line
	return lo.LastOrEmpty(rows[:first])
}

var decoration = regexp.MustCompile(`\([^)]*\)|\[[^\]]*\]|[\s_.:'"-]`)

// plainName strips a column's name of case, punctuation and units: "Node ID" is "nodeid", and "X (m)" is "x".
func plainName(name string) string { return decoration.ReplaceAllString(strings.ToLower(name), "") }

// column returns the place of the first of the wanted names that the header has, or −1.
func column(header []string, wanted ...string) int {
	best, rank := -1, len(wanted)
	for i, name := range header {
		if k := slices.Index(wanted, plainName(name)); k >= 0 && k < rank {
			best, rank = i, k
		}
	}
	return best
}

// checkUnique refuses a header that has the name of one of the given columns twice.
func (t *table) checkUnique(columns ...int) error {
	for _, c := range columns {
		for i, name := range t.header {
			if i != c && c < len(t.header) && name != "" && plainName(name) == plainName(t.header[c]) {
				return fault(t.name, t.headerLine, "columns %d and %d are both named %.40q: rename one",
					min(i, c)+1, max(i, c)+1, name)
			}
		}
	}
	return nil
}

// unused returns the names of the columns other than the given ones.
func (t *table) unused(columns ...int) []string {
	var names []string
	for i, name := range t.header {
		if name != "" && !slices.Contains(columns, i) {
			names = append(names, name)
		}
	}
	return names
}

// eachRow calls visit at each row of data. A row that starts with a comment sign is one only if isID holds for its
// first field. The header may come again, in files that were joined end to end.
func (t *table) eachRow(ctx context.Context, isID func(field string) bool, visit func() error) error {
	const pollRows = 1 << 16
	for row := 0; t.next(); row++ {
		switch {
		case row%pollRows == 0 && ctx.Err() != nil:
			return ctx.Err()
		case t.marked && !isID(t.fields[0]), slices.Equal(t.fields, t.header):
			continue
		case t.broken:
			return t.fault(`a quotation mark is not closed at the end of its field: ` +
				`close it, and write "" for one inside a field`)
		case len(t.fields) > t.width && !strings.HasPrefix(t.fields[t.width], "#"): // a comment may end a row
			return t.fault("%d fields where %d are expected: "+
				"put a field that holds the separator in quotation marks", len(t.fields), t.width)
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return nil
}

// field returns a field of the current row, which is empty if the row is shorter.
func (t *table) field(i int) string {
	if i < len(t.fields) {
		return t.fields[i]
	}
	return ""
}

// shortRow is the bytes that each row is taken to have at least. It keeps a file of empty lines from taking memory.
const shortRow = 8

// rowsLeft returns an estimate of the number of rows, for sizing buffers.
func (t *table) rowsLeft() int { return min(t.lineCount(), len(t.text)/shortRow+1) }

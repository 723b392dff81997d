package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
)

// tooWide matches a line of over 100 columns, which a table has only if a single cell needs them.
var tooWide = regexp.MustCompile(`.{101}`)

// Text writes the table for a terminal. One that is too wide is cut into parts, each with the keys.
func (t Table) Text() string {
	var parts []string
	fields := t.filled().Fields
	for len(fields) > 0 || parts == nil {
		count := len(fields)
		for count > 1 && tooWide.MatchString(t.part(fields[:count])) {
			count--
		}
		parts, fields = append(parts, t.part(fields[:count])), fields[count:]
	}
	return strings.Join(parts, "\n") + "\n" + strings.Join(t.notes(), "\n") + "\n"
}

func (t Table) part(fields []Field) string {
	t.Fields = fields
	heading := func(name, _ string) string { return oneLine(name) }
	return aligned(t.grid(style{heading: heading, text: oneLine, figure: Figure.String}))
}

func aligned(grid [][]string) string {
	var b strings.Builder
	columns := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, row := range grid {
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // a builder takes every write
	return b.String()
}

// Overview returns the thresholds for a terminal: those of one model in full, and those of several as one table. One
// without a value is left out, unless the bounds command sought it.
func Overview(ladders []ladder.Ladder) string {
	// Such a threshold keeps its place among the columns, but loses its note.
	quietened := func(l ladder.Ladder, all []ladder.Threshold) []ladder.Threshold {
		for i, t := range all {
			if !t.Decided() && (t.Name == RatioName || !l.WasAskedFor(t)) {
				all[i].Note = ""
			}
		}
		return all
	}
	if len(ladders) == 1 {
		l := ladders[0]
		return list(quietened(l, append(slices.Clone(l.Thresholds), Ratio(l))))
	}
	t := OfLadders(ladders, func(l ladder.Ladder) []ladder.Threshold { return quietened(l, All(l)) })
	if len(t.notes()) == len(t.Preface) {
		return ""
	}
	return t.Text()
}

// list gives a line to each threshold with a value, and then all sources and notes.
func list(thresholds []ladder.Threshold) string {
	thresholds = slices.DeleteFunc(thresholds, isBlank)
	if len(thresholds) == 0 {
		return ""
	}
	grid := [][]string{{"threshold", "kind", "value (95% interval)"}}
	remarks := Table{Keys: []Key{{Cells: make([]string, 1)}}}
	for _, t := range thresholds {
		remark := noValue(t)
		if t.Decided() {
			remark = t.Explanation()
			value := Round(t).String()
			if t.InOneWindow() {
				value += " for " + window(t)
			}
			grid = append(grid, []string{t.Name, t.Kind, value})
		}
		remarks.Fields = append(remarks.Fields, Field{Name: t.Name, Cells: []Cell{{Remarks: []string{remark}}}})
	}
	notes := strings.Join(remarks.notes(), "\n") + "\n"
	if len(grid) == 1 {
		return notes
	}
	return aligned(grid) + "\n" + notes
}

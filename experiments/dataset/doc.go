// Package dataset reads and writes graphs, with or without locations, as delimited text.
//
// [Read] takes a file of nodes and a file of edges as people really save them: it finds the separator, the
// header and the columns, and refuses what is ambiguous with the file and line. [Options] settle such cases.
// [Data.Place] then puts the coordinates into a window, which gives the graph that estimators take. [NodesCSV],
// [EdgesCSV], [TruthCSV] and [Data.LabelsCSV] give plain CSV.
package dataset

import "fmt"

// Error is a fault in what the user gave.
type Error struct {
	File    string
	Line    int // from 1; 0 where no one line is at fault
	Problem string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Problem
	}
	return fmt.Sprintf("%s, line %d: %s", e.File, e.Line, e.Problem)
}

func fault(file string, line int, format string, args ...any) error {
	return &Error{file, line, fmt.Sprintf(format, args...)}
}

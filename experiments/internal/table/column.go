package table

import (
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/threshold"
)

// Column is one threshold of each of several models. Where a model lacks it, the cell has no name and no value.
type Column struct {
	Name, Label string
	Cells       []ladder.Threshold
}

// Columns lines up the thresholds of several models by name, in the order of the ladder.
func Columns(models [][]ladder.Threshold) []Column {
	missing := []ladder.Threshold{{Estimate: threshold.Undecided("")}}
	var columns []Column
	for row, thresholds := range models {
		next := 0 // a column that earlier models lack goes after its neighbour in this one
		for _, t := range thresholds {
			i := slices.IndexFunc(columns, func(c Column) bool { return c.Name == t.Name })
			if i < 0 {
				i = next
				columns = slices.Insert(columns, i, Column{t.Name, t.Label, slices.Repeat(missing, len(models))})
			}
			columns[i].Cells[row] = t
			next = i + 1
		}
	}
	return columns
}

// RatioName is the column of the best upper bound over the best lower one.
const RatioName = "ratio"

// Ratio returns a model's ratio in the form of a threshold.
func Ratio(l ladder.Ladder) ladder.Threshold {
	return ladder.Threshold{
		Point:    l.Place,
		Name:     RatioName,
		Label:    "ratio",
		Source:   "the best upper bound over the best lower one",
		Estimate: ladder.Ratio(l.Thresholds),
	}
}

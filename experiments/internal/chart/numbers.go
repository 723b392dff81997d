package chart

import (
	"cmp"
	"fmt"
	"math"

	"github.com/geosweep/geosweep/harness/sheet"
	"github.com/geosweep/geosweep/harness/summary"
	"github.com/geosweep/geosweep/plots"
)

// numbers returns the plotted points as the rows of a CSV file.
func (q *query) numbers(panels []plots.Panel) [][]string {
	rows := [][]string{{"curve", "x", "y", "ci_low", "ci_high"}}
	for k, p := range panels {
		for _, s := range p.Series {
			name := cmp.Or(s.Label, q.readings[0].name)
			if len(panels) > 1 {
				name = fmt.Sprintf("panel %d: %s", k+1, name)
			}
			for i, x := range s.X {
				if math.IsNaN(s.Y[i]) { // a gap in the line
					continue
				}
				place := summary.Number(x)
				if q.x == nil && !q.Evidence {
					place = sheet.Text(p.X.Ticks[int(x)-1].Label)
				}
				y, low, high := summary.Number(s.Y[i]), summary.Number(s.Low[i]), summary.Number(s.High[i])
				rows = append(rows, []string{sheet.Text(name), place, y, low, high})
			}
		}
	}
	return rows
}

// numbers returns the cells of a heat map as the rows of a CSV file.
func (g grid) numbers() [][]string {
	rows := [][]string{{"x", "y", "value", "ci_low", "ci_high"}}
	for _, c := range g.cells {
		var row []string
		for _, number := range []float64{c.x, c.y, c.value, c.low, c.high} {
			row = append(row, summary.Number(number))
		}
		rows = append(rows, row)
	}
	return rows
}

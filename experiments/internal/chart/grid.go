package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/harness/number"
	"github.com/geosweep/geosweep/plots"
)

// cell is a reading with its place on a heat map.
type cell struct {
	reading
	x, y float64
}

// grid is the cells of a heat map.
type grid struct {
	cells  []cell    // by rising y, and then x
	xs, ys []float64 // distinct and ascending
	rows   [][]*cell // rows[j][i] lies at xs[i], ys[j], and is nil if no cell does
}

// newGrid places the readings. It refuses several in one place, since nothing is pooled.
func newGrid(v view, place func(reading) (x, y float64)) (g grid, err error) {
	const mostPlaces = 4_000_000
	for _, m := range v {
		x, y := place(m) // fewer digits let lambda/lambda0 be the same in every row
		c := cell{m, number.Round(x, typedDigits), number.Round(y, typedDigits)}
		g.cells, g.xs, g.ys = append(g.cells, c), append(g.xs, c.x), append(g.ys, c.y)
	}
	slices.SortStableFunc(g.cells, func(a, b cell) int { return cmp.Or(cmp.Compare(a.y, b.y), cmp.Compare(a.x, b.x)) })
	g.xs, g.ys = slices.Sorted(slices.Values(lo.Uniq(g.xs))), slices.Sorted(slices.Values(lo.Uniq(g.ys)))
	if len(g.xs)*len(g.ys) > mostPlaces {
		return g, fmt.Errorf("%d values of --x and %d of --y make no grid: %s", len(g.xs), len(g.ys), howToAlign)
	}
	g.rows = lo.Times(len(g.ys), func(int) []*cell { return make([]*cell, len(g.xs)) })
	for _, same := range lo.PartitionBy(lo.ToSlicePtr(g.cells), func(c *cell) [2]float64 { return [2]float64{c.x, c.y} }) {
		c := same[0]
		if len(same) > 1 {
			v := view(lo.Map(same, func(c *cell, _ int) reading { return c.reading }))
			return g, fmt.Errorf("%d rows fall in the cell at x = %g, y = %g. %s", len(v), c.x, c.y, howToChoose(v, v.axes()))
		}
		g.rows[slices.Index(g.ys, c.y)][slices.Index(g.xs, c.x)] = c
	}
	return g, nil
}

const howToAlign = "use expressions that many points share, such as lambda/lambda0"

// staggered reports whether the rows, or the columns, hold under two cells on average.
func (g grid) staggered() bool {
	return min(len(g.xs), len(g.ys)) > 1 && len(g.cells) < 2*max(len(g.xs), len(g.ys))
}

func (g grid) heat(label string) *plots.Heat {
	h := &plots.Heat{Label: label, X: g.xs, Y: g.ys}
	for _, row := range g.rows {
		values := slices.Repeat([]float64{math.NaN()}, len(row))
		for i, c := range row {
			if c != nil {
				values[i] = c.value
			}
		}
		h.Values = append(h.Values, values)
	}
	return h
}

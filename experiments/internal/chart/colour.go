package chart

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/harness/number"
	"github.com/geosweep/geosweep/harness/stats"
	"github.com/geosweep/geosweep/plots"
)

// drawHeat maps one quantity over two expressions.
func (q *query) drawHeat(p *Plot) error {
	g, err := q.grid()
	if err != nil {
		return err
	}
	panel := plots.Panel{X: q.axisOf(q.x), Y: q.axisOf(q.y)}
	p.Numbers = g.numbers()
	// Rows run along the axis with more values, since only that can be staggered.
	transposed := len(g.ys) > len(g.xs)
	if transposed {
		g = g.transposed()
		panel.Heat = transpose(g.heat(q.LogY))
	} else {
		panel.Heat = g.heat(q.LogX)
	}
	panel.Heat.Label = q.yLabel()
	if m := q.readings[0].mean; m != nil && isShare(m.Metric.Kind) {
		panel.Heat.Max = 1
	}
	var marked []ladder.Threshold
	for _, name := range q.Marks {
		lines, thresholds, err := q.contours(g, name)
		if err != nil {
			return err
		}
		for _, s := range lines {
			if transposed {
				s.X, s.Y = s.Y, s.X
			}
			panel.Series = append(panel.Series, s)
		}
		marked = append(marked, thresholds...)
	}
	p.Figure.Panels = []plots.Panel{panel}
	p.Caption = q.heatCaption(panel, marked)
	return nil
}

func isShare(kind stats.Kind) bool {
	return kind == stats.Proportion || kind == stats.Fraction || kind == stats.Collapsible
}

func transpose(h *plots.Heat) *plots.Heat {
	swapped := &plots.Heat{X: h.Y, Y: h.X, Values: make([][]float64, len(h.X))}
	for _, row := range h.Values {
		for i, value := range row {
			swapped.Values[i] = append(swapped.Values[i], value)
		}
	}
	return swapped
}

// grid places the readings, and refuses those that make no map.
func (q *query) grid() (g grid, err error) {
	const mostPlaces = 4_000_000
	if len(q.Y) == 0 || q.Evidence || q.Bars != "" {
		return g, errors.New("--color needs an expression for each of --x and --y, and takes no --bars or --evidence")
	}
	if names := quantities(q.readings); len(names) > 1 {
		return g, fmt.Errorf("--color shows one quantity: choose among %s", strings.Join(names, ", "))
	}
	if q.x, err = q.compile("--x", cmp.Or(q.X, q.defaultX().column)); err != nil {
		return g, err
	}
	if q.y, err = q.compile("--y", strings.Join(q.Y, ",")); err != nil {
		return g, err
	}
	if err := q.dropUndrawable(); err != nil {
		return g, err
	}
	var cells []cell
	for _, m := range q.readings {
		row := q.scope.row(m) // fewer digits let lambda/lambda0 be the same in every row
		cells = append(cells, cell{m, number.Round(q.x.At(row), typedDigits), number.Round(q.y.At(row), typedDigits)})
	}
	g = newGrid(cells)
	if (q.LogX && g.xs[0] <= 0) || (q.LogY && g.ys[0] <= 0) {
		return g, errors.New("a log axis needs every cell above 0: remove the others with --where")
	}
	if len(g.xs)*len(g.ys) > mostPlaces {
		return g, fmt.Errorf("%d values of --x and %d of --y make no grid: use expressions that many points share",
			len(g.xs), len(g.ys))
	}
	return g, g.checkSingle()
}

// checkSingle refuses several readings in one place, since nothing is pooled.
func (g grid) checkSingle() error {
	for _, row := range g.rows {
		for _, same := range lo.PartitionBy(row, func(c cell) float64 { return c.x }) {
			if len(same) > 1 {
				v := view(lo.Map(same, func(c cell, _ int) reading { return c.reading }))
				return fmt.Errorf("%d rows fall in the cell at x = %g, y = %g. %s",
					len(v), same[0].x, same[0].y, howToChoose(v, v.axes()))
			}
		}
	}
	return nil
}

// contours returns the curve on which λ equals a threshold, and those of its interval's ends.
func (q *query) contours(g grid, name string) (lines []plots.Series, all []ladder.Threshold, err error) {
	thresholds := map[*cell]ladder.Threshold{}
	for _, row := range g.rows {
		for i, c := range row {
			if math.IsNaN(c.lambda) {
				return nil, nil, fmt.Errorf("cannot mark %s: a mark is where λ equals it, and %s has no λ", name, c.name)
			}
			if t, found := find(q.report.thresholdsAt(c.site), name); found {
				thresholds[&row[i]], all = t, append(all, t)
			}
		}
	}
	if all == nil {
		return nil, nil, fmt.Errorf("cannot mark %s: %s", name, q.whyMissing(name, q.readings[0].site))
	}
	if lacking := len(q.readings) - len(all); lacking > 0 {
		q.warnings = append(q.warnings, fmt.Sprintf("%s has no value in %d of the cells.", name, lacking))
	}
	trace := func(s *plots.Series, intensity func(ladder.Threshold) float64) {
		xs, ys := g.contour(func(c *cell) float64 {
			if t, has := thresholds[c]; has {
				return c.lambda/intensity(t) - 1 // finite where the threshold is not
			}
			return math.NaN()
		})
		s.X, s.Y = append(s.X, xs...), append(s.Y, ys...)
	}
	curve := plots.Series{Label: "λ = " + all[0].Label, Kind: plots.Line, Group: name}
	if trace(&curve, func(t ladder.Threshold) float64 { return t.Value }); curve.X == nil {
		q.warnings = append(q.warnings, fmt.Sprintf("λ does not cross %s between the cells.", name))
		return nil, nil, nil
	}
	if !slices.ContainsFunc(all, ladder.Threshold.HasInterval) {
		return []plots.Series{curve}, all, nil
	}
	ends := plots.Series{Label: "95% interval", Kind: plots.Reference, Group: name}
	trace(&ends, func(t ladder.Threshold) float64 { from, _ := t.Range(); return from })
	trace(&ends, func(t ladder.Threshold) float64 { _, to := t.Range(); return to })
	return []plots.Series{curve, ends}, all, nil
}

func (q *query) heatCaption(panel plots.Panel, marked []ladder.Threshold) string {
	what := fmt.Sprintf("The colour shows %s against %s and %s.", q.subjects(), panel.X.Label, panel.Y.Label)
	blank, curves := "", ""
	if slices.ContainsFunc(slices.Concat(panel.Heat.Values...), math.IsNaN) {
		blank = "White areas have no data."
	}
	if marked != nil {
		curves = "Curves are interpolated between the cells."
	}
	return q.caption(what, join(" ", blank, curves), marked)
}

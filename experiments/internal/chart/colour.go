package chart

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/harness/stats"
	"github.com/geosweep/geosweep/plots"
)

// drawHeat maps one quantity over two expressions.
func (q *query) drawHeat(p *Plot) error {
	g, err := q.grid()
	if err != nil {
		return err
	}
	panel := plots.Panel{X: q.axisOf(q.x), Y: q.axisOf(q.y), Heat: g.heat(q.yLabel())}
	shares := []stats.Kind{stats.Proportion, stats.Fraction, stats.Collapsible}
	if m := q.readings[0].mean; m != nil && slices.Contains(shares, m.Metric.Kind) {
		panel.Heat.Max = 1
	}
	var marked []ladder.Threshold
	for _, name := range q.Marks {
		lines, thresholds := q.report.contours(g, name)
		switch first := q.readings[0]; {
		case math.IsNaN(first.lambda):
			return fmt.Errorf("cannot mark %s: a mark is where λ equals it, and %s has no λ", name, first.name)
		case thresholds == nil:
			return fmt.Errorf("cannot mark %s: %s", name, q.whyMissing(name, first.site))
		case len(thresholds) < len(g.cells):
			q.warn("%s has no value in %d of the cells.", name, len(g.cells)-len(thresholds))
		}
		if lines == nil {
			q.warn("λ does not cross %s between the cells.", name)
			continue
		}
		panel.Series, marked = append(panel.Series, lines...), append(marked, thresholds...)
	}
	what := fmt.Sprintf("The colour shows %s against %s and %s.", q.subjects(), panel.X.Label, panel.Y.Label)
	p.Figure.Panels, p.Numbers, p.Caption = []plots.Panel{panel}, g.numbers(), q.caption(what, heatNote(panel), marked)
	return nil
}

// heatNote says how some maps are drawn.
func heatNote(panels ...plots.Panel) string {
	var blank, curves string
	for _, p := range panels {
		if slices.ContainsFunc(slices.Concat(p.Heat.Values...), math.IsNaN) {
			blank = "White areas have no data."
		}
		if p.Series != nil {
			curves = "Curves are interpolated between the cells."
		}
	}
	return join(" ", blank, curves)
}

// grid places the readings, and refuses those that make no map.
func (q *query) grid() (g grid, err error) {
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
	g, err = newGrid(q.readings, func(m reading) (x, y float64) { return q.x.At(q.scope.row(m)), q.y.At(q.scope.row(m)) })
	if (q.LogX && g.xs[0] <= 0) || (q.LogY && g.ys[0] <= 0) {
		return g, errors.New("a log axis needs every cell above 0: remove the others with --where")
	}
	if g.staggered() {
		q.warn("Few cells line up: %s.", howToAlign)
	}
	return g, err
}

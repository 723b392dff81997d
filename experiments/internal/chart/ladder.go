package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/table"
	"github.com/geosweep/geosweep/plots"
)

// ladderFigures draws the models of the bounds command together, and then each connection against what it sweeps.
func (r *Report) ladderFigures() []figure {
	models := r.models().where(func(m reading) bool { return rungsOf(view{m}, onLadder) != nil })
	var figures []figure
	searched := models.where(func(m reading) bool { return m.ladder.BoundsPoints != nil })
	if hasScale(searched) && len(searched) == 1 {
		figures = append(figures, singleLadder(searched))
	} else if hasScale(searched) {
		figures = append(figures, ladderComparison(searched))
	}
	for _, connection := range models.split(connectionAxis) {
		if hasScale(connection) {
			figures = append(figures, laddersBy(connection)...)
		}
	}
	return figures
}

// hasScale reports whether some threshold of the models is finite and above 0.
func hasScale(models view) bool { return lambdaScale(models).Max > 0 }

// ladderPage frames the panels of some models.
func ladderPage(models view, panels ...plots.Panel) plots.Figure {
	const note = "Detection is impossible below a lower bound and solvable above an upper one. Bars are 95% intervals."
	return plots.Figure{
		Title:    "Bounds on the threshold of community detection",
		Subtitle: models.subtitle(),
		Note:     join(" ", note, rungsNote(rungsOf(models, onLadder))),
		Panels:   panels,
	}
}

// rowsPanel has a row for each name, from the top down, at y = −1, −2, ….
func rowsPanel(x plots.Axis, names []string, rowHeight float64) plots.Panel {
	const leastHeight = 40 * plots.Millimetre
	p := plots.Panel{X: x, Y: plots.Axis{Min: -float64(len(names)) - 0.5, Max: -0.5}}
	p.Height = max(rowHeight*float64(len(names)), leastHeight)
	for i, name := range names {
		p.Y.Ticks = append(p.Y.Ticks, plots.Tick{At: -float64(i + 1), Label: name})
	}
	return p
}

// singleLadder gives each threshold of one model a row, the highest first.
func singleLadder(one view) figure {
	const rowHeight = 20
	rows := coalesced(rungsOf(one, onLadder))
	falling := func(a, b rung) int { return cmp.Compare(b.Cells[0].Value, a.Cells[0].Value) }
	slices.SortStableFunc(rows, falling)
	var names []string
	for _, row := range rows {
		value := table.Round(row.Cells[0]).String()
		names = append(names, row.Label+" = "+strings.ReplaceAll(value, "inf", "∞"))
	}
	panel := rowsPanel(lambdaScale(one), names, rowHeight)
	for i, row := range rows {
		series := row.inRows(-float64(i + 1))
		series.Label = "" // the row names it
		panel.Series = append(panel.Series, series)
	}
	panel.Regions = regions(one[0].ladder.Thresholds)
	return figure{Name: fileName("ladder", one.describe(one.axes())), Figure: ladderPage(one, panel)}
}

// ladderComparison gives each model a row.
func ladderComparison(all view) figure {
	const (
		mostRows  = 40
		rowHeight = 17
		stagger   = 7 // points over which a row's thresholds are spread, so that close ones do not hide each other
	)
	models := view(spread(all, mostRows))
	varying := models.varying(models.axes())
	var names []string
	open := plots.Series{Label: "left open", Kind: plots.Reference}
	for i, m := range models {
		names = append(names, strings.Join(models[i:i+1].describe(varying), ", "))
		row := -float64(i + 1)
		from := ladder.Impossible(m.ladder.Thresholds)
		to := min(ladder.Solvable(m.ladder.Thresholds), math.MaxFloat64) // the frame cuts the line
		if from < to {
			open.X = append(open.X, from, to, math.NaN())
			open.Y = append(open.Y, row, row, row)
		}
	}
	panel := rowsPanel(lambdaScale(models), names, rowHeight)
	shown := coalesced(rungsOf(models, onLadder))
	rowShare := stagger / (panel.Height / float64(len(models)))
	for k, rung := range shown {
		positions := make([]float64, len(models))
		for i := range positions {
			positions[i] = -float64(i+1) + rowShare*(0.5-(float64(k)+0.5)/float64(len(shown)))
		}
		panel.Series = append(panel.Series, rung.inRows(positions...))
	}
	panel.Series = append(panel.Series, open)
	f := ladderPage(models, panel)
	f.Width = 180 * plots.Millimetre
	f.Note = join(" ", noiseNote(models), f.Note, omitted(len(all), mostRows, "models", "thresholds.csv"))
	return figure{Name: "ladder-comparison", Figure: f}
}

// laddersBy draws one connection's thresholds against each axis that it sweeps, with a panel for each other setting.
func laddersBy(connection view) []figure {
	searched := connection[0].ladder.BoundsPoints != nil
	var figures []figure
	for _, x := range connection.varying(without(connection.axes(), connectionAxis)) {
		name, fewest := "ladder-by-", 2
		if !searched { // a sweep has a ladder only along what was meant to move the bounds
			name, fewest = "sweep-ladder-by-", fewestOnAxis
		}
		parts := slices.DeleteFunc(connection.split(connection.independent(x)...), func(part view) bool {
			return len(part) < fewest
		})
		if len(parts) == 0 || (!searched && x.rank > paramRank) {
			continue
		}
		f := ladderPanels(spread(parts, mostPanels), x)
		f.Note = join(" ", f.Note, omitted(len(parts), mostPanels, "settings", "thresholds.csv"))
		words := connection.describe(connection.axes())
		figures = append(figures, figure{Name: fileName(name+x.symbol, words), Figure: f})
	}
	return figures
}

// ladderPanels draws each part against x. All panels have the same axis of λ.
func ladderPanels(parts []view, x axis) plots.Figure {
	all := slices.Concat(parts...)
	f := ladderPage(all)
	for _, part := range parts {
		positions := part.values(x)
		panel := plots.Panel{X: axisFor(x, positions), Y: lambdaScale(all)}
		panel.Title = strings.Join(part.describe(all.varying(all.axes())), ", ")
		for _, rung := range coalesced(rungsOf(slices.Concat(part.split(x)...), onLadder)) {
			panel.Series = append(panel.Series, rung.series(positions))
		}
		f.Panels = append(f.Panels, panel)
	}
	return f
}

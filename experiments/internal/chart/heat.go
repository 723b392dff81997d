package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/geosweep/geosweep/plots"
)

// heatFigures maps overlap over λ and each swept parameter, in the largest window, with the bounds drawn on it.
func (r *Report) heatFigures() []figure {
	var figures []figure
	ladders := r.ladderView()
	for _, connection := range r.view("overlap").split(connectionAxis) {
		for _, y := range connection.axes() {
			if y.rank != paramRank && y != noiseAxis {
				continue
			}
			settings := without(connection.independent(y), lambdaAxis, volumeAxis)
			for _, part := range spread(connection.split(settings...), mostFigures) {
				if rows := part.split(y); len(rows) >= 3 && len(rows[0].split(lambdaAxis)) >= 3 {
					figures = append(figures, r.heatFigure(rows, y, ladders))
				}
			}
		}
	}
	return figures
}

func (r *Report) heatFigure(rows []view, y axis, ladders view) figure {
	var shown, bounds view
	for i, row := range rows {
		sizes := row.split(volumeAxis)
		rows[i] = sizes[len(sizes)-1]
		place := rows[i][0].point.FamilyPlace()
		shown = append(shown, rows[i]...)
		bounds = append(bounds, ladders.where(func(d datum) bool { return d.Point.Compare(place) == 0 && strings.HasPrefix(d.metric, "lambda") })...)
	}
	curves, note := r.rungSeries(bounds, y)
	for i, s := range curves {
		curves[i] = plots.Series{Label: s.Label, Group: s.Label, Kind: plots.Reference, X: s.Y, Y: s.X}
	}
	x, lambdas := scene{view: shown, x: lambdaAxis}.xAxis(), heatColumns(shown, rows)
	x.Min, x.Max = lambdas[0], lambdas[len(lambdas)-1]
	curves = slices.DeleteFunc(curves, func(s plots.Series) bool {
		off := !slices.ContainsFunc(s.X, func(lambda float64) bool { return x.Min <= lambda && lambda <= x.Max })
		if off {
			note = joinWords(note, s.Label+" is off the axis.")
		}
		return off
	})
	var panels []plots.Panel
	for _, e := range shown[0].point.Estimators {
		heat := &plots.Heat{Label: "mean overlap", X: lambdas, Max: 1}
		for _, row := range rows {
			heat.Y, heat.Values = append(heat.Y, y.value(row[0])), append(heat.Values, nearestMeans(row.of("overlap_"+e.Name), lambdas))
		}
		panels = append(panels, plots.Panel{Title: "Estimator: " + e.Name, X: x, Y: plots.Axis{Label: y.name}, Heat: heat, Series: curves})
	}
	f := modelFigure("heat-by-"+plots.FileName(y.fileWord()), "Overlap and the bounds", shown, joinWords("Simulated means; summary.csv has their intervals.", note), panels...)
	f.Subtitle = shown.caption() + shown.functions()
	return f
}

// heatColumns returns the rows' common grid of λ or, if each has its own, a fine one over them all.
func heatColumns(all view, rows []view) []float64 {
	var lambdas []float64
	for _, at := range all.split(lambdaAxis) {
		lambdas = append(lambdas, at[0].Lambda)
	}
	if len(lambdas) == len(rows[0].split(lambdaAxis)) {
		return lambdas
	}
	if first, last := lambdas[0], lambdas[len(lambdas)-1]; first > 0 {
		return floats.LogSpan(make([]float64, 300), first, last)
	}
	return floats.Span(make([]float64, 300), 0, lambdas[len(lambdas)-1])
}

// nearestMeans returns the mean at the row's nearest λ for each column, and NaN outside the row's range.
func nearestMeans(row view, lambdas []float64) []float64 {
	means := make([]float64, len(lambdas))
	for i, lambda := range lambdas {
		means[i] = math.NaN()
		if len(row) > 0 && row[0].Lambda <= lambda*(1+1e-9) && lambda <= row[len(row)-1].Lambda*(1+1e-9) {
			means[i] = slices.MinFunc(row, func(a, b datum) int { return cmp.Compare(math.Abs(a.Lambda-lambda), math.Abs(b.Lambda-lambda)) }).Mean
		}
	}
	return means
}

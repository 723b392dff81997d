package main

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/geosweep/geosweep/experiments"
	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/harness"
)

// printLadders prints the thresholds of one model in full, and those of several as one table.
func printLadders(w io.Writer, r *experiments.Report) {
	if r.Models() == 1 {
		printThresholds(w, r.Thresholds)
		return
	}
	table, _ := r.Tabulate("text") // a known format
	fmt.Fprintf(w, "\n%s\n", table)
}

// printThresholds prints a table for each model. A row's details stand under it, unless they repeat the last.
func printThresholds(w io.Writer, thresholds []experiments.Threshold) {
	const row = "  %-17s %-9s %-10s %-21s %s\n"
	var model harness.Point
	var details string
	for _, t := range thresholds {
		source := t.Source
		if t.Point.Boundary != "" {
			source = fmt.Sprintf("n = %g, %s: %s", t.Point.N, t.Point.Boundary, source)
		} else if t.Point.Compare(model) != 0 {
			model, details = t.Point, ""
			fmt.Fprintf(w, "\n%s\n"+row, model, "name", "kind", "value", "95% interval", "source")
		}
		value, interval := formatEstimate(t.Estimate)
		fmt.Fprintf(w, row, t.Name, t.Kind, value, interval, source)
		if t.Note != "" && t.Note != details {
			details = t.Note
			fmt.Fprintf(w, "      %s\n", details)
		}
	}
	fmt.Fprintln(w)
}

// formatEstimate gives the digits that the interval supports, and one more.
func formatEstimate(e threshold.Estimate) (value, interval string) {
	const fewestDigits, exactDigits, mostDigits = 3, 6, 8
	switch {
	case !e.Decided():
		return "-", ""
	case math.IsInf(e.Value, 1):
		return "inf", ""
	case e.Low == e.High || math.IsNaN(e.Low):
		return fmt.Sprintf("%.*g", exactDigits, e.Value), ""
	}
	supported := 1.5 - math.Log10(e.Precision()) // rounds to the nearest count
	digits := int(min(max(supported+1, fewestDigits), mostDigits))
	if e.Value == e.High { // a computed upper bound, which fewer digits would round to the wrong side
		digits = exactDigits
	}
	format := func(x float64) string { return strings.TrimSuffix(fmt.Sprintf("%#.*g", digits, x), ".") }
	return format(e.Value), "[" + format(e.Low) + ", " + format(e.High) + "]"
}

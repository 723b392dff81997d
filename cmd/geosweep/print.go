package main

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/kballard/go-shellquote"
	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/geosweep/geosweep/experiments"
	"github.com/geosweep/geosweep/harness"
)

// maxListed bounds the lines of any list on the terminal.
const maxListed = 40

func count(n int) string { return humanize.Comma(int64(n)) }

// counted writes "1 trial" or "1,200 trials".
func counted(n int, noun string) string { return english.Plural(n, noun, "") }

// duration gives two or three digits, in the unit that suits.
func duration(seconds float64) string {
	value, unit := seconds, "s"
	switch {
	case seconds >= 3*86400:
		value, unit = seconds/86400, "days"
	case seconds >= 7200:
		value, unit = seconds/3600, "h"
	case seconds >= 120:
		value, unit = seconds/60, "min"
	}
	if value < 10 {
		return fmt.Sprintf("%.2g %s", math.Ceil(value*100)/100, unit)
	}
	return fmt.Sprintf("%.0f %s", value, unit)
}

func printLines(w io.Writer, lines []string) {
	for _, line := range lines[:min(len(lines), maxListed)] {
		fmt.Fprintln(w, line)
	}
	if len(lines) > maxListed {
		fmt.Fprintf(w, "and %s more lines\n", count(len(lines)-maxListed))
	}
}

func warnOfDamage(c *cobra.Command, r *experiments.Report) {
	var lines []string
	for _, damage := range r.Damage {
		lines = append(lines, fmt.Sprint("geosweep: warning: ", damage))
	}
	printLines(c.ErrOrStderr(), lines)
}

// printReplaced says how to get back the rows that a command took out of a folder's tables.
func printReplaced(c *cobra.Command, command, config, dir string) {
	if config != "" {
		fmt.Fprintf(proseOut(c), "this replaces the tables of an earlier config in %s; "+
			"its trials are still in the journal, and this brings them back:\n", dir)
		fmt.Fprintln(c.OutOrStdout(), " ", shellquote.Join("geosweep", command, config, "--out", dir))
	}
}

// printResults gives a sweep's main curve and, if the models are few, their thresholds.
func printResults(c *cobra.Command, r *experiments.Report) {
	const mostModels = 12
	if !r.HasSweep() {
		printBounds(c, r)
		return
	}
	printSection(c, r.MainCurve())
	if r.Models() <= mostModels {
		printSection(c, r.ListThresholds())
	}
}

func printBounds(c *cobra.Command, r *experiments.Report) {
	printSection(c, r.Verdict())
	printSection(c, r.ListThresholds())
}

func printSection(c *cobra.Command, text string) {
	if text != "" {
		fmt.Fprintln(proseOut(c), text)
	}
}

func printFiles(c *cobra.Command, r *experiments.Report) {
	warnOfDamage(c, r)
	printWritten(c, r.Files)
}

func printWritten(c *cobra.Command, files []string) {
	lines := make([]string, len(files))
	for i, file := range files {
		lines[i] = "wrote " + file
	}
	printLines(c.OutOrStdout(), lines)
}

func trialsLine(work []harness.Work) string {
	total := harness.Total(work)
	line := fmt.Sprintf("%s of %s done, %s left",
		count(total.Wanted-total.Left), counted(total.Wanted, "trial"), count(total.Left))
	if total.Failed > 0 {
		line += fmt.Sprintf(", of which %s failed", count(total.Failed))
	}
	return line
}

// printWork prints a line for each cell, under its point.
func printWork(w io.Writer, work []harness.Work) {
	const row = "  %-30s  %-36s  %12s  %12s"
	lines := []string{"", fmt.Sprintf(row, "measure", "lambda", "trials done", "left")}
	place := ""
	for _, ofCell := range lo.PartitionBy(work, func(w harness.Work) *harness.Cell { return w.Cell }) {
		cell, total := ofCell[0].Cell, harness.Total(ofCell)
		if place != cell.Point.String() {
			place = cell.Point.String()
			lines = append(lines, place)
		}
		lines = append(lines, fmt.Sprintf(row, cellName(cell), lambdaRange(cell.Lambdas),
			count(total.Wanted-total.Left), count(total.Left)))
	}
	printLines(w, lines)
}

// cellName tells the cells of one measure apart where their first metrics do, as overlap_gbg does.
func cellName(cell *harness.Cell) string {
	if first := cell.Metrics[0].Name; !cell.OnePass && strings.HasPrefix(first, cell.Measure) {
		return first
	}
	return cell.Measure
}

func lambdaRange(lambdas []float64) string {
	switch len(lambdas) {
	case 0:
		return "-"
	case 1:
		return fmt.Sprintf("%.6g", lambdas[0])
	}
	return fmt.Sprintf("%d from %.6g to %.6g", len(lambdas), lambdas[0], lambdas[len(lambdas)-1])
}

package experiments

import (
	"github.com/geosweep/geosweep/experiments/internal/chart"
	"github.com/geosweep/geosweep/experiments/internal/output"
	"github.com/geosweep/geosweep/experiments/internal/table"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/plots"
	"path/filepath"
	"slices"
	"strings"
)

// Read returns the report of an output folder, with its Table and Thresholds. It writes and simulates nothing.
func Read(dir string) (*Report, error) {
	r := &Report{Dir: dir}
	return r, r.derive()
}

// PlotOptions says what to plot. Only Y is required. Each field is a flag of the plot command.
type PlotOptions struct {
	// Y names metrics, as in summary.csv, or thresholds, as in thresholds.csv, or "ratio", or "seconds". With
	// Color, it is one expression.
	Y []string
	// X and Where are expressions over a row's columns and its model's thresholds. X defaults to lambda or, for
	// thresholds, to what the models differ in. It may also be "connection" or "boundary".
	X, Where string
	// Color names a quantity to draw as a heat map over X and Y. Bars draws intervals as "lines", which is the
	// default, as "bands", or is "none".
	Color, Bars string
	// Marks names thresholds to draw as vertical lines or, on a heat map, as the curves where λ equals them.
	Marks      []string
	LogX, LogY bool
	// XRange and YRange fix an axis, unless they are zero.
	XRange, YRange [2]float64
	// Width and Height are in points, as in 85 * plots.Millimetre, which is the default width.
	Width, Height         float64
	Title, XLabel, YLabel string
	// Labels replace the names of the curves, in the order of the legend.
	Labels []string
	// Evidence draws, for one threshold of one model, the curves from which it was found.
	Evidence bool
}

// Plot is a figure with its caption.
type Plot struct {
	Figure plots.Figure // which the caller may change before saving
	// Caption says what the figure shows, and whose its thresholds are.
	Caption string
	// Warnings name the selected rows that could not be drawn.
	Warnings []string

	numbers [][]string // the rows of the CSV file
}

// Plot draws metrics or thresholds of the report against an expression. An error is a [harness.InputError].
func (r *Report) Plot(options PlotOptions) (*Plot, error) {
	p, err := r.charts().Plot(chart.Options(options))
	if err != nil {
		return nil, harness.BadInput("%w", err)
	}
	return &Plot{Figure: p.Figure, Caption: p.Caption, Warnings: p.Warnings, numbers: p.Numbers}, nil
}

// Save writes the figure to a path that ends in .pdf, .svg or .png, and its numbers beside it as .csv. It returns both
// paths. A file in their way that Save did not write is moved aside.
func (p *Plot) Save(path string) (figurePath, numbersPath string, err error) {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if plots.CheckFormats([]string{format}) != nil {
		return "", "", harness.BadInput("%s: end the figure's name in .pdf, .svg or .png", path)
	}
	numbersPath = strings.TrimSuffix(path, filepath.Ext(path)) + ".csv"
	out, err := output.Open(filepath.Dir(path))
	if err != nil {
		return "", "", err
	}
	numbers := output.CSV(filepath.Base(numbersPath), p.numbers)
	if slices.Contains(slices.Concat(out.Names(output.Tables), out.Names(output.Graph)), numbers.Name) {
		return "", "", harness.BadInput("%s is another command's table: choose another name with --out", numbersPath)
	}
	encoded, err := p.Figure.Encode(format)
	if err != nil {
		return "", "", err
	}
	return path, numbersPath, out.Write(output.Plots, output.File{Name: filepath.Base(path), Data: encoded[0]}, numbers)
}

// Tabulate returns the report's thresholds as one table, with a row for each model. The format is "latex",
// "markdown", "csv" or "text".
func (r *Report) Tabulate(format string) (string, error) {
	return r.TabulateWith(TableOptions{Format: format})
}

// TableOptions says what to tabulate. Each field is a flag of the table command.
type TableOptions struct {
	// Y names the columns, as in [PlotOptions]; the default is all thresholds. With a metric or "seconds" among them,
	// there is a row for each point.
	Y      []string
	Where  string // as in [PlotOptions]
	Format string // "latex", "markdown", "csv" or "text"
}

// TabulateWith returns a table of chosen metrics or thresholds. An error is a [harness.InputError].
func (r *Report) TabulateWith(options TableOptions) (string, error) {
	text, err := r.charts().Tabulate(options.Y, options.Where, options.Format)
	if err != nil {
		return "", harness.BadInput("%w", err)
	}
	return text, nil
}

// Verdict says in a sentence where each model's threshold of detection lies, and then how sure that is.
func (r *Report) Verdict() string { return table.Verdict(r.ladders) }

// ListThresholds returns the thresholds for a terminal, then their sources and notes. One without a value is left
// out, unless [Sweep.Bounds] sought it.
func (r *Report) ListThresholds() string { return table.Overview(r.ladders) }

// MainCurve returns some points of the sweep's main curve for a terminal. It is empty if there are no means.
func (r *Report) MainCurve() string {
	if !r.HasSweep() || r.Table == nil {
		return ""
	}
	return r.charts().MainCurve()
}

// LaTeXWarning names the characters that a LaTeX table of [Report.Tabulate] spells out as their codes, if any.
func LaTeXWarning(latex string) string { return table.LaTeXWarning(latex) }

// Models returns how many models the report has thresholds for.
func (r *Report) Models() int { return len(r.ladders) }

package chart

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/harness/config"
	"github.com/geosweep/geosweep/plots"
)

// Options is converted from experiments.PlotOptions, which describes its fields.
type Options struct {
	Y                     []string
	X, Where              string
	Color, Bars           string
	Marks                 []string
	LogX, LogY            bool
	XRange, YRange        [2]float64
	Width, Height         float64
	Title, XLabel, YLabel string
	Labels                []string
	Evidence              bool
}

// Plot is a figure that a user asked for.
type Plot struct {
	Figure   plots.Figure
	Caption  string
	Warnings []string
	Numbers  [][]string // the rows of the CSV file
}

// Limits beyond which a figure cannot be read.
const (
	mostPlottedCurves = 20
	mostMarks         = 12
	mostCategories    = 12
)

// The widths of a column and of the text in most two-column journals.
const (
	columnWidth = 85 * plots.Millimetre
	pageWidth   = 180 * plots.Millimetre
)

// Plot draws what the options ask for. Any error is a fault in them.
func (r *Report) Plot(o Options) (*Plot, error) {
	names := o.Y
	if o.Color != "" {
		names = []string{o.Color}
	}
	q, err := r.newQuery(names, o)
	if err != nil {
		return nil, err
	}
	if choices := []string{asLines, asBands, notAtAll}; q.Bars != "" && !slices.Contains(choices, q.Bars) {
		return nil, config.Unknown("--bars", q.Bars, choices)
	}
	p := &Plot{}
	switch {
	case o.Color != "":
		err = q.drawHeat(p)
	case o.Evidence:
		err = q.drawEvidence(p)
	default:
		err = q.drawCurves(p)
	}
	if err != nil {
		return nil, err
	}
	f := &p.Figure
	r.colourEstimators(f)
	f.Title = o.Title
	f.Width = cmp.Or(o.Width, min(columnWidth*float64(len(f.Panels)), pageWidth))
	f.Height = o.Height
	f.OmitRemarks = true
	if err := o.customise(&f.Panels[0]); err != nil {
		return nil, err
	}
	if o.Color == "" {
		p.Numbers = q.numbers(f.Panels)
	}
	for _, panel := range f.Panels {
		styleIntervals(panel.Series, q.Bars)
	}
	remarks, err := f.Remarks()
	if err != nil {
		return nil, err
	}
	p.Warnings = q.warnings
	p.Caption = join(" ", p.Caption, join(" ", remarks...), join(" ", q.warnings...), "Computed with geosweep.")
	return p, nil
}

// The ways to draw intervals.
const (
	asLines  = "lines"
	asBands  = "bands"
	notAtAll = "none"
)

func styleIntervals(series []plots.Series, bars string) {
	for i := range series {
		switch s := &series[i]; {
		case bars == notAtAll:
			s.Low, s.High = nil, nil
		case bars == asBands && s.Kind == plots.ErrorBars:
			s.Kind = plots.Band
		case bars == asLines && s.Kind == plots.Band:
			s.Kind = plots.ErrorBars
		}
	}
}

// customise applies the user's labels and axes.
func (o Options) customise(p *plots.Panel) error {
	if o.Labels != nil && len(o.Labels) != len(p.Series) {
		names := lo.Map(p.Series, func(s plots.Series, _ int) string { return s.Label })
		return fmt.Errorf("%d labels for %d curves: give one for each of %q", len(o.Labels), len(names), names)
	}
	var xs, ys []float64
	for i, s := range p.Series {
		if o.Labels != nil {
			p.Series[i].Group = cmp.Or(s.Group, s.Label)
			p.Series[i].Label = o.Labels[i]
		}
		xs = append(xs, s.X...)
		ys = append(ys, s.Y...)
	}
	if p.Heat != nil {
		xs, ys = p.Heat.X, p.Heat.Y
	}
	if err := customiseAxis(&p.X, o.XLabel, o.LogX, o.XRange, xs); err != nil {
		return fmt.Errorf("the x axis: %w", err)
	}
	if err := customiseAxis(&p.Y, o.YLabel, o.LogY, o.YRange, ys); err != nil {
		return fmt.Errorf("the y axis: %w", err)
	}
	return nil
}

func customiseAxis(a *plots.Axis, label string, log bool, limits [2]float64, values []float64) error {
	a.Label = cmp.Or(label, a.Label)
	a.Log = a.Log || log
	if a.Log && !slices.ContainsFunc(values, func(v float64) bool { return v > 0 && !math.IsInf(v, 1) }) {
		return errors.New("a log axis needs a value above 0")
	}
	if limits == [2]float64{} {
		return nil
	}
	a.Min, a.Max = limits[0], limits[1]
	ordered := a.Min < a.Max && !math.IsInf(a.Max-a.Min, 0)
	if !ordered || (a.Log && a.Min <= 0) {
		return fmt.Errorf("from %g to %g: give two finite, rising numbers, above 0 on a log axis", a.Min, a.Max)
	}
	if !slices.ContainsFunc(values, func(v float64) bool { return a.Min <= v && v <= a.Max }) {
		return fmt.Errorf("no value lies from %g to %g", a.Min, a.Max)
	}
	return nil
}

func (q *query) drawCurves(p *Plot) error {
	s, err := q.selection()
	if err != nil {
		return err
	}
	quantities := q.quantities()
	curves := lines(s.curves(), quantities)
	if len(curves) > mostPlottedCurves {
		return fmt.Errorf("%d curves are too many to read; the limit is %d. %s",
			len(curves), mostPlottedCurves, howToChoose(s.view, s.across))
	}
	panel := plots.Panel{X: q.xAxis(s), Y: plots.Axis{Label: q.yLabel()}}
	kind := plots.ErrorBars
	if q.x == nil {
		kind = plots.Points
	}
	for _, c := range curves {
		panel.Series = append(panel.Series, s.series(c, kind))
	}
	marks, err := q.marks(s, curves)
	if err != nil {
		return err
	}
	panel.Marks = merged(marks)
	var marked []ladder.Threshold
	for _, m := range marks {
		marked = append(marked, m.threshold)
		panel.X.Reach = append(panel.X.Reach, m.X, m.Low, m.High)
	}
	p.Figure.Panels = []plots.Panel{panel}
	what := fmt.Sprintf("The figure shows %s against %s.", q.subjects(), cmp.Or(panel.X.Label, q.X))
	p.Caption = q.caption(what, q.intervalsNote(panel), marked)
	return nil
}

func (q *query) marks(s selection, curves []curve) ([]mark, error) {
	var all []mark
	for _, name := range q.Marks {
		if s.x != lambdaAxis {
			return nil, fmt.Errorf("%s is an intensity: it can be marked only on curves that run along lambda", name)
		}
		marks := s.marksOf(name, curves)
		if marks == nil {
			return nil, fmt.Errorf("cannot mark %s: %s", name, q.whyMissing(name, curves[0].view[0].site))
		}
		all = append(all, marks...)
	}
	if len(all) > mostMarks {
		return nil, fmt.Errorf("%d marks are too many to read; the limit is %d. Keep fewer models with --where, "+
			"or divide by the threshold, as in --x lambda/%s", len(all), mostMarks, q.Marks[0])
	}
	return all, nil
}

func (q *query) drawEvidence(p *Plot) error {
	if q.X != "" || len(q.Marks) > 0 || len(q.names) > 1 || q.readings[0].threshold == nil {
		return errors.New("--evidence needs one threshold in --y, and takes no --x or --mark")
	}
	if len(q.readings) > 1 {
		return fmt.Errorf("--evidence draws one model, and %d are selected: choose one with --where", len(q.readings))
	}
	t := *q.readings[0].threshold
	if !hasEvidence(t) {
		return fmt.Errorf("%s has no curves of its own here: onsets do, and what bounds simulates", t.Name)
	}
	f := evidenceFigure(t)
	p.Figure.Panels = f.Panels
	p.Caption = fmt.Sprintf("%s. Setting: %s. %s", f.Title, q.readings.subtitle(), f.Note)
	return nil
}

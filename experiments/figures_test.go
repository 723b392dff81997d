package experiments

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/output"
	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/plots"
)

// figuresOf runs the small sweep with some keys set, and returns the figures of one measure.
func figuresOf(t *testing.T, measure string, set ...string) (*Report, []output.Figure) {
	t.Helper()
	report := runSweep(t, t.TempDir(), append([]string{"trials=2", "measure=" + measure}, set...)...)
	return report, measureFigures(report, measure)
}

func measureFigures(r *Report, measure string) []output.Figure {
	isOther := func(f output.Figure) bool { return !strings.HasPrefix(f.Name, measure) }
	return slices.DeleteFunc(r.charts().Figures(), isOther)
}

// outline gives a figure's name, and the x axis and curves of its main panel.
func outline(f output.Figure) string {
	text := f.Name + " against " + f.Panels[0].X.Label + ":"
	for _, s := range f.Panels[0].Series {
		text += fmt.Sprintf(" [%s]%d", s.Label, len(s.X))
	}
	return text
}

func TestFiguresPlotAgainstWhatVariesAndPoolNothing(t *testing.T) {
	const withParam, usesParam = "connection.small.params={b=[0.1,0.2]}", "f_out.p=b"
	for _, c := range []struct{ set, want []string }{
		{[]string{"n=[50,100]", "d=[1,2]"}, []string{
			"percolation-small-d1-torus against intensity λ: [n = 50]3 [n = 100]3",
			"percolation-small-d2-torus against intensity λ: [n = 50]3 [n = 100]3",
		}},
		{[]string{"boundary=box,torus", withParam, usesParam}, []string{
			"percolation-small-d2-box-b0-1 against intensity λ: []3",
			"percolation-small-d2-box-b0-2 against intensity λ: []3",
			"percolation-small-d2-torus-b0-1 against intensity λ: []3",
			"percolation-small-d2-torus-b0-2 against intensity λ: []3",
		}},
		{[]string{"n=[50,100]", "lambda=['100/n','300/n','700/n']"}, []string{
			"percolation-small-d2-torus against intensity λ: [n = 50]3 [n = 100]3",
		}},
		{[]string{"lambda=2", "n=[50,100,200]"}, []string{"percolation-small-d2-torus-lambda2 against volume n: []3"}},
		{[]string{"lambda=3*lambda0", "n=[50,100]", withParam, usesParam}, []string{
			"percolation-small-d2-torus-lambda-over-lambda0-3 against b: [n = 50]2 [n = 100]2",
		}},
		{[]string{"lambda=2", "d=[1,2,3]", "n=4^d"}, []string{
			"percolation-small-torus-lambda2 against dimension d: []3",
		}},
		{[]string{"lambda=2"}, []string{"percolation-small-d2-torus against intensity λ: []1"}},
		{[]string{"location_noise=[0,0.1]"}, []string{"percolation-small-d2-torus against intensity λ: []3"}},
	} {
		_, figures := figuresOf(t, "percolation", c.set...)
		var got []string
		for _, f := range figures {
			got = append(got, outline(f))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%v:\n%s", c.set, strings.Join(got, "\n"))
		}
	}
}

func TestOverlapFigureShowsTheTableWithChanceAndLambda0(t *testing.T) {
	report, figures := figuresOf(t, "overlap", "n=[50,100]", "lambda=[0.5,1,2]")
	const want = "overlap-small-d2-torus against intensity λ: [n = 50]3 [n = 100]3 [chance]3 [chance]3"
	if got := outline(figures[0]); got != want {
		t.Fatal(got)
	}
	panel := figures[0].Panels[0]
	for i, row := range report.Table.Curve(report.Points[1].Place(), "overlap_multiscale") {
		s := panel.Series[1]
		if s.X[i] != row.Lambda || s.Y[i] != row.Mean || s.Low[i] != row.Low || s.High[i] != row.High {
			t.Errorf("point %d of %v is not %v", i, s, row)
		}
	}
	if m := panel.Marks[0]; m.Label != "λ₀" || math.Abs(m.X-1/(0.6*math.Pi)) > 1e-9 {
		t.Errorf("marked %v", m)
	}
}

func TestHugeSweepGivesFewFigures(t *testing.T) {
	_, figures := figuresOf(t, "percolation", "connection.small.params={b={from=0,to=0.7,count=300}}",
		"f_out.p=b", "n=9")
	if len(figures) != 8 || !strings.Contains(figures[0].Note, "96 of 300") {
		t.Errorf("%d figures: %s", len(figures), figures[0].Note)
	}
	_, figures = figuresOf(t, "percolation", "n={from=10,to=49,step=1}")
	if len(figures[0].Panels[0].Series) != 12 || !strings.Contains(figures[0].Note, "12 of 40") {
		t.Errorf("%s: %s", outline(figures[0]), figures[0].Note)
	}
}

// setThreshold gives every model's threshold of a name a value of the test's own.
func setThreshold(r *Report, name string, value, low, high float64) {
	for _, l := range r.ladders {
		for i := range l.Thresholds {
			if l.Thresholds[i].Name == name {
				l.Thresholds[i].Estimate = threshold.Estimate{Value: value, Low: low, High: high}
			}
		}
	}
}

func TestFiguresShowHowUncertainAThresholdIs(t *testing.T) {
	report, _ := figuresOf(t, "overlap", "connection.small.params={b=[0,0.1,0.3]}", "f_out.p=b",
		"lambda=[1,2,4]", "n=16")
	setThreshold(report, "lambda1", 2, 1.3, 2.9)
	setThreshold(report, "lambda2", 3.2, 3, 3.6)
	panel := measureFigures(report, "overlap")[1].Panels[0]
	if len(panel.Regions) != 2 || panel.Regions[0].To != 1.3 || panel.Regions[1].From != 3.6 {
		t.Errorf("shaded %v", panel.Regions)
	}
	if m := panel.Marks[1]; m.Low != 1.3 || m.High != 2.9 || m.IntervalLabel == "" {
		t.Errorf("marked %v", m)
	}
	isLambda1 := func(s plots.Series) bool { return s.Label == "λ₁" }
	all := measureFigures(report, "sweep-ladder-by-b")[0].Panels[0].Series
	if s := all[slices.IndexFunc(all, isLambda1)]; s.Kind != plots.ErrorBars || s.Low[2] != 1.3 || s.High[2] != 2.9 {
		t.Errorf("the ladder draws %v", s)
	}
	all = measureFigures(report, "heat-by-b")[0].Panels[0].Series
	ends := all[1+slices.IndexFunc(all, isLambda1)].X
	if math.Abs(ends[0]-1.3) > 1e-9 || math.Abs(ends[len(ends)-2]-2.9) > 1e-9 {
		t.Errorf("the heat map draws the interval at %v", ends)
	}
}

func TestAHeatMapOfMultiplesOfLambda0HasThemOnItsAxis(t *testing.T) {
	report, _ := figuresOf(t, "overlap", "connection.small.params={b=[0,0.1,0.3]}", "f_out.p=b", "n=16",
		`lambda=["lambda0","2*lambda0","4*lambda0"]`, "estimators=propagate")
	if got := measureFigures(report, "heat")[0].Panels[0].Heat.X; !slices.Equal(got, []float64{1, 2, 4}) {
		t.Errorf("the columns are at %v", got)
	}
}

func TestEachPanelHasItsOwnEstimatorsOnset(t *testing.T) {
	report, _ := figuresOf(t, "overlap", "estimators=propagate,blockmodel", "n=[16,25]", "lambda=[1,2,4]",
		"connection.small.params={b=[0,0.1,0.3]}", "f_out.p=b")
	setThreshold(report, "onset_propagate", 2.5, 2.4, 2.6)
	setThreshold(report, "onset_blockmodel", 3.5, 3.4, 3.6)
	for _, f := range []output.Figure{measureFigures(report, "overlap")[1], measureFigures(report, "heat")[0]} {
		for i, own := range []string{"propagate", "blockmodel"} {
			var labels []string
			for _, m := range f.Panels[i].Marks {
				labels = append(labels, m.Label)
			}
			for _, s := range f.Panels[i].Series {
				labels = append(labels, s.Label)
			}
			onsets := slices.DeleteFunc(labels, func(label string) bool { return !strings.Contains(label, "onset") })
			if !slices.Equal(onsets, []string{"onset (" + own + ")"}) {
				t.Errorf("%s: the panel of %s has %q", f.Name, own, onsets)
			}
		}
	}
	comparison := measureFigures(report, "comparison")[0]
	if gain, cost := comparison.Panels[0], comparison.Panels[1]; len(gain.Series) != 3 || len(cost.Series) != 4 {
		t.Errorf("the comparison has %v and %v", gain.Series, cost.Series)
	}
}

func TestAnEstimatorHasOneColourInAReport(t *testing.T) {
	report, figures := figuresOf(t, "overlap", "estimators=propagate,blockmodel", "n=16")
	p, err := report.Plot(PlotOptions{Y: []string{"overlap_blockmodel", "overlap_propagate"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range []plots.Figure{figures[0].Figure, measureFigures(report, "comparison")[0].Figure, p.Figure} {
		if !slices.Equal(f.Groups, []string{"propagate", "blockmodel"}) {
			t.Errorf("%q colours %q first", f.Title, f.Groups)
		}
	}
}

func TestCloseSettingsAreToldApart(t *testing.T) {
	for _, values := range []string{"[0.2500001,0.2500002]", `["1/3","1/3+1e-10"]`, "[1e-9,-1e-9]"} {
		_, figures := figuresOf(t, "percolation", "connection.small.params={q="+values+"}", "f_out.p=abs(q)", "n=9")
		if a, b := figures[0], figures[1]; a.Name == b.Name || a.Subtitle == b.Subtitle {
			t.Errorf("%s: %s, %q and %s, %q", values, a.Name, a.Subtitle, b.Name, b.Subtitle)
		}
	}
	_, figures := figuresOf(t, "percolation", "n=[9.0000001,9.0000002]")
	if s := figures[0].Panels[0].Series; s[0].Label == s[1].Label {
		t.Errorf("two curves are %q", s[0].Label)
	}
}

func TestSubtitleShowsFunctionsAsTheyWereWritten(t *testing.T) {
	_, figures := figuresOf(t, "distinguish", "lambda=1",
		`f_in={shape="formula",f="0.9 - r/2",radius=1}`, "f_out.radius=d/4",
		`distinguish.g={shape="disk",p=0.45,radius=1}`)
	for _, want := range []string{"formula(0.9 - r/2, radius = 1)", "radius = d/4", "g = disk(p = 0.45, radius = 1)"} {
		if !strings.Contains(figures[0].Subtitle+figures[0].Note, want) {
			t.Errorf("%q and %q do not say %q", figures[0].Subtitle, figures[0].Note, want)
		}
	}
}

func TestMeasureWithoutAChartGetsAPlainOne(t *testing.T) {
	report, _ := figuresOf(t, "structure")
	report.Config.Measures = []string{"novel"}
	for i := range report.Table.Rows {
		report.Table.Rows[i].Measure = "novel"
	}
	figures := measureFigures(report, "novel")
	if len(figures) != 1 || len(figures[0].Panels) != 5 {
		t.Fatalf("drew %v", figures)
	}
	if _, err := figures[0].Encode("svg"); err != nil {
		t.Error(err)
	}
}

func TestManyModelsGiveAComparisonAndFewDiagnostics(t *testing.T) {
	set := []string{"connection.small.params={b=[0.1,0.2,0.3]}", "f_out.p=b", "d=[1,2]"}
	sweep, err := Parse("small", []byte(smallSweep), Options{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	options := BoundsOptions{Precision: 0.2, Formats: []string{noFigures}, Certify: SkipCertify}
	report, err := sweep.Bounds(t.Context(), t.TempDir(), options)
	if err != nil {
		t.Fatal(err)
	}
	// A far weaker upper bound must not crush the rest.
	for i, l := range report.ladders[3:] {
		better := ladder.Threshold{Name: "better", Label: "better", Kind: "upper", Estimate: threshold.Exact(4, "")}
		report.ladders[3+i].Thresholds = slices.Concat(l.Thresholds, []ladder.Threshold{better})
	}
	figures := report.charts().Figures()
	if len(figures) != 6 || figures[0].Name != "ladder-comparison" || len(figures[0].Panels[0].Y.Ticks) != 6 {
		t.Fatalf("%d figures, the first %s", len(figures), figures[0].Name)
	}
	remarks, _ := figures[0].Remarks()
	if top := figures[0].Panels[0].X.Max; top > 10 || !slices.Contains(remarks, "Arrows mark values beyond the axis.") {
		t.Errorf("the axis ends at %g: %s", top, remarks)
	}
	plot, err := report.Plot(PlotOptions{Y: []string{"lambda1"}, Where: "d == 2 and b == 0.2", Evidence: true})
	if err != nil || len(plot.Figure.Panels) != 2 {
		t.Errorf("the evidence of another model: %v", err)
	}
}

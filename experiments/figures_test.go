package experiments

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/geosweep/geosweep/experiments/internal/output"
)

// figuresOf runs the small sweep with some keys set, and returns the figures of one measure.
func figuresOf(t *testing.T, measure string, set ...string) (*Report, []output.Figure) {
	t.Helper()
	report := runSweep(t, t.TempDir(), append([]string{"trials=2", "measure=" + measure}, set...)...)
	return report, measureFigures(report, measure)
}

func measureFigures(r *Report, measure string) []output.Figure {
	return slices.DeleteFunc(r.charts().Figures(), func(f output.Figure) bool { return !strings.HasPrefix(f.Name, measure) })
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
			"percolation-small-d2-box-b0-1 against intensity λ: []3", "percolation-small-d2-box-b0-2 against intensity λ: []3",
			"percolation-small-d2-torus-b0-1 against intensity λ: []3", "percolation-small-d2-torus-b0-2 against intensity λ: []3",
		}},
		{[]string{"n=[50,100]", "lambda=['100/n','300/n','700/n']"}, []string{
			"percolation-small-d2-torus against intensity λ: [n = 50]3 [n = 100]3",
		}},
		{[]string{"lambda=2", "n=[50,100,200]"}, []string{"percolation-small-d2-torus-lambda2 against volume n: []3"}},
		{[]string{"lambda=3*lambda0", "n=[50,100]", withParam, usesParam}, []string{
			"percolation-small-d2-torus-lambda-over-lambda0-3 against b: [n = 50]2 [n = 100]2",
		}},
		{[]string{"lambda=2", "d=[1,2,3]", "n=4^d"}, []string{"percolation-small-torus-lambda2 against dimension d: []3"}},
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
	if got := outline(figures[0]); got != "overlap-small-d2-torus against intensity λ: [n = 50]3 [n = 100]3 [chance]3 [chance]3" {
		t.Fatal(got)
	}
	panel := figures[0].Panels[0]
	for i, row := range report.Table.Curve(report.Points[1].Place(), "overlap_multiscale") {
		if s := panel.Series[1]; s.X[i] != row.Lambda || s.Y[i] != row.Mean || s.Low[i] != row.Low || s.High[i] != row.High {
			t.Errorf("point %d of %v is not %v", i, s, row)
		}
	}
	if m := panel.Marks[0]; m.Label != "λ₀" || math.Abs(m.X-1/(0.6*math.Pi)) > 1e-9 {
		t.Errorf("marked %v", m)
	}
}

func TestHugeSweepGivesFewFigures(t *testing.T) {
	_, figures := figuresOf(t, "percolation", "connection.small.params={b={from=0,to=0.7,count=300}}", "f_out.p=b", "n=9")
	if len(figures) != 8 || !strings.Contains(figures[0].Subtitle, "300") {
		t.Errorf("%d figures: %s", len(figures), figures[0].Subtitle)
	}
	_, figures = figuresOf(t, "percolation", "n={from=10,to=49,step=1}")
	if len(figures[0].Panels[0].Series) != 12 || !strings.Contains(figures[0].Note, "12 of 40") {
		t.Errorf("%s: %s", outline(figures[0]), figures[0].Note)
	}
}

package experiments

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/geosweep/geosweep/harness"
)

// plotted runs percolation for three b, two d and two n, with λ in multiples of λ₀.
func plotted(t *testing.T, dir string) *Report {
	t.Helper()
	runSweep(t, dir, "trials=3", "measure=percolation,flow", "flow.distance=[0.5,1]", "d=[1,2]", "n=[9,16]",
		"connection.small.params={b=[0.8,0.2,0.4]}", "f_out.p=b/2", `lambda=["lambda0","2*lambda0"]`, "f_in.radius=1")
	report, err := Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func curvesOf(p *Plot) string {
	text := p.Figure.Panels[0].X.Label + ":"
	for _, s := range p.Figure.Panels[0].Series {
		text += fmt.Sprintf(" [%s]%d", s.Label, len(s.X))
	}
	return text
}

func TestPlot(t *testing.T) {
	dir := t.TempDir()
	report := plotted(t, dir)
	t.Run("curves", func(t *testing.T) { testPlotCurves(t, report) })
	t.Run("numbers", func(t *testing.T) { testPlotNumbers(t, report) })
	t.Run("marks", func(t *testing.T) { testPlotReachesMarks(t, report) })
	t.Run("refusals", func(t *testing.T) { testPlotRefusals(t, report) })
	t.Run("files", func(t *testing.T) { testPlotFiles(t, report) })
}

func testPlotCurves(t *testing.T, report *Report) {
	for _, c := range []struct{ y, x, where, want string }{
		{"nodes", "", "d == 2 and b == 0.2", "intensity λ: [n = 9]2 [n = 16]2"},
		{"nodes", "lambda/lambda0", "n == 9 and b < 0.3", "λ/λ₀: [d = 1]2 [d = 2]2"},
		{"nodes", "lambda*n", "d == 2 and b == 0.2", "λ·n: [n = 9]2 [n = 16]2"},
		{"nodes", "b", "d == 2 and n == 9", "b: [λ/λ₀ = 1]3 [λ/λ₀ = 2]3"},
		{"nodes", "lambda0", "d == 2 and n == 9 and lambda < 1.5*lambda0", "λ₀: []3"},
		{"nodes,flow_joined_at_1", "", "d == 1 and n == 9 and b == 0.2",
			"intensity λ: [nodes]2 [probability of a path in I]2"},
		{"flow_accuracy", "r", "d == 2 and n == 16 and b == 0.2 and lambda > 1.5*lambda0", "distance r: []2"},
		{"lambda0,lambda2", "", "d == 2 and n == 16", "b: [λ₀]3 [λ₂]3"},
		{"lambda0", "d", "", "dimension d: [b = 0.2]2 [b = 0.4]2 [b = 0.8]2"},
		{"lambda0", "connection", "b == 0.2", ": [d = 1]1 [d = 2]1"},
	} {
		p, err := report.Plot(PlotOptions{Y: strings.Split(c.y, ","), X: c.x, Where: c.where})
		if err != nil {
			t.Errorf("%v: %v", c, err)
		} else if got := curvesOf(p); got != c.want {
			t.Errorf("%v: %s", c, got)
		}
	}
}

func testPlotNumbers(t *testing.T, report *Report) {
	setThreshold(report, "lambda1", 1.25, 1, 1.5)
	options := PlotOptions{Y: []string{"giant_fraction"}, X: "lambda/lambda1", Where: "d == 2 && n == 16"}
	options.Marks = []string{"lambda0", "lambda1"}
	p, err := report.Plot(options)
	if err != nil {
		t.Fatal(err)
	}
	if f := p.Figure; f.Title+f.Subtitle+f.Note != "" || !strings.Contains(p.Caption, "Sankararaman and Baccelli") {
		t.Errorf("the figure is %v, with the caption %q", p.Figure, p.Caption)
	}
	panel := p.Figure.Panels[0]
	place := harness.Point{Connection: "small", D: 2, N: 16, Boundary: "torus"}
	place.Params = []harness.Param{{Name: "b", Value: 0.4}}
	row, s := report.Table.Curve(place, "giant_fraction")[1], panel.Series[1]
	if s.X[1] != row.Lambda/1.25 || s.Y[1] != row.Mean || s.Low[1] != row.Low || s.High[1] != row.High {
		t.Errorf("%v is not %v", s, row)
	}
	own, common := panel.Marks[1], panel.Marks[3]
	if own.Label != "λ₀ (b = 0.4)" || own.Group != s.Group || math.Abs(own.X*0.6*math.Pi*1.25-1) > 1e-9 {
		t.Errorf("marked %v", own)
	}
	if common.Caption() != "λ₁" || common.X != 1 || common.Low != 0.8 {
		t.Errorf("marked %v", common)
	}

	// A model whose threshold is infinite would otherwise lie at x = 0.
	report.ladders[0].Thresholds[1].Value = math.Inf(1)
	options.Where, options.Marks = "d == 1 && n == 16", nil
	p, err = report.Plot(options)
	if err != nil || !slices.Equal(p.Warnings, []string{"Left out some rows with b = 0.2: lambda1 is infinite."}) {
		t.Errorf("%v: %v", err, p)
	}
	setThreshold(report, "lambda1", math.NaN(), math.NaN(), math.NaN())
}

func testPlotReachesMarks(t *testing.T, report *Report) {
	defer setThreshold(report, "lambda1", math.NaN(), math.NaN(), math.NaN())
	for _, lambda := range []float64{0.3, 1.2} { // the data run from 0.53 to 1.06
		setThreshold(report, "lambda1", lambda, 0.9*lambda, 1.1*lambda)
		options := PlotOptions{Y: []string{"nodes"}, Where: "d == 2 and b == 0.4", Marks: []string{"lambda1"}}
		for _, options.XRange = range [][2]float64{{}, {0.5, 1}} {
			p, err := report.Plot(options)
			if fixed := options.XRange[1] > 0; err != nil || strings.Contains(p.Caption, "Off the axis") != fixed {
				t.Errorf("a mark at %g, with the range %v: %v, %v", lambda, options.XRange, err, p)
			}
		}
	}
}

func TestAnAxisKeepsTheSignsInASymbol(t *testing.T) {
	dir := t.TempDir()
	runSweep(t, dir, "trials=2", "measure=overlap", "estimators=propagate", "d=2", "n=30", "lambda=[1,2]",
		`f_in.radius="sqrt(log(n))"`, `f_out.radius="sqrt(log(n))"`)
	report, err := Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	p, err := report.Plot(PlotOptions{Y: []string{"chance"}, X: "2*lambda/exact_recovery-1"})
	if err != nil {
		t.Fatal(err)
	}
	if got := p.Figure.Panels[0].X.Label; got != "2·λ/λ*−1" {
		t.Errorf("the label is %s", got)
	}
}

func testPlotRefusals(t *testing.T, report *Report) {
	nodes := []string{"nodes"}
	for want, options := range map[string]PlotOptions{
		"name what to plot":                 {},
		`did you mean "giant_fraction"`:     {Y: []string{"giant_fractoin"}},
		`--x: .* did you mean "lambda0"`:    {Y: nodes, X: "lambda/lambda_0"},
		"--where: .* unknown connection":    {Y: nodes, Where: `connection == "large"`},
		"selects no row .* n = 9, 16":       {Y: nodes, Where: "n == 10"},
		"24 curves .* --where 'r == 1'":     {Y: []string{"flow_accuracy"}},
		"lambda1 has no value":              {Y: nodes, X: "lambda/lambda1"},
		"cannot mark lambda1":               {Y: nodes, Marks: []string{"lambda1"}},
		`unknown threshold "nodes"`:         {Y: nodes, Marks: nodes},
		"only on curves that run along":     {Y: nodes, X: "b", Marks: []string{"lambda0"}},
		"lambda0 is itself an intensity":    {Y: []string{"lambda0"}, X: "lambda"},
		"a log axis needs a value above 0":  {Y: nodes, X: "-lambda", LogX: true},
		"no value lies from 100 to 200":     {Y: nodes, XRange: [2]float64{100, 200}},
		"1 labels for 12 curves":            {Y: nodes, Labels: nodes},
		"leaves no room":                    {Y: nodes, Height: 60},
		"--evidence draws one model, and 6": {Y: []string{"lambda0"}, Evidence: true},
	} {
		_, err := report.Plot(options)
		_, isInput := errors.AsType[harness.InputError](err)
		if !isInput || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func testPlotFiles(t *testing.T, report *Report) {
	p, err := report.Plot(PlotOptions{Y: []string{"lambda0"}, Where: "d == 1", Labels: []string{"=cmd()"}})
	if err != nil {
		t.Fatal(err)
	}
	out := t.TempDir()
	for _, name := range []string{"new/a.svg", "new/a.svg", "new/a.PDF", "new/a.PDF"} {
		if _, _, err := p.Save(filepath.Join(out, name)); err != nil {
			t.Fatal(err)
		}
	}
	numbers, _ := os.ReadFile(filepath.Join(out, "new/a.csv"))
	if !strings.HasPrefix(string(numbers), "curve,x,y,ci_low,ci_high\n'=cmd(),0.2,0.714285714286,,\n") {
		t.Errorf("the numbers are\n%s", numbers)
	}

	figure, _ := os.ReadFile(filepath.Join(out, "new/a.svg"))
	users := map[string]string{
		"edited.svg": strings.Replace(string(figure), "cmd", "mine", 1),
		"paper.pdf":  "%PDF-1.5",
		"data.csv":   "curve,x,y,ci_low,ci_high\nmine,1,2,,\n",
	}
	for name, text := range users {
		if err := os.WriteFile(filepath.Join(out, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"edited.svg", "paper.pdf", "data.svg", "my plot.svg"} {
		if _, _, err := p.Save(filepath.Join(out, name)); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range users {
		wantMovedAside(t, out, name, text)
	}
	p.Figure.Note = "another version"
	if _, _, err := p.Save(filepath.Join(out, "my plot.svg")); err != nil {
		t.Fatal(err)
	}
	if moved, _ := os.ReadDir(filepath.Join(out, "moved-aside/1")); len(moved) != len(users) {
		t.Errorf("moved aside: %v", moved)
	}
	for _, path := range []string{filepath.Join(out, "other.jpg"), filepath.Join(report.Dir, "summary.pdf")} {
		if _, _, err := p.Save(path); err == nil {
			t.Errorf("wrote %s", path)
		}
	}
}

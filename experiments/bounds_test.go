package experiments

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/geosweep/geosweep/configs"
	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
)

const noisyConnection = `
[[connection]]
name = "noisy"
f_in = { shape = "disk", p = 0.8, radius = 1 }
f_out = { shape = "disk", p = 0.2, radius = 1 }
`

func boundsSweep(t *testing.T, text string, set ...string) *Sweep {
	t.Helper()
	sweep, err := Parse("bounds", []byte(text), Options{Set: set, Without: config.NeedAll})
	if err != nil {
		t.Fatal(err)
	}
	return sweep
}

func findBounds(t *testing.T, sweep *Sweep, dir string, precision float64, formats ...string) *Report {
	t.Helper()
	options := BoundsOptions{Precision: precision, Formats: formats, Certify: SkipCertify}
	report, err := sweep.Bounds(t.Context(), dir, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func rung(t *testing.T, r *Report, name string) ladder.Threshold {
	t.Helper()
	for _, l := range r.ladders {
		if found, has := l.Find(name); has {
			return found
		}
	}
	t.Fatalf("no %s among %+v", name, r.Thresholds)
	return ladder.Threshold{}
}

// holds allows half as much again as the 95% interval, which is three standard errors.
func holds(t ladder.Threshold, want float64) bool {
	return t.Low-(t.Value-t.Low)/2 <= want*1.0001 && want*0.9999 <= t.High+(t.High-t.Value)/2
}

func TestBoundsOfTheNoisyDiskResumeAndRebuild(t *testing.T) {
	dir, sweep := t.TempDir(), boundsSweep(t, noisyConnection, "d=2")
	report := findBounds(t, sweep, dir, 0.02)
	known := map[string]float64{
		"lambda0": 0.53052, "lambda1": 1.8631, "lambda1_sdpi": 2.5045, "lambda1_bundled": 2.82, "lambda2": 52.05,
	}
	for name, want := range known {
		if got := rung(t, report, name); !holds(got, want) || got.Precision() > 0.02 {
			t.Errorf("%+v, want %g", got, want)
		}
	}
	if len(report.Thresholds) != 5 || len(report.Files) != 6 { // two tables, the ladder and three crossings
		t.Errorf("%d thresholds, and the files %v", len(report.Thresholds), report.Files)
	}
	first, _ := os.ReadFile(filepath.Join(dir, thresholdsFile))
	if again := findBounds(t, sweep, dir, 0.02, noFigures); again.Progress.Ran != 0 {
		t.Errorf("the same search ran %d more trials", again.Progress.Ran)
	}
	if _, err := Rebuild(dir, nil, []string{noFigures}); err != nil {
		t.Fatal(err)
	}
	if last, _ := os.ReadFile(filepath.Join(dir, thresholdsFile)); string(last) != string(first) {
		t.Errorf("before:\n%s\nrebuilt:\n%s", first, last)
	}

	// A sweep in the same folder takes over the bounds of its own model, and of no other.
	for radius, found := range map[string]bool{"1": true, "0.9": false} {
		run := runText(t, dir, "trials=2", "n=50", "lambda=[1,2]", "measure=percolation", "f_out.radius="+radius)
		if got := rung(t, run, "lambda1"); (got.Value == rung(t, report, "lambda1").Value) != found {
			t.Errorf("radius %s: %+v", radius, got)
		}
	}
}

func runText(t *testing.T, dir string, set ...string) *Report {
	t.Helper()
	sweep, err := Parse("noisy", []byte(noisyConnection), Options{Set: append(set, "d=2")})
	if err != nil {
		t.Fatal(err)
	}
	report, err := sweep.Run(t.Context(), dir, RunOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestBoundsStateTheSpecialCases(t *testing.T) {
	for _, c := range []struct {
		set  []string
		want string
	}{
		{[]string{"d=1"}, "∫ r·"},
		{[]string{"d=2", "f_out.p=0.8", "estimators=multiscale"}, "f_in = f_out"},
	} {
		report := findBounds(t, boundsSweep(t, noisyConnection, c.set...), t.TempDir(), 0)
		for _, got := range report.Thresholds[1:] {
			if !math.IsInf(got.Value, 1) || report.Progress.Ran > 0 {
				t.Errorf("%v: %+v", c.set, got)
			}
		}
		if note := rung(t, report, "lambda1").Note; !strings.Contains(note, c.want) {
			t.Errorf("%v: %s", c.set, note)
		}
	}
	nested := boundsSweep(t, noisyConnection, "d=2", "f_in.p=1", "f_out.p=1", "f_out.radius=0.5")
	report := findBounds(t, nested, t.TempDir(), 0.02)
	lambda1, lambda2 := rung(t, report, "lambda1"), rung(t, report, "lambda2")
	if lambda2.Estimate != lambda1.Estimate || !holds(lambda1, 1.4876) {
		t.Errorf("nested hard disks: %+v and %+v", lambda1.Estimate, lambda2.Estimate)
	}
}

func TestBoundsAndARunAgreeOnWhereOverlapReachesHalf(t *testing.T) {
	set := []string{"n=60", "f_in.p=1", "f_out.p=0", "f_in.radius=log(n)/4", "estimators=propagate"}
	models := boundsSweep(t, noisyConnection, append(set, "d=2")...)
	found := rung(t, findBounds(t, models, t.TempDir(), 0.05), "half_propagate")
	set = append(set, "measure=overlap", "trials=300", "lambda={from=0.6,to=1.4,step=0.1}")
	swept := rung(t, runText(t, t.TempDir(), set...), "half_propagate")
	if found.Precision() > 0.02 || found.Point.N != 60 || !(found.Low < swept.High && swept.Low < found.High) {
		t.Errorf("bounds gives %+v and a run %+v", found.Estimate, swept.Estimate)
	}
}

func TestStoppedBoundsReportNoGuess(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	report, err := boundsSweep(t, noisyConnection, "d=3", "estimators=gbg").Bounds(ctx, t.TempDir(), BoundsOptions{})
	if !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	for _, name := range []string{"lambda1", "onset_gbg", "half_gbg"} {
		if got := rung(t, report, name); got.Decided() || !strings.HasPrefix(got.Note, "not bracketed") {
			t.Errorf("%+v", got)
		}
	}
}

func TestARunFindsOnlyWhatItsGridBrackets(t *testing.T) {
	common := []string{"trials=150", "n=[100,400]", "measure=percolation,sdpi"}
	report := runText(t, t.TempDir(), append(common, "lambda={from=1.2,to=2.2,step=0.05}")...)
	if got := rung(t, report, "lambda1"); !holds(got, 1.8631) || got.Precision() > 0.05 {
		t.Errorf("%+v", got)
	}
	if got := rung(t, report, "lambda1_sdpi"); got.Decided() || !strings.HasPrefix(got.Note, "not bracketed") {
		t.Errorf("%+v", got)
	}
}

func TestAParameterSweepGetsALadderAndAHeatMap(t *testing.T) {
	report := runText(t, t.TempDir(), "trials=2", "n=30", "lambda=[1,3,6]", "estimators=propagate",
		"connection.noisy.params={b=[0,0.1,0.2]}", "f_out.p=b")
	for _, name := range []string{"heat-by-b-", "sweep-ladder-by-b-"} {
		named := func(file string) bool { return strings.HasPrefix(filepath.Base(file), name) }
		if !slices.ContainsFunc(report.Files, named) {
			t.Errorf("no %s among %v", name, report.Files)
		}
	}
}

func TestEveryPresetsLadderIsInOrder(t *testing.T) {
	presets, err := config.Presets(configs.Presets)
	if err != nil {
		t.Fatal(err)
	}
	seen, checked := map[string]bool{}, 0
	for _, preset := range presets {
		sweep := boundsSweep(t, string(preset.Text))
		sweep.Config.ExplicitEstimators = false
		sweep.points = slices.DeleteFunc(sweep.points, func(p point.Resolved) bool {
			signature := p.Signature()
			defer func() { seen[signature] = true }()
			return seen[signature] || p.Traits().ChangesWithN
		})
		if len(sweep.points) == 0 {
			continue
		}
		// lambda1_bundled is sought last, and is too slow for so many models. It has tests of its own.
		ctx, stop := context.WithCancel(t.Context())
		options := BoundsOptions{Precision: 0.2, Formats: []string{noFigures}, Certify: SkipCertify}
		options.Starting = func(name string, _ harness.Point) {
			if name == "lambda1_bundled" {
				stop()
			}
		}
		report, err := sweep.Bounds(ctx, t.TempDir(), options)
		if err != nil && !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		stop()
		for _, l := range report.ladders {
			if !slices.ContainsFunc(sweep.points, func(p point.Resolved) bool { return p.FamilyPlace().Compare(l.Place) == 0 }) {
				continue // the report lists all models of the config
			}
			checked++
			ladder := slices.DeleteFunc(l.Thresholds, func(row ladder.Threshold) bool {
				return row.Name == "lambda1_bundled" && !row.Decided()
			})
			for i, upper := range ladder[1:] {
				if lower := ladder[i]; lower.Kind == "lower" && (lower.Value > upper.Value || !lower.Decided()) {
					t.Errorf("%s: %+v is above %+v", preset.Name, lower, upper)
				}
			}
		}
	}
	if checked < len(presets) {
		t.Errorf("only %d ladders were checked", checked)
	}
}

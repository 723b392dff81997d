package experiments

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/geosweep/geosweep/configs"
	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
)

const (
	noFigures      = "none"
	figuresDir     = "figures"
	summaryFile    = "summary.csv"
	failuresFile   = "failures.csv"
	thresholdsFile = "thresholds.csv"
)

const smallSweep = `trials = 10
[sweep]
lambda = [0, 0.02, 3]
d = 2
n = 50
[[connection]]
name = "small"
f_in = { shape = "disk", p = 0.8, radius = 1 }
f_out = { shape = "disk", p = 0.2, radius = 1 }`

func trySweep(t *testing.T, dir string, options Options) (*Report, error) {
	t.Helper()
	sweep, err := Parse("small", []byte(smallSweep), options)
	if err != nil {
		t.Fatal(err)
	}
	return sweep.Run(t.Context(), dir, RunOptions{Formats: []string{noFigures}})
}

func runSweep(t *testing.T, dir string, set ...string) *Report {
	t.Helper()
	report, err := trySweep(t, dir, Options{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestEveryPresetIsValidAndDescribed(t *testing.T) {
	presets, err := config.Presets(configs.Presets)
	if err != nil || len(presets) == 0 {
		t.Fatal(presets, err)
	}
	for _, preset := range presets {
		options := Options{}
		if !strings.Contains(string(preset.Text), "\ntrials") { // a preset for bounds or sample
			options.Without = config.NeedAll
		}
		if _, err := resolve(preset, options); err != nil || preset.Description() == "" {
			t.Errorf("%s, described as %q: %v", preset.Name, preset.Description(), err)
		}
	}
}

func TestEveryShapeGivesItsDegreeFromAConfig(t *testing.T) {
	shapes := map[string]struct {
		keys     string
		integral float64
	}{
		"zero":        {"", 0},
		"disk":        {", radius = 2", 4},
		"annulus":     {", p = 0.5, inner = 1, radius = 2", 1},
		"gaussian":    {", scale = 1", math.SqrtPi},
		"exponential": {", p = 0.5, scale = 1", 1},
		"powerlaw":    {", scale = 1, exponent = 3", 3 - 1.0/625}, // cut off at half the side
		"table":       {", r = [0, 1, 3], p = [1, 1, 0]", 4},
		"formula":     {", f = '0.9*(1 - r^2)', radius = 1", 1.2},
		"constant":    {", p = '3/n'", 3},
	}
	for _, shape := range connect.Shapes {
		c, known := shapes[shape.Name]
		if !known {
			t.Fatalf("shape %s needs a case here", shape.Name)
		}
		report := runSweep(t, t.TempDir(), "measure=percolation", "trials=300", "d=1", "lambda=3",
			"f_out={shape='zero'}", "f_in={shape='"+shape.Name+"'"+c.keys+"}")
		row := report.Table.Curve(report.Points[0].Place(), "info_degree")[0]
		if math.Abs(row.Mean-3*c.integral) > 4*row.Stderr {
			t.Errorf("%s: degree %v, want %g", shape.Name, row.Estimate, 3*c.integral)
		}
	}
}

func TestTinySamplesAndEqualFunctionsHaveDefinedValues(t *testing.T) {
	var names []string
	for _, e := range detect.Estimators {
		names = append(names, e.Name)
	}
	for _, out := range []string{"f_out.p=0.2", "f_out.p=0.8"} {
		report := runSweep(t, t.TempDir(), out, "measure=percolation,sdpi,overlap", "boundary=box,torus",
			"estimators="+strings.Join(names, ","))
		if rows, want := len(report.Table.Rows), 2*3*(10+3*len(names)); rows != want {
			t.Errorf("%s: %d rows, want %d", out, rows, want)
		}
		for _, row := range report.Table.Rows {
			if row.Trials != 10 || !(row.Low <= row.Mean && row.Mean <= row.High) {
				t.Errorf("%s: %v", out, row)
			}
		}
	}
}

func TestEveryMeasureGivesTheSameRowsAloneAndInCompany(t *testing.T) {
	var names []string
	for _, m := range measure.All {
		names = append(names, m.Name)
	}
	together := map[string]string{}
	all := runSweep(t, t.TempDir(), "trials=3", "lambda=[1, 3, 4]", "measure="+strings.Join(names, ","))
	for _, row := range all.Table.Rows {
		key := fmt.Sprint(row.Metric.Name, " ", row.Lambda)
		if together[key] != "" {
			t.Errorf("%s of %s is there twice", key, row.Measure)
		}
		together[key] = fmt.Sprint(row.Estimate)
	}
	for _, name := range names {
		rows := runSweep(t, t.TempDir(), "trials=3", "lambda=3", "measure="+name).Table.Rows
		if len(rows) == 0 {
			t.Errorf("%s has no rows", name)
		}
		for _, row := range rows {
			if want := together[fmt.Sprint(row.Metric.Name, " ", row.Lambda)]; fmt.Sprint(row.Estimate) != want {
				t.Errorf("%s is %v alone, and %s in company", row.Metric.Name, row.Estimate, want)
			}
		}
	}
}

func TestSeedsShareNoSample(t *testing.T) {
	var seen []float64
	for _, seed := range []string{"seed=1", "seed=2"} {
		results, err := runSweep(t, t.TempDir(), seed, "measure=percolation", "lambda=1", "n=3000", "trials=30").
			PerTrial(func(harness.Cell) bool { return true })
		if err != nil {
			t.Fatal(err)
		}
		seen = append(seen, results.Series(0)[0].Values(3)...)
	}
	slices.Sort(seen)
	if distinct := len(slices.Compact(seen)); distinct != 60 {
		t.Errorf("%d distinct mean cluster sizes in 60 trials", distinct)
	}
}

func TestSettingsRerunOnlyWhatTheyAffect(t *testing.T) {
	dir, base := t.TempDir(), []string{"lambda=3", "estimators=multiscale,propagate,blockmodel"}
	runSweep(t, dir, base...)
	for set, want := range map[string]int{
		"location_noise=0": 0, "effort=2": 20, "location_noise=[0, 0.1]": 20, "measure=sdpi,overlap": 10,
	} {
		if ran := runSweep(t, dir, append(base, set)...).Progress.Ran; ran != want {
			t.Errorf("%s: ran %d trials, want %d", set, ran, want)
		}
	}
}

func TestAFailingEstimatorIsReportedAndTheRestGoOn(t *testing.T) {
	noLabels := func(context.Context, detect.Input) (detect.Result, error) { return detect.Result{}, nil }
	broken := detect.Estimator{Name: "mine", Estimate: noLabels}
	dir := t.TempDir()
	options := Options{Set: []string{"lambda=3", "estimators=mine,propagate"}, Estimators: []detect.Estimator{broken}}
	report, err := trySweep(t, dir, options)
	failures, _ := os.ReadFile(filepath.Join(dir, failuresFile))
	if !errors.Is(err, ErrFailedTrials) || report.Progress != (harness.Progress{Ran: 20, Failed: 10}) ||
		!strings.Contains(string(failures), "small,2,50,torus,3,overlap,overlap_mine,10,0,estimator mine must give") {
		t.Fatalf("got %v, and the failures\n%s", err, failures)
	}
	if _, err := Rebuild(dir, nil, nil); !errors.Is(err, ErrFailedTrials) {
		t.Errorf("the rebuilt report gave %v", err)
	}

	options.Estimators[0].Estimate = detect.Propagate
	report, err = trySweep(t, dir, options)
	if _, gone := os.Stat(filepath.Join(dir, failuresFile)); err != nil || report.Progress.Ran != 10 || gone == nil {
		t.Errorf("once mended: %v, progress %+v, failures.csv: %v", err, report.Progress, gone)
	}
}

func TestTheReportIsRefreshedDuringARun(t *testing.T) {
	sweep, err := Parse("small", []byte(smallSweep), Options{Set: []string{"measure=percolation", "trials=1e9"}})
	if err != nil {
		t.Fatal(err)
	}
	dir, seen := t.TempDir(), errors.New("a figure appeared")
	ctx, stop := context.WithCancelCause(t.Context())
	defer stop(nil)
	options := RunOptions{Refresh: 250 * time.Millisecond}
	options.Workers, options.Deadline = 1, time.Now().Add(time.Minute)
	options.Progress = func(harness.Progress) {
		if figures, _ := filepath.Glob(filepath.Join(dir, figuresDir, "*.png")); figures != nil {
			stop(seen)
		}
	}
	if _, err := sweep.Run(ctx, dir, options); !errors.Is(err, seen) {
		t.Errorf("the run ended with %v", err)
	}
}

func TestAReportLeavesNoStaleFigureAndKeepsTheUsers(t *testing.T) {
	dir := t.TempDir()
	draw := func(name string, formats ...string) []string {
		set := []string{"measure=percolation", "connection.name=" + name}
		sweep, err := Parse("small", []byte(smallSweep), Options{Set: set})
		if err == nil {
			_, err = sweep.Run(t.Context(), dir, RunOptions{Formats: formats})
		}
		if err != nil {
			t.Fatal(err)
		}
		files, _ := fs.Glob(os.DirFS(filepath.Join(dir, figuresDir)), "[mp]*")
		return files
	}
	draw("old", "svg")
	if err := os.WriteFile(filepath.Join(dir, figuresDir, "mine.png"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	want := []string{"mine.png", "percolation-new-d2-torus.png", "percolation-new-d2-torus.svg"}
	if got := draw("../new"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// testdata/format1 must never be written again: it stands for the folders that users already have.
func TestAFolderOfFormatOneStillOpens(t *testing.T) {
	const fixture = "testdata/format1"
	dir := t.TempDir()
	report, err := Rebuild(dir, []string{fixture}, nil)
	if !errors.Is(err, ErrFailedTrials) || len(report.Damage) > 0 {
		t.Fatalf("got %v, and want only the fixture's failed trials", err)
	}
	released, now := contents(t, fixture), contents(t, dir)
	// That release gave a mean of the trials that had not failed. Those are still counted, and in the export.
	ofRetired := regexp.MustCompile(`(,(?:chance|\w+_retired),\d+),[^,]*`)
	wantSameMeans(t, ofRetired.ReplaceAllString(released[summaryFile], "$1,"), now[summaryFile])
	if now[failuresFile] != released[failuresFile] {
		t.Errorf("%s differs:\n%s", failuresFile, now[failuresFile])
	}
}

func TestAForecastCountsWhatIsLeft(t *testing.T) {
	dir := t.TempDir()
	runSweep(t, dir, "measure=percolation")
	set := []string{"trials=30", "n=[50, 1e5]", "estimators=propagate"}
	sweep, err := Parse("small", []byte(smallSweep), Options{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	f, err := sweep.Forecast(t.Context(), dir, 1)
	total := harness.Total(f.Work)
	if err != nil || total.Wanted != 240 || total.Left != 230 || !(f.Seconds > 0) || f.Bytes < 3e5*64 {
		t.Errorf("total %+v, %g s, %g bytes, %v", total, f.Seconds, f.Bytes, err)
	}
}

// Points is only a description, so nothing that a caller does to it reaches the sweep.
func TestASweepNeedsNoPointsOfTheCaller(t *testing.T) {
	sweep, err := Parse("small", []byte(smallSweep), Options{Set: []string{"lambda=2", "n=50"}})
	if err != nil {
		t.Fatal(err)
	}
	sweep.Points = nil
	if p, err := sweep.Single(); err != nil || p.N != 50 {
		t.Errorf("the single point is %v, with the error %v", p, err)
	}
	if _, err := sweep.Run(t.Context(), t.TempDir(), RunOptions{NoReport: true}); err != nil {
		t.Error(err)
	}
}

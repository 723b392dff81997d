package experiments

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/geosweep/geosweep/harness"
)

// contents returns every file of a folder, by its name there.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func put(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func refuses(err error, name string) bool {
	_, badInput := errors.AsType[harness.InputError](err)
	return badInput && strings.Contains(err.Error(), filepath.FromSlash(name)+" is there already")
}

func TestNoCommandTouchesAUsersFile(t *testing.T) {
	source := t.TempDir()
	runSweep(t, source, "measure=percolation")
	commands := map[string]func(dir string) (*Report, error){
		"run":    func(dir string) (*Report, error) { return trySweep(t, dir, Options{}) },
		"report": func(dir string) (*Report, error) { return Rebuild(dir, []string{source}, nil) },
		"bounds": func(dir string) (*Report, error) {
			return boundsSweep(t, noisyConnection, "d=1").Bounds(t.Context(), dir, BoundsOptions{})
		},
	}
	names := []string{summaryFile, failuresFile, thresholdsFile, "plan.json", "bounds-plan.json", "geosweep-files.txt"}
	for command, call := range commands {
		for _, name := range names {
			dir := t.TempDir()
			put(t, dir, name, "connection,d,n,boundary,as the user copied it")
			before := contents(t, dir)
			if _, err := call(dir); !refuses(err, name) || !maps.Equal(contents(t, dir), before) {
				t.Errorf("%s beside the user's %s: %v", command, name, err)
			}
		}
	}
}

func TestAUsersFileIsSafeInAFolderOfGeosweep(t *testing.T) {
	const mine = "the user's own"
	figure := "figures/percolation-small-d2-torus.png"
	for _, name := range []string{failuresFile, summaryFile, "resolved.toml", figure} {
		dir := t.TempDir()
		runSweep(t, dir, "measure=percolation")
		put(t, dir, name, mine)
		sweep, err := Parse("small", []byte(smallSweep), Options{Set: []string{"measure=percolation"}})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := sweep.Run(t.Context(), dir, RunOptions{}); !refuses(err, name) || contents(t, dir)[name] != mine {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAReplacedSweepCanBeBroughtBack(t *testing.T) {
	dir := t.TempDir()
	runSweep(t, dir, "measure=percolation")
	if more := runSweep(t, dir, "measure=percolation", "trials=12"); more.Replaced != "" {
		t.Errorf("more trials replaced %s", more.Replaced)
	}
	first := contents(t, dir)[summaryFile]
	other := runSweep(t, dir, "measure=percolation", "f_in.p=0.7")
	earlier, err := Load(other.Replaced, Options{})
	if err != nil {
		t.Fatal(err)
	}
	back, err := earlier.Run(t.Context(), dir, RunOptions{Formats: []string{noFigures}})
	if err != nil || back.Progress.Ran != 0 || contents(t, dir)[summaryFile] != first {
		t.Errorf("%v: the earlier sweep did not come back as it was", err)
	}
}

func TestAFolderIsTheSameWhicheverCommandCameLast(t *testing.T) {
	bounds := func(dir string) { findBounds(t, boundsSweep(t, noisyConnection, "d=[1,2]"), dir, 0.1, "png") }
	run := func(dir string) {
		runText(t, dir, "trials=20", "n=50", "lambda=[1,2,4,8]", "estimators=propagate")
	}
	boundsLast, runLast, merged := t.TempDir(), t.TempDir(), t.TempDir()
	run(boundsLast)
	bounds(boundsLast)
	bounds(runLast)
	run(runLast)
	report, err := Rebuild(merged, []string{runLast}, nil)
	if err != nil {
		t.Fatal(err)
	}
	listing := func(dir string) string {
		times := regexp.MustCompile(`timings.csv table .*`) // they differ from run to run
		return times.ReplaceAllString(contents(t, dir)["geosweep-files.txt"], "timings.csv")
	}
	want := listing(boundsLast)
	for _, dir := range []string{runLast, merged} {
		if got := listing(dir); got != want {
			t.Errorf("got the files\n%s\nwant\n%s", got, want)
		}
	}
	for _, file := range []string{"figures/overlap-", "figures/crossing-lambda1-", "figures/ladder-by-d-"} {
		if !strings.Contains(want, file) {
			t.Errorf("no %s among\n%s", file, want)
		}
	}
	var trials bytes.Buffer
	if _, err := Export(&trials, merged); err != nil || report.Unplanned > 0 {
		t.Fatalf("%v, with %d unplanned results", err, report.Unplanned)
	}
	for _, metric := range []string{",transition,", ",overlap_propagate,"} {
		if !strings.Contains(trials.String(), metric) {
			t.Errorf("the export lacks %s", metric)
		}
	}
}

func TestTwoModelsOfOneNameStayApart(t *testing.T) {
	dir := t.TempDir()
	runText(t, dir, "trials=2", "n=50", "lambda=[1,2]", "measure=percolation", "f_in.p=0.7")
	report := findBounds(t, boundsSweep(t, noisyConnection, "d=2"), dir, 0.1, noFigures)
	decided := map[string]bool{}
	for _, row := range report.Thresholds {
		if row.Name == "lambda1" {
			decided[row.Point.Connection] = row.Decided()
		}
	}
	if want := map[string]bool{"noisy": false, "noisy (bounds)": true}; !maps.Equal(decided, want) {
		t.Errorf("lambda1 is known for %v, want %v", decided, want)
	}
}

func TestARougherSearchKeepsTheBetterThreshold(t *testing.T) {
	dir, sweep := t.TempDir(), boundsSweep(t, noisyConnection, "d=2", "f_out.p=0", "f_in.p=1")
	fine := rung(t, findBounds(t, sweep, dir, 0.01, noFigures), "lambda1")
	if again := rung(t, findBounds(t, sweep, dir, 0.3, noFigures), "lambda1"); again.Estimate != fine.Estimate {
		t.Errorf("%+v took the place of %+v", again.Estimate, fine.Estimate)
	}
}

// A faint, long range needs large tori, and so much memory.
func TestAThresholdOutOfReachLeavesTheOthers(t *testing.T) {
	sweep := boundsSweep(t, noisyConnection, "d=2", `f_in={shape="table",r=[0,1,1,60],p=[0.8,0.8,1e-5,1e-5]}`)
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(64 << 20))
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	report, _ := sweep.Bounds(ctx, t.TempDir(), BoundsOptions{Formats: []string{noFigures}, Certify: SkipCertify})
	if report == nil {
		t.Fatal("no report")
	}
	sdpi := rung(t, report, "lambda1_sdpi")
	if !strings.Contains(sdpi.Note, "out of reach") || !strings.Contains(sdpi.Note, "lambda1_sdpi needs about") {
		t.Errorf("%+v", sdpi.Estimate)
	}
	written := slices.Contains(report.Files, filepath.Join(report.Dir, thresholdsFile))
	if !written || !rung(t, report, "lambda0").Decided() {
		t.Errorf("wrote only %v", report.Files)
	}
}

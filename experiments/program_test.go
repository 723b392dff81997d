//go:build unix

package experiments

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAProgramStartsOnceAndEndsWithTheCall(t *testing.T) {
	const config = `
		trials = 3
		measure = "overlap"
		estimators = "mine"
		sweep = { d = 1, n = [30, 40], lambda = [1, 2] }
		connection = [{ name = "line", f_in = { shape = "disk", radius = 1 }, f_out = { shape = "zero" } }]`
	// It gives the label 1 for each coordinate.
	const script = `
		echo started >>"$0/log"
		while read -r request; do
			echo "$request" | sed 's/.*"x":\[//; s/\].*//; s/[^,]*/1/g; s/.*/{"labels":[&]}/'
		done
		echo ended >>"$0/log"`
	dir := t.TempDir()
	mine := Program{Name: "mine", Command: []string{"sh", "-c", script, dir}}
	sweep, err := Parse("line", []byte(config), Options{Programs: []Program{mine}})
	if err != nil {
		t.Fatal(err)
	}
	options := RunOptions{Formats: []string{"none"}}
	options.Workers = 1
	report, err := sweep.Run(t.Context(), t.TempDir(), options)
	if err != nil || report.Progress.Ran != 12 || len(report.Timings) != 4 {
		t.Fatalf("got %+v, %v", report, err)
	}
	if log, _ := os.ReadFile(filepath.Join(dir, "log")); string(log) != "started\nended\n" {
		t.Errorf("the log is %q", log)
	}
}

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// checkTwoProcessors runs shards here and with the command of another processor, and merges them in both orders.
// Shards 0/2 and 1/2 must add up to the sweep, and 0/3 repeats trials of both.
func checkTwoProcessors(t *testing.T, other ...string) {
	root := t.TempDir()
	run := func(name, shard string, program ...string) string {
		dir := filepath.Join(root, name)
		args := []string{"run", "testdata/processors.toml", "--no-report", "--shard", shard, "--out", dir}
		if output, err := exec.Command(program[0], slices.Concat(program[1:], args)...).CombinedOutput(); err != nil {
			t.Fatalf("%q: %v: %s", program, err, output)
		}
		return dir
	}
	here := run("here", "0/2", "geosweep")
	there := run("there", "1/2", other...)
	again := run("again", "0/3", other...)
	if readFile(t, filepath.Join(here, "plan.json")) == readFile(t, filepath.Join(there, "plan.json")) {
		t.Skipf("%q rounds as this processor does", other)
	}

	merge := func(first string, others ...string) string {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(first)); err != nil {
			t.Fatal(err)
		}
		geosweep(t, append([]string{"report", "--format=none", dir}, others...)...)
		status := geosweep(t, "status", dir)
		if !strings.Contains(status, " 0 left") || strings.Contains(status, "outside") {
			t.Errorf("after merging %q:\n%s", others, status)
		}
		return summaryOf(t, dir) + readFile(t, filepath.Join(dir, "thresholds.csv")) + geosweep(t, "export", dir)
	}
	merge(here, there)
	if merge(here, there, again) != merge(again, there, here) {
		t.Error("the order of merging changes the tables")
	}

	resume := exec.Command("geosweep", "run", "testdata/processors.toml",
		"--no-report", "--shard", "1/2", "--out", there)
	output, err := resume.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "ran 0 trials") || strings.Contains(string(output), "replaces") {
		t.Errorf("resuming the other processor's shard: %v: %s", err, output)
	}
}

func TestShardsWithAndWithoutFusedMultiplyAddMerge(t *testing.T) {
	if _, err := exec.LookPath("env"); err != nil {
		t.Skip(err)
	}
	checkTwoProcessors(t, "env", "GODEBUG=cpu.fma=off", "geosweep")
}

//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/geosweep/geosweep/harness"
)

func runCurve(dir string, more ...string) []string {
	return append([]string{"run", "testdata/curve.toml", "--format", "none", "--out", dir}, more...)
}

func summaryOf(t *testing.T, dir string) string {
	t.Helper()
	return readFile(t, filepath.Join(dir, "summary.csv"))
}

func unbrokenSummary(t *testing.T, more ...string) string {
	t.Helper()
	dir := t.TempDir()
	geosweep(t, runCurve(dir, more...)...)
	return summaryOf(t, dir)
}

func start(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	command := exec.CommandContext(t.Context(), "geosweep", args...)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	return command
}

func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func storedSince(dir string, since time.Time) func() bool {
	return func() bool {
		last, _ := harness.LastWrite(dir)
		return last.After(since)
	}
}

func TestFiftyKillsChangeNoByte(t *testing.T) {
	const trials = "trials=4000"
	want, dir, random, killed := unbrokenSummary(t, "--set", trials), t.TempDir(), rand.New(rand.NewPCG(1, 1)), 0
	for i := range 50 {
		before, _ := harness.LastWrite(dir)
		command := start(t, runCurve(dir, "--set", trials, "--workers", "1")...)
		if i%5 == 0 && i < 25 { // on any machine, some kills come after new trials were stored
			waitUntil(t, "a write", func() bool {
				return storedSince(dir, before)() || fileExists(filepath.Join(dir, "summary.csv"))
			})
		}
		time.Sleep(time.Duration(random.Int64N(int64(40 * time.Millisecond))))
		_ = command.Process.Kill() // it may have finished
		if command.Wait() != nil {
			killed++
		}
	}
	output := geosweep(t, runCurve(dir, "--set", trials)...)
	t.Logf("%d runs were killed; then %s", killed, output)
	if killed == 0 || strings.Contains(output, "reused 0") || summaryOf(t, dir) != want {
		t.Error("want some runs killed, their trials reused, and the summary of an unbroken run")
	}
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestSevenShardsChangeNoByte(t *testing.T) {
	for _, precision := range []string{"precision=0", "precision=0.06"} {
		sets := []string{"--set", precision, "--set", "trials=300"}
		want, shared := unbrokenSummary(t, sets...), t.TempDir()
		merged := []string{"report", "--format", "none", t.TempDir()}
		var together []*exec.Cmd
		for i := range 7 {
			shard, own := append([]string{"--shard", fmt.Sprint(i, "/7")}, sets...), t.TempDir()
			together = append(together, start(t, runCurve(shared, shard...)...))
			geosweep(t, runCurve(own, append(shard, "--no-report")...)...)
			merged = append(merged, own)
		}
		for _, command := range together {
			if err := command.Wait(); err != nil {
				t.Error(err)
			}
		}
		geosweep(t, merged...)
		if summaryOf(t, shared) != want || summaryOf(t, merged[3]) != want {
			t.Errorf("%s: the summary differs from that of one run", precision)
		}
	}
}

func TestASignalStopsTheRunAndWritesTheReport(t *testing.T) {
	for signal, want := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		dir := t.TempDir()
		args := runCurve(dir, "--set", "trials=1e8", "--workers", "1")
		command := start(t, args...)
		waitUntil(t, "a write", storedSince(dir, time.Time{}))

		if status := geosweep(t, "status", dir); !strings.Contains(status, "of 200,000,000 trials done") {
			t.Errorf("status during the run: %s", status)
		}
		refusal, err := exec.Command("geosweep", args...).CombinedOutput()
		if exitStatus(err) != 1 || !strings.Contains(string(refusal), "already running") {
			t.Errorf("a second run gave %v: %s", err, refusal)
		}

		if err := command.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if got := exitStatus(command.Wait()); got != want || strings.Count(summaryOf(t, dir), "\n") != 1+2*21*5 {
			t.Errorf("%v: exit status %d, want %d and whole curves", signal, got, want)
		}
	}
}

func TestAFullDiskEndsTheRunAndLosesNothingWritten(t *testing.T) {
	dir := t.TempDir()
	full := exec.Command("sh", append([]string{"-c", `ulimit -f 200 && exec geosweep "$@"`, "sh"}, runCurve(dir)...)...)
	output, err := full.CombinedOutput()
	if exitStatus(err) != 1 || !strings.Contains(string(output), syscall.EFBIG.Error()) {
		t.Errorf("got %v: %s", err, output)
	}
	resumed := geosweep(t, runCurve(dir)...)
	if strings.Contains(resumed, "reused 0") || summaryOf(t, dir) != unbrokenSummary(t) {
		t.Errorf("the next run did not resume to the same summary: %s", resumed)
	}
}

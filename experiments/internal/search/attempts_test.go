package search

import (
	"fmt"
	"maps"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/geosweep/geosweep/experiments/internal/certify"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/harness"
)

// newRunner stands for a process that has not read the folder's plan, and so knows none of its attempts.
func newRunner(dir, key, version string) *Runner {
	schedule := &Schedule{Dir: dir, Plan: &Plan{Config: &spec.Config{}}}
	return &Runner{schedule: schedule, search: Search{Key: key, Version: version}}
}

func (r *Runner) attemptCell(number, trials int) harness.Cell {
	identity := fmt.Sprint(r.search.Key, " ", r.search.Version, " ", number)
	return harness.Cell{Identity: identity, Metrics: []harness.Metric{{Name: "bad"}}, Trials: trials}
}

func (r *Runner) beginMany(count int) error {
	for number := range count {
		if _, err := r.Begin(certify.Design{Lambda: 1}, r.attemptCell(number, 100)); err != nil {
			return err
		}
	}
	return nil
}

func load(t *testing.T, dir string) *Plan {
	t.Helper()
	plan, err := LoadPlan(dir)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// levels returns the level of each stored attempt, and checks their sums.
func levels(t *testing.T, dir string) map[string]float64 {
	t.Helper()
	found, sums := map[string]float64{}, map[string]float64{}
	for _, record := range load(t, dir).Records {
		if record.Attempt == nil {
			continue
		}
		if _, twice := found[record.Cells[0].Identity]; twice {
			t.Errorf("%s is stored twice", record.Cells[0].Identity)
		}
		found[record.Cells[0].Identity] = record.Attempt.Level
		sums[record.Key] += record.Attempt.Level
		if sums[record.Key] > certify.TotalLevel || record.Attempt.Level <= 0 {
			t.Fatalf("%+v brings the levels to %g", record.Attempt, sums[record.Key])
		}
	}
	return found
}

func TestProcessesInOneFolderShareOneLevel(t *testing.T) {
	dir := t.TempDir()
	var group errgroup.Group
	for process := range 6 { // two for each of three seeds
		group.Go(func() error { return newRunner(dir, "model", fmt.Sprint("seed=", process/2)).beginMany(12) })
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	before := levels(t, dir)
	if len(before) != 3*12 {
		t.Fatalf("%d attempts are stored", len(before))
	}

	later := newRunner(dir, "model", "a later revision")
	if _, err := later.KeepPilots([]harness.Cell{later.attemptCell(-1, 10)}, Pilots{}, ""); err != nil {
		t.Fatal(err)
	}
	if err := newRunner(dir, "another model", "").schedule.Plan.Save(dir); err != nil {
		t.Fatal(err)
	}
	if after := levels(t, dir); !maps.Equal(after, before) {
		t.Errorf("other commands changed the attempts from %v to %v", before, after)
	}
	other := newRunner(dir, "another model", "")
	level, err := other.Begin(certify.Design{}, other.attemptCell(0, 1))
	if err != nil || level != (certify.Spending{}).NewLevel() {
		t.Errorf("another model starts at the level %g: %v", level, err)
	}
}

func TestMergingKeepsLevelsWhileTheyFit(t *testing.T) {
	target, kept := t.TempDir(), map[string]float64{}
	merged := &Plan{Config: &spec.Config{}}
	for seed := range 6 {
		dir := t.TempDir()
		if err := newRunner(dir, "model", fmt.Sprint("seed=", seed)).beginMany(3); err != nil {
			t.Fatal(err)
		}
		for range 2 { // again changes nothing
			merged.Merge(load(t, dir))
			if err := merged.Save(target); err != nil {
				t.Fatal(err)
			}
		}
		now, lowered := levels(t, target), 0
		for name, level := range kept {
			if now[name] != level {
				t.Errorf("%s went from %g to %g", name, level, now[name])
			}
		}
		for name, level := range levels(t, dir) {
			if now[name] < level {
				lowered++
			}
		}
		if len(now) != len(kept)+3 || (lowered > 0) != (seed >= 3) {
			t.Errorf("folder %d: %d attempts in all, and %d of its own lowered", seed, len(now), lowered)
		}
		kept = now
	}
}

func TestAnEndedAttemptKeepsItsTrials(t *testing.T) {
	dir := t.TempDir()
	quick, slow := newRunner(dir, "model", ""), newRunner(dir, "model", "")
	for _, step := range []func() error{
		func() error { return quick.beginMany(1) },
		func() error { return slow.beginMany(1) },
		func() error { return quick.End(quick.attemptCell(0, 60)) },
		func() error { return slow.schedule.Plan.Save(dir) },
		func() error { return slow.End(slow.attemptCell(0, 40)) },
	} {
		if err := step(); err != nil {
			t.Fatal(err)
		}
	}
	if record := load(t, dir).Records[0]; !record.Attempt.Ended || record.Cells[0].Trials != 60 {
		t.Errorf("%+v with %d trials", record.Attempt, record.Cells[0].Trials)
	}
}

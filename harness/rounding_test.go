package harness_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/stats"
)

// drawn is a plan of 12 trials at each λ, whose values come from a function.
func drawn(identity string, value func(trial int, lambda float64) float64, lambdas ...float64) *harness.Plan {
	return &harness.Plan{Cells: []harness.Cell{{
		Identity: identity, Lambdas: lambdas, Trials: 12, Metrics: []harness.Metric{{Name: "x", Kind: stats.Real}},
		Experiment: func() (harness.Trial, error) {
			return func(_ context.Context, trial int, lambdas, values []float64) error {
				values[0] = value(trial, lambdas[0])
				return nil
			}, nil
		},
	}}}
}

// keyed depends on every bit of λ, as an estimator's random key does.
func keyed(trial int, lambda float64) float64 {
	return float64(math.Float64bits(lambda)%7) + float64(trial)/3
}

func left(t *testing.T, plan *harness.Plan, dirs ...string) int {
	t.Helper()
	return harness.Total(read(t, plan, dirs...).Work()).Left
}

// twoRoundings returns one sweep as two processors might resolve it.
func twoRoundings() (a, b *harness.Plan) {
	var here, there []float64
	for i := range 8 {
		lambda := math.Sqrt(float64(i + 2))
		here = append(here, lambda)
		there = append(there, math.Nextafter(lambda, float64(i%2)*10))
	}
	a = drawn("seed=7 p=0.183939720585721 r=0.3 n=100", keyed, here...)
	b = drawn("seed=7 p=0.183939720585722 r=0.299999999999999 n=99.9999999999999", keyed, there...)
	return a, b
}

func TestShardsThatRoundDifferentlyMakeOneSweep(t *testing.T) {
	a, b := twoRoundings()
	shared, own, other := t.TempDir(), t.TempDir(), t.TempDir()
	for _, dirs := range [][2]string{{shared, shared}, {own, other}} {
		runShard(t, dirs[0], a, harness.Shard{Index: 0, Count: 2}, 1)
		runShard(t, dirs[1], b, harness.Shard{Index: 1, Count: 2}, 1)
	}
	check(t, harness.Merge(a, own, []string{other}))
	for _, plan := range []*harness.Plan{a, b} {
		for _, dir := range []string{shared, own} {
			if missing, aside := left(t, plan, dir), read(t, plan, dir).Unplanned; missing != 0 || aside != 0 {
				t.Errorf("%s: %d trials are left, and %d set aside", plan.Cells[0].Identity, missing, aside)
			}
		}
	}
}

func TestOverlappingShardsGiveOneTableInAnyOrder(t *testing.T) {
	a, b := twoRoundings()
	first, second := t.TempDir(), t.TempDir()
	run(t, first, a)
	runShard(t, second, b, harness.Shard{Index: 1, Count: 3}, 1)
	if a.Precedes(b) == b.Precedes(a) {
		t.Error("the plans have no order")
	}
	for _, precision := range []float64{0, 0.3} {
		b.Precision = precision
		if table(t, b, first, second) != table(t, b, second, first) || left(t, b, second, first) != 0 {
			t.Errorf("precision %g: the order of the folders matters", precision)
		}
	}
}

func TestAFolderWithOnlyItsPlanResumesUnderOtherRounding(t *testing.T) {
	a, b := twoRoundings()
	old := func() string {
		source := t.TempDir()
		run(t, source, a)
		dir := folderWith(t, onlyJournal(t, source))
		check(t, a.Save(filepath.Join(dir, "plan.json")))
		return dir
	}
	if progress := run(t, old(), b); progress.Ran != 0 {
		t.Errorf("resuming has progress %+v", progress)
	}
	merged := t.TempDir()
	check(t, harness.Merge(b, merged, []string{old()}))
	if missing := left(t, b, merged); missing != 0 {
		t.Errorf("the merge lacks %d trials", missing)
	}
}

func TestARealChangeIsNoRounding(t *testing.T) {
	const identity = "seed=9007199254740992 p=0.592746012345"
	dir, stored := t.TempDir(), drawn(identity, keyed, 1.5)
	run(t, dir, stored)
	for _, plan := range []*harness.Plan{
		drawn("seed=9007199254740993 p=0.592746012345", keyed, 1.5),
		drawn("seed=9007199254740992 p=0.592746013345", keyed, 1.5),
		drawn("seed=9007199254740992 p=0.59274601", keyed, 1.5),
		drawn(identity, keyed, 1.500000001),
	} {
		if left(t, plan, dir) != 12 || plan.Precedes(stored) || stored.Precedes(plan) {
			t.Errorf("%s at %v was taken for the stored sweep", plan.Cells[0].Identity, plan.Cells[0].Lambdas)
		}
	}
}

func TestNeighboursInOnePlanKeepTheirOwnTrials(t *testing.T) {
	a, b := twoRoundings()
	both := &harness.Plan{Cells: slices.Concat(a.Cells, b.Cells)}
	both.Cells[0].Lambdas = []float64{1, math.Nextafter(1, 2)}
	dir := t.TempDir()
	progress := run(t, dir, both)
	series := read(t, both, dir).Series(0)
	if progress.Ran != 10*12 || series[0].Estimate(0) == series[1].Estimate(0) {
		t.Errorf("progress %+v, and the means %v and %v", progress, series[0].Estimate(0), series[1].Estimate(0))
	}
}

func TestOnlyRoundingExcusesTwoValuesForOneTrial(t *testing.T) {
	const same, other, unknown = "", "copy.riscv64_0123abcd.journal", "copy.journal"
	for _, c := range []struct {
		name   string // that the second journal gets
		trials int    // that differ
		by     float64
		agree  bool
	}{
		{same, 12, 1e-14, true}, {same, 1, 1e-7, false},
		{unknown, 12, 1e-7, true}, {unknown, 1, 0.1, false}, {unknown, 1, math.NaN(), false},
		{other, 12, 1e-7, true}, {other, 2, 0.1, true}, {other, 12, 0.1, false},
	} {
		plan, first, second := drawn("x", keyed, 1), t.TempDir(), t.TempDir()
		run(t, first, plan)
		run(t, second, drawn("x", func(trial int, lambda float64) float64 {
			if trial < c.trials {
				return keyed(trial, lambda) + c.by
			}
			return keyed(trial, lambda)
		}, 1))
		if c.name != same {
			files, _ := filepath.Glob(filepath.Join(second, "journal", "*.journal"))
			check(t, os.Rename(files[0], filepath.Join(second, "journal", c.name)))
		}
		var outcomes []string
		for _, dirs := range [][]string{{first, second}, {second, first}} {
			merged := t.TempDir()
			switch err := harness.Merge(plan, merged, dirs); {
			case c.agree && err == nil:
				values := func(dirs ...string) []float64 { return read(t, plan, dirs...).Series(0)[0].Values(0) }
				outcomes = append(outcomes, fmt.Sprint(values(dirs...)), fmt.Sprint(values(merged)))
			case c.agree || err == nil || !strings.Contains(err.Error(), "two different values"):
				t.Errorf("%+v gave %v", c, err)
			}
		}
		if len(slices.Compact(outcomes)) > 1 {
			t.Errorf("%+v: the order matters: %v", c, outcomes)
		}
	}
}

package harness_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/stats"
	"github.com/geosweep/geosweep/harness/summary"
)

// coin is an experiment with known answers: a uniform number, and heads if it is below λ. It logs its calls.
type coin struct {
	seed   uint64
	before func(ctx context.Context, trial int) error // may block or fail

	mu    sync.Mutex
	calls []call
}

type call struct {
	trial   int
	lambdas []float64
}

func flip(seed uint64, trial int, lambdas, values []float64) {
	var source rand.PCG
	source.Seed(seed, uint64(trial)*0x9e3779b97f4a7c15)
	u := float64(source.Uint64()>>11) / (1 << 53)
	for i, lambda := range lambdas {
		values[2*i], values[2*i+1] = math.Ceil(lambda-u), u*lambda
	}
}

func (c *coin) cell(trials int, lambdas ...float64) harness.Cell {
	return harness.Cell{
		Point:   harness.Point{Connection: fmt.Sprint("coin-", c.seed), D: 1},
		Measure: "coin", Identity: fmt.Sprint("coin ", c.seed),
		Metrics: []harness.Metric{{Name: "heads", Kind: stats.Proportion}, {Name: "share", Kind: stats.Fraction}},
		Lambdas: lambdas, Trials: trials, OnePass: true,
		Experiment: func() (harness.Trial, error) {
			return func(ctx context.Context, trial int, lambdas, values []float64) error {
				c.mu.Lock()
				c.calls = append(c.calls, call{trial, slices.Clone(lambdas)})
				c.mu.Unlock()
				flip(c.seed, trial, lambdas, values)
				if c.before != nil {
					return c.before(ctx, trial)
				}
				return nil
			}, nil
		},
	}
}

func (c *coin) plan(trials int, lambdas ...float64) *harness.Plan {
	return &harness.Plan{Cells: []harness.Cell{c.cell(trials, lambdas...)}}
}

// trialsRun returns the trials that were run since it was last called.
func (c *coin) trialsRun() []int {
	var trials []int
	for _, call := range c.calls {
		trials = append(trials, call.trial)
	}
	c.calls = nil
	slices.Sort(trials)
	return trials
}

func tryRun(
	ctx context.Context, dir string, plan *harness.Plan, shard harness.Shard, options harness.Options,
) (harness.Progress, error) {
	folder, err := harness.Open(dir, shard)
	if err != nil {
		return harness.Progress{}, err
	}
	progress, err := folder.Run(ctx, plan, options)
	if closing := folder.Close(); err == nil {
		err = closing
	}
	return progress, err
}

func runShard(t *testing.T, dir string, plan *harness.Plan, shard harness.Shard, workers int) harness.Progress {
	t.Helper()
	progress, err := tryRun(t.Context(), dir, plan, shard, harness.Options{Workers: workers})
	check(t, err)
	return progress
}

func run(t *testing.T, dir string, plan *harness.Plan) harness.Progress {
	t.Helper()
	return runShard(t, dir, plan, harness.Shard{}, 1)
}

func read(t *testing.T, plan *harness.Plan, dirs ...string) *harness.Results {
	t.Helper()
	results, err := harness.Read(plan, harness.KeepValues, dirs...)
	check(t, err)
	return results
}

// table returns the summary with every digit of its numbers.
func table(t *testing.T, plan *harness.Plan, dirs ...string) string {
	t.Helper()
	return fmt.Sprint(summary.New(read(t, plan, dirs...)).Rows)
}

// unbroken returns the table of one run from start to end.
func unbroken(t *testing.T, plan *harness.Plan) string {
	t.Helper()
	dir := t.TempDir()
	run(t, dir, plan)
	return table(t, plan, dir)
}

// onlyJournal returns the bytes of a folder's one journal file.
func onlyJournal(t *testing.T, dir string) []byte {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "journal", "*.journal"))
	if err != nil || len(files) != 1 {
		t.Fatalf("journal files: %v, %v", files, err)
	}
	data, err := os.ReadFile(files[0])
	check(t, err)
	return data
}

func folderWith(t *testing.T, journal []byte) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, "journal"), 0o777))
	check(t, os.WriteFile(filepath.Join(dir, "journal", "old.journal"), journal, 0o666))
	return dir
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

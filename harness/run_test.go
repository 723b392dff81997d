package harness_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/summary"
)

func TestTheCoinHasItsKnownMeans(t *testing.T) {
	dir, plan := t.TempDir(), new(coin).plan(4000, 0.1, 0.6)
	runShard(t, dir, plan, harness.Shard{}, 16)
	for _, row := range summary.New(read(t, plan, dir)).Rows {
		want := map[string]float64{"heads": row.Lambda, "share": row.Lambda / 2}[row.Metric.Name]
		if row.Trials != 4000 || math.Abs(row.Mean-want) > 4*row.Stderr {
			t.Errorf("%v: want a mean of %g", row, want)
		}
	}
	if table(t, plan, dir) != unbroken(t, plan) {
		t.Error("16 workers and 1 give different tables")
	}
}

func TestOneLambdaKeepsEveryWorkerBusy(t *testing.T) {
	const workers = 8
	var meeting sync.WaitGroup
	meeting.Add(workers)
	c := &coin{before: func(_ context.Context, trial int) error {
		if trial >= 500 && trial < 500+workers { // these return only if they all run at once
			meeting.Done()
			meeting.Wait()
		}
		return nil
	}}
	progress, err := tryRun(t.Context(), t.TempDir(), c.plan(1000, 0.5), harness.Shard{},
		harness.Options{Workers: workers, Deadline: time.Now().Add(time.Minute)})
	if err != nil || progress.Ran != 1000 {
		t.Errorf("progress %+v, %v", progress, err)
	}
}

func TestLargeTrialsQueueForMemory(t *testing.T) {
	var inUse, peak atomic.Int64
	plan := &harness.Plan{}
	for seed, bytes := range []int64{60, 45, 10} {
		c := &coin{seed: uint64(seed), before: func(context.Context, int) error {
			if now := inUse.Add(bytes); now > peak.Load() {
				peak.Store(now)
			}
			time.Sleep(200 * time.Microsecond)
			inUse.Add(-bytes)
			return nil
		}}
		cell := c.cell(60, 0.5)
		cell.Bytes = float64(bytes)
		plan.Cells = append(plan.Cells, cell)
	}
	progress, err := tryRun(t.Context(), t.TempDir(), plan, harness.Shard{}, harness.Options{Workers: 8, Memory: 100})
	if err != nil || progress.Ran != 180 || peak.Load() > 100 {
		t.Errorf("progress %+v, peak %d of 100, %v", progress, peak.Load(), err)
	}
	_, err = tryRun(t.Context(), t.TempDir(), plan, harness.Shard{}, harness.Options{Memory: 50})
	if _, refused := errors.AsType[harness.InputError](err); !refused {
		t.Errorf("a trial above the budget gave %v", err)
	}
}

func TestMemoryDoesNotGrowWithTrials(t *testing.T) {
	allocated := func(trials int) float64 {
		dir, plan := t.TempDir(), new(coin).plan(trials, 0.5)
		plan.Cells[0].Experiment = func() (harness.Trial, error) {
			return func(_ context.Context, trial int, lambdas, values []float64) error {
				flip(0, trial, lambdas, values)
				return nil
			}, nil
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		run(t, dir, plan)
		results, err := harness.Read(plan, harness.KeepMeans, dir)
		check(t, err)
		if got := summary.New(results).Rows[0].Trials; got != trials {
			t.Errorf("%d of %d trials", got, trials)
		}
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	if few, many := allocated(1000), allocated(1_000_000); many > few+4e6 {
		t.Errorf("running and reporting allocate %g bytes in all for a thousand trials, and %g for a million",
			few, many)
	}
}

func TestStoppingEarlyLeavesWholeCurves(t *testing.T) {
	ctx, stop := context.WithCancelCause(t.Context())
	defer stop(nil)
	cause, calls, plan := errors.New("enough"), 0, &harness.Plan{}
	for seed := range 3 {
		c := &coin{seed: uint64(seed), before: func(context.Context, int) error {
			if calls++; calls == 1000 {
				stop(cause)
			}
			return nil
		}}
		cell := c.cell(10_000, 0.2, 0.4, 0.6)
		cell.OnePass = false
		plan.Cells = append(plan.Cells, cell)
	}
	dir := t.TempDir()
	progress, err := tryRun(ctx, dir, plan, harness.Shard{}, harness.Options{Workers: 1})
	if !errors.Is(err, cause) || progress.Ran != 999 { // the trial that was under way is dropped
		t.Fatalf("progress %+v, %v", progress, err)
	}
	for _, row := range summary.New(read(t, plan, dir)).Rows {
		if math.Abs(float64(row.Trials)-111) > 7 {
			t.Errorf("%v at %g has %d trials, and the mean is 111", row.Point, row.Lambda, row.Trials)
		}
	}
}

func TestADeadlineEndsEvenATrialThatIgnoresIt(t *testing.T) {
	c := &coin{before: func(_ context.Context, trial int) error {
		if trial == 3 {
			<-t.Context().Done()
		}
		return nil
	}}
	dir, plan := t.TempDir(), c.plan(10, 0.5)
	progress, err := tryRun(t.Context(), dir, plan, harness.Shard{},
		harness.Options{Workers: 1, Deadline: time.Now().Add(500 * time.Millisecond)})
	stored := harness.Total(read(t, plan, dir).Work())
	if err != nil || progress.Left < 7 || stored.Left != progress.Left {
		t.Errorf("progress %+v, stored %+v, %v", progress, stored, err)
	}
}

func TestPrecisionStopsTheSamePointsHoweverTheyRun(t *testing.T) {
	precise := func(c *coin) *harness.Plan {
		plan := c.plan(700, 0, 0.1, 0.5)
		plan.Precision = 0.03
		return plan
	}
	c, dir := &coin{}, t.TempDir()
	plan := precise(c)
	run(t, dir, plan)
	want := table(t, plan, dir)
	// Wilson's half-width is 0.03 at about 61 trials for p = 0, at 390 for p = 0.1, and at 1063 for p = 0.5.
	for i, wanted := range []int{67, 505, 700} {
		s := read(t, plan, dir).Series(0)[i]
		if s.Wanted() != wanted || s.Estimate(0).Trials != wanted || len(s.Values(0)) != wanted {
			t.Errorf("λ number %d wants %d trials and has %v, not %d", i, s.Wanted(), s.Estimate(0), wanted)
		}
	}
	if last := c.calls[len(c.calls)-1]; len(last.lambdas) != 1 {
		t.Errorf("the last trial still ran at %v", last.lambdas)
	}
	if progress := run(t, dir, plan); progress.Ran != 0 {
		t.Errorf("a second run has progress %+v", progress)
	}

	parallel, sharded, full := t.TempDir(), t.TempDir(), t.TempDir()
	runShard(t, parallel, precise(&coin{}), harness.Shard{}, 16)
	for i := range 7 {
		runShard(t, sharded, precise(&coin{}), harness.Shard{Index: 6 - i, Count: 7}, 2)
	}
	run(t, full, c.plan(900, 0, 0.1, 0.5))
	for name, dir := range map[string]string{"16 workers": parallel, "7 shards": sharded, "no precision": full} {
		if table(t, plan, dir) != want {
			t.Errorf("%s: the table differs", name)
		}
	}
}

func TestShardsLearnOfTightPointsFromEachOther(t *testing.T) {
	slow := &coin{before: func(context.Context, int) error { time.Sleep(time.Millisecond); return nil }}
	plan := slow.plan(harness.MaxTrials, 0)
	plan.Precision = 0.2
	dir, deadline := t.TempDir(), time.Now().Add(time.Minute)
	var shards sync.WaitGroup
	for i := range 2 {
		shards.Go(func() {
			progress, err := tryRun(t.Context(), dir, plan, harness.Shard{Index: i, Count: 2},
				harness.Options{Workers: 1, Deadline: deadline})
			if err != nil || progress.Left != 0 || time.Now().After(deadline) {
				t.Errorf("shard %d: progress %+v, %v", i, progress, err)
			}
		})
	}
	shards.Wait()
}

func TestATrialKnowsItsPastAndKeepsItsSetUpOutOfItsTime(t *testing.T) {
	var retried []int
	c := &coin{before: func(ctx context.Context, trial int) error {
		harness.Untimed(ctx, time.Hour)
		if harness.Retrying(ctx) {
			retried = append(retried, trial)
		} else if trial == 1 {
			return errors.New("lost")
		}
		return nil
	}}
	dir := t.TempDir()
	run(t, dir, c.plan(3, 0.5))
	run(t, dir, c.plan(5, 0.5))
	work := read(t, c.plan(5, 0.5), dir).Work()[0]
	if len(retried) != 1 || retried[0] != 1 || work.Left != 0 || work.Seconds != 0 || harness.Retrying(t.Context()) {
		t.Errorf("retried %v, with the work %+v", retried, work)
	}
}

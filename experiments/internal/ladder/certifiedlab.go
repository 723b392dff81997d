package ladder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/geosweep/geosweep/experiments/internal/certify"
	"github.com/geosweep/geosweep/experiments/internal/search"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/number"
	"github.com/geosweep/geosweep/harness/stats"
)

// certifiedLab is the [certify.Lab] of a folder.
type certifiedLab struct {
	runner *search.Runner
	model  Model
	blocks certify.Model
	// earlier is the bound that the folder had when the search started, or +Inf.
	earlier float64

	pilots  []harness.Cell
	notes   search.Pilots
	refusal string
	// speed is the counted work that one worker did in a second of the latest attempt.
	speed float64
}

// errStopped ends a search that is out of time or memory.
var errStopped = errors.New("stopped")

func searchCertified(ctx context.Context, m Model, r *search.Runner) error {
	// Small trials leave much garbage and keep almost nothing, so the collector would run after each and take a third
	// of the time. It waits for the heap to double, and this block, which is never touched, counts as heap.
	ballast := make([]byte, int(min(64<<20, harness.MemoryLimit()/16)))
	defer runtime.KeepAlive(ballast)

	lab := &certifiedLab{
		runner:  r,
		model:   m,
		blocks:  certify.NewModel(m.Place.D, m.Functions(), m.First().LocationNoise),
		earlier: math.Inf(1),
	}
	findings, err := r.Findings()
	if err != nil {
		return err
	}
	if best, found := bestCertificate(certificates(findings)); found {
		lab.earlier = best.Lambda
	}
	options := certify.Options{Shards: r.Options().Shard.Count}
	if r.Options().OpenTime <= 0 {
		options.Stages = cmp.Or(r.Options().Stages, certify.DefaultStages)
	}
	if err := certify.Search(ctx, lab.blocks, lab, options); err != nil && !errors.Is(err, errStopped) {
		return err
	}
	return lab.keepPilots()
}

func (l *certifiedLab) keepPilots() (err error) {
	l.notes, err = l.runner.KeepPilots(l.pilots, l.notes, l.refusal)
	return err
}

// The metrics of a trial, in the order of its values.
var (
	badMetric     = harness.Metric{Name: "bad_pair", Label: "wrong relative sign of two blocks", Kind: stats.Proportion}
	overlapMetric = harness.Metric{Name: "block_overlap", Label: "mean overlap of two blocks", Kind: stats.Brittle}
	failedMetric  = harness.Metric{Name: "failed_pair", Label: "the trial failed to run", Kind: stats.Proportion}
)

func (l *certifiedLab) cell(b certify.Batch, trials int) harness.Cell {
	p, measure := l.model.First(), certifiedName
	if b.Pilot {
		measure += "_pilot"
	}
	place := l.model.Place
	place.N, place.Boundary = number.Round(math.Pow(b.Side, float64(p.D)), 6), spec.Box
	trial := certify.NewTrial(l.blocks, b.Design)
	run := func(ctx context.Context, index int, _, values []float64) error {
		outcome := trial.Run(ctx, b.Key(p.Seed, index))
		copy(values, []float64{indicator(outcome.Bad), outcome.Overlap, indicator(outcome.Failed)})
		return ctx.Err()
	}
	identity := fmt.Sprintf("%s %s stream=%q %v", certifiedVersion(l.model), certifiedKey(l.model), b.Stream, b.Design)
	return harness.Cell{
		Point:      place,
		Measure:    measure,
		Identity:   identity,
		Metrics:    []harness.Metric{badMetric, overlapMetric, failedMetric},
		Lambdas:    []float64{b.Lambda},
		Trials:     trials,
		Experiment: func() (harness.Trial, error) { return run, nil },
	}
}

func indicator(event bool) float64 {
	if event {
		return 1
	}
	return 0
}

// outcomes returns a cell's trials up to the first that is missing.
func outcomes(values func(metric string) []float64) (all []certify.Outcome) {
	overlaps, failed := values(overlapMetric.Name), values(failedMetric.Name)
	for i, bad := range values(badMetric.Name) {
		if math.IsNaN(bad) {
			break
		}
		all = append(all, certify.Outcome{Bad: bad != 0, Overlap: overlaps[i], Failed: failed[i] != 0})
	}
	return all
}

// runnable returns a batch's cell, and stops the search if its trials are too large.
func (l *certifiedLab) runnable(b certify.Batch, trials int) (cell harness.Cell, err error) {
	cell = l.cell(b, trials)
	cell.Bytes, err = l.blocks.Bytes(b.Design)
	if err == nil {
		err = cell.Fits(cmp.Or(l.runner.Options().Memory, harness.MemoryBudget()))
	}
	if err != nil {
		l.refusal = err.Error()
		return cell, errStopped
	}
	return cell, nil
}

// Run implements [certify.Lab].
func (l *certifiedLab) Run(ctx context.Context, b certify.Batch, trials int) ([]certify.Outcome, error) {
	cell, err := l.runnable(b, trials)
	if err != nil {
		return nil, err
	}
	if b.Pilot {
		l.pilots = append(l.pilots, cell)
	}
	results, complete, err := l.runner.Gather(ctx, []harness.Cell{cell})
	if err != nil || !complete {
		return nil, cmp.Or(err, errStopped)
	}
	if !b.Pilot {
		l.speed = l.blocks.Work(b.Design) / results.Work()[0].Seconds
	}
	return outcomes(func(metric string) []float64 { return search.Values(results.Series(0)[0], cell, metric) }), nil
}

// RunShare implements [certify.Lab].
func (l *certifiedLab) RunShare(ctx context.Context, b certify.Batch, trials int) error {
	cell, err := l.runnable(b, trials)
	if err != nil {
		return err
	}
	complete, err := l.runner.GatherShare(ctx, []harness.Cell{cell})
	if err != nil || !complete {
		return cmp.Or(err, errStopped)
	}
	return nil
}

// Begin implements [certify.Lab].
func (l *certifiedLab) Begin(b certify.Batch, trials int) (level float64, accepted bool, err error) {
	cell, err := l.runnable(b, trials)
	if err != nil {
		return 0, false, err
	}
	if recorded := l.runner.Recorded(cell); recorded != nil {
		return recorded.Level, true, nil
	}
	if err := l.keepPilots(); err != nil || b.Lambda >= l.earlier {
		return 0, false, err
	}
	level, err = l.runner.Begin(b.Design, cell)
	return level, true, err
}

// End implements [certify.Lab].
func (l *certifiedLab) End(b certify.Batch, trials int) error { return l.runner.End(l.cell(b, trials)) }

// Forecast implements [certify.Lab].
func (l *certifiedLab) Forecast(seconds float64) error {
	l.notes.Expected = seconds
	return l.keepPilots()
}

// WorkLeft implements [certify.Lab].
func (l *certifiedLab) WorkLeft() float64 {
	workers := cmp.Or(l.runner.Options().Workers, runtime.GOMAXPROCS(0))
	return time.Until(l.runner.Deadline).Seconds() * float64(workers) * l.speed
}

// StageWork implements [certify.Lab].
func (l *certifiedLab) StageWork(stage int, proposed float64) (float64, error) {
	l.notes.StageWork = map[int]float64{stage: proposed}
	err := l.keepPilots()
	return l.notes.StageWork[stage], err
}

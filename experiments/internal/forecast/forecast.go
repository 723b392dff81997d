// Package forecast estimates the time and memory of a sweep before it runs.
package forecast

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/harness"
)

const (
	pilotsEach = 8 // for each kind of unit
	// What any run costs beside its trials, as measured: the executable, its fonts and its figures.
	baseBytes   = 35e6
	baseSeconds = 0.03
	// trialSize is what any trial costs, counted in nodes.
	trialSize = 20
)

// Forecast is converted to experiments.Forecast, which describes its fields.
type Forecast struct {
	Work    []harness.Work
	Workers int
	Seconds float64
	Bytes   float64
	AtLeast bool
	Refusal error
}

// load is work that has no time in the journal.
type load struct {
	harness.Work
	point  point.Point
	inTurn float64 // its trials over the number that run at once
}

// New forecasts the work that is left. Times come from the journal or else from a few pilot trials in smaller
// windows, since cost is linear in the volume.
func New(ctx context.Context, work []harness.Work, points []point.Point, workers int) (Forecast, error) {
	processors := runtime.GOMAXPROCS(0)
	f := Forecast{Work: work, Workers: cmp.Or(workers, processors), Seconds: baseSeconds, Bytes: baseBytes}
	budget := harness.MemoryBudget()
	busy := float64(min(f.Workers, harness.Total(work).Left))
	byPlace := lo.KeyBy(points, point.Point.String)
	untimed := map[string][]load{}
	for _, w := range work {
		if w.Left == 0 {
			continue
		}
		f.Refusal = cmp.Or(f.Refusal, w.Cell.Fits(budget))
		together := max(1, min(busy, math.Floor(budget/w.Cell.Bytes)))
		f.Bytes = max(f.Bytes, baseBytes+together*w.Cell.Bytes)
		inTurn := float64(w.Left) / min(together, float64(processors))
		if math.IsNaN(w.Seconds) {
			kind := w.Cell.Metrics[0].Name
			untimed[kind] = append(untimed[kind], load{w, byPlace[w.Cell.Point.String()], inTurn})
		} else {
			f.Seconds += inTurn * w.Seconds
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(untimed)) {
		if err := f.addLoads(ctx, untimed[kind]); err != nil {
			return f, err
		}
	}
	return f, nil
}

// size is a first guess at the cost of a trial: its nodes and edges, and a little for any trial.
func (l load) size() float64 {
	m, lambda := l.point.Model, slices.Max(l.Lambdas)
	return trialSize + lambda*l.point.N + m.MeanPairs(m.Mean(), lambda)
}

// addLoads times pilots at even steps through the loads' total size. Each stands for one step, so the few pilots go
// where the time is likely to be, however many loads there are.
func (f *Forecast) addLoads(ctx context.Context, loads []load) error {
	total := lo.SumBy(loads, func(l load) float64 { return l.inTurn * l.size() })
	step := total / pilotsEach
	passed := 0.0
	for _, l := range loads {
		before := math.Round(passed / step)
		passed += l.inTurn * l.size()
		steps := math.Round(passed/step) - before
		if steps == 0 {
			continue
		}
		seconds, cutOff, err := l.pilot(ctx, time.Duration(steps)*pilotEnough)
		if err != nil {
			return fmt.Errorf("a pilot trial of %s, %s: %w", l.Cell.Measure, l.Cell.Point, err)
		}
		f.Seconds += steps * step * seconds / l.size()
		f.AtLeast = f.AtLeast || cutOff
	}
	return nil
}

package experiments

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
	"github.com/geosweep/geosweep/experiments/internal/program"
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

// Forecast is what running a sweep into a folder would take on this machine. With a precision it is an upper limit.
type Forecast struct {
	Work    []harness.Work // the trials done and left
	Workers int
	Seconds float64
	Bytes   float64 // of memory, at the peak
	// AtLeast says that some pilot trial was cut off, so that Seconds is too low.
	AtLeast bool
	// Refusal is why this machine could not run the sweep, if it could not.
	Refusal error
}

// load is work that has no time in the journal.
type load struct {
	harness.Work
	point  point.Resolved
	inTurn float64 // its trials over the number that run at once
}

// Forecast estimates the time and memory of the trials that dir lacks. It writes nothing.
func (s *Sweep) Forecast(ctx context.Context, dir string, workers int) (Forecast, error) {
	if s.plan == nil {
		return Forecast{}, errIncomplete
	}
	ctx, endPrograms := program.Keep(ctx)
	defer endPrograms()
	began := time.Now()
	if err := s.programs.Start(ctx); err != nil { // so that no pilot's time includes that
		return Forecast{}, err
	}
	startUp := time.Since(began).Seconds() // the workers start their programs side by side
	s, err := s.rechecked(ctx, dir, harness.Options{Workers: workers})
	if err != nil {
		return Forecast{}, err
	}
	results, err := harness.Read(s.plan, harness.KeepCounts, dir)
	if err != nil {
		return Forecast{}, err
	}
	workers = cmp.Or(workers, runtime.GOMAXPROCS(0))
	f := Forecast{Work: results.Work(), Workers: workers, Seconds: baseSeconds + startUp, Bytes: baseBytes}
	err = f.addWork(ctx, s.points)
	return f, err
}

// addWork adds the work that is left. Times come from the journal or else from a few pilot trials in smaller
// windows, since cost is linear in the volume.
func (f *Forecast) addWork(ctx context.Context, points []point.Resolved) error {
	budget := harness.MemoryBudget()
	busy := float64(min(f.Workers, harness.Total(f.Work).Left))
	byPlace := lo.KeyBy(points, point.Resolved.String)
	untimed := map[string][]load{}
	for _, w := range f.Work {
		if w.Left == 0 {
			continue
		}
		f.Refusal = cmp.Or(f.Refusal, w.Cell.Fits(budget))
		together := max(1, min(busy, math.Floor(budget/w.Cell.Bytes)))
		f.Bytes = max(f.Bytes, baseBytes+together*w.Cell.Bytes)
		inTurn := float64(w.Left) / min(together, float64(runtime.GOMAXPROCS(0)))
		if math.IsNaN(w.Seconds) {
			kind := w.Cell.Metrics[0].Name
			untimed[kind] = append(untimed[kind], load{w, byPlace[w.Cell.Point.String()], inTurn})
		} else {
			f.Seconds += inTurn * w.Seconds
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(untimed)) {
		if err := f.addLoads(ctx, untimed[kind]); err != nil {
			return err
		}
	}
	return nil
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

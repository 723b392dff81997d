package experiments

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/harness"
)

const (
	pilotNodes   = 500                   // in a pilot's first window
	pilotGrowth  = 4                     // of the window's volume, from one pilot to the next
	pilotEnough  = 60 * time.Millisecond // of a trial, for each of the pilotsEach steps that it stands for
	pilotRepeats = pilotEnough / 10      // of quick trials in a row, to even out the clock's noise
	pilotTimeout = 5 * time.Second       // since a user is waiting
)

// pilot returns the seconds of one trial of the load. Its window grows until a trial takes long enough, since small
// samples fit the processor's caches and flatter it.
func (l load) pilot(ctx context.Context, enough time.Duration) (seconds float64, cutOff bool, err error) {
	full := l.point
	full.Lambdas = l.Lambdas
	m, _ := measure.Find(l.Cell.Measure)
	for n := pilotNodes / full.MaxLambda(); ; n *= pilotGrowth {
		p, fits := shrunk(full, n)
		cells, err := m.Cells(p)
		if p.N < full.N && (!fits || err != nil) {
			continue
		}
		if err != nil {
			return 0, false, err
		}
		// A metric's name may change with the window, but only in the measures that have a single cell.
		isLoad := func(c harness.Cell) bool { return c.Metrics[0].Name == l.Cell.Metrics[0].Name }
		cell := cells[max(slices.IndexFunc(cells, isLoad), 0)]
		if cell.Fits(harness.MemoryBudget()) != nil {
			return seconds, true, nil
		}
		setUp, took, err := timeTrials(ctx, cell)
		rounds := 1 + math.Log2(float64(l.Left)) // about; each sets the cell up again
		shareOfSetUp := setUp.Seconds() * rounds / float64(l.Left)
		seconds = took.Seconds()*full.N/p.N + shareOfSetUp
		if took >= pilotTimeout {
			return seconds, true, context.Cause(ctx)
		}
		if err != nil || p.N == full.N || took >= enough {
			return seconds, false, cmp.Or(context.Cause(ctx), err)
		}
	}
}

// shrunk returns the point in a window of volume at most n, with the same degrees, and whether that is a model.
func shrunk(p point.Resolved, n float64) (small point.Resolved, fits bool) {
	if n >= p.N/2 {
		return p, true
	}
	small = p.WithVolume(n)
	for _, f := range []*connect.Func{&small.Model.Functions.In, &small.Model.Functions.Out} {
		constant, isConstant := (*f).(connect.Constant)
		if !isConstant {
			continue
		}
		constant.P *= p.N / n
		if constant.P > 1 {
			return small, false
		}
		*f = constant
	}
	// The window must be four times as wide as the bulk of the functions, or it would cut the degrees.
	const bulk, reaches = 0.8, 4
	reach := p.Model.Mean().Radius(p.D, p.N, bulk)
	_, fillsWindow := p.Model.Envelope().In.(connect.Constant)
	roomy := fillsWindow && p.F == nil || small.Model.Window.Side >= reaches*reach
	return small, roomy && small.Model.Validate() == nil
}

// timeTrials returns the time to set a cell up, and the mean time of its trials. That leaves out the first, which
// also fills the buffers, if there is time for more.
func timeTrials(ctx context.Context, cell harness.Cell) (setUp, each time.Duration, err error) {
	start := time.Now()
	trial, err := cell.Experiment()
	if err != nil {
		return 0, 0, err
	}
	setUp = time.Since(start)

	ctx, cancel := context.WithTimeout(ctx, pilotTimeout)
	defer cancel()
	values := make([]float64, len(cell.Lambdas)*len(cell.Metrics))
	start = time.Now()
	err = trial(ctx, 0, cell.Lambdas, values)
	if first := time.Since(start); err != nil || first >= pilotEnough {
		return setUp, first, err
	}

	start = time.Now()
	for count := 1; ; count++ {
		err := trial(ctx, count, cell.Lambdas, values)
		if took := time.Since(start); err != nil || took >= pilotRepeats {
			return setUp, took / time.Duration(count), err
		}
	}
}

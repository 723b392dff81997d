package harness

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/geosweep/geosweep/harness/journal"
)

// largeBuffers is the size from which a cell's buffers are collected at once, for the next cell to use, instead of
// when the heap has doubled.
const largeBuffers = 32 << 20

// worker runs trials one after another. It keeps the buffers of one cell, the latest.
type worker struct {
	cell     *Cell
	trial    Trial
	collect  bool // large buffers were dropped
	record   journal.Record
	finished bool          // the record is filled in
	retrying bool          // the record's trial has failed before
	setUp    time.Duration // of the Trial, which the record's time leaves out
}

// workerKey finds the worker in the context of its trials.
type workerKey struct{}

// Untimed leaves some set-up, such as the start of another program, out of the stored time of the running trial.
// It is for a [Trial] to call on its own goroutine, and does nothing under any other context.
func Untimed(ctx context.Context, setUp time.Duration) {
	if w, running := ctx.Value(workerKey{}).(*worker); running {
		w.setUp += setUp
	}
}

// Retrying reports whether the running trial has failed before. It is false under any context but a [Trial]'s.
func Retrying(ctx context.Context) bool {
	w, running := ctx.Value(workerKey{}).(*worker)
	return running && w.retrying
}

func (w *worker) work(ctx context.Context, q *queue) error {
	ctx = context.WithValue(ctx, workerKey{}, w)
	for {
		if more, err := q.next(w); !more {
			return err
		}
		w.run(ctx)
		if ctx.Err() != nil {
			return nil // the trial may have been cut short
		}
	}
}

// run fills in the record with the outcome of the trial that it names.
func (w *worker) run(ctx context.Context) {
	if w.collect {
		w.collect = false
		runtime.GC()
	}
	r := &w.record
	size := len(r.Lambdas) * len(w.cell.Metrics)
	r.Values = slices.Grow(r.Values[:0], size)[:size]
	r.Failure = ""
	for i := range r.Values {
		r.Values[i] = math.NaN()
	}
	start := time.Now()
	if err := w.attempt(ctx); err != nil {
		r.Failure = cmp.Or(err.Error(), "no cause given")
		w.trial = nil // its buffers may be in any state
	}
	r.Seconds = float32(max(time.Since(start)-w.setUp, 0).Seconds())
	w.finished = true
}

func (w *worker) attempt(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	w.setUp = 0
	if w.trial == nil {
		start := time.Now()
		if w.trial, err = w.cell.Experiment(); err != nil {
			return err
		}
		w.setUp = time.Since(start)
	}
	return w.trial(ctx, w.record.Trial, w.record.Lambdas, w.record.Values)
}

func (w *worker) drop() {
	w.collect = w.collect || w.cell.Bytes >= largeBuffers
	w.cell, w.trial = nil, nil
}

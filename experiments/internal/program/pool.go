package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/geosweep/geosweep/harness"
)

// pool holds the idle processes of a run. There are never more of one program than calls that ran at once.
type pool struct {
	stop context.CancelCauseFunc
	busy sync.WaitGroup

	mu       sync.Mutex
	closed   bool
	programs map[*runner]*state
}

// state is what a pool holds of one program.
type state struct {
	idle []*process
	health
}

type poolKey struct{}

// Keep returns a context under which programs keep running from one graph to the next, until end is called. If a
// program proves hopeless, the context ends, with that as its cause.
func Keep(ctx context.Context) (_ context.Context, end func()) {
	p := &pool{programs: map[*runner]*state{}}
	ctx, p.stop = context.WithCancelCause(ctx)
	return context.WithValue(ctx, poolKey{}, p), p.close
}

func (p *pool) close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.stop(nil)
	p.busy.Wait()

	var closing sync.WaitGroup
	for _, s := range p.programs {
		for _, process := range s.idle {
			closing.Go(process.close)
		}
	}
	closing.Wait()
}

// use gives some work a process, an idle one if there is one. If the work fails, the process is ended.
func (r *runner) use(ctx context.Context, work func(*process) error) (err error) {
	p, kept := ctx.Value(poolKey{}).(*pool)
	if !kept {
		ctx, end := Keep(ctx)
		defer end()
		return r.use(ctx, work)
	}
	process, attempt := p.borrow(r, harness.Retrying(ctx))
	if attempt == nil {
		return context.Canceled
	}
	defer p.busy.Done()
	if process == nil {
		if process, err = p.launch(ctx, r, attempt); err != nil {
			return err
		}
	}
	began := time.Now()
	if err = work(process); err != nil {
		err = process.fail(err)
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	if s := p.programs[r]; err == nil {
		s.idle = append(s.idle, process)
		s.hasAnswered = true
	} else if ctx.Err() == nil { // otherwise the failure is not the program's
		p.stopFor(r, s.failed(attempt, time.Since(began)), err)
	}
	return err
}

// borrow begins an attempt and counts the caller as busy, unless the pool is closed. The process is nil if none is idle.
func (p *pool) borrow(r *runner, isRetry bool) (idle *process, _ *attempt) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, nil
	}
	p.busy.Add(1)
	s := cmp.Or(p.programs[r], &state{})
	p.programs[r] = s
	if last := len(s.idle) - 1; last >= 0 {
		idle, s.idle = s.idle[last], s.idle[:last]
	}
	return idle, s.begin(isRetry)
}

func (p *pool) launch(ctx context.Context, r *runner, a *attempt) (*process, error) {
	began := time.Now()
	process, err := r.launch(ctx)
	harness.Untimed(ctx, time.Since(began))

	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case err == nil:
		p.programs[r].failedStarts = 0
	case errors.Is(err, errEdited):
		p.stop(fmt.Errorf("program %s %w", r.Name, err))
	case ctx.Err() == nil:
		p.stopFor(r, p.programs[r].failedToStart(a), err)
	}
	return process, err
}

// stopFor stops the run, if there is a reason.
func (p *pool) stopFor(r *runner, reason string, failure error) {
	if reason != "" {
		p.stop(fmt.Errorf("stopped, because program %s %s; the last time, it %w", r.Name, reason, failure))
	}
}

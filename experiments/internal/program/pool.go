package program

import (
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
	startUp  time.Duration // of all its processes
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

// StartUp returns the time that programs have taken to start under a context from [Keep].
func StartUp(ctx context.Context) time.Duration {
	p, kept := ctx.Value(poolKey{}).(*pool)
	if !kept {
		return 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.startUp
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

// use gives work a process, an idle one if there is one. If work fails, the process is ended.
func (r *runner) use(ctx context.Context, work func(context.Context, *process) error) (err error) {
	p, kept := ctx.Value(poolKey{}).(*pool)
	if !kept {
		ctx, end := Keep(ctx)
		defer end()
		return r.use(ctx, work)
	}
	process, open := p.take(r)
	if !open {
		return context.Canceled
	}
	defer p.busy.Done()

	if process == nil {
		if process, err = p.launch(ctx, r); err != nil {
			return err
		}
	}
	began := time.Now()
	if err := work(ctx, process); err != nil {
		err = process.fail(err)
		p.judge(ctx, r, err, func(h *health) string { return h.failed(time.Since(began), harness.Retrying(ctx)) })
		return err
	}
	p.put(r, process)
	return nil
}

// take counts the caller as busy, unless the pool is closed. The process is nil if none is idle.
func (p *pool) take(r *runner) (idle *process, open bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, false
	}
	p.busy.Add(1)
	if p.programs[r] == nil {
		p.programs[r] = &state{}
	}
	s := p.programs[r]
	if last := len(s.idle) - 1; last >= 0 {
		idle = s.idle[last]
		s.idle = s.idle[:last]
	}
	return idle, true
}

func (p *pool) put(r *runner, idle *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.programs[r]
	s.idle = append(s.idle, idle)
	s.hasAnswered = s.hasAnswered || !idle.opened
}

func (p *pool) launch(ctx context.Context, r *runner) (*process, error) {
	began := time.Now()
	process, err := r.launch(ctx)
	took := time.Since(began)
	harness.Untimed(ctx, took)
	if _, edited := errors.AsType[editedError](err); edited {
		p.stop(fmt.Errorf("program %s %w", r.Name, err))
	}
	p.judge(ctx, r, err, func(h *health) string {
		p.startUp += took
		return h.launched(err == nil)
	})
	return process, err
}

// judge stops the run if update gives a reason to. A failure that the end of ctx has caused does not count.
func (p *pool) judge(ctx context.Context, r *runner, failure error, update func(*health) (reason string)) {
	if ctx.Err() != nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if reason := update(&p.programs[r].health); reason != "" {
		p.stop(fmt.Errorf("stopped, because program %s %s. The last time, it %w", r.Name, reason, failure))
	}
}

package ising

import (
	"runtime"
	"sync/atomic"
	"time"
)

// team is the workers of one computation. The first is the caller, and the others help.
type team struct {
	workers []*scratch
	awake   []atomic.Bool // whether a goroutine stands for each helper
	latest  atomic.Pointer[job]
}

// scratch holds the buffers that a worker reuses from one part to the next.
type scratch struct {
	sums  adder
	marks []int32
	links []link
}

func newTeam(workers int) *team {
	workers = min(max(workers, 1), 1<<partCountBits)
	t := &team{awake: make([]atomic.Bool, workers)}
	for range workers {
		t.workers = append(t.workers, new(scratch))
	}
	return t
}

// job is one call of [team.each].
type job struct {
	do          func(task int, w *scratch)
	tasks       int64
	taken, done atomic.Int64
}

func (j *job) work(w *scratch) {
	for task := j.taken.Add(1) - 1; task < j.tasks; task = j.taken.Add(1) - 1 {
		j.do(int(task), w)
		j.done.Add(1)
	}
}

// each does the tasks from 0 to tasks−1, in any order, and waits for them.
func (t *team) each(tasks int, do func(task int, w *scratch)) {
	if len(t.workers) == 1 || tasks <= 1 {
		for task := range tasks {
			do(task, t.workers[0])
		}
		return
	}
	j := &job{do: do, tasks: int64(tasks)}
	t.latest.Store(j)
	for helper := 1; helper < min(len(t.workers), tasks); helper++ {
		if t.awake[helper].CompareAndSwap(false, true) {
			go t.help(helper)
		}
	}
	j.work(t.workers[0])
	for j.done.Load() < j.tasks {
		runtime.Gosched()
	}
	t.latest.Store(nil) // which lets the job's memory go
}

// patience is how long a helper looks out for the next job. Waking a core can take as long as a part's sweep.
const patience = 200 * time.Microsecond

// help works on the team's jobs until there has been none for a while.
func (t *team) help(helper int) {
	for lastWork := time.Now(); ; runtime.Gosched() {
		if j := t.open(); j != nil {
			j.work(t.workers[helper])
			lastWork = time.Now()
		} else if time.Since(lastWork) > patience {
			t.awake[helper].Store(false)
			// A job that came just now has counted on this goroutine.
			if t.open() == nil || !t.awake[helper].CompareAndSwap(false, true) {
				return
			}
		}
	}
}

// open returns the job that has tasks to be taken, or nil.
func (t *team) open() *job {
	if j := t.latest.Load(); j != nil && j.taken.Load() < j.tasks {
		return j
	}
	return nil
}

// eachPart does a task for every part of a graph.
func (t *team) eachPart(g *Graph, do func(p *part, w *scratch)) {
	t.each(len(g.parts), func(k int, w *scratch) { do(&g.parts[k], w) })
}

// eachRange does a task for ranges that cover the numbers from 0 to size−1.
func (t *team) eachRange(size int, do func(from, to int)) {
	const length = 1 << 14 // some microseconds of light work
	t.each((size+length-1)/length, func(k int, _ *scratch) { do(k*length, min((k+1)*length, size)) })
}

// adder returns an adder for a graph of the given nodes.
func (w *scratch) adder(nodes int) adder {
	if len(w.sums) < nodes {
		w.sums = make(adder, nodes)
	}
	return w.sums
}

package ising

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/geosweep/geosweep/experiments/space"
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

// job is one call of [team.each]. Each worker starts on a stretch of its own, so that a part tends to stay in one
// core's cache from job to job, and then helps with the others.
type job struct {
	do         func(task int, w *scratch)
	allTaken   atomic.Bool
	stretches  []stretch
	unfinished atomic.Int64
}

// stretch is the tasks from next up to end.
type stretch struct {
	next atomic.Int64
	end  int64
	_    [48]byte // fills a cache line
}

func newJob(tasks, workers int, do func(task int, w *scratch)) *job {
	j := &job{do: do, stretches: make([]stretch, workers)}
	j.unfinished.Store(int64(tasks))
	for k := range j.stretches {
		from, to := space.Share{Index: k, Of: workers}.Bounds(tasks)
		j.stretches[k].next.Store(int64(from))
		j.stretches[k].end = int64(to)
	}
	return j
}

func (j *job) work(worker int, w *scratch) {
	for k := range j.stretches {
		s := &j.stretches[(worker+k)%len(j.stretches)]
		for task := s.next.Add(1) - 1; task < s.end; task = s.next.Add(1) - 1 {
			j.do(int(task), w)
			j.unfinished.Add(-1)
		}
	}
	j.allTaken.Store(true)
}

// each does the tasks from 0 to tasks−1, in any order, and waits for them.
func (t *team) each(tasks int, do func(task int, w *scratch)) {
	if len(t.workers) == 1 || tasks <= 1 {
		for task := range tasks {
			do(task, t.workers[0])
		}
		return
	}
	j := newJob(tasks, min(len(t.workers), tasks), do)
	t.latest.Store(j)
	for helper := 1; helper < len(j.stretches); helper++ {
		if t.awake[helper].CompareAndSwap(false, true) {
			go t.help(helper)
		}
	}
	j.work(0, t.workers[0])
	for j.unfinished.Load() > 0 {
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
			j.work(helper, t.workers[helper])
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
	if j := t.latest.Load(); j != nil && !j.allTaken.Load() {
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

package ising

import (
	"sync"
	"sync/atomic"
)

// team is the workers of one computation, each with its own scratch space.
type team []*scratch

// scratch holds the buffers that a worker reuses from one part to the next.
type scratch struct {
	sums  adder
	marks []int32
	links []link
}

func newTeam(workers int) team {
	t := make(team, min(max(workers, 1), 1<<partCountBits))
	for k := range t {
		t[k] = new(scratch)
	}
	return t
}

// each does the tasks from 0 to tasks−1, in any order, and waits for them.
func (t team) each(tasks int, do func(task int, w *scratch)) {
	if len(t) == 1 || tasks <= 1 {
		for task := range tasks {
			do(task, t[0])
		}
		return
	}
	var taken atomic.Int64
	work := func(w *scratch) {
		for task := int(taken.Add(1)) - 1; task < tasks; task = int(taken.Add(1)) - 1 {
			do(task, w)
		}
	}
	var others sync.WaitGroup
	for _, w := range t[1:min(len(t), tasks)] {
		others.Go(func() { work(w) })
	}
	work(t[0])
	others.Wait()
}

// eachPart does a task for every part of a graph.
func (t team) eachPart(g *Graph, do func(p *part, w *scratch)) {
	t.each(len(g.parts), func(k int, w *scratch) { do(&g.parts[k], w) })
}

// eachRange does a task for ranges that cover the numbers from 0 to size−1.
func (t team) eachRange(size int, do func(from, to int)) {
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

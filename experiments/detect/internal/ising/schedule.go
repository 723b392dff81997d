package ising

import (
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/space"
)

// schedule is a graph as a sweep reads it: in integers, and in the order of the updates.
//
// A sweep takes the even parts at the same time, then the odd ones, and then one by one the nodes that were put
// off because they depend on another part of their own parity. So it is an exact heat bath on any number of
// workers. In spatial order parts are slabs, and few nodes are put off.
type schedule struct {
	parts, putOff []run
	strengths     []float32 // Σ|J| of each node
}

const (
	// tileSize is the number of consecutive nodes that are sorted by their number of quads. The processor can then
	// predict the length of a row, and overlap updates, which are seldom of neighbours.
	tileSize = 512
	// lengthClasses is the number of quads from which rows count as equally long.
	lengthClasses = 64
)

// scheduleOf returns the schedule of g, and makes it if need be.
func (s *solver) scheduleOf(g *Graph) *schedule {
	if g.schedule != nil {
		return g.schedule
	}
	plan := &schedule{
		parts:     make([]run, len(g.parts)),
		putOff:    make([]run, len(g.parts)),
		strengths: make([]float32, g.nodes),
	}
	owners := g.groupOwners()
	s.team.each(len(g.parts), func(k int, _ *scratch) {
		p := &g.parts[k]
		waits := g.mustWait(k, owners[k%2])
		now, later := make([]int32, 0, p.len()), []int32(nil)
		for _, i := range p.byLength() {
			if waits[int(i)-p.first] {
				later = append(later, i)
			} else {
				now = append(now, i)
			}
		}
		plan.parts[k] = g.newRun(now, plan.strengths)
		plan.putOff[k] = g.newRun(later, plan.strengths)
	})
	g.schedule = plan
	return plan
}

// groupOwners returns for each parity and each group the first part of that parity with a node in the group.
func (g *Graph) groupOwners() (owners [2][]int32) {
	owners[0], owners[1] = make([]int32, g.groups), make([]int32, g.groups)
	for i, c := range slices.Backward(g.charges) {
		k := i >> g.partBits
		owners[k%2][c.group] = int32(k)
	}
	return owners
}

// mustWait reports for each node of a part whether its update cannot run beside the other parts of that parity.
func (g *Graph) mustWait(own int, groupOwners []int32) []bool {
	p := &g.parts[own]
	waits := make([]bool, p.len())
	if len(g.parts) <= 2 {
		return waits
	}
	if g.charges != nil {
		for k, c := range g.charges[p.first:][:p.len()] {
			waits[k] = int(groupOwners[c.group]) != own
		}
	}
	var beside [math.MaxUint8 + 1]bool // the parts that run at the same time
	for other := own % 2; other < len(g.parts); other += 2 {
		beside[other] = other != own
	}
	partBits := uint(g.partBits) % 32 // which tells the compiler that the shift needs no check
	row := 0
	for at, l := range p.links {
		if beside[uint8(l.to>>partBits)] {
			for p.start[row+1] <= at {
				row++
			}
			waits[row] = true
		}
	}
	return waits
}

// byLength returns the nodes of the part, with each tile sorted by the length of the rows.
func (p *part) byLength() []int32 {
	classes := make([]space.Pair, p.len())
	for k := range classes {
		class := k/tileSize*lengthClasses + min(quadsFor(len(p.row(k))), lengthClasses-1)
		classes[k] = space.Pair{I: int32(class), J: int32(p.first + k)}
	}
	return space.ByFirst((p.len()/tileSize+1)*lengthClasses, classes).J
}

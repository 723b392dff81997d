package ising

import (
	"math"
	"slices"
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

// run is a sequence of updates. The assembly reads it, and the three types below.
type run struct {
	updates []update
	quads   []quad // the rows of the updates, end to end
	pushes  []push // one for each update, or nil without a balance
}

// update draws the spins of one node.
type update struct {
	node  int32
	quads int32
	bias  uint16 // noiseOffset − ΣJ/2, which turns the sum over neighbours that are +1 into half the field
	table uint8  // of the noise at temperature 1
	heat  uint8  // the temperature at which annealing starts, in steps above 1
}

// quad is four links, with couplings in their row's unit. Spare ones are 0.
type quad struct {
	to [4]int32
	j  [4]int16
}

// push is the balance at one node.
type push struct {
	charge
	gain float32 // half the field from each unit of charge in the rest of the group, negated, in the row's unit
}

const (
	// finestOctave makes the unit of most rows 2²/loudest, about 0.001, so that they share their tables of noise.
	finestOctave = 2
	// rowCapacity is the most that Σ|J| may be in a row's unit. It leaves room for rounding.
	rowCapacity = 2*noiseOffset - 64
	// tileSize is the number of consecutive nodes that are sorted by their number of quads. The processor can then
	// predict the length of a row, and overlap updates, which are seldom of neighbours.
	tileSize = 512
	// lengthClasses is the number of quads from which rows count as equally long.
	lengthClasses = 64
	// diffusedDegree is the mean degree above which rounding errors are carried along a row. Equal couplings round
	// the same way, and a thousand errors of half a unit could add up to a pull of ½ towards equal spins.
	diffusedDegree = 1024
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
		now, later := make([]int32, 0, p.len()), []int32(nil)
		for _, i := range p.byLength() {
			if len(g.parts) > 2 && g.mustWait(i, owners[k%2]) {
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

// mustWait reports whether a node's update cannot run beside the other parts of its parity.
func (g *Graph) mustWait(i int32, groupOwners []int32) bool {
	partBits := uint(g.partBits) % 32 // which tells the compiler that the shifts need no check
	own := i >> partBits
	if g.charges != nil && groupOwners[g.charges[i].group] != own {
		return true
	}
	clashes := 0
	for _, l := range g.row(int(i)) {
		other := l.to >> partBits
		clashes |= count((other^own)&1 == 0) & count(other != own)
	}
	return clashes != 0
}

func quadsFor(links int) int { return (links + 3) / 4 }

// byLength returns the nodes of the part, with each tile sorted by the length of the rows.
func (p *part) byLength() []int32 {
	order := make([]int32, p.len())
	class := func(k int) int { return min(quadsFor(p.start[k+1]-p.start[k]), lengthClasses-1) }
	for from := 0; from < p.len(); from += tileSize {
		to := min(from+tileSize, p.len())
		var next [lengthClasses]int
		for k := from; k < to; k++ {
			next[class(k)]++
		}
		place := from
		for c, size := range next {
			next[c] = place
			place += size
		}
		for k := from; k < to; k++ {
			order[next[class(k)]] = int32(p.first + k)
			next[class(k)]++
		}
	}
	return order
}

// newRun returns the updates of some nodes in the given order, and records their strengths.
func (g *Graph) newRun(nodes []int32, strengths []float32) run {
	total := 0
	for _, i := range nodes {
		total += quadsFor(len(g.row(int(i))))
	}
	r := run{updates: make([]update, 0, len(nodes)), quads: make([]quad, 0, total)}
	if g.charges != nil {
		r.pushes = make([]push, len(nodes))
	}
	for k, i := range nodes {
		strength, perUnit := r.add(i, g.row(int(i)), g.links > diffusedDegree*g.nodes)
		strengths[i] = strength
		if g.charges != nil {
			r.pushes[k] = push{g.charges[i], g.repulsion * g.charges[i].amount * (perUnit / 2)}
		}
	}
	return r
}

// add appends an update, for whose quads there must be room. It returns Σ|J| and the inverse of the row's unit.
func (r *run) add(node int32, row []link, diffused bool) (strength, perUnit float32) {
	var squares float32
	for _, l := range row {
		strength += abs(l.j)
		squares += float32(l.j * l.j)
	}
	heat := heatOf(squares)
	octave := max(finestOctave, (heat+stepsPerOctave-1)/stepsPerOctave)
	perUnit = float32(loudest) / float32(int64(1)<<octave)
	// Rounding adds at most half a unit to a coupling, and at most doubles it. Diffusion may add a whole unit.
	margin := len(row) / 2
	if diffused {
		margin = len(row)
	}
	for strength*perUnit > float32(max(rowCapacity-margin, rowCapacity/2)) {
		octave++
		perUnit /= 2
	}
	used, quads := len(r.quads), quadsFor(len(row))
	r.quads = r.quads[:used+quads]
	sum := quantize(r.quads[used:], row, perUnit)
	if diffused {
		sum = diffuse(r.quads[used:], row, perUnit)
	}
	table := min(octave*stepsPerOctave, noiseTables-1)
	r.updates = append(r.updates, update{
		node: node, quads: int32(quads), bias: uint16(noiseOffset - sum/2),
		table: uint8(table), heat: uint8(min(heat, table)),
	})
	return strength, perUnit
}

// heatOf returns the temperature √ΣJ² in steps above 1. Each node is annealed from its own temperature, since the
// couplings of clusters differ by orders of magnitude.
func heatOf(squares float32) int {
	// The bits of a float are a piecewise linear log₂, with 23 binary places, that all processors agree on.
	const one, places = 0x3f800000, 23
	log2 := int(math.Float32bits(max(squares, 1)) - one)
	return (log2*stepsPerOctave/2 + 1<<places/2) >> places
}

// quantize rounds a row's couplings to whole units, and returns their sum.
func quantize(quads []quad, row []link, perUnit float32) (sum int) {
	// Adding this leaves no binary places, and the rounded number in the low bits.
	const shifter = 3 << 22
	for k, l := range row {
		j := int16(math.Float32bits(float32(l.j*perUnit) + shifter))
		q := &quads[k>>2]
		q.to[k&3], q.j[k&3] = l.to, j
		sum += int(j)
	}
	for k := len(row); k&3 != 0; k++ {
		quads[k>>2].to[k&3] = row[0].to // any other node might be in another worker's hands
	}
	return sum
}

// diffuse rounds a row's couplings again, so that every partial sum is right to half a unit. It returns their sum.
func diffuse(quads []quad, row []link, perUnit float32) (sum int) {
	exact := 0.0
	for k, l := range row {
		exact += float64(l.j * perUnit)
		j := int(math.Round(exact)) - sum
		quads[k/4].j[k%4] = int16(j)
		sum += j
	}
	return sum
}

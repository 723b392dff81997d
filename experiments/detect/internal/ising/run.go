package ising

import "math"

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
	// diffusedDegree is the mean degree above which rounding errors are carried along a row. Equal couplings round
	// the same way, and a thousand errors of half a unit could add up to a pull of ½ towards equal spins.
	diffusedDegree = 1024
)

func quadsFor(links int) int { return (links + 3) / 4 }

// newRun returns the updates of some nodes in the given order, and records their strengths.
func (g *Graph) newRun(nodes []int32, strengths []float32) run {
	total := 0
	for _, i := range nodes {
		total += quadsFor(len(g.row(i)))
	}
	r := run{updates: make([]update, 0, len(nodes)), quads: make([]quad, 0, total)}
	if g.charges != nil {
		r.pushes = make([]push, len(nodes))
	}
	for k, i := range nodes {
		row := g.row(i)
		strength, perUnit := r.add(i, row, g.links > diffusedDegree*g.nodes || (g.Hub && len(row) > diffusedDegree))
		strengths[i] = strength
		if g.charges != nil {
			r.pushes[k] = push{g.charges[i], g.repulsion * g.charges[i].amount * (perUnit / 2)}
		}
	}
	return r
}

// add appends an update, for which there must be room. It returns Σ|J| and the inverse of the row's unit.
func (r *run) add(node int32, row []link, diffused bool) (strength, perUnit float32) {
	var squares float32
	for _, l := range row {
		strength += abs(l.j)
		squares += float32(l.j * l.j)
	}
	heat := heatOf(squares)
	octave := max(finestOctave, (heat+stepsPerOctave-1)/stepsPerOctave)
	perUnit = math.Float32frombits(math.Float32bits(loudest) - uint32(octave)<<23) // loudest / 2^octave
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
	r.updates = r.updates[:len(r.updates)+1]
	u := &r.updates[len(r.updates)-1]
	u.node, u.quads, u.bias = node, int32(quads), uint16(noiseOffset-sum/2)
	u.table, u.heat = uint8(table), uint8(min(heat, table))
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

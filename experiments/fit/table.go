package fit

import (
	"math"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/harness/number"
)

// uncertainty keeps an estimate this share away from calling an outcome certain. An edge then weighs as much as
// odds of a thousand to one.
const uncertainty = 0.002

// split returns f_in and f_out.
func split(g, contrast float64) (in, out float64) {
	delta := (1 - uncertainty) * feasible(contrast, g) * g * (1 - g)
	return g + delta, g - delta
}

// heldBack is the mean of a half-normal law, in standard errors. An estimate at the bound is expected to be this far
// inside it.
const heldBack = 0.8

// cautious keeps a contrast away from its bound by its error. At the bound an edge proves two labels equal, so a
// slight excess there would let the few edges across tie the communities together.
func cautious(contrast, stderr, g float64) float64 {
	const widest = 0.15 // beyond this the estimate has been drawn towards its neighbour's already
	return min(contrast, feasible(math.Inf(1), g)-heldBack*min(stderr, widest))
}

// lengthDigits resolve a cell of the ruler.
const lengthDigits = 6

// boundary returns the distance at which a run ends.
func (e estimates) boundary(r run) float64 {
	if r.to == len(e.bins) {
		return e.longest
	}
	return number.Round(e.start(e.bins[r.to].from), lengthDigits)
}

// knot is a point of the table.
type knot struct{ r, g, contrast float64 }

// table returns straight lines through the estimates, with a step at each jump.
func (e estimates) table() candidate {
	var rs, ins, outs []float64
	add := func(k knot) {
		in, out := split(k.g, k.contrast)
		rs = append(rs, k.r)
		ins = append(ins, height(in))
		outs = append(outs, height(out))
	}
	from := 0.0
	for _, segment := range e.segments() {
		knots, to := e.knotsOf(segment), e.boundary(segment)
		last := len(knots) - 1
		add(extend(from, knots[0], knots[min(1, last)]))
		for _, k := range knots {
			k.r = min(max(number.Round(k.r, lengthDigits), from), to)
			add(k)
		}
		add(extend(to, knots[last], knots[max(last-1, 0)]))
		from = to
	}
	return candidate{in: tableSpec(rs, ins), out: tableSpec(rs, outs)}
}

func (e estimates) knotsOf(segment run) []knot {
	const wide = 1.5 // the ratio of a run's ends from which a line across it would add edges, so that it gets a step
	_, stderr := e.meanContrast(segment)
	var knots []knot
	for _, r := range e.knots(segment) {
		b := e.joined(r)
		places := []float64{b.centre()}
		if from, to := e.span(r); to > wide*max(from, e.median) {
			places = []float64{from, to}
		}
		for _, at := range places {
			contrast := cautious(e.contrastAt(segment, at), stderr, b.share())
			knots = append(knots, knot{r: at, g: b.share(), contrast: contrast})
		}
	}
	return knots
}

func tableSpec(r, p []float64) connect.Spec {
	return connect.Spec{Shape: "table", Lists: map[string][]float64{"r": r, "p": p}}
}

// extend continues the line of g through two knots beyond the outer one, but stops short of 0 and 1.
func extend(r float64, outer, inner knot) knot {
	result := knot{r: r, g: outer.g, contrast: outer.contrast}
	if outer.r != inner.r {
		room := 0.9 * min(outer.g, 1-outer.g)
		change := (inner.g - outer.g) * (r - outer.r) / (inner.r - outer.r)
		result.g += min(max(change, -room), room)
	}
	return result
}

// contrastAt draws straight lines between the middles of a segment's bands.
func (e estimates) contrastAt(segment run, r float64) float64 {
	var line connect.Table
	for _, b := range e.bands {
		if b.meets(segment) {
			line.R = append(line.R, e.bins[(b.from+b.to)/2].centre())
			line.P = append(line.P, b.steady)
		}
	}
	return line.At(min(r, line.R[len(line.R)-1]))
}

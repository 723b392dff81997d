package dataset

import (
	"math"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/space"
)

// maxRounding is the largest share of an edge's length that is put down to the rounding of coordinates.
const maxRounding = 0.02

func (p *Placed) length(e space.Pair) float64 { return math.Sqrt(p.Distance2(int(e.I), int(e.J))) }

// CheckEdges refuses the first edge in the file that the functions make impossible. One that is so only
// by the rounding of the coordinates is left out of the graph; it returns their number.
func (p *Placed) CheckEdges(functions connect.Pair) (leftOut int, err error) {
	d := p.data
	highest := functions.Sorted().In
	outOfRange := func(e space.Pair, _ int) bool { return highest.At(p.length(e)) == 0 }
	isImpossible := func(e space.Pair) bool {
		r := p.length(e)
		slack := min(p.rounding, maxRounding*r)
		if d.Geographic {
			slack += (flatEnough + flattening) * r
		}
		_, greatest := connect.Extremes(highest, r-slack, r+slack)
		return greatest == 0
	}
	beyond := lo.Filter(d.Edges, outOfRange)
	if impossible := lo.CountBy(beyond, isImpossible); impossible > 0 {
		cure := "check the unit of length, n and boundary, or leave out --config to fit the functions"
		if !p.Window.Torus && p.CheckBox() != nil {
			cure = "the edges wrap around the faces, so use --boundary torus"
		}
		e, line := d.firstListed(isImpossible)
		return 0, fault(d.edgesFile, line, "the edge between %.40q and %.40q has length %.7g, at which f_in is 0 "+
			"(impossible edges: %d of %d): %s", d.IDs[e.I], d.IDs[e.J], p.length(e), impossible, len(d.Edges), cure)
	}
	if len(beyond) > 0 {
		p.Edges = lo.Reject(d.Edges, outOfRange)
	}
	return len(beyond), nil
}

// CheckBox refuses edges that plainly wrap around, as they do on a torus: along every axis, and as often as the
// short edges let one expect. Long edges along one axis, as between mirror images, are no such sign.
func (p *Placed) CheckBox() error {
	const fewestEdges, leastFilled = 30, 0.5 // nodes that fill less may lie in layers at the faces
	if p.data.Geographic || len(p.data.Edges) < fewestEdges || p.Filled < leastFilled {
		return nil
	}
	plain := -1
	var across int
	for axis := range p.Window.D {
		c := p.countCrossings(axis)
		if !c.mayWrap() {
			return nil
		}
		if plain < 0 && c.plainlyWraps() && (c.across > 1 || p.Window.D == 1) {
			plain, across = axis, int(c.across)
		}
	}
	if plain < 0 {
		return nil
	}
	_, line := p.data.firstListed(func(e space.Pair) bool { return p.gap(e, plain) > farGap })
	return fault(p.data.edgesFile, line, "this edge and %d more join opposite faces of the window, so they seem to "+
		"wrap around: use --boundary torus, or --boundary box if they do not", across-1)
}

// An edge is near, middle or across along an axis, by the share of the extent that it spans.
const nearGap, farGap = 0.25, 0.75

func (p *Placed) gap(e space.Pair, axis int) float64 {
	d := p.Window.D
	return math.Abs(p.X[int(e.I)*d+axis]-p.X[int(e.J)*d+axis]) / (p.high[axis] - p.low[axis])
}

// crossings counts the edges by their gap along one axis.
type crossings struct {
	middle, across float64
	onTorus        float64 // how many would be across on a torus
	busiest        float64 // the most edges across at one node
}

func (p *Placed) countCrossings(axis int) crossings {
	var c crossings
	ends := map[int32]float64{}
	for _, e := range p.data.Edges {
		switch gap := p.gap(e, axis); {
		case gap > farGap:
			c.across++
			ends[e.I]++
			ends[e.J]++
			c.busiest = max(c.busiest, ends[e.I], ends[e.J])
		case gap > nearGap:
			c.middle++
		default: // a step of this size crosses a face from a share gap of all places
			c.onTorus += gap / (1 - gap)
		}
	}
	return c
}

// flatAcross is the number of edges across for each in the middle, in a box with a flat function. No falling
// function has more. It is 1/8, with a margin.
const flatAcross = 1.0 / 7

// mayWrap reports whether the edges across are within a factor of 2, and within their noise, of a torus's.
func (c crossings) mayWrap() bool {
	noise := 3 * math.Sqrt(c.onTorus)
	return c.across > c.onTorus/2-noise && c.across < 2*c.onTorus+noise+1 && c.across >= flatAcross*c.middle
}

// plainlyWraps reports whether they are five standard deviations too many for a box, and not just those of a hub
// that lies near a face.
func (c crossings) plainlyWraps() bool {
	const noHub = 20 // edges at one node
	inBox := flatAcross * c.middle
	return c.across > inBox+5*math.Sqrt(inBox) && c.busiest <= noHub+c.across/2
}

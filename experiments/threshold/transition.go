package threshold

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/percolate"
)

// Transition finds, for one sample after another, the first intensity at which [Percolation.Percolates] holds.
// Each goroutine needs its own.
type Transition struct {
	problem    *Percolation
	model      model.Model
	percolator *percolate.Percolator
	step       float64   // between the logarithms of the grid's intensities
	grid       []float64 // from mean degree ½ up, as far as it has been needed
	seen       powers    // of earlier answers' places in the grid, which only guide where to look first
}

// maxDegree ends the search in a sample that will not percolate.
const maxDegree = 200

// NewTransition prepares trials in a torus of the given volume.
func (p *Percolation) NewTransition(volume float64) (*Transition, error) {
	m, graph := p.torus(volume)
	percolator, err := percolate.New(m, graph)
	// A transition is about nodes^(−1/3) wide, which this grid cuts into eight steps or more.
	step := 0.08 / math.Cbrt(p.unit*volume)
	return &Transition{problem: p.inTorus(volume), model: m, percolator: percolator, step: step}, err
}

// Bytes returns the memory that a [Transition] is expected to need.
func (p *Percolation) Bytes(volume float64) float64 {
	const (
		nodeBytes = 16  // in the forest, with the node's place in the grid
		edgeBytes = 8.5 // on a shelf
	)
	// The first trials look up to mean degree 2, and then a half octave further each time.
	top := 2 * p.unit
	for top < p.guess() {
		top *= math.Sqrt2
	}
	m, _ := p.torus(volume)
	nodes := top * volume
	edges := nodes * top / p.unit / 2
	return m.PairsBytes(top) + nodeBytes*nodes + edgeBytes*edges
}

// Find returns the transition of one trial.
func (t *Transition) Find(ctx context.Context, seed uint64, trial int) (float64, error) {
	place, _, err := t.locate(ctx, seed, trial)
	if err != nil {
		return 0, err
	}
	// A uniform place in the step, so that quantiles interpolate instead of tying.
	within := t.model.Key(seed, trial).WithText("within step").Stream()
	return t.grid[place] * math.Exp(-t.step*within.Float64()), nil
}

// LargestCluster returns the nodes in the largest cluster of one trial, just past its transition.
func (t *Transition) LargestCluster(ctx context.Context, seed uint64, trial int) (float64, error) {
	_, clusters, err := t.locate(ctx, seed, trial)
	return math.Round(clusters.GiantFraction * float64(clusters.Nodes)), err
}

// locate returns the first place in the grid at which a trial percolates, and its clusters there.
func (t *Transition) locate(ctx context.Context, seed uint64, trial int) (int, percolate.Stats, error) {
	first, last, reach := t.firstLook()
	for {
		for len(t.grid) <= last {
			t.grid = append(t.grid, t.problem.unit/2*math.Exp(float64(len(t.grid))*t.step))
		}
		curve, err := t.percolator.Curve(ctx, t.model.Key(seed, trial), t.grid[first:last+1])
		if err != nil {
			return 0, percolate.Stats{}, err
		}
		found := slices.IndexFunc(curve, t.problem.Percolates)
		switch {
		case found < 0 && t.grid[last] > maxDegree*t.problem.unit:
			return 0, percolate.Stats{}, fmt.Errorf("a sample does not percolate up to mean degree %d", maxDegree)
		case found < 0:
			last += reach
		case found == 0 && first > 0:
			last = first
			first = 0
		default:
			t.seen.add(powersOf(float64(first + found)))
			return first + found, curve[found], nil
		}
	}
}

// firstLook returns the stretch of the grid to try first, and by how much to extend it. A wider stretch costs more
// in every trial, and a narrower one is missed more often; this one is missed about once in twenty.
func (t *Transition) firstLook() (first, last, reach int) {
	octave := math.Ln2 / t.step
	if t.seen.count < 4 {
		return 0, int(2 * octave), int(octave/2) + 1
	}
	mean, deviation := t.seen.mean(), t.seen.deviation()
	if t.problem.wraps() { // it lasts once it holds, so the grid may start late
		first = max(int(mean-2.2*deviation), 0)
	}
	return first, int(mean+1.8*deviation) + 1, int(max(3*deviation, octave/16)) + 2
}

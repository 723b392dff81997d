package fit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/geosweep/geosweep/experiments/internal/parallel"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

// census counts edges and pairs by distance, up to somewhat beyond the longest edge.
type census struct {
	ruler
	median       float64   // of the edges' lengths
	strays       int       // edges far beyond the rest, which are left out
	edges, pairs []float64 // in all cells before each
	// perNode turns a count into the number that a node of the whole graph takes part in.
	perNode float64
}

const (
	// mostEdges give g to a tenth of a percent. A graph with more is thinned.
	mostEdges = 1e6
	// Pairs are counted among enough nodes that their number is far better known than that of the edges.
	pairsPerEdge = 16
	fewestPairs  = 3e5
	// beyondLongest is how far pairs are counted, over the longest edge. Those show where the edges stop.
	beyondLongest = 1.25
)

func (o Options) takeCensus(ctx context.Context, whole model.Graph) (*census, error) {
	median, longest, strays := edgeLengths(whole)
	if len(whole.Edges) < FewestEdges || longest == 0 {
		return nil, fmt.Errorf("%w: that takes at least %d, between nodes that are apart", ErrTooFewEdges, FewestEdges)
	}
	key := o.Key.WithText("census")
	nodes := thinned(whole.Cloud, math.Sqrt(mostEdges/float64(len(whole.Edges))), key)
	g := whole.Subgraph(nodes)
	c := &census{ruler: newRuler(median, longest), median: median, strays: strays}
	c.perNode = 2 * float64(whole.Len()) / float64(len(nodes)) / float64(len(nodes))
	cells := c.cell(longest * longest * beyondLongest * beyondLongest)
	c.edges, c.pairs = make([]float64, cells+1), make([]float64, cells+1)
	for _, e := range g.Edges {
		if cell := c.cell(g.Distance2(int(e.I), int(e.J))); cell < c.end() {
			c.edges[cell+1]++
		}
	}
	floats.CumSum(c.edges, c.edges)

	ends := c.shellEnds(g.Window.D, cells)
	err := parallel.Each(o.Workers, len(ends)-1, func(k int) error {
		from, to := ends[k], ends[k+1]
		wanted := fewestPairs
		if to <= c.end() { // the shell before counts too, in case this one is nearly empty
			wanted += pairsPerEdge * (c.edges[to] - c.edges[ends[max(k-1, 0)]])
		}
		return c.countShell(ctx, g.Cloud, from, to, wanted, key.With(uint64(k)))
	})
	floats.CumSum(c.pairs, c.pairs)
	return c, err
}

// shellEnds returns cells from 0 to the last. Up to the longest edge, each ends a ball of four times the volume of
// the one before.
func (c *census) shellEnds(d, last int) []int {
	ends := []int{c.end(), last}
	ratio := math.Pow(4, 1/float64(d))
	for r := c.longest / ratio; r > c.median && c.cell(r*r) > 0; r /= ratio {
		ends = slices.Insert(ends, 0, c.cell(r*r))
	}
	return slices.Insert(ends, 0, 0)
}

// countShell counts the pairs in some cells, among a share of the nodes that grows until the ball holds about
// the wanted number. Growing keeps the cost bounded however the nodes crowd together.
func (c *census) countShell(ctx context.Context, all space.Cloud, from, to int, wanted float64, key random.Key) error {
	const (
		enough   = 0.7 // of the wanted number
		reliable = 100 // pairs, from which the total is known to a tenth
		fastest  = 30  // growth in one round, since a count near 0 says little
	)
	nodes := float64(all.Len())
	counts := c.pairs[1+from : 1+to]
	share := math.Sqrt(fewestPairs) / nodes
	for {
		some := all
		if share < 1 {
			some = all.Select(thinned(all, share, key))
		}
		kept := float64(some.Len())
		weight := nodes * (nodes - 1) / (kept * (kept - 1))
		found := 0.0
		clear(counts)
		err := some.Pairs(ctx, c.start(to), func(_ []space.Pair, squares []float64) {
			found += float64(len(squares))
			for _, r2 := range squares {
				if cell := c.cell(r2) - from; cell >= 0 && cell < len(counts) {
					counts[cell] += weight
				}
			}
		})
		if err != nil || share >= 1 || found > enough*wanted {
			return err
		}
		if found > reliable && found*weight < 2*wanted { // all nodes cost little more, and give exact counts
			share = 1
		} else {
			share *= min(math.Sqrt(wanted/(found+1)), fastest)
		}
	}
}

// between returns the numbers of edges and of pairs in the cells from one up to another.
func (c *census) between(from, to int) tally {
	edges := c.edges[to] - c.edges[from]
	return tally{edges: edges, pairs: max(c.pairs[to]-c.pairs[from], edges)}
}

// allEdges returns the number of edges that were counted.
func (c *census) allEdges() float64 { return c.edges[c.end()] }

// neighbours returns how many nodes lie within the median length of an edge from a typical node.
func (c *census) neighbours() float64 { return c.perNode * c.pairs[c.cell(c.median*c.median)+1] }

// tally is some pairs, and how many of them are joined.
type tally struct{ edges, pairs float64 }

func (t tally) share() float64 { return t.edges / max(t.pairs, 1) }

// variance is that of the share. Laplace's rule keeps it above 0 where all pairs or none are joined.
func (t tally) variance() float64 {
	p := (t.edges + 1) / (t.pairs + 2)
	return p * (1 - p) / (t.pairs + 1)
}

// logLikelihood is that of the tally if each pair is joined with probability p.
func (t tally) logLikelihood(p float64) float64 {
	const tiny = 1e-300 // keeps 0·log 0 at 0
	return t.edges*math.Log(max(p, tiny)) + (t.pairs-t.edges)*math.Log(max(1-p, tiny))
}

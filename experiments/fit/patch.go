package fit

import (
	"math"
	"slices"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/floats"

	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
	"github.com/geosweep/geosweep/harness/number"
)

// limits bound the part of a graph whose triangles are counted.
type limits struct{ nodes, wedges float64 }

var (
	// fitLimits take about a second at most, and quickLimits a third of that.
	quickLimits = limits{nodes: 3e4, wedges: 1e7}
	fitLimits   = limits{nodes: 1e5, wedges: 3e7}
	// checkLimits are lower, since the check takes several graphs of that size.
	checkLimits = limits{nodes: 1.7e4, wedges: 6e6}
)

// fewestLinks is the number for each node below which thinning saves no more than it loses.
const fewestLinks = 64

// linksPerNode returns the mean number of links at a node of the whole graph.
func (p *profile) linksPerNode() float64 {
	near := p.nearCells()
	return p.perNode * (p.between(0, near).pairs + p.between(near, p.end()).edges)
}

// choosePatch returns the graph itself if it is within the limits, and otherwise its centre, thinned if it is
// dense. The choice of nodes does not depend on their edges, so the patch follows the same model.
func (p *profile) choosePatch(g model.Graph, most limits, key random.Key) model.Graph {
	const slack = 1.1 // cutting off less than a tenth is not worth it
	links := p.linksPerNode()
	wedgesPerNode := links * links / 2
	affordable := math.Cbrt(most.wedges / (float64(g.Len()) * wedgesPerNode))
	share := min(1, max(fewestLinks/links, affordable))
	nodes := thinned(g.Cloud, share, key)
	mostNodes := min(most.nodes, most.wedges/(share*share*wedgesPerNode))
	if float64(len(nodes)) > slack*mostNodes {
		nodes = central(g.Cloud, nodes, mostNodes)
	}
	return g.Subgraph(g.InSpatialOrder(nodes))
}

// quantile returns about the value of a function below which a share of the nodes lie.
func quantile(c space.Cloud, nodes []int32, share float64, of func(x []float64) float64) float64 {
	const sampled = 2000 // nodes, which place the quantile to a percent of them
	var values []float64
	for k := 0; k < len(nodes); k += 1 + len(nodes)/sampled {
		values = append(values, of(c.At(int(nodes[k]))))
	}
	return number.Select(values, int(share*float64(len(values))))
}

func medianAlong(c space.Cloud, nodes []int32, axis int) float64 {
	return quantile(c, nodes, 0.5, func(x []float64) float64 { return x[axis] })
}

// central returns about count of the nodes: those in a cube around the median of each coordinate.
func central(c space.Cloud, nodes []int32, count float64) []int32 {
	centre := make([]float64, c.Window.D)
	for axis := range centre {
		centre[axis] = medianAlong(c, nodes, axis)
	}
	offset := func(x []float64) float64 { return floats.Distance(x, centre, math.Inf(1)) }
	reach := quantile(c, nodes, count/float64(len(nodes)), offset)
	return slices.DeleteFunc(nodes, func(node int32) bool { return offset(c.At(int(node))) > reach })
}

// evenBlocks halves the nodes some times at the median of their widest axis. Each block keeps their order.
func evenBlocks(c space.Cloud, nodes []int32, halvings int) [][]int32 {
	if halvings == 0 || len(nodes) < 2 {
		return [][]int32{nodes}
	}
	low, high := c.Select(nodes).Bounds()
	floats.Sub(high, low)
	axis := floats.MaxIdx(high)
	median := medianAlong(c, nodes, axis)
	below, above := lo.FilterReject(nodes, func(node int32, place int) bool {
		x := c.At(int(node))[axis]
		return x < median || x == median && place < len(nodes)/2
	})
	return append(evenBlocks(c, below, halvings-1), evenBlocks(c, above, halvings-1)...)
}

// thinned keeps each node with the given probability.
func thinned(c space.Cloud, share float64, key random.Key) []int32 {
	if share >= 1 {
		return c.All()
	}
	var kept []int32
	for node := range int32(c.Len()) {
		if random.Unit(key.At(uint64(node))) < share {
			kept = append(kept, node)
		}
	}
	return kept
}

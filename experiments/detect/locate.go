package detect

import (
	"context"
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/detect/internal/ising"
	"github.com/geosweep/geosweep/experiments/detect/internal/layout"
	"github.com/geosweep/geosweep/experiments/percolate"
	"github.com/geosweep/geosweep/experiments/space"
)

// With noisy or missing locations, a chain samples them along with the labels. One long run would freeze with walls
// between regions of opposite sign, since the locations adapt to whatever the labels are. So the chain forgets its
// labels in cycles, and the solver gets the couplings averaged over all cycles, in which those walls cancel.

// The steps of the chain at the usual effort.
const (
	relaxSteps, meltSteps, warmSteps = 40, 20, 50
	coldSteps, recordsPerCycle       = 20, 3
	finishStepsPerCycle              = 80
	mostCycles                       = 32
	// lineCycles is the fewest in d = 1, where one wall turns over all that lies beyond it.
	lineCycles = 4
)

const (
	// boost makes up for the averaging, which weakens each coupling.
	boost = 1.3
	// settledDispute is the share of the nodes that doubling the cycles may turn over, for there to be no more.
	settledDispute = 0.002
	// hopelessAgreement is the agreement, for each cycle so far, below which further ones find nothing.
	hopelessAgreement = 0.015
	// Confidences were found to be calibrated only above this agreement, and up to this dispute.
	trustedAgreement, trustedDispute = 0.89, 0.005
	// chainWeight is the weight of the chain's means beside the solver's. Each alone is too confident.
	chainWeight = 0.6

	chainBytesPerNode, chainBytesPerPair = 900, 150 // estimated from the pivots and the lists of pairs, with their garbage
)

// hasGeometry reports whether a layout can help. If the communities are never joined, each would get its own.
func hasGeometry(f connect.Pair) bool { return !isFlat(f) && f.Out.Range() > 0 }

// cutsLikeCommunities reports whether labels cut about the same share of every node's edges, the one that the
// communities would. Pearson's χ² is then about 1 for each node. Two regions are cut only along their border.
func cutsLikeCommunities(in Input, labels []int8) bool {
	const mostChiSquare = 1.5
	within, between := withoutSpace(in.model()).Functions.At(0)
	share := between / (within + between)
	var chiSquare, cutEnds float64
	neighbours := space.Adjacency(len(labels), in.Graph.Edges)
	for i, label := range labels {
		cut, degree := 0.0, float64(len(neighbours.Of(int32(i))))
		for _, k := range neighbours.Of(int32(i)) {
			if labels[k] != label {
				cut++
			}
		}
		excess := cut - share*degree
		chiSquare += excess * excess / (max(degree, 1) * share * (1 - share))
		cutEnds += cut
	}
	nodes, ends := float64(len(labels)), float64(len(neighbours.J))
	return cutEnds > share*ends/2 && chiSquare < mostChiSquare*nodes
}

// locate is [multiscale] where the graph says much about the locations.
func locate(ctx context.Context, in Input, plan focusPlan, revealed []int8) (Result, error) {
	result := guess(in.Graph.Len())
	if in.Graph.Len() == 0 {
		return result, nil
	}
	const leastDegree = 10 // to judge a split: with fewer edges, a node that has none cut is no surprise
	if !in.Graph.Located() && 2*len(in.Graph.Edges) >= leastDegree*in.Graph.Len() {
		// In a window that is few edges wide, the communities may be the graph's best split. A layout would take them
		// for a coordinate, but a block model finds them. Elsewhere it finds two regions.
		split, err := multiscale(ctx, in.withoutSpace(), revealed)
		if err != nil || cutsLikeCommunities(in, split.Labels) {
			return Result{Labels: split.Labels, Confidence: result.Confidence}, err
		}
	}
	nodes, chain, err := startChain(ctx, in, plan)
	if err != nil {
		return Result{}, err
	}
	l := locator{Input: in, plan: plan, chain: chain}
	for _, forces := range plan.relax {
		l.run(ctx, forces, relaxSteps)
	}
	found, err := l.cycle(ctx, pick(revealed, nodes))
	if err != nil {
		return Result{}, err
	}
	for k, sign := range found.Signs {
		chain.Labels[k] = float32(sign)
	}
	l.run(ctx, plan.cold, warmSteps) // for the locations to follow the new labels
	l.run(ctx, plan.cold, finishStepsPerCycle*min(l.cycles, mostCycles/2))
	placed := float64(len(nodes)) / float64(in.Graph.Len())
	sure := placed*l.agreement >= trustedAgreement && l.dispute <= trustedDispute
	trusted := in.Uncalibrated || (sure && !chain.Strained(plan.cold))
	for k, node := range nodes {
		solved := float64(found.Signs[k]) * (2*found.Right[k] - 1)
		mean := float64(chainWeight*chain.Mean(k)) + float64((1-chainWeight)*solved) // without a fused multiply-add
		result.Labels[node] = int8(math.Copysign(1, mean))
		if trusted {
			result.Confidence[node] = (1 + math.Abs(mean)) / 2
		}
	}
	for node, label := range revealed {
		if label != 0 {
			result.Labels[node], result.Confidence[node] = label, 1
		}
	}
	return result, ctx.Err()
}

// locator is a chain with the plan of its stages.
type locator struct {
	Input
	plan               focusPlan
	chain              *layout.Chain
	cycles             int
	agreement, dispute float64 // between the labels of all cycles and of their first half
}

// run makes a stage's steps: fewer than usual at a low effort, or if the graph says little about the locations.
func (l *locator) run(ctx context.Context, forces *layout.Forces, usual int) {
	steps := float64(usual) * math.Sqrt(min(l.Effort, 1)) * l.plan.fromGraph * l.plan.fromGraph
	l.chain.Run(ctx, forces, int(math.Ceil(steps)))
}

// cycle doubles the number of cycles until the labels that their mean couplings give have settled.
func (l *locator) cycle(ctx context.Context, known []int8) (found ising.Marginals, err error) {
	var record layout.Record
	for wanted := 1; ; wanted *= 2 {
		for ; l.cycles < wanted; l.cycles++ {
			l.run(ctx, l.plan.melt, meltSteps)
			for _, forces := range l.plan.warm {
				l.run(ctx, forces, warmSteps)
			}
			for range recordsPerCycle {
				l.run(ctx, l.plan.cold, coldSteps)
				record.Add(l.chain, l.plan.cold)
			}
		}
		earlier, list := found, ising.NewCouplings(len(known))
		record.Means(boost, list.Add)
		spins := ising.NewGraph(len(known), ising.Balance{}, l.Workers, list)
		if found, err = ising.Solve(ctx, spins, known, l.Effort, l.Workers, l.Key); err != nil {
			return found, err
		}
		if l.cycles == 1 || (l.cycles < lineCycles && l.Graph.Window.D == 1) {
			continue
		}
		l.agreement, l.dispute = compare(earlier, found)
		settled := l.dispute <= settledDispute*l.agreement/l.Effort
		if settled || l.agreement < hopelessAgreement*float64(l.cycles) || float64(2*l.cycles) > mostCycles*l.Effort {
			return found, nil
		}
	}
}

// compare returns the shares of the nodes on which two estimates agree and differ, under the better global sign. A
// node counts as much as both are sure of it.
func compare(a, b ising.Marginals) (agreement, dispute float64) {
	var same, opposite float64
	for k, sign := range a.Signs {
		weight := (2*a.Right[k] - 1) * (2*b.Right[k] - 1) / float64(len(a.Signs))
		if sign == b.Signs[k] {
			same += weight
		} else {
			opposite += weight
		}
	}
	return max(same, opposite), min(same, opposite)
}

// startChain lays the graph out. It returns the nodes that can be placed, in the order in which the chain has them.
func startChain(ctx context.Context, in Input, plan focusPlan) (nodes []int32, chain *layout.Chain, err error) {
	g, sigma := in.Graph, in.LocationNoise
	var start space.Cloud
	if g.Located() {
		// Averaging t times covers a radius of about length·√(t/4), and should cover most of the error.
		times := 0
		if sigma > looseness*plan.resolution {
			times = int(math.Ceil(2 * sigma * sigma / (plan.length * plan.length)))
		}
		if start, err = layout.FromNoisy(ctx, space.Adjacency(g.Len(), g.Edges), g.Cloud, times); err != nil {
			return nil, nil, err
		}
	} else {
		nodes = largestComponent(g.Len(), g.Edges)
		if g.Window.D == 1 { // the other components lie beside it, and not within it
			g.Window.Side *= float64(len(nodes)) / float64(g.Len())
		}
		g = g.Subgraph(nodes)
		if start, err = layout.FromEdges(ctx, space.Adjacency(g.Len(), g.Edges), g.Window, in.Key); err != nil {
			return nil, nil, err
		}
	}
	if err := checkRoom(start, len(g.Edges), plan.reach, chainBytesPerPair); err != nil {
		return nil, nil, err
	}
	order := start.SpatialOrder()
	g = g.Subgraph(order)
	chain = layout.NewChain(start.Select(order), g.Edges, g.X, sigma, in.Key.WithText("chain"))
	if nodes == nil {
		return order, chain, nil
	}
	return pick(nodes, order), chain, nil
}

// largestComponent returns its nodes, in rising order.
func largestComponent(count int, edges []space.Pair) (nodes []int32) {
	roots, sizes := percolate.Components(count, edges), make([]int, count)
	for _, root := range roots {
		sizes[root]++
	}
	largest := int32(slices.Index(sizes, slices.Max(sizes)))
	for node, root := range roots {
		if root == largest {
			nodes = append(nodes, int32(node))
		}
	}
	return nodes
}

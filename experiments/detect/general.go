package detect

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/detect/internal/potts"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
)

// isIsing reports whether the labels are two, and play the same part.
func isIsing(c model.Communities) bool { return c.Count() == 2 && c.Symmetric() }

// general is [multiscale] for any communities, whose posterior package [potts] samples.
func general(ctx context.Context, in Input) (Result, error) {
	order, c := in.Graph.SpatialOrder(), in.Communities
	g, err := pottsPosterior(ctx, in.Graph.Subgraph(order), in.model(), in.Lambda)
	if err != nil {
		return Result{}, err
	}
	labels, right, err := potts.Solve(ctx, g, in.Effort, in.Workers, in.Key)
	if err != nil {
		return Result{}, err
	}
	result := guess(len(order))
	for place, node := range order {
		result.Labels[node], result.Confidence[node] = c.Label(int(labels[place])), right[place]
	}
	return result, nil
}

// pottsPosterior returns the Potts model whose law is that of the labels given the graph.
func pottsPosterior(ctx context.Context, g model.Graph, m model.Model, lambda float64) (*potts.Graph, error) {
	h := newHorizon(model.Model{Window: m.Window, Functions: m.Envelope()}, lambda, float64(g.Len()))
	if err := checkRoom(g.Cloud, len(g.Edges), h.radius, leastBytesPerPair); err != nil {
		return nil, err
	}
	var pairs []space.Pair
	err := visitPairs(ctx, "multiscale", g.Cloud, h.radius, func(near []space.Pair, _ []float64) {
		pairs = append(pairs, near...)
	})
	if err != nil {
		return nil, err
	}
	rings := cutRings(m, h.radius)
	edges, near := space.Adjacency(g.Len(), g.Edges), space.Adjacency(g.Len(), pairs)
	seenBy := slices.Repeat([]int32{-1}, g.Len())
	start, links := []int{0}, make([]potts.Link, 0, 2*len(pairs))
	for i := range int32(g.Len()) {
		if i%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		seenBy[i] = i
		for outcome, others := range [...][]int32{edges.Of(i), near.Of(i)} { // edges override near pairs
			for _, j := range others {
				if seenBy[j] != i {
					seenBy[j] = i
					ring := sort.SearchFloat64s(rings, math.Sqrt(g.Distance2(int(i), int(j))))
					links = append(links, potts.Link{To: j, Class: int32(2*ring + outcome)})
				}
			}
		}
		start = append(start, len(links))
	}
	if attracts(m, h.radius) { // as in [newHorizon]
		h.groupSize = math.Inf(1)
	}
	groups := h.balance(g.Cloud)
	return potts.NewGraph(rings.law(m, h.radius, lambda), start, links, groups.Group, groups.Groups), nil
}

// attracts reports whether the non-edges beyond a radius favour equal labels for some two communities.
func attracts(m model.Model, radius float64) bool {
	for a := range m.Communities.Count() {
		for b := range a {
			if r := 2 * radius; m.F(a, a).At(r)+m.F(b, b).At(r) < 2*m.F(a, b).At(r) {
				return true
			}
		}
	}
	return false
}

// rings holds the outer radii of ranges of distance in which no function changes much. The last is +Inf.
type rings []float64

func cutRings(m model.Model, horizon float64) rings {
	// A ring is at most 2% wide, down to 10⁻⁸ of the window.
	const ratio, count = 1.02, 1000
	radii, r := []float64{horizon}, m.Window.Diameter()
	for range count {
		radii, r = append(radii, r), r/ratio
	}
	var functions []connect.Func
	for a := range m.Communities.Count() {
		for b := range a + 1 {
			functions = append(functions, m.F(a, b))
			radii = append(radii, m.F(a, b).Breaks()...)
		}
	}
	slices.Sort(radii)
	radii = slices.Compact(radii)
	var kept rings
	for k, r := range radii[:len(radii)-1] {
		changes := func(f connect.Func) bool { return f.At(r) != f.At(radii[k+1]) }
		if r == horizon || slices.ContainsFunc(functions, changes) {
			kept = append(kept, r)
		}
	}
	return append(kept, radii[len(radii)-1], math.Inf(1))
}

// middle returns a typical distance of a ring.
func (r rings) middle(ring int) float64 {
	if ring == 0 {
		return r[0] / 2
	}
	return (r[ring-1] + r[min(ring, len(r)-2)]) / 2
}

// law has two classes for each ring, its edges and its non-edges, and a last one for all non-edges of a node beyond the
// horizon.
func (r rings) law(m model.Model, horizon, lambda float64) *potts.Law {
	w, envelope := m.Window, m.Envelope()
	shares := lo.Times(m.Communities.Count(), m.Communities.Share)
	likeliest := make([][2]float64, len(r))
	for ring := range r {
		greatest, least := envelope.At(r.middle(ring))
		likeliest[ring] = [2]float64{greatest, 1 - least}
	}
	// No outcome is certain, so that a sweep can get anywhere and a graph that is not from the model has labels too.
	logRatio := func(p, best float64) float64 {
		if !(p < best) {
			return 0
		}
		return math.Log(max(p/best, crossMixing))
	}
	within := func(radius float64) float64 { return min(connect.VolumeWithin(w.D, radius), w.Volume()) }
	return potts.NewLaw(shares, func(a, b int) (classes []float64) {
		far := 0.0
		for ring, radius := range r {
			p := m.F(a, b).At(r.middle(ring))
			edge, nonEdge := logRatio(p, likeliest[ring][0]), logRatio(1-p, likeliest[ring][1])
			if radius > horizon { // every such pair is counted as a non-edge
				far += lambda * (within(radius) - within(r[ring-1])) * nonEdge
				edge -= nonEdge
			}
			classes = append(classes, edge, nonEdge)
		}
		return append(classes, far)
	})
}

func generalBytes(m model.Model, lambda float64) (float64, error) {
	nodes, k := lambda*m.Window.Volume(), float64(m.Communities.Count())
	h := newHorizon(model.Model{Window: m.Window, Functions: m.Envelope()}, lambda, nodes)
	pairs := m.MeanPairs(m.Mean(), lambda) + pairsWithin(m.Window, lambda, h.radius)
	return 1<<20 + (300+40*k)*nodes + 80*pairs, checkPairs("multiscale", pairs)
}

package distinguish

import (
	"context"
	"math"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

// term says that a pair is an edge with probability g under the null, and that its weight is (A − g)·scale.
type term struct{ g, scale float32 }

// design is the pairs that a test looks at. They depend on the locations alone, which keeps the level.
type design struct {
	rows   space.Rows
	terms  []term // in the order of rows.J, as is joined
	joined []bool
}

// A node is compared with about fewestNeighbours others, or with more while that stays within pathBudget
// paths of length two.
const (
	fewestNeighbours = 32
	pathBudget       = 2e7
)

func allowedNeighbours(nodes float64) float64 {
	return max(fewestNeighbours, math.Sqrt(pathBudget/(nodes+1)))
}

// Bytes returns about the memory that a test needs for the pairs of a sample of the model.
func Bytes(m model.Model, lambda float64) float64 {
	const perPair = 40
	d, volume := m.Window.D, m.Window.Volume()
	inRange := lambda * connect.BallVolume(d) * math.Pow(m.Functions.Mean().Extent(d, volume, 0.99), float64(d))
	return lambda * volume * (64 + 8*float64(d) + perPair*min(inRange, allowedNeighbours(lambda*volume))/2)
}

func newDesign(ctx context.Context, g model.Graph, radius float64, key random.Key, weigh func(r float64, joined bool) term) (*design, error) {
	n := g.Len()
	cloud, rank, pairs, err := nearPairs(ctx, g.Cloud, radius, key.WithText("split"))
	if err != nil {
		return nil, err
	}
	d := &design{space.ByFirst(n, pairs), make([]term, len(pairs)), make([]bool, len(pairs))}
	renamed := space.Resize(pairs, len(g.Edges))
	for k, e := range g.Edges {
		renamed[k] = space.Pair{I: min(rank[e.I], rank[e.J]), J: max(rank[e.I], rank[e.J])}
	}
	edges := space.ByFirst(n, renamed)
	lastNeighbour := make([]int32, n) // plus one
	for i := range int32(n) {
		for _, j := range edges.Of(i) {
			lastNeighbour[j] = i + 1
		}
		for k := d.rows.Start[i]; k < d.rows.Start[i+1]; k++ {
			j := d.rows.J[k]
			d.joined[k] = lastNeighbour[j] == i+1
			d.terms[k] = weigh(math.Sqrt(cloud.Distance2(int(i), int(j))), d.joined[k])
		}
	}
	return d, ctx.Err()
}

// nearPairs splits the nodes at random into as few groups as the budget allows, and returns the pairs
// within radius inside each group. They index the returned cloud, in which node i has place rank[i].
func nearPairs(ctx context.Context, c space.Cloud, radius float64, key random.Key) (space.Cloud, []int32, []space.Pair, error) {
	n, d := float64(c.Len()), c.Window.D
	allowed := allowedNeighbours(n)
	expected := 0.0
	if radius > 0 {
		expected = n * min(1, connect.BallVolume(d)*math.Pow(radius/c.Window.Side, float64(d)))
	}
	order := c.SpatialOrder()
	sorted, rank := space.Cloud{Window: c.Window, X: make([]float64, len(c.X))}, make([]int32, c.Len())
	pairs := make([]space.Pair, 0, int(0.51*n*min(expected, allowed)))
	// Points that crowd together have more neighbours than expected, and need a finer split.
	for groups := int(expected/allowed) + 1; ; groups *= 2 {
		members := make([]space.Pair, len(order))
		for place, node := range order {
			members[place] = space.Pair{I: int32(key.At(uint64(node)) % uint64(groups)), J: node}
		}
		split := space.ByFirst(groups, members)
		for place, node := range split.J {
			rank[node] = int32(place)
			copy(sorted.At(place), c.At(int(node)))
		}
		var err error
		limit := int(n * allowed)
		if pairs, err = pairsInGroups(ctx, sorted, split.Start, radius, pairs[:0], limit); len(pairs) <= limit {
			return sorted, rank, pairs, err
		}
	}
}

// pairsInGroups gives up once it has more than limit pairs.
func pairsInGroups(ctx context.Context, c space.Cloud, starts []int, radius float64, pairs []space.Pair, limit int) ([]space.Pair, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for k := 1; k < len(starts) && radius > 0; k++ {
		first := int32(starts[k-1])
		group := space.Cloud{Window: c.Window, X: c.X[starts[k-1]*c.Window.D : starts[k]*c.Window.D]}
		err := group.Pairs(ctx, radius, func(found []space.Pair, _ []float64) {
			if len(pairs) > limit {
				stop()
				return
			}
			for _, p := range found {
				pairs = append(pairs, space.Pair{I: first + p.I, J: first + p.J})
			}
		})
		if err != nil {
			return pairs, err
		}
	}
	return pairs, nil
}

// lanes is four values of one pair. Each sum below gives four statistics in one pass.
type lanes [4]float32

// statistic sums over the design, and also returns the number of steps that it took.
type statistic func(ctx context.Context, values []lanes) (sums [4]float64, steps int)

func (d *design) overPairs(_ context.Context, values []lanes) (sums [4]float64, steps int) {
	for _, v := range values {
		for lane, x := range v {
			sums[lane] += float64(x)
		}
	}
	return sums, len(values)
}

// overTriples sums the product of a triple's three values. It stops early if ctx ends.
func (d *design) overTriples(ctx context.Context, values []lanes) (sums [4]float64, steps int) {
	start, second := d.rows.Start, d.rows.J
	fromFirst := make([]lanes, len(start)) // the values of the pairs (i, ·), and 0 elsewhere
	for i := range len(start) - 1 {
		if i%1024 == 0 && ctx.Err() != nil {
			break
		}
		row, rowValues := second[start[i]:start[i+1]], values[start[i]:start[i+1]]
		for k, j := range row {
			fromFirst[j] = rowValues[k]
		}
		for k, j := range row {
			var a, b, c, e float32
			onward := values[start[j]:start[j+1]]
			for m, third := range second[start[j]:start[j+1]] {
				u, v := &fromFirst[third], &onward[m]
				a, b, c, e = a+u[0]*v[0], b+u[1]*v[1], c+u[2]*v[2], e+u[3]*v[3]
			}
			v := &rowValues[k]
			sums[0] += float64(a * v[0])
			sums[1] += float64(b * v[1])
			sums[2] += float64(c * v[2])
			sums[3] += float64(e * v[3])
			steps += len(onward)
		}
		for _, j := range row {
			fromFirst[j] = lanes{}
		}
	}
	return sums, steps
}

package ising

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

type bond struct {
	i, k int32
	j    float64
}

func build(nodes int, bonds []bond, balance Balance) *Graph {
	list := NewCouplings(nodes)
	for _, x := range bonds {
		list.Add([]space.Pair{{I: x.i, J: x.k}}, []float32{float32(x.j)})
	}
	return NewGraph(nodes, balance, 1, list)
}

func randomGraph(r *rand.Rand, nodes, bonds, groups int) *Graph {
	list := make([]bond, bonds)
	for k := range list {
		list[k] = bond{r.Int32N(int32(nodes)), r.Int32N(int32(nodes)), 0.5 * r.NormFloat64()}
	}
	balance := Balance{Strength: 0.2, Groups: groups}
	for range nodes * min(groups, 1) {
		balance.Group = append(balance.Group, r.Int32N(int32(groups)))
	}
	return build(nodes, list, balance)
}

func testSolver(t testing.TB) *solver {
	return newSolver(t.Context(), 1, 1, 1)
}

// scoreOf returns Σ J·s·s, balance included, for the spins that are the bits of c.
func scoreOf(g *Graph, c int) (score float64) {
	spin := func(i int) float64 { return float64(c>>i&1*2 - 1) }
	for i := range g.nodes {
		for _, l := range g.row(int32(i)) {
			score += float64(l.j) * spin(i) * spin(int(l.to)) / 2
		}
		for k, other := range g.charges[:min(i, len(g.charges))] {
			if own := g.charges[i]; own.group == other.group {
				score -= float64(g.repulsion*own.amount*other.amount) * spin(i) * spin(k)
			}
		}
	}
	return score
}

// checkLaw compares the correlation of every pair in independent draws with the sum over all configurations.
func checkLaw(t *testing.T, g *Graph, draw func() []uint32) {
	t.Helper()
	const draws = 400
	samples := make([][]uint32, draws)
	for k := range samples {
		samples[k] = slices.Clone(draw())
	}
	weights, total := make([]float64, 1<<g.nodes), 0.0
	for c := range weights {
		weights[c] = math.Exp(scoreOf(g, c))
		total += weights[c]
	}
	for i := range g.nodes {
		for k := range i {
			var want, got float64
			for c, weight := range weights {
				want += float64((c>>i^c>>k)&1) * weight / total
			}
			for _, spins := range samples {
				got += float64(bits.OnesCount32(spins[i]^spins[k])) / (draws * replicas)
			}
			if stderr := 0.5 / math.Sqrt(draws*replicas); math.Abs(got-want) > 4.5*stderr {
				t.Errorf("nodes %d and %d differ with probability %.4f, want %.4f", i, k, got, want)
			}
		}
	}
}

func TestSamplersHaveTheExactLaw(t *testing.T) {
	for _, groups := range []int{0, 2} {
		s, g := testSolver(t), randomGraph(random.NewKey(2).Rand(), 9, 20, groups)
		law := g.enumerate()
		checkLaw(t, g, func() []uint32 { return s.draw(law, g.nodes) })
		checkLaw(t, g, func() []uint32 {
			b := s.anneal(g, 10)
			s.sweep(b, 50)
			return b.spins
		})
	}
}

func TestSummingOutThreeNeighboursIsExact(t *testing.T) {
	r, bonds := random.NewKey(3).Rand(), []bond{{0, 1, 0.7}, {1, 2, -0.4}, {0, 2, 1.1}}
	const nodes = enumerable + 3
	for i := int32(3); i < nodes; i++ {
		for back := range int32(3) {
			bonds = append(bonds, bond{i, i - 1 - back, r.NormFloat64()})
		}
	}
	s, g := testSolver(t), build(nodes, bonds, Balance{})
	coarse, summing := s.eliminate(build(nodes, bonds, Balance{}), 3)
	if coarse.nodes != enumerable {
		t.Fatalf("%d nodes are left, want %d", coarse.nodes, enumerable)
	}
	checkLaw(t, g, func() []uint32 { return s.descend(hierarchy{[]stage{summing}, coarse}) })
}

func TestMergingKeepsDifferencesOfScore(t *testing.T) {
	r := random.NewKey(4).Rand()
	g, f := randomGraph(r, 20, 80, 1), NewForest(20)
	for range 12 {
		f.Tie(r.Int32N(20), r.Int32N(20), r.IntN(2) == 0)
	}
	place, clusters := f.Number()
	coarse := testSolver(t).merge(g, newClustering(place, clusters), slices.Repeat([]float32{1}, g.nodes))
	gap := func(c int) float64 {
		fine := 0
		for i, p := range place {
			fine |= (c>>(p>>1) ^ int(p)) & 1 << i
		}
		return scoreOf(g, fine) - scoreOf(coarse, c)
	}
	for c := range 1 << clusters {
		if math.Abs(gap(c)-gap(0)) > 1e-3 {
			t.Fatalf("configuration %b: the scores differ by %g, and by %g for 0", c, gap(c), gap(0))
		}
	}
}

func TestForestRecoversHiddenSigns(t *testing.T) {
	const nodes = 300
	r, f := random.NewKey(5).Rand(), NewForest(nodes)
	hidden := r.Perm(nodes)
	opposite := func(i, k int32) bool { return (hidden[i]^hidden[k])&1 == 1 }
	for range 10 * nodes {
		if i, k := r.Int32N(nodes), r.Int32N(nodes); !f.Tie(i, k, opposite(i, k)) {
			t.Fatalf("a true tie of %d and %d was refused", i, k)
		}
	}
	for i := range int32(nodes) {
		if root, flip := f.Find(i); root != 0 || (flip == 1) != opposite(i, 0) || f.Tie(i, 7, !opposite(i, 7)) {
			t.Fatalf("node %d has root %d and flip %d, or took a false tie", i, root, flip)
		}
	}
}

func TestAFalseConstraintIsOutvoted(t *testing.T) {
	const nodes = 40
	bonds := []bond{{0, 1, math.Inf(-1)}}
	for i := range int32(nodes) {
		for k := range i {
			bonds = append(bonds, bond{i, k, math.Inf(1)})
		}
	}
	m, err := Solve(t.Context(), build(nodes, bonds, Balance{}), make([]int8, nodes), 1, 1, 1)
	if err != nil || slices.Min(m.Signs) != slices.Max(m.Signs) || slices.Min(m.Right) < 0.99 {
		t.Errorf("got %v, %v; want equal and confident signs", m, err)
	}
}

package percolate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
	"gonum.org/v1/gonum/stat"
)

var (
	unitDisk  = hard(connect.Disk{P: 1, Radius: 1})
	noisyDisk = connect.Pair{In: connect.Disk{P: 0.8, Radius: 1}, Out: connect.Disk{P: 0.2, Radius: 1}}
)

func hard(f connect.Func) connect.Pair { return connect.Pair{In: f, Out: connect.Zero{}} }

func mustNew(t testing.TB, m model.Model, graph model.Derived) *Percolator {
	t.Helper()
	p, err := New(m, graph)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func mustCurve(t testing.TB, p *Percolator, key random.Key, lambdas ...float64) []Stats {
	t.Helper()
	stats, err := p.Curve(t.Context(), key, lambdas)
	if err != nil {
		t.Fatal(err)
	}
	return stats
}

// slowStats walks each cluster of I, laying it out along the first axis without wrapping.
func slowStats(m model.Model, s *model.Sample, lambda float64) Stats {
	g, side, face := s.Graph, m.Window.Side, FaceDistance(m, model.InfoGraph)
	stats := Stats{Nodes: g.Len()}
	if g.Len() == 0 {
		return stats
	}
	neighbours := make([][]int, g.Len())
	for _, p := range s.Info {
		neighbours[p.I] = append(neighbours[p.I], int(p.J))
		neighbours[p.J] = append(neighbours[p.J], int(p.I))
	}
	laidOut := map[int]float64{}
	largest, squares := 0, 0
	for first := range g.Len() {
		if _, seen := laidOut[first]; seen {
			continue
		}
		laidOut[first] = g.At(first)[0]
		cluster, low, high := []int{first}, side, 0.0
		for k := 0; k < len(cluster); k++ {
			i := cluster[k]
			low, high = min(low, g.At(i)[0]), max(high, g.At(i)[0])
			for _, j := range neighbours[i] {
				x := laidOut[i] + math.Remainder(g.At(j)[0]-g.At(i)[0], side)
				if known, seen := laidOut[j]; !seen {
					laidOut[j], cluster = x, append(cluster, j)
				} else if m.Window.Torus && math.Abs(known-x) > side/2 {
					stats.Crosses = true
				}
			}
		}
		stats.Crosses = stats.Crosses || !m.Window.Torus && low < face && high > side-face
		largest, squares = max(largest, len(cluster)), squares+len(cluster)*len(cluster)
	}
	stats.Degree = 2 * float64(len(s.Info)) / (lambda * m.Window.Volume())
	stats.GiantFraction = float64(largest) / float64(g.Len())
	stats.MeanClusterSize = float64(squares-largest*largest) / float64(g.Len())
	return stats
}

func TestCurveMatchesAWalkOfEachSample(t *testing.T) {
	shapes := []connect.Pair{
		unitDisk, noisyDisk,
		{In: connect.Disk{P: 1, Radius: 1}, Out: connect.Disk{P: 1, Radius: 0.5}},
		{In: connect.PowerLaw{P: 0.9, Scale: 0.5, Exponent: 4.5}, Out: connect.Gaussian{P: 0.3, Scale: 0.5}},
	}
	crossings := map[bool]int{}
	for d := 1; d <= 4; d++ {
		for _, torus := range []bool{true, false} {
			for _, functions := range shapes {
				m := model.Model{Window: space.NewWindow(d, 150, torus), Functions: functions}
				unit := m.Lambda0()
				lambdas := []float64{0, 0.002, unit, 2 * unit, 3 * unit, 4.5 * unit, 9 * unit}
				p := mustNew(t, m, model.InfoGraph)
				sampler, _ := model.NewSampler(m)
				for trial := range 6 {
					key := m.Key(1, trial)
					for i, got := range slices.Clone(mustCurve(t, p, key, lambdas...)) {
						sample, err := sampler.Draw(t.Context(), key, lambdas[i])
						if err != nil {
							t.Fatal(err)
						}
						want := slowStats(m, sample, lambdas[i])
						if alone := mustCurve(t, p, key, lambdas[i])[0]; got != want || alone != want {
							t.Fatalf("%+v at λ = %g: in a curve %+v, alone %+v, want %+v",
								m, lambdas[i], got, alone, want)
						}
						crossings[got.Crosses]++
					}
				}
			}
		}
	}
	if crossings[true] < 100 || crossings[false] < 100 {
		t.Errorf("the samples should both cross and not cross: %v", crossings)
	}
}

func TestOnlyALoopAroundTheTorusWraps(t *testing.T) {
	wraps := func(xs []float64) bool {
		lattice := make([]uint32, len(xs))
		var edges []space.Pair
		for i, x := range xs {
			lattice[i] = uint32(x / 10 * (1 << 32))
			for j, y := range xs[:i] {
				if math.Abs(math.Remainder(x-y, 10)) <= 1 {
					edges = append(edges, space.Pair{I: int32(j), J: int32(i)})
				}
			}
		}
		var f forest
		f.reset(lattice)
		join(&f, edges)
		if int(f.largest) != len(xs) {
			t.Errorf("%v: the largest cluster has %d nodes, want all", xs, f.largest)
		}
		return f.crosses()
	}
	var ring []float64
	for x := 0.1; x < 10; x += 0.5 {
		ring = append(ring, x)
	}
	if wraps([]float64{0.1, 9.9}) || wraps([]float64{0.1, 0.4, 9.6, 9.9}) || !wraps(ring) {
		t.Error("nodes across the seam should not wrap, and a ring should")
	}
}

func TestWrappingAtThePublishedThreshold(t *testing.T) {
	const lambda, want, trials = 1.436326, 0.521058290, 6000
	m := model.Model{Window: space.NewWindow(2, 1000, true), Functions: unitDisk}
	p := mustNew(t, m, model.InfoGraph)
	share := 0.0
	for trial := range trials {
		if mustCurve(t, p, m.Key(1, trial), lambda)[0].Crosses {
			share += 1.0 / trials
		}
	}
	if stderr := math.Sqrt(want * (1 - want) / trials); math.Abs(share-want) > 3*stderr {
		t.Errorf("wrapping = %.4f ± %.4f, want %.4f", share, stderr, want)
	}
}

func TestDegreeOfTheEtaGraph(t *testing.T) {
	m := model.Model{Window: space.NewWindow(2, 2000, true), Functions: noisyDisk}
	p := mustNew(t, m, model.EtaGraph)
	var degrees []float64
	for trial := range 200 {
		degrees = append(degrees, mustCurve(t, p, m.Key(1, trial), 2)[0].Degree)
	}
	mean, deviation := stat.MeanStdDev(degrees, nil)
	if want := 2 * 0.36 * math.Pi; math.Abs(mean-want) > 3.5*stat.StdErr(deviation, 200) {
		t.Errorf("degree = %.4f, want %.4f", mean, want)
	}
}

func TestEqualFunctionsLeaveEveryNodeAlone(t *testing.T) {
	shapes := []connect.Func{connect.Disk{P: 0.5, Radius: 1}, connect.Gaussian{P: 1, Scale: 1}, connect.Zero{}}
	for _, f := range shapes {
		m := model.Model{Window: space.NewWindow(2, 100, false), Functions: connect.Pair{In: f, Out: f}}
		s := mustCurve(t, mustNew(t, m, model.InfoGraph), m.Key(1, 0), 3)[0]
		if s.Degree != 0 || s.Crosses || s.GiantFraction != 1/float64(s.Nodes) {
			t.Errorf("%v: %+v", f, s)
		}
	}
}

func TestCurveRefusesAndStops(t *testing.T) {
	m := model.Model{Window: space.NewWindow(2, 100, true), Functions: unitDisk}
	p := mustNew(t, m, model.InfoGraph)
	for _, lambdas := range [][]float64{nil, {2, 1}, {-1, 1}, {math.NaN()}, {1e8}} {
		if _, err := p.Curve(t.Context(), 1, lambdas); err == nil {
			t.Errorf("%v was accepted", lambdas)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.Curve(ctx, 1, []float64{1}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled curve returned %v", err)
	}
}

func ExampleComponents() {
	roots := Components(4, []space.Pair{{I: 0, J: 2}, {I: 2, J: 3}})
	fmt.Println(roots[0] == roots[3], roots[0] == roots[1])
	// Output: true false
}

func ExamplePercolator_Curve() {
	m := model.Model{
		Window:    space.NewWindow(2, 10_000, true),
		Functions: connect.Pair{In: connect.Disk{P: 0.8, Radius: 1}, Out: connect.Disk{P: 0.2, Radius: 1}},
	}
	p, err := New(m, model.InfoGraph)
	if err != nil {
		panic(err)
	}
	lambdas := []float64{1, 3}
	curve, err := p.Curve(context.Background(), m.Key(1, 0), lambdas)
	if err != nil {
		panic(err)
	}
	for i, s := range curve {
		fmt.Printf("λ = %g: giant fraction %.1f, wraps %t\n", lambdas[i], s.GiantFraction, s.Crosses)
	}
	// Output:
	// λ = 1: giant fraction 0.0, wraps false
	// λ = 3: giant fraction 1.0, wraps true
}

func TestPortableLoopsAgreeWithTheFastest(t *testing.T) {
	const nodes, stageCount = 3000, 7
	draw := random.NewKey(1).Rand()
	x, stageOf := make([]uint32, nodes), make([]uint32, nodes)
	for node := range x {
		x[node] = uint32(uint64(node) * turn / nodes)
		stageOf[node] = draw.Uint32N(stageCount)
	}
	var fast, portable forest
	for _, f := range []*forest{&fast, &portable} {
		f.reset(x)
		f.touch(0, lowFace)
	}
	fastPages, portablePages := make([]openPage, stageCount), make([]openPage, stageCount)
	for stage := range stageCount {
		fastPages[stage].page, portablePages[stage].page = new(page), new(page)
	}
	for round := range 100 {
		edges := make([]space.Pair, round)
		for k := range edges {
			i := draw.Int32N(nodes)
			edges[k] = space.Pair{I: i, J: (i + 1 + draw.Int32N(60)) % nodes}
		}
		join(&fast, edges)
		portable.joinPortable(edges)
		if fast.pairs != portable.pairs || fast.largest != portable.largest || fast.crosses() != portable.crosses() {
			t.Fatalf("round %d: the forests differ", round)
		}
		done, _ := fill(fastPages, edges, stageOf)
		want, _ := fillPortable(portablePages, edges, stageOf)
		if done != want || !reflect.DeepEqual(fastPages, portablePages) {
			t.Fatalf("round %d: the shelves differ", round)
		}
	}
	if !fast.crosses() {
		t.Error("the edges should come to wrap")
	}
}

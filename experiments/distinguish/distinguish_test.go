package distinguish

import (
	"context"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

func disks(in, out float64) connect.Pair {
	return connect.Pair{In: connect.Disk{P: in, Radius: 1}, Out: connect.Disk{P: out, Radius: 1}}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func eachGraph(w space.Window, f connect.Pair, lambda float64, trials int, visit func(model.Graph, random.Key)) {
	m := model.Model{Window: w, Functions: f}
	sampler := must(model.NewSampler(m))
	for trial := range trials {
		visit(must(sampler.Draw(context.Background(), m.Key(7, trial), lambda)).Graph, m.Key(7, trial))
	}
}

func TestTriplesAgreesWithTheDefinition(t *testing.T) {
	ramp := connect.Table{R: []float64{0, 1.5}, P: []float64{1, 0.1}}
	f := connect.Pair{In: ramp, Out: connect.Disk{P: 0.3, Radius: 0.8}}
	for d := 1; d <= 3; d++ {
		eachGraph(space.NewWindow(d, 30, d != 2), f, 2, 2, func(g model.Graph, key random.Key) {
			joined := map[space.Pair]float64{}
			for _, e := range g.Edges {
				joined[e] = 1
			}
			pair := func(i, j int) (w, k float64) {
				in, out := f.At(math.Sqrt(g.Distance2(i, j)))
				mean, delta := (in+out)/2, (in-out)/2
				if delta == 0 {
					return 0, 0
				}
				a := joined[space.Pair{I: int32(i), J: int32(j)}]
				return (a - mean) * delta / (mean * (1 - mean)), delta * delta / (mean * (1 - mean))
			}
			var sum, variance float64
			for c := range g.Len() {
				for b := range c {
					for a := range b {
						w1, k1 := pair(a, b)
						w2, k2 := pair(a, c)
						w3, k3 := pair(b, c)
						sum, variance = sum+w1*w2*w3, variance+k1*k2*k3
					}
				}
			}
			got, want := must(Triples(t.Context(), g, f, key)).Z, sum/math.Sqrt(variance)
			if math.Abs(got-want) > 1e-4 {
				t.Errorf("d = %d: z = %g, want %g", d, got, want)
			}
		})
	}
}

func TestLevelIsKeptUnderTheNull(t *testing.T) {
	gaussian := func(p float64) connect.Func { return connect.Gaussian{P: p, Scale: 0.7} }
	for _, c := range []struct {
		name      string
		f         connect.Pair
		null      connect.Func
		n, lambda float64
		trials    int
		exact     bool // the statistic has few enough ties to use up its level
	}{
		{"few triples", disks(0.8, 0.2), connect.Disk{P: 0.5, Radius: 1}, 16, 0.5, 2000, false},
		{"many triples", disks(0.8, 0.2), connect.Disk{P: 0.5, Radius: 1}, 16, 6, 2000, true},
		{"rare edges", disks(0.1, 0), connect.Disk{P: 0.05, Radius: 1}, 9, 4, 2000, true},
		{"gaussian", connect.Pair{In: gaussian(0.9), Out: gaussian(0.1)}, gaussian(0.5), 16, 2, 2000, true},
	} {
		var z []float64
		var triples, profile float64
		null := connect.Pair{In: c.null, Out: c.null}
		eachGraph(space.NewWindow(2, c.n, true), null, c.lambda, c.trials, func(g model.Graph, key random.Key) {
			r := must(Triples(t.Context(), g, c.f, key))
			z = append(z, r.Z)
			if r.P <= 0.05 {
				triples++
			}
			if must(Profile(t.Context(), g, disks(0.9, 0.4), c.null, key)).P <= 0.05 {
				profile++
			}
		})
		trials := float64(c.trials)
		slack := 3 * math.Sqrt(0.05*0.95/trials)
		for _, rate := range []float64{triples / trials, profile / trials} {
			if rate > 0.05+slack || c.exact && rate < 0.05-1.5*slack {
				t.Errorf("%s: rejected %g and %g times in %g", c.name, triples, profile, trials)
			}
		}
		if mean := stat.Mean(z, nil); math.Abs(mean) > 4/math.Sqrt(trials) {
			t.Errorf("%s: z has mean %g", c.name, mean)
		}
	}
}

func TestPowerTendsToOneFarBelowTheThreshold(t *testing.T) {
	f := disks(0.8, 0.2)
	eachGraph(space.NewWindow(2, 20000, true), f, 0.5, 5, func(g model.Graph, key random.Key) {
		results := []Result{must(Triples(t.Context(), g, f, key))}
		for _, null := range []connect.Disk{{P: 0.55, Radius: 1}, {P: 0.45, Radius: 1}, {P: 0.5, Radius: 0.9}} {
			results = append(results, must(Profile(t.Context(), g, f, null, key)))
		}
		for i, r := range results {
			if r.P > 1e-4 {
				t.Errorf("test %d: %+v", i, r)
			}
		}
	})
}

func TestLongTailsKeepTheirPower(t *testing.T) {
	f := connect.Pair{
		In:  connect.PowerLaw{P: 0.8, Scale: 0.5, Exponent: 2.5},
		Out: connect.PowerLaw{P: 0.2, Scale: 0.5, Exponent: 2.5},
	}
	eachGraph(space.NewWindow(2, 10000, true), f, 2, 1, func(g model.Graph, key random.Key) {
		if r := must(Triples(t.Context(), g, f, key)); r.Z < 10 {
			t.Errorf("%+v", r)
		}
	})
}

func TestCrowdedPointsCostLinearlyManyPairs(t *testing.T) {
	f := disks(0.8, 0.2)
	eachGraph(space.NewWindow(2, 4, false), f, 500, 1, func(g model.Graph, key random.Key) {
		g.Window.Side = 1000 // now all points crowd into one corner
		pairs := len(must(splitNodes(t.Context(), g.Cloud, 1, key)).pairs)
		if pairs > 110*g.Len() || pairs < 25*g.Len() {
			t.Errorf("%d pairs for %d nodes", pairs, g.Len())
		}
		if r := must(Triples(t.Context(), g, f, key)); r.Z < 100 {
			t.Errorf("%+v", r)
		}
	})
}

func TestNothingToTestGivesPOne(t *testing.T) {
	for lambda, f := range map[float64]connect.Pair{0: disks(0.8, 0.2), 3: disks(0.5, 0.5)} {
		eachGraph(space.NewWindow(2, 25, true), f, lambda, 1, func(g model.Graph, key random.Key) {
			if r := must(Triples(t.Context(), g, f, key)); r.Z != 0 || r.P != 1 {
				t.Errorf("λ = %g: %+v", lambda, r)
			}
		})
	}
}

// Three points are mutually within L on a set of measure n·π²L⁴(1 − 3√3/4π), and are then a triangle
// with probability g³ + δ³.
func TestTrianglesMatchTheirFormula(t *testing.T) {
	const n, lambda, limit = 100, 5, 0.7
	var counts []float64
	eachGraph(space.NewWindow(2, n, true), disks(0.8, 0.2), lambda, 400, func(g model.Graph, _ random.Key) {
		counts = append(counts, float64(must(Triangles(t.Context(), g, limit))))
	})
	triangles := math.Pi * (math.Pi - 0.75*math.Sqrt(3)) * math.Pow(limit, 4)
	want := lambda * lambda * lambda / 6.0 * n * triangles * (0.125 + 0.027)
	if mean, sd := stat.MeanStdDev(counts, nil); math.Abs(mean-want) > 4*sd/20 {
		t.Errorf("%g triangles, want %g", mean, want)
	}
}

func ExampleTriples() {
	m := model.Model{
		Window:    space.NewWindow(2, 2500, true),
		Functions: connect.Pair{In: connect.Disk{P: 0.8, Radius: 1}, Out: connect.Disk{P: 0.2, Radius: 1}},
	}
	sampler, _ := model.NewSampler(m)
	sample, _ := sampler.Draw(context.Background(), m.Key(1, 0), 1) // too sparse for any estimator
	result, _ := Triples(context.Background(), sample.Graph, m.Functions, random.NewKey(1))
	fmt.Println("communities:", result.P < 0.001)
	// Output: communities: true
}

func BenchmarkTriples(b *testing.B) {
	for _, size := range [][2]float64{{25e3, 4}, {250e3, 4}, {100, 150}} {
		eachGraph(space.NewWindow(2, size[0], true), disks(0.8, 0.2), size[1], 1, func(g model.Graph, key random.Key) {
			b.Run(fmt.Sprintf("n=%g/lambda=%g", size[0], size[1]), func(b *testing.B) {
				for b.Loop() {
					must(Triples(b.Context(), g, disks(0.8, 0.2), key))
				}
			})
		})
	}
}

package ising

import (
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"testing"

	"github.com/geosweep/geosweep/experiments/random"
)

// newKernel returns the kernel of a graph's first part, with random spins.
func newKernel(t testing.TB, g *Graph, warmth int) *kernel {
	s := testSolver(t)
	b := s.anneal(g, 0)
	first := s.scheduleOf(g).parts[0]
	return &kernel{run: first, spins: b.spins, totals: b.totals, noise: noise(), cooling: &coolings()[warmth], state: 1}
}

// plainly is a kernel one lane at a time, in integers that cannot overflow.
func plainly(k *kernel) {
	quads := k.quads
	for at, u := range k.updates {
		k.state = k.state*multiplier + increment
		kicks := k.noise[u.table-k.cooling[u.heat]][k.state>>(64-noiseBits)*2:]
		var spins uint32
		for lane := range replicas {
			replica := lane/4 + lane%2*16 + lane/2%2*8
			sum := int(u.bias) + int(kicks[2*lane]) + 256*int(kicks[2*lane+1]) - 2*noiseOffset
			for _, q := range quads[:u.quads] {
				for n, to := range q.to {
					sum += int(q.j[n]) * int(k.spins[to]>>replica&1)
				}
			}
			up := sum >= 0
			if k.pushes != nil {
				p := k.pushes[at]
				total := &k.totals[p.group][slices.Index(replicaOfTotal[:], uint8(replica))]
				*total += flipIf(p.amount, int32(k.spins[u.node]>>replica))
				up = float32(sum)+0.5 > float32(p.gain**total)
				*total -= flipIf(p.amount, int32(count(up)))
			}
			spins |= uint32(count(up)) << replica
		}
		k.spins[u.node], quads = spins, quads[u.quads:]
	}
}

func TestEveryVersionOfTheKernelGivesTheSameBits(t *testing.T) {
	for _, groups := range []int{0, 5} {
		for _, scale := range []float32{1, 30, 1e6} {
			g := randomGraph(random.NewKey(6).Rand(), 300, 900, groups)
			links := g.parts[0].links
			for k := range links {
				links[k].j *= scale
			}
			for i := range g.charges {
				g.charges[i].amount = float32(i%7-2) / 3
			}
			for _, warmth := range []int{0, 11, warmthSteps} {
				for _, v := range versions {
					got, want := newKernel(t, g, warmth), newKernel(t, g, warmth)
					for sweep := range uint64(4) {
						got.state, want.state = sweep, sweep
						v.run(got)
						plainly(want)
					}
					if !slices.Equal(got.spins, want.spins) || !slices.Equal(got.totals, want.totals) {
						t.Errorf("%s differs with %d groups, scale %g and warmth %d", v.name, groups, scale, warmth)
					}
				}
			}
		}
	}
}

// Couplings that nearly cancel must leave the right field, however large the unit of their row.
func TestStrongRowsKeepTheirLaw(t *testing.T) {
	const field, sweeps = 0.5, 2000
	for _, strong := range []float32{0, 10, 100} {
		r := run{updates: make([]update, 0, 1), quads: make([]quad, 0, 1)}
		r.add(0, []link{{1, strong + field}, {1, -strong}}, false)
		s, b, ups := testSolver(t), &bath{spins: []uint32{0, math.MaxUint32}}, 0
		for range sweeps {
			s.perform(r, b, s.random.Uint64())
			ups += bits.OnesCount32(b.spins[0])
		}
		got, want := float64(ups)/(sweeps*replicas), (1+math.Tanh(field))/2
		if stderr := 0.5 / math.Sqrt(sweeps*replicas); math.Abs(got-want) > 4*stderr {
			t.Errorf("beside ±%g the spin is +1 with probability %.4f, want %.4f", strong, got, want)
		}
	}
}

func TestManyWeakCouplingsKeepTheirSum(t *testing.T) {
	const nodes, j = diffusedDegree + 50, -0.0053 // 5.4 units
	g := newGraph(nodes)
	p := &g.parts[0]
	p.links = slices.Repeat([]link{{0, j}}, nodes*nodes)
	for k := range p.start {
		p.start[k] = k * nodes
	}
	g.countLinks()
	r := g.newRun([]int32{1}, make([]float32, nodes))
	sum := 0.0
	for _, q := range r.quads {
		sum += float64(q.j[0]+q.j[1]+q.j[2]+q.j[3]) / (loudest >> finestOctave)
	}
	if math.Abs(sum-nodes*j) > 0.001 {
		t.Errorf("the row adds up to %.4f, want %.4f", sum, nodes*j)
	}
}

// ring returns a graph of several parts, with near couplings, a few far ones and some groups.
func ring(groups int) *Graph {
	const nodes = 5<<leastPartBits + 100
	r := random.NewKey(8).Rand()
	var bonds []bond
	for i := range int32(nodes) {
		for range 3 {
			bonds = append(bonds, bond{i, (i + r.Int32N(20)) % nodes, 0.4 + 0.5*r.NormFloat64()})
		}
		if i%50 == 0 {
			bonds = append(bonds, bond{i, r.Int32N(nodes), r.NormFloat64()})
		}
	}
	balance := Balance{Strength: 1e-4, Groups: groups}
	for i := range nodes * min(groups, 1) {
		balance.Group = append(balance.Group, int32(i*groups/nodes))
	}
	return build(nodes, bonds, balance)
}

// wideRing returns a graph whose couplings are nearly as long as its parts.
func wideRing() *Graph {
	const nodes, reach = 9<<leastPartBits + 100, 3000
	r := random.NewKey(9).Rand()
	var bonds []bond
	for i := range int32(nodes) {
		for range 2 {
			bonds = append(bonds, bond{i, (i + r.Int32N(reach)) % nodes, 0.3 * r.NormFloat64()})
		}
	}
	return build(nodes, bonds, Balance{})
}

func TestThinPartsLeaveFewNodesToOneWorker(t *testing.T) {
	_, summing := testSolver(t).eliminate(wideRing(), shrinkingDegree)
	alone, inRegions := len(summing.summed[0].updates), 0
	for _, r := range summing.summed[1:] {
		inRegions += len(r.updates)
	}
	if alone > inRegions {
		t.Errorf("%d nodes were summed out by one worker, and %d in regions", alone, inRegions)
	}
}

func TestPartsThatRunTogetherAreIndependent(t *testing.T) {
	g := ring(2)
	plan, updates := testSolver(t).scheduleOf(g), 0
	for parity := range 2 {
		writer, groupWriter := map[int32]int{}, map[int32]int{}
		for k := parity; k < len(plan.parts); k += 2 {
			updates += len(plan.parts[k].updates) + len(plan.putOff[k].updates)
			for at, u := range plan.parts[k].updates {
				group := plan.parts[k].pushes[at].group
				if other, found := groupWriter[group]; found && other != k {
					t.Fatalf("parts %d and %d both change group %d", k, other, group)
				}
				writer[u.node], groupWriter[group] = k, k
			}
		}
		for k := parity; k < len(plan.parts); k += 2 {
			for _, q := range plan.parts[k].quads {
				for _, to := range q.to {
					if other, found := writer[to]; found && other != k {
						t.Fatalf("part %d reads node %d while part %d writes it", k, to, other)
					}
				}
			}
		}
	}
	if updates != g.nodes {
		t.Errorf("a sweep makes %d updates of %d nodes", updates, g.nodes)
	}
}

func TestWorkersDoNotChangeTheResult(t *testing.T) {
	for name, graph := range map[string]func() *Graph{
		"ring":             func() *Graph { return ring(0) },
		"ring with groups": func() *Graph { return ring(20) },
		"wide ring":        wideRing,
	} {
		solve := func(workers int) Marginals {
			g := graph()
			m, err := Solve(t.Context(), g, make([]int8, g.nodes), 0.5, workers, 1)
			if err != nil {
				t.Fatal(err)
			}
			return m
		}
		if !reflect.DeepEqual(solve(1), solve(3)) {
			t.Errorf("on the %s, one worker and three disagree", name)
		}
	}
}

func BenchmarkKernel(b *testing.B) {
	const nodes = 4000
	for _, groups := range []int{0, 5} {
		g := randomGraph(random.NewKey(7).Rand(), nodes, 6.3*nodes, groups)
		for _, v := range versions {
			b.Run(fmt.Sprintf("%s/groups=%d", v.name, groups), func(b *testing.B) {
				k := newKernel(b, g, 0)
				for b.Loop() {
					v.run(k)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*nodes), "ns/node")
			})
		}
	}
}

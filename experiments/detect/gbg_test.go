package detect

import (
	"math"
	"slices"
	"testing"

	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

func TestPairLawMatchesClosedForms(t *testing.T) {
	for _, c := range []struct {
		setting
		lens func(r float64) float64 // ∫ f·f for p = 1
	}{
		{torus(noisyDisk, 1, 100, 7), func(r float64) float64 { return 2 - r }},
		{torus(noisyDisk, 2, 100, 7), func(r float64) float64 { return 2*math.Acos(r/2) - r/2*math.Sqrt(4-r*r) }},
		{torus(noisyDisk, 3, 1000, 7), func(r float64) float64 { return math.Pi * (4 + r) * (2 - r) * (2 - r) / 12 }},
		{torus(gaussians, 6, 1e8, 7), func(r float64) float64 {
			return math.Pi * math.Pi * math.Pi / 8 * math.Exp(-r*r/2)
		}},
		{torus(constants(0.8, 0.2), 2, 100, 7), func(float64) float64 { return 100 }},
	} {
		law := NewPairLaw(c.Model, c.lambda, 1.5)
		for _, r := range []float64{0, 0.1, 0.77, 1.5} {
			same, different := law.lensAt(r).same, law.lensAt(r).different
			want := c.lambda * c.lens(r)
			if math.Abs(same/(0.34*want)-1) > 0.01 || math.Abs(different/(0.16*want)-1) > 0.01 {
				t.Errorf("%+v at %g: means %.4f and %.4f, want %.4f and %.4f",
					c.setting, r, same, different, 0.34*want, 0.16*want)
			}
		}
	}
}

func TestPairLawIsClippedToABox(t *testing.T) {
	s, r := box(noisyDisk, 2, 9, 1), random.NewKey(1).Rand()
	law := NewPairLaw(s.Model, s.lambda, 1)
	for range 40 {
		x := []float64{2 * r.Float64(), 2 * r.Float64()}
		y := []float64{x[0] + 0.7*r.Float64(), x[1] + 0.7*r.Float64()}
		const steps = 150
		want := 0.0
		for k := range steps * steps {
			z := []float64{(float64(k%steps) + 0.5) * 3 / steps, (float64(k/steps) + 0.5) * 3 / steps}
			if max(s.Window.Distance2(x, z), s.Window.Distance2(y, z)) <= 1 {
				want += 0.25 * 9 / (steps * steps)
			}
		}
		if got := PairThreshold(law.Means(x, y)); math.Abs(got/want-1) > 0.1 {
			t.Errorf("the threshold for %.2f and %.2f is %.4f, want %.4f", x, y, got, want)
		}
	}
}

// slowTests returns the pairwise test for every pair, by counting.
func slowTests(in Input) func(i, k int) bool {
	g := in.Graph
	diagonal := 3 * math.Sqrt(float64(g.Window.D)) * g.Window.Side / cellsAlong(in.model())
	law := NewPairLaw(in.model(), in.Lambda, diagonal)
	joined := make([]bool, g.Len()*g.Len())
	for _, e := range g.Edges {
		joined[int(e.I)*g.Len()+int(e.J)], joined[int(e.J)*g.Len()+int(e.I)] = true, true
	}
	return func(i, k int) bool {
		common := 0.0
		for z := range g.Len() {
			if joined[i*g.Len()+z] && joined[k*g.Len()+z] {
				common++
			}
		}
		return i == k || common > PairThreshold(law.Means(g.At(i), g.At(k)))
	}
}

func TestGoodCellsMatchTheDefinition(t *testing.T) {
	for _, s := range []setting{
		torus(disks(0.9, 0.05), 2, 9, 40), box(disks(0.9, 0.05), 3, 3.375, 64), box(disks(0.9, 0.05), 1, 10, 45),
	} {
		in, _ := s.draw(t, 0)
		grid, err := NewGrid(t.Context(), in)
		if err != nil {
			t.Fatal(err)
		}
		same, line := slowTests(in), space.Window{D: 1, Side: s.Window.Side, Torus: s.Window.Torus}
		within := func(cell int, cells float64) (nodes []int) {
			for i := range in.Graph.Len() {
				gap := 0.0
				for axis, x := range in.Graph.At(i) {
					gap = max(gap, line.Distance2([]float64{x}, grid.Centres.At(cell)[axis:]))
				}
				if math.Sqrt(gap) < cells*grid.CellSide/2 {
					nodes = append(nodes, i)
				}
			}
			return nodes
		}
		for cell, good := range grid.Good {
			block := within(cell, 3)
			want := float64(len(within(cell, 1))) >= s.lambda*s.Window.Volume()/grid.TotalCells/2
			for k, a := range block {
				for _, b := range block[:k] {
					want = want && same(a, b) == (same(block[0], a) == same(block[0], b))
				}
			}
			if good != want {
				t.Fatalf("%+v: cell %d is good: %t, want %t", s, cell, good, want)
			}
		}
		if !slices.Contains(grid.Good, true) || !slices.Contains(grid.Good, false) {
			t.Errorf("%+v has only one kind of cell", s)
		}
		for i, cell := range grid.CellOf {
			if !grid.Good[cell] && (grid.Labels[i] != 1 || grid.Confidence[i] != 0.5) {
				t.Fatalf("node %d of a bad cell has label %d and confidence %g", i, grid.Labels[i], grid.Confidence[i])
			}
		}
	}
}

func TestATwistedRingHasConflicts(t *testing.T) {
	in, truth := torus(disks(1, 0), 1, 10, 100).draw(t, 0)
	for _, twisted := range []bool{false, true} {
		in.Graph = model.Graph{Cloud: in.Graph.Cloud}
		for i := range truth {
			for k := range i {
				acrossSeam := twisted && math.Abs(in.Graph.X[i]-in.Graph.X[k]) > 5
				if in.Graph.Distance2(i, k) <= 1 && (truth[i] == truth[k]) != acrossSeam {
					in.Graph.Edges = append(in.Graph.Edges, space.Pair{I: int32(k), J: int32(i)})
				}
			}
		}
		grid, err := NewGrid(t.Context(), in)
		if err != nil || (grid.Conflicts > 0) != twisted {
			t.Errorf("twisted: %t; %d conflicts, %v", twisted, grid.Conflicts, err)
		}
	}
}

func TestGoodBadGridNeedsAHighIntensity(t *testing.T) {
	for lambda, want := range map[float64]float64{20: 0.02, 150: 0.54} {
		if mean, _ := torus(noisyDisk, 2, 100, lambda).overlap(t, "gbg", 2); math.Abs(mean-want) > 0.08 {
			t.Errorf("λ = %g: overlap %.3f, want about %g", lambda, mean, want)
		}
	}
}

package model

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

func TestAMoveIsOneAlongEachAxis(t *testing.T) {
	dice := random.NewKey(1).Rand()
	for range 2000 {
		d := 1 + dice.IntN(space.MaxDim)
		c := newCells(d, dice.IntN(1+min(maxCellBits, maxBitsPerAxis*d)))
		cell, ranks := dice.Uint64N(1<<c.bits), dice.Uint64N(1<<c.bits)
		var mirror, want uint64
		for _, f := range c.fields {
			rank := int64(f.of(ranks))
			step := rank / 2
			if rank%2 == 1 {
				step = -step - 1
			}
			if dice.IntN(2) == 1 {
				mirror, step = mirror|f.mask, -step
			}
			want |= uint64(int64(f.of(cell))+step) << f.shift & f.mask
		}
		if got := c.move(cell, mirror, ranks); got != want {
			t.Fatalf("%+v: %b moves by %b, mirrored in %b, to %b, want %b", c, cell, ranks, mirror, got, want)
		}
	}
}

// farSampler has the least near radius that is allowed, so that even a small window has far pairs.
func farSampler(t *testing.T, m Model) *Sampler {
	t.Helper()
	s := mustSampler(t, m)
	for ceiling := connect.Ceiling(m.Functions.In); s.near > 0.01 && ceiling(0.9*s.near) <= maxFarChance; {
		s.near *= 0.9
	}
	return s
}

// Every cell must be at exactly one offset from a node, and be hit at least as often as its nodes are joined to it.
func TestTheEnvelopeCoversEveryFarPair(t *testing.T) {
	eachWindow(6, func(d int, torus bool) {
		for _, functions := range skipped {
			s := farSampler(t, Model{Window: space.NewWindow(d, math.Pow(5, float64(d)), torus), Functions: functions})
			g := mustDraw(t, s, 1, 60/s.model.Window.Volume()).Graph
			if s.far == nil {
				t.Fatalf("%+v has no far pairs", s.model)
			}
			for i, from := range s.far.book.homes[:3] {
				chances := chancesFrom(t, s.far.envelope, from)
				for j, to := range s.far.book.homes {
					r := math.Sqrt(g.Distance2(i, j))
					if f := functions.In.At(r); r > s.near && chances[to.cell] < f && f > 1e-37 {
						t.Fatalf("%+v: a pair with f_in = %g is hit with chance %g", s.model, f, chances[to.cell])
					}
				}
			}
		}
	})
}

// chancesFrom returns the chance that a node hits each cell, as the table's entries give it.
func chancesFrom(t *testing.T, e *envelope, from home) map[uint64]float64 {
	t.Helper()
	entries, chances := map[uint16]float64{}, map[uint64]float64{}
	for _, block := range e.table {
		entries[block]++
	}
	darts := 0.0
	for _, p := range e.atMost {
		darts += 1 - p
	}
	for i, b := range e.blocks {
		chance := -math.Expm1(-darts * entries[uint16(i)] / tableSize / b.offsets())
		if math.Abs(chance/b.chance-1) > 1e-6 {
			t.Fatalf("a block is hit with chance %g, and says %g", chance, b.chance)
		}
		for bits, n := b.free, b.offsets(); n > 0; bits, n = (bits-1)&b.free, n-1 {
			cell := e.move(from.cell, from.mirror, b.first|bits)
			if chances[cell] > 0 {
				t.Fatalf("the cell %b is at two offsets", cell)
			}
			chances[cell] = chance
		}
	}
	return chances
}

func TestTheFarTableDecidesAsTheFunctionsDo(t *testing.T) {
	eachWindow(4, func(d int, torus bool) {
		for _, functions := range skipped {
			s := farSampler(t, Model{Window: space.NewWindow(d, 700, torus), Functions: functions})
			bands, chosen := []*Band{s.Band(InfoGraph), s.Band(EtaGraph)}, 0
			check := func(found *batch) {
				for _, b := range bands {
					var want []int
					for k := range found.I {
						if r := s.distance(found, k); r > s.near && b.holds(r, found.marks[k]) {
							want = append(want, k)
						}
					}
					if got := slices.Collect(b.chosen.All()); !slices.Equal(got, want) {
						t.Fatalf("%+v: chose %v, want %v", s.model, got, want)
					}
					chosen += len(want)
				}
			}
			if s.Place(t.Context(), 1, 1.5, bands...) != nil || s.farPairs(t.Context(), bands, check) != nil || chosen == 0 {
				t.Errorf("%+v: no far pair was chosen", s.model)
			}
		}
	})
}

// Given the points, the far edges are independent coins, so their number has a known mean and variance.
func TestFarEdgesAreIndependent(t *testing.T) {
	const trials = 300
	for _, d := range []int{1, 3, 6} {
		m := Model{Window: space.NewWindow(d, math.Pow(6, float64(d)), true), Functions: skipped[1]}
		m.Functions.Out = m.Functions.In
		s := farSampler(t, m)
		scores := make([]float64, trials)
		for trial := range scores {
			g := mustDraw(t, s, m.Key(1, trial), 100/m.Window.Volume()).Graph
			var excess, variance float64
			for j := range g.Len() {
				for i := range j {
					if r := math.Sqrt(g.Distance2(i, j)); r > s.near {
						p := m.Functions.In.At(r)
						excess -= p
						variance += p * (1 - p)
					}
				}
			}
			for _, e := range g.Edges {
				excess += float64(bit(math.Sqrt(g.Distance2(int(e.I), int(e.J))) > s.near))
			}
			scores[trial] = excess / math.Sqrt(variance)
		}
		mean, variance := stat.MeanVariance(scores, nil)
		if math.Abs(mean) > 4/math.Sqrt(trials) || math.Abs(variance-1) > 4*math.Sqrt(2./trials) {
			t.Errorf("d = %d: the scores have mean %.3f and variance %.3f", d, mean, variance)
		}
	}
}

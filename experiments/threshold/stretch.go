package threshold

import (
	"fmt"
	"math"
	"slices"
)

// The excess ⟨q⁴⟩/⟨q²⟩² − 1 is 2 while an estimator guesses, and near 0 once it always works. Only the stretch of λ in
// which it falls between these two says where curves cross.
const (
	guessingExcess = 1.7
	workingExcess  = 0.003
)

// minMomentTrials is the fewest trials from which a fourth moment is taken: it rests on the few that fail.
const minMomentTrials = 20

// falling is a curve of overlaps, with the stretch in which its excess falls.
type falling struct {
	Curve
	sums     []powers
	from, to int
}

func newFalling(c Curve) falling {
	c = c.withTrials(minMomentTrials)
	// With a handful of nodes, even a guess scores well.
	first, _ := slices.BinarySearch(c.Lambdas, fewestNodes/c.Volume)
	f := falling{Curve: c.between(first, len(c.Lambdas))}
	for _, values := range f.Values {
		f.sums = append(f.sums, sumOf(values))
	}
	f.from = f.countAbove(guessingExcess)
	f.to = f.from
	if f.from < len(f.Lambdas) {
		// The errors of single nodes keep the excess at about 1/nodes, which has no part in the transition.
		f.to = max(f.countAbove(workingExcess+2/(f.Lambdas[f.from]*f.Volume)), f.from)
	}
	return f
}

// countAbove returns at how many of the first points the excess is above a level, once it is smoothed so as never to
// rise. That is the level set of an isotonic regression.
func (f falling) countAbove(excess float64) int {
	var count int
	var sum, most float64
	for k, p := range f.sums {
		sum += p.count * (straighten(p.excess()) - straighten(excess))
		if sum > most {
			count = k + 1
			most = sum
		}
	}
	return count
}

func (f falling) stretch() Curve { return f.between(f.from, f.to) }

// passes returns the neighbouring intensities between which the excess falls through a level, or 0 or +Inf.
func (f falling) passes(excess float64) (before, after float64) {
	count := f.countAbove(excess)
	after = math.Inf(1)
	if count > 0 {
		before = f.Lambdas[count-1]
	}
	if count < len(f.Lambdas) {
		after = f.Lambdas[count]
	}
	return before, after
}

// whyTooFew says why a curve has too few points in its stretch.
func (f falling) whyTooFew() *refusal {
	last := len(f.Lambdas) - 1
	cause := fmt.Sprintf("not bracketed: at n = %g, ", f.Volume)
	switch {
	case f.from >= last:
		return &refusal{
			cause + fmt.Sprintf("the estimator is still close to guessing near λ = %.4g", f.Lambdas[last]),
			"add higher values of λ",
		}
	case f.to <= 1 && f.from == 0:
		return &refusal{
			cause + fmt.Sprintf("the estimator already works near λ = %.4g", f.Lambdas[0]),
			"add lower values of λ",
		}
	}
	from, to := f.Lambdas[max(f.from-1, 0)], f.Lambdas[min(f.to, last)]
	return &refusal{
		cause + "overlap rises within a step or two of the grid",
		fmt.Sprintf("add values of λ between %.4g and %.4g", from, to),
	}
}

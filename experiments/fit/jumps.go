package fit

import (
	"cmp"
	"math"
	"slices"
)

const (
	// mostJumps is more than a config that people write has.
	mostJumps = 8
	// jumpZ is high because thousands of places are tried.
	jumpZ = 5.5
)

// jumpWidths are the widths of the windows that look for a jump, as shares of its distance.
var jumpWidths = []float64{0.01, 0.03, 0.07, 0.15, 0.3, 0.45}

// jumps returns the cells at which the share of joined pairs jumps, in order.
func (c *census) jumps() []int {
	type sighting struct {
		z                     float64
		first, from, to, last int // the outer and the inner ends of the windows
	}
	const stride = 4 // cells, which is a quarter of the narrowest window
	var seen []sighting
	for cell := 1; cell < c.end(); cell += stride {
		for _, width := range jumpWidths {
			var cuts [5]int
			for k := range cuts {
				r := c.start(cell) * (1 + width*float64(k-2))
				cuts[k] = c.cell(r * r)
			}
			if cuts[4] > c.end() {
				break
			}
			if z := c.jumpScore(cuts); z > jumpZ {
				seen = append(seen, sighting{z, cuts[0], cuts[1], cuts[3], cuts[4]})
			}
		}
	}
	slices.SortStableFunc(seen, func(a, b sighting) int { return cmp.Compare(b.z, a.z) })
	var found []int
	for _, s := range seen {
		inWindows := func(cell int) bool { return s.first <= cell && cell <= s.last }
		if len(found) == mostJumps || slices.ContainsFunc(found, inWindows) {
			continue
		}
		if cell := c.locateJump(s.from, s.to); c.isAbrupt(s.from, cell, s.to) {
			found = append(found, cell)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// jumpScore compares four windows of equal width. It returns by how many standard errors the step between the
// middle two stands out from the steps beside it, and 0 if a slope or a kink could explain it.
func (c *census) jumpScore(cuts [5]int) float64 {
	const fewest = 5 // pairs in a window, for a share that is roughly normal
	var g, variance [4]float64
	for k := range g {
		t := c.between(cuts[k], cuts[k+1])
		if t.pairs < fewest {
			return 0
		}
		g[k], variance[k] = t.share(), t.variance()
	}
	before, step, after := g[0]-g[1], g[1]-g[2], g[2]-g[3]
	if math.Abs(step) < 2*max(math.Abs(before), math.Abs(after)) {
		return 0
	}
	// The four shares enter with the weights −½, 3/2, −3/2 and ½.
	stderr := math.Sqrt(variance[0]+9*variance[1]+9*variance[2]+variance[3]) / 2
	return math.Abs(step-(before+after)/2) / stderr
}

// isAbrupt reports whether most of a step remains in windows narrowed as far as the counts allow, which it does
// not on a steep slope.
func (c *census) isAbrupt(from, at, to int) bool {
	const (
		clearly = 8    // standard errors
		most    = 0.65 // of the step; windows half as wide keep half of a slope's
	)
	step := c.between(from, at).share() - c.between(at, to).share()
	for width := 1; width < min(at-from, to-at)-1; width += 1 + width/4 {
		left, right := c.between(at-1-width, at-1), c.between(at+1, at+1+width) // the jump is inside a cell
		if min(left.pairs, right.pairs) > 0 && math.Abs(step) > clearly*math.Sqrt(left.variance()+right.variance()) {
			return (left.share()-right.share())/step > most
		}
	}
	return true
}

// locateJump returns the most likely cell at which one level gives way to another.
func (c *census) locateJump(from, to int) int {
	best, bestScore := from+1, math.Inf(-1)
	for cell := from + 1; cell < to; cell++ {
		left, right := c.between(from, cell), c.between(cell, to)
		if score := left.logLikelihood(left.share()) + right.logLikelihood(right.share()); score >= bestScore {
			best, bestScore = cell, score
		}
	}
	// Where all nearer pairs are joined, the true jump may lie inside the next cell. An edge from before it
	// must not pass for one that proves equal labels.
	if c.between(from, best).share() == 1 {
		best++
	}
	return best
}

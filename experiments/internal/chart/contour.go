package chart

import (
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/plots"
)

// contours returns the curve on which λ equals a threshold and those of its interval's ends, if the cells have such a
// curve. It also returns the threshold of each cell that has it.
func (r *Report) contours(g grid, name string) (lines []plots.Series, all []ladder.Threshold) {
	thresholds := map[*cell]ladder.Threshold{}
	for i, c := range g.cells {
		if t, found := find(r.thresholdsAt(c.site), name); found {
			thresholds[&g.cells[i]], all = t, append(all, t)
		}
	}
	trace := func(s *plots.Series, intensity func(ladder.Threshold) float64) {
		xs, ys := g.contour(func(c *cell) float64 {
			if t, has := thresholds[c]; has && !math.IsInf(c.x+c.y, 0) { // missing locations are no place to pass
				return c.lambda/intensity(t) - 1 // finite where the threshold is not
			}
			return math.NaN()
		})
		s.X, s.Y = append(s.X, xs...), append(s.Y, ys...)
	}
	curve := plots.Series{Kind: plots.Line, Group: name}
	if trace(&curve, func(t ladder.Threshold) float64 { return t.Value }); curve.X == nil {
		return nil, all
	}
	curve.Label = "λ = " + all[0].Label
	if !slices.ContainsFunc(all, ladder.Threshold.HasInterval) {
		return []plots.Series{curve}, all
	}
	ends := plots.Series{Label: "95% interval", Kind: plots.Reference, Group: name}
	trace(&ends, func(t ladder.Threshold) float64 { from, _ := t.Range(); return from })
	trace(&ends, func(t ladder.Threshold) float64 { _, to := t.Range(); return to })
	return []plots.Series{curve, ends}, all
}

// crossing is the side between two cells on which a function changes its sign.
type crossing struct{ above, below *cell }

// contour returns the lines on which f is 0, with NaN after each, by marching squares. It takes f as linear between
// neighbouring cells. f must be NaN for nil.
func (g grid) contour(f func(*cell) float64) (xs, ys []float64) {
	var crossings []crossing
	links := map[crossing][]crossing{}
	for j := range len(g.ys) - 1 {
		for i := range len(g.xs) - 1 {
			found := crossingsAround(f, g.rows[j][i], g.rows[j][i+1], g.rows[j+1][i+1], g.rows[j+1][i])
			for ; len(found) >= 2; found = found[2:] {
				crossings = append(crossings, found[0], found[1])
				links[found[0]] = append(links[found[0]], found[1])
				links[found[1]] = append(links[found[1]], found[0])
			}
		}
	}
	ends := slices.DeleteFunc(slices.Clone(crossings), func(c crossing) bool { return len(links[c]) > 1 })
	for _, start := range append(ends, crossings...) { // open lines first, and then the loops
		if len(links[start]) == 0 {
			continue
		}
		for _, c := range follow(links, start) {
			share := f(c.above) / (f(c.above) - f(c.below))
			xs = append(xs, c.above.x+share*(c.below.x-c.above.x))
			ys = append(ys, c.above.y+share*(c.below.y-c.above.y))
		}
		xs, ys = append(xs, math.NaN()), append(ys, math.NaN())
	}
	return xs, ys
}

// crossingsAround goes round the corners at which f is known, so it cuts across a corner that the sweep lacks.
func crossingsAround(f func(*cell) float64, corners ...*cell) (found []crossing) {
	corners = slices.DeleteFunc(corners, func(c *cell) bool { return math.IsNaN(f(c)) })
	if len(corners) < 3 {
		return nil
	}
	for k, a := range corners {
		if b := corners[(k+1)%len(corners)]; f(a) > 0 && f(b) <= 0 {
			found = append(found, crossing{a, b})
		} else if f(b) > 0 && f(a) <= 0 {
			found = append(found, crossing{b, a})
		}
	}
	return found
}

// follow walks from a crossing along the links, and removes those that it takes.
func follow(links map[crossing][]crossing, at crossing) []crossing {
	line := []crossing{at}
	for len(links[at]) > 0 {
		next := links[at][0]
		links[at] = links[at][1:]
		links[next] = slices.DeleteFunc(links[next], func(c crossing) bool { return c == at })
		line, at = append(line, next), next
	}
	return line
}

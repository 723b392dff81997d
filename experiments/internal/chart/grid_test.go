package chart

import (
	"fmt"
	"math"
	"testing"

	"github.com/samber/lo"
)

// gridOf places each reading at its λ and distance.
func gridOf(steps int, keep func(x, y float64) bool) grid {
	var v view
	for i := range steps + 1 {
		for j := range steps + 1 {
			if x, y := float64(i)/float64(steps), float64(j)/float64(steps); keep(x, y) {
				v = append(v, reading{site: site{lambda: x, distance: y}, value: x})
			}
		}
	}
	return lo.Must(newGrid(v, func(m reading) (x, y float64) { return m.lambda, m.distance }))
}

func TestTheCurveOfExactRecoveryIsWithinAThirdOfACell(t *testing.T) {
	const steps = 20
	excess := func(a, b float64) float64 { return 2*math.Pi*(1-math.Sqrt(a*b)-math.Sqrt((1-a)*(1-b))) - 1 }
	xs, ys := gridOf(steps, func(a, b float64) bool { return b <= a }).contour(func(c *cell) float64 {
		if c == nil {
			return math.NaN()
		}
		return excess(c.x, c.y)
	})
	last := len(xs) - 2
	if last < steps || math.Abs(ys[0]-ys[last]) < 0.69 {
		t.Fatalf("the curve is %v, %v", xs, ys)
	}
	for i := range last { // the true curve passes between two points on either side of each piece's middle
		a, b, off := (xs[i]+xs[i+1])/2, (ys[i]+ys[i+1])/2, 1.0/3/steps
		if !(excess(a-off, b+off) < 0 && excess(min(a+off, 1), max(b-off, 0)) > 0) {
			t.Errorf("the curve passes %g, %g", a, b)
		}
	}
}

func TestAContourMayCloseOnItself(t *testing.T) {
	radius := func(x, y float64) float64 { return math.Hypot(x-0.5, y-0.5) }
	xs, ys := gridOf(20, func(_, _ float64) bool { return true }).contour(func(c *cell) float64 {
		return radius(c.x, c.y) - 0.31
	})
	last := len(xs) - 2
	if last < 20 || xs[0] != xs[last] || ys[0] != ys[last] {
		t.Fatalf("the curve is %v, %v", xs, ys)
	}
	for i := range last {
		if !(math.Abs(radius(xs[i], ys[i])-0.31) < 0.003) {
			t.Errorf("the circle passes %g, %g", xs[i], ys[i])
		}
	}
}

func TestOnlyPlacesWithoutACellStayEmpty(t *testing.T) {
	g := gridOf(2, func(x, y float64) bool { return x != y })
	if got, want := fmt.Sprint(g.heat("").Values), "[[NaN 0.5 1] [0 NaN 1] [0 0.5 NaN]]"; got != want || g.staggered() {
		t.Errorf("got %s, want %s", got, want)
	}
	if !gridOf(4, func(x, y float64) bool { return x == y }).staggered() {
		t.Error("a diagonal passes for a grid")
	}
}

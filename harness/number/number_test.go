package number

import (
	"math"
	"testing"
)

func TestRound(t *testing.T) {
	for _, c := range []struct {
		x      float64
		digits int
		want   float64
	}{
		{0.30000000000000004, 15, 0.3},
		{123456, 3, 123000},
		{-0.00098765, 2, -0.00099},
		{9.996, 3, 10},
		{0, 1, 0},
		{math.Inf(-1), 4, math.Inf(-1)},
	} {
		if got := Round(c.x, c.digits); got != c.want {
			t.Errorf("Round(%v, %d) = %v, want %v", c.x, c.digits, got, c.want)
		}
	}
	if got := Round(math.NaN(), 3); !math.IsNaN(got) {
		t.Errorf("NaN became %v", got)
	}
}

func TestWilsonsEndsSolveTheScoreEquation(t *testing.T) {
	for _, share := range []float64{0, 0.05, 0.5, 1} {
		const trials = 20
		low, high := Wilson(share, trials)
		for _, end := range []float64{low, high} {
			if gap := trials*(share-end)*(share-end) - Z95*Z95*end*(1-end); math.Abs(gap) > 1e-12 {
				t.Errorf("share %g: the end %g misses by %g", share, end, gap)
			}
		}
		if !(low <= share && share <= high && low < high) {
			t.Errorf("share %g has the interval [%g, %g]", share, low, high)
		}
	}
}

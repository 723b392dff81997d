package measure

import (
	"math"
	"math/bits"
	"testing"
)

func TestChanceIsTheMeanOverlapOfAllGuesses(t *testing.T) {
	for nodes := 1; nodes <= 13; nodes++ {
		sum := 0.0
		for guess := range uint(1) << nodes {
			sum += math.Abs(float64(2*bits.OnesCount(guess) - nodes))
		}
		if want := sum / float64(nodes<<nodes); math.Abs(Chance(nodes)-want) > 1e-14 {
			t.Errorf("%d nodes: got %g, want %g", nodes, Chance(nodes), want)
		}
	}
}

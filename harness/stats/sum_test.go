package stats

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestSumsAreExactAtEveryScale(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 200 {
		var parts [2]exactSum
		want := new(big.Float).SetPrec(exactBits)
		top, spread := random.IntN(2050)-1050, random.IntN(200)+1
		for range 20 {
			x := math.Ldexp(random.NormFloat64(), top-random.IntN(spread))
			parts[random.IntN(2)].add(x)
			want.Add(want, big.NewFloat(x))
		}
		parts[0].merge(parts[1])
		if got := parts[0].total(); got.Cmp(want) != 0 {
			t.Fatalf("near 2^%d: got %.30g, want %.30g", top, got, want)
		}
	}
}

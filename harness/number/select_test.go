package number

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSelectAgreesWithSorting(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	orders := map[string]func(i, size int) int{
		"random":     func(int, int) int { return dice.Int() },
		"few values": func(int, int) int { return dice.IntN(3) },
		"equal":      func(int, int) int { return 7 },
		"falling":    func(i, _ int) int { return -i },
		"peaked":     func(i, size int) int { return min(i, size-i) },
	}
	for _, name := range []string{"random", "few values", "equal", "falling", "peaked"} {
		for range 100 {
			values := make([]float64, 1+dice.IntN(1000))
			for i := range values {
				values[i] = float64(orders[name](i, len(values)))
			}
			sorted, k := slices.Sorted(slices.Values(values)), dice.IntN(len(values))
			got := Select(values, k)
			slices.Sort(values[:k])
			slices.Sort(values[k+1:])
			if got != sorted[k] || !slices.Equal(values, sorted) {
				t.Fatalf("%s: value %d of %d is %g, want %g, with the lower ones before it",
					name, k, len(values), got, sorted[k])
			}
		}
	}
}

package number

import "slices"

// Select returns the value that sorting would put at index k. It reorders the values so that none before k is
// greater and none after it is less, in linear time on average (Hoare's method). They must not be NaN.
func Select(values []float64, k int) float64 {
	// What is left after that many rounds is sorted, so that no order of the values takes quadratic time.
	const few, mostRounds = 16, 64
	for round := 0; len(values) > few && round < mostRounds; round++ {
		if cut := partition(values); k < cut {
			values = values[:cut]
		} else {
			values, k = values[cut:], k-cut
		}
	}
	slices.Sort(values)
	return values[k]
}

// partition cuts two or more values into a lower and an upper part, neither of them empty.
func partition(values []float64) (cut int) {
	pivot := values[(len(values)-1)/2]
	for low, high := 0, len(values)-1; ; low, high = low+1, high-1 {
		for values[low] < pivot {
			low++
		}
		for values[high] > pivot {
			high--
		}
		if low >= high {
			return high + 1
		}
		values[low], values[high] = values[high], values[low]
	}
}

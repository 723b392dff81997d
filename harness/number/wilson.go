package number

import "math"

// Z95 is the 97.5% point of the standard normal law, for two-sided 95% intervals.
const Z95 = 1.959963984540054

// Wilson returns Wilson's 95% score interval for a probability that was seen as this share of some trials. It ends
// at exactly 0 or 1 if the share does. The number of trials may be an effective one, and need not be whole.
func Wilson(share, trials float64) (low, high float64) {
	return wilsonLow(share, trials), 1 - wilsonLow(1-share, trials)
}

// wilsonLow is the smaller root x of n(p − x)² = z²x(1 − x), in the form that does not cancel near 0.
func wilsonLow(p, n float64) float64 {
	const z = Z95
	return p * p / (p + z*z/(2*n) + z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n)))
}

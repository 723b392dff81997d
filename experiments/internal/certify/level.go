package certify

import "github.com/geosweep/geosweep/harness/number"

// TotalLevel bounds the sum of the levels of all attempts for one model, and so the chance of any false certificate.
const TotalLevel = 1e-4

const (
	// A new attempt gets one part in newParts of the level that is left. So the five attempts of a long search use a
	// third of the total, and each needs only 1.3 times the trials of one that had it all.
	newParts = 12
	// An attempt from another folder keeps up to one part in mergedParts. So none loses any of its level until two
	// thirds of the total are spent.
	mergedParts = 4
	// There is at least one part for every attemptsPerPart attempts so far. What is left then falls as a power of
	// their number, and never runs out.
	attemptsPerPart = 3
)

// Spending is the attempts that a model has had.
type Spending struct {
	attempts int
	levels   float64
}

// With returns the spending after one more attempt.
func (s Spending) With(level float64) Spending {
	return Spending{attempts: s.attempts + 1, levels: s.levels + level}
}

// NewLevel returns the level of the next attempt.
func (s Spending) NewLevel() float64 { return s.partOfRest(newParts) }

// MergedLevel returns what an attempt from another folder keeps of its level. That does not depend on its own trials,
// as the level of a test must not.
func (s Spending) MergedLevel(level float64) float64 { return min(level, s.partOfRest(mergedParts)) }

func (s Spending) partOfRest(parts int) float64 {
	// The margin keeps the sum below the total however it is rounded.
	const margin = 1e-12 * TotalLevel
	parts = max(parts, s.attempts/attemptsPerPart)
	return number.Round(max(TotalLevel-margin-s.levels, 0)/float64(parts), 2)
}

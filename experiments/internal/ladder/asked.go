package ladder

import "slices"

// WasAskedFor reports whether the bounds command was asked for one of the model's thresholds, and had a reason to look.
func (m Subject) WasAskedFor(t Threshold) bool {
	if m.BoundsPoints == nil || (t.Name == certifiedName && hasExactThreshold(m)) {
		return false
	}
	return t.Estimator == "" || slices.Contains(m.searched, t.Estimator)
}

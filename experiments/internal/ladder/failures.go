package ladder

import (
	"fmt"
	"math"
	"strings"

	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/harness"
)

// withFailures says of an estimator's threshold that some of its trials failed, if any did. The evidence has already
// left out each intensity at which that happened.
func (e *Evidence) withFailures(t Threshold) Threshold {
	failed := 0
	for _, f := range e.Failures {
		isRead := f.Measure == measure.Overlap.Name || f.Measure == t.Name
		if isRead && f.Metric == measure.OverlapMetric(t.Estimator) && holdsAt(t.Point, f.Point) {
			failed += f.Count
		}
	}
	if failed == 0 || t.Source == "" || math.IsInf(t.Value, 1) { // the last two rest on no trials
		return t
	}
	failures := fmt.Sprintf("%s failed in %d of its trials, and each λ with a failed trial is left out", t.Estimator, failed)
	if t.Decided() {
		t.Source = joinNotes(t.Source, failures)
		t.Note = joinNotes(strings.TrimSuffix(t.Note, t.Warning), "")
	} else {
		t.Note = failures
	}
	t.Warning = "" // its advice is for a search that ran out of time
	return t
}

// holdsAt reports whether a place is one of the windows of a threshold, whose own place may leave them open.
func holdsAt(own, place harness.Point) bool {
	if own.N == 0 {
		place.N = 0
	}
	if own.Boundary == "" {
		place.Boundary = ""
	}
	return place.Compare(own) == 0
}

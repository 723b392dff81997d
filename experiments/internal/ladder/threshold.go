package ladder

import (
	"strings"

	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/harness"
)

// The kinds of threshold.
const (
	Lower    = "lower"
	Upper    = "upper"
	Measured = "measured"
)

// Threshold is a rung of one model's ladder: a row of thresholds.csv.
type Threshold struct {
	Point  harness.Point // with n and boundary only where the value depends on them
	Name   string
	Kind   string // "lower", "upper" or "measured"
	Source string // whose it is and how it was found
	threshold.Estimate

	Label     string // for figures
	Estimator string // whose threshold it is; empty for a bound
	// Scaling or Curves is the data behind a value that the bounds command found.
	Scaling *threshold.Scaling
	Curves  []threshold.Curve
}

// InOneWindow reports whether the value holds only for the window of its Point.
func (t Threshold) InOneWindow() bool { return t.Point.Boundary != "" }

// Explanation says whose the threshold is and how it was found, or why it has no value.
func (t Threshold) Explanation() string {
	if !t.Decided() {
		return t.Note
	}
	return joinNotes(t.Source, t.Note)
}

func joinNotes(first, second string) string { return strings.Trim(first+"; "+second, "; ") }

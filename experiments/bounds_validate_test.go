//go:build validate

package experiments

import "testing"

// Propagation is optimal for the hard disk, so its onset is the percolation threshold.
func TestValidateOnsetOfPropagation(t *testing.T) {
	hardDisk := boundsSweep(t, noisyConnection, "d=2", "f_in.p=1", "f_out.p=0", "estimators=propagate")
	report := findBounds(t, hardDisk, t.TempDir(), 0.02)
	onset, half := rung(t, report, "onset_propagate"), rung(t, report, "half_propagate")
	if !holds(onset, 1.436326) || onset.Precision() > 0.04 || !(half.Value < onset.Value) || half.Point.N != 100 {
		t.Errorf("onset %+v and half %+v", onset.Estimate, half.Estimate)
	}
}

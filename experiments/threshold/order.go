package threshold

import "math"

// AtLeast returns the estimate of a threshold that theory puts at or above floor. A value below it moves up to it.
// The interval then keeps its reach above the value, since such a value shows that the error was downwards.
func (e Estimate) AtLeast(floor float64) Estimate {
	if !(e.Low < floor) || math.IsInf(floor, 1) {
		return e
	}
	if e.Value < floor {
		e.High *= floor / e.Value
		e.Value = floor
	}
	e.Low = floor
	return e
}

// InOrder returns the estimates of two thresholds of which theory puts the first at or below the second, so that
// their values and both ends of their intervals are in that order too. Reversed values move to their mean, weighted by
// precision. Estimates without a finite value stay as they are.
func InOrder(lower, upper Estimate) (Estimate, Estimate) {
	if math.IsInf(lower.Precision(), 1) || math.IsInf(upper.Precision(), 1) {
		return lower, upper
	}
	if lower.Value > upper.Value {
		lowerWidth, upperWidth := lower.High-lower.Low, upper.High-upper.Low
		lowerVariance, upperVariance := lowerWidth*lowerWidth, upperWidth*upperWidth
		share := 0.5 // of the gap, by which the upper value rises
		if lowerVariance != upperVariance {
			share = upperVariance / (lowerVariance + upperVariance)
		}
		mean := upper.Value + share*(lower.Value-upper.Value)
		// One of the two intervals may have missed, so their outer ends move along, as far as either reached.
		lower.Low = max(lower.Low*mean/lower.Value, min(lower.Low, upper.Low))
		upper.High = min(upper.High*mean/upper.Value, max(upper.High, lower.High))
		lower.Value = mean
		upper.Value = mean
	}
	upper.Low = max(upper.Low, lower.Low)
	lower.High = min(lower.High, upper.High)
	return lower, upper
}

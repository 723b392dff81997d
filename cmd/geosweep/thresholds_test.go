package main

import (
	"math"
	"testing"

	"github.com/geosweep/geosweep/experiments/threshold"
)

func TestEstimateIsPrintedWithTheIntervalThatItHas(t *testing.T) {
	for want, e := range map[string]threshold.Estimate{
		"1.586 [1.563, 1.609]":       {Value: 1.58612, Low: 1.56301, High: 1.60899},
		"3.00 [2.00, +Inf]":          {Value: 3, Low: 2, High: math.Inf(1)},
		"2.589 ":                     {Value: 2.589, Low: math.NaN(), High: math.NaN()},
		"20.1933 [19.9900, 20.1933]": {Value: 20.1933, Low: 19.99, High: 20.1933},
	} {
		if value, interval := formatEstimate(e); value+" "+interval != want {
			t.Errorf("%v is printed as %s %s, want %s", e, value, interval, want)
		}
	}
}

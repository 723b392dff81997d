//go:build validate

package experiments

import (
	"slices"
	"testing"
)

// None of these points was used to choose the weights in harness/stats.
var intervalModels = []string{brokenLine, nearPercolation, `
trials = 2000
measure = ["percolation"]
[sweep]
lambda = ["lambda0", "2*lambda0", "3*lambda0", "4*lambda0", "5*lambda0", "7*lambda0", "10*lambda0"]
d = [2, 3]
n = 250
boundary = ["torus", "box"]
[[connection]]
f_in  = { shape = "disk", p = 0.9, radius = 1.2 }
f_out = { shape = "disk", p = 0.4, radius = 0.8 }
`, `
trials = 800
measure = ["overlap"]
sweep = { lambda = [1, 1.6, 2, 2.5, 3.2], d = 2, n = 150 }
[[connection]]
f_in  = { shape = "disk", p = 0.9, radius = 1 }
f_out = { shape = "disk", p = 0.1, radius = 1 }
`, `
trials = 2000
measure = ["overlap"]
estimators = ["propagate"]
sweep = { lambda = [1.5, 2, 2.5, 3, 4], d = 2, n = 200, boundary = "box" }
[[connection]]
f_in  = { shape = "disk", radius = 1 }
f_out = { shape = "disk", radius = 0.4 }
`}

func TestValidateIntervals(t *testing.T) {
	pools := syntheticPools(200_000)
	for _, config := range intervalModels {
		pools = slices.Concat(pools, simulatedPools(t, config))
	}
	checkIntervals(t, pools, design{sweeps: 1000, trials: 30})
	checkIntervals(t, pools, design{sweeps: 500, trials: 400, precision: 0.1})
	checkIntervals(t, pools, design{sweeps: 300, trials: 400, precision: 0.02})
}

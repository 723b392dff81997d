package main

import (
	"context"
	"fmt"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/threshold"
)

// bundled times the process behind lambda1_bundled near its threshold, and the search of the bounds command.
func bundled() {
	const (
		mostPerNode = 2e-6
		mostGrowth  = 2 // of the time for a node, as the sample outgrows the caches
	)
	for _, nodes := range []float64{1e4, 1e6} {
		name := fmt.Sprintf("a node of `lambda1_bundled`, 0.8 / 0.2, among %.0f", nodes)
		against(name, bundledNode(noisyDisk, 2, 2.82, nodes), "a limit of", mostPerNode, 1).print()
	}
	for _, c := range []struct {
		name      string
		functions connect.Pair
		d         int
		lambda    float64
	}{
		{"0.8 / 0.2, d = 3", noisyDisk, 3, 1.39},
		{"Gaussians", connect.Pair{In: connect.Gaussian{P: 0.9, Scale: 1}, Out: connect.Gaussian{P: 0.3, Scale: 1}}, 2, 3.14},
		{"r⁻³", connect.Pair{In: connect.PowerLaw{P: 0.9, Scale: 1, Exponent: 3}, Out: connect.Zero{}}, 2, 0.25},
	} {
		small, large := bundledNode(c.functions, c.d, c.lambda, 1e5), bundledNode(c.functions, c.d, c.lambda, 1e6)
		against("a node among 10⁶, "+c.name, large, "among 10⁵", small, mostGrowth).print()
	}
	timeBundledBound("0.01", 40)
	timeBundledBound("0.003", 360)
}

// bundledNode returns the seconds for a node.
func bundledNode(functions connect.Pair, d int, lambda, nodes float64) float64 {
	const rounds, allNodes = 2, 1e6
	run := must(threshold.NewBundled(functions, d).NewTrial(nodes / lambda))
	return fastest(rounds, func() {
		for trial := range int(allNodes / nodes) {
			must(run(context.Background(), 1, trial, lambda))
		}
	}) / allNodes
}

// timeBundledBound times all the bounds of the noisy disk but the certified one, on one core.
func timeBundledBound(precision string, mostSeconds float64) {
	j := job{d: 2, in: 0.8, out: 0.2, lambdas: []float64{3}, measure: "percolation"}.sized(1e4, 1)
	stop := fmt.Sprintf("%.0fs", 1.05*mostSeconds) // the target is missed by then
	own := j.measureCommand("bounds", "--precision", precision, "--certify", "0", "--for", stop)
	r := against("`bounds --precision "+precision+"`, 0.8 / 0.2", own.seconds, "a limit of", mostSeconds, 1)
	r.check = "`lambda1_bundled` in " + interval(own.report, "lambda1_bundled")
	r.print()
}

package threshold

import (
	"fmt"
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/random"
	"gonum.org/v1/gonum/stat/distuv"
)

// ExponentsFromCurves returns the exponents from the curves that gave a threshold in [Percolation.FromCurves], and
// from curves of the largest cluster's share of the nodes in the same windows.
func (p *Percolation) ExponentsFromCurves(threshold Estimate, curves, shares []Curve, torus bool) Exponents {
	if !threshold.Decided() {
		return unknownExponents("the threshold has no value")
	}
	if reason := p.whyNoExponents(torus); reason != "" {
		return unknownExponents(reason)
	}
	var widths, densities []amount
	for i, c := range curves {
		events := probitCurve{c.withTrials(fewestFinished), shares[i].withTrials(fewestFinished)}
		if p.flaw(c.Volume, torus) != "" || !events.resolved() {
			continue
		}
		width, density := events.amounts()
		widths = append(widths, width)
		densities = append(densities, density)
	}
	if len(widths) < 2 {
		return unknownExponents(fmt.Sprintf("needs two large enough n with %d trials, and three values of λ "+
			"within the transition of each; or use the bounds command", fewestFinished))
	}
	// The smallest and the largest size have the most leverage against a sweep's noise.
	ends := func(all []amount) []amount { return []amount{all[0], all[len(all)-1]} }
	return Exponents{
		Nu:         fallOf(ends(widths), threshold.Value, widthFactor*p.slowness()).nu(p.d),
		BetaOverNu: fallOf(ends(densities), threshold.Value, decayFactor*p.slowness()).betaOverNu(p.d),
	}
}

// probitCurve is whether samples percolate, and their largest clusters' shares, at the same intensities. The normal
// quantile of the chance of percolating is nearly linear in ln λ.
type probitCurve struct{ events, shares Curve }

// The transition is the stretch in which the chance is within this many standard deviations of ½.
const probitReach = 1.5

func probit(sum powers) float64 {
	return distuv.UnitNormal.Quantile((sum.first + 0.5) / (sum.count + 1))
}

// resolved reports whether the grid covers the transition, and has three points within it.
func (c probitCurve) resolved() bool {
	var below, within, above int
	for _, values := range c.events.Values {
		switch z := probit(sumOf(values)); {
		case z < -probitReach:
			below++
		case z > probitReach:
			above++
		default:
			within++
		}
	}
	return below > 0 && within >= 3 && above > 0
}

// amounts returns the transition's width in ln λ, and at its middle the largest cluster's nodes per unit volume.
func (c probitCurve) amounts() (width, density amount) {
	count := len(c.events.Lambdas)
	g := group(slices.Concat(c.events.Values, c.shares.Values)...)
	width.volume = c.events.Volume
	width.read = func(stream *random.Stream) float64 {
		sums := g.total(stream)[:count]
		return math.Log(c.lambdaAt(c.placeOf(1, sums)) / c.lambdaAt(c.placeOf(-1, sums)))
	}
	density.volume = c.events.Volume
	density.read = func(stream *random.Stream) float64 {
		sums := g.total(stream)
		k, part := c.placeOf(0, sums[:count])
		before, after := sums[count+k].mean(), sums[count+k+1].mean()
		return c.lambdaAt(k, part) * (before + part*(after-before))
	}
	return width, density
}

// placeOf returns the step of the grid in which the probit last rises through z, and how far into it.
func (probitCurve) placeOf(z float64, sums []powers) (k int, part float64) {
	k = len(sums) - 2
	for k > 0 && probit(sums[k]) >= z {
		k--
	}
	before, after := probit(sums[k]), probit(sums[k+1])
	return k, min(max((z-before)/max(after-before, tiny), 0), 1)
}

func (c probitCurve) lambdaAt(k int, part float64) float64 {
	return c.events.Lambdas[k] * math.Pow(c.events.Lambdas[k+1]/c.events.Lambdas[k], part)
}

package certify

import (
	"context"
	"fmt"
	"math"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/harness/number"
)

// Nothing in this file bears on whether a certificate is sound, only on how good it is.
//
// An attempt needs a rate of bad pairs near 1 in 1,000, which is too rare to measure cheaply. But above the threshold
// the rate is about criticalRate·exp(−e^s), where the strength s is the sum of a function of λ and a multiple of the
// logarithm of the trial's work. So pilots on smaller blocks, where bad pairs are common, tell where to aim.

const (
	// criticalRate is about the rate of bad pairs at the threshold, for blocks of any size.
	criticalRate = 0.2
	// aimedRate makes the product of an attempt's trials and their work least.
	aimedRate = 0.0012
	// pilotRatio is the work of an attempt's trial over that of a pilot's.
	pilotRatio = 5
	// A stage runs batches of pilotTrials until nearBatches of them were near the aim. They hold some 20 bad pairs.
	pilotTrials = 128
	nearBatches = 8
	mostBatches = 24
	// leastEffort is the estimator's effort until pilots show that more is worth its time.
	leastEffort = 0.25
)

func rateAt(strength float64) float64 { return criticalRate * math.Exp(-math.Exp(strength)) }

func strengthAt(rate float64) float64 { return math.Log(math.Log(criticalRate / rate)) }

// aim is what a search has learnt of where attempts pass.
type aim struct {
	model Model
	// lambda is where the next pilot goes, and slope is the rise in strength with ln λ there.
	lambda, slope float64
	effort        float64
	tracking      bool // the last stage found its intensity
	// gain is the strength of an attempt less that of its pilots.
	gain    float64
	history []lesson
	// floor is an intensity below which the overlap is too low, however rare bad pairs are.
	floor float64
}

// shot is the design of an attempt, with the strength that its pilots had.
type shot struct {
	Design
	pilotStrength float64
}

type lesson struct {
	pilotStrength float64
	trials, bad   int
}

func newAim(m Model) *aim {
	const (
		// startDegree is a mean degree under η a little above the thresholds of models with exact locations.
		startDegree = 4
		// startSlope is usual for small blocks. Too low a slope only makes steps longer than they need be.
		startSlope = 3
	)
	lambda := startDegree / m.eta.IntegralTo(m.D, math.Inf(1))
	return &aim{model: m, lambda: lambda, slope: startSlope, effort: leastEffort, gain: m.usualGain()}
}

// workExponent is the rise in strength with the logarithm of the work. A bad pair needs a wall across a block, whose
// cost grows as side^(d−1).
func (m Model) workExponent() float64 { return 1 - 1/float64(m.D) }

func (m Model) usualGain() float64 { return m.workExponent() * math.Log(pilotRatio) }

// leastSide is the side below which a block's nodes are all within reach of each other, or lost in the noise. More
// intensity in less room then gains nothing.
func (m Model) leastSide() float64 { return m.bulk + m.Noise }

// firstStage returns the first stage whose pilots have room for any signal. Even where all nodes are near each other,
// they need a mean degree under η of more than 1 (Kesten and Stigum).
func (a *aim) firstStage() int {
	const leastDegree = 1.5
	m := a.model
	volume := func(radius float64) float64 { return connect.BallVolume(m.D) * math.Pow(radius, float64(m.D)) }
	meanEta := m.eta.IntegralTo(m.D, m.bulk) / volume(m.bulk)
	side := m.leastSide()
	smallest := Design{Lambda: leastDegree / meanEta / math.Pow(side, float64(m.D)), Side: side, Effort: a.effort}
	stages := math.Log(pilotRatio*m.work(smallest)/firstWork) / math.Log(growth)
	const mostStages = 100 // centuries of work
	return int(min(max(math.Ceil(stages), 0), mostStages))
}

// design rounds its numbers, so that they read well and processors agree on them.
func (a *aim) design(lambda, work float64) Design {
	lambda = number.Round(lambda, 4)
	return Design{Lambda: lambda, Side: number.Round(a.model.sideFor(lambda, a.effort, work), 3), Effort: a.effort}
}

// take runs a stage's pilots, and returns the attempt that they suggest. There is none if they found no intensity at
// which the stage's blocks are large enough.
func (a *aim) take(ctx context.Context, lab Lab, stage int) (_ shot, found bool, err error) {
	wanted := strengthAt(aimedRate) - a.gain
	expectedFall := a.model.workExponent() * math.Log(growth) // in strength, at the last stage's intensity
	last := a.lambda
	if a.tracking {
		a.lambda *= math.Exp(-expectedFall / a.slope)
	}
	found, err = a.approach(ctx, lab, stage, wanted)
	if err != nil || !found {
		a.tracking = false
		return shot{}, false, err
	}
	if a.tracking {
		a.steepen(a.slope * math.Log(last/a.lambda) / expectedFall)
	}
	a.tracking = true
	return shot{Design: a.design(max(a.lambda, a.floor), trialWork(stage)), pilotStrength: wanted}, true, nil
}

// approach moves lambda to where pilots have the wanted strength, by Newton steps that shrink as batches near it add
// up (Robbins and Monro).
func (a *aim) approach(ctx context.Context, lab Lab, stage int, wanted float64) (found bool, err error) {
	const (
		farFactor   = 4   // times the wanted rate: such a batch is far below the intensity that is sought
		longestStep = 1.2 // in strength
	)
	wantedRate, work := rateAt(wanted), trialWork(stage)/pilotRatio
	near, sawBad := 0, false
	bestLambda, bestRate := a.lambda, 2*criticalRate
	for batch := range mostBatches {
		design := a.design(a.lambda, work)
		if design.Side < a.model.leastSide() && sawBad {
			break
		}
		stream := fmt.Sprintf("pilot %d.%d", stage, batch)
		outcomes, err := lab.Run(ctx, Batch{Design: design, Stream: stream, Pilot: true}, pilotTrials)
		if err != nil {
			return false, err
		}
		rate := badRate(outcomes)
		if rate < bestRate {
			bestLambda, bestRate = a.lambda, rate
		}
		sawBad = sawBad || rate > 0
		step := min((rate/wantedRate-1)/math.Exp(wanted), longestStep)
		if sawBad && rate < farFactor*wantedRate {
			near++
		}
		a.lambda *= math.Exp(step / float64(near+1) / a.slope)
		if near == nearBatches {
			return true, nil
		}
	}
	a.lambda = bestLambda
	return false, nil
}

func badRate(outcomes []Outcome) float64 {
	bad := 0
	for _, o := range outcomes {
		if o.Bad {
			bad++
		}
	}
	return float64(bad) / float64(len(outcomes))
}

// steepen corrects the slope, given the fall in intensity over a stage as a share of the one that it predicted.
func (a *aim) steepen(share float64) {
	// The slope grows as the threshold nears, by up to growth^(1/dν) in a stage: 1.36 in the plane, where ν = 1.5.
	const trend = 1.15
	const leastShare, mostShare = 0.5, 2 // the share is noisy, so it is bounded, and only its root is used
	a.slope *= trend / math.Sqrt(min(max(share, leastShare), mostShare))
}

// learn takes in the outcome of an attempt.
func (a *aim) learn(s shot, v Verdict) {
	const (
		safeOverlap = MinOverlap + 0.04 // its test then passes as soon as that of the signs
		floorStep   = 1.03
	)
	if !v.Certified && v.Overlap < safeOverlap {
		a.floor = max(a.floor, floorStep*s.Lambda)
	}
	a.history = append(a.history, lesson{pilotStrength: s.pilotStrength, trials: v.Trials, bad: v.Bad})
	a.gain = a.likeliestGain()
}

// likeliestGain maximises the posterior of the gain, given the bad pairs of the attempts so far.
func (a *aim) likeliestGain() float64 {
	const (
		spread = 0.2  // of the prior
		memory = 0.6  // the weight of an attempt against the next: small blocks say less about large ones
		least  = 0.15 // with less gain, pilots would see too few bad pairs
		most   = 1.4  // with more, they would be too near the threshold for the formula
		step   = 0.01
	)
	best, bestScore := 0.0, math.Inf(-1)
	for gain := least; gain <= most; gain += step {
		score := 0.0
		for _, l := range a.history {
			rate := rateAt(l.pilotStrength + gain)
			score = memory*score + float64(l.bad)*math.Log(rate) - float64(l.trials)*rate
		}
		surprise := (gain - a.model.usualGain()) / spread
		score -= surprise * surprise / 2
		if score > bestScore {
			best, bestScore = gain, score
		}
	}
	return best
}

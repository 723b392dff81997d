package model

import (
	"math"

	"github.com/geosweep/geosweep/experiments/connect"
)

// The choices in this file only affect speed, but they also decide which random numbers a pair gets. So they depend
// on the model alone, never on λ, and changing them needs a new [Model.SamplerRevision].

// Rough nanoseconds to compare two nodes' lattice points, to decide a near pair, and for a far pair that is hit.
const (
	compareCost = 0.4
	decideCost  = 2
	hitCost     = 28
)

const (
	denseShare    = 0.02  // the mean f_in within a bounded range above which all pairs in that range are examined
	maxFarChance  = 0.25  // of f_in beyond the near radius; above it, darts save too few pairs
	typicalDegree = 4     // under f_in, near the thresholds
	radiusStep    = 0.95  // between the near radii that are tried
	leastRadius   = 0.125 // in spacings of the nodes; below it, no pair is near
	cellBlur      = 1.6   // about how far aiming at cells moves a pair, in spacings
)

// SamplerRevision must rise whenever the same key would give another sample of the model. It does not depend on the
// size of the window.
func (m Model) SamplerRevision() int {
	if isSparse(m.enveloped()) {
		return 2
	}
	return 1
}

// isSparse reports whether too few of the pairs in range are joined to examine them all.
func isSparse(m Model) bool {
	f, d := m.Functions.In, m.Window.D
	reach := f.Range()
	return math.IsInf(reach, 1) || connect.ProfileOf(f).IntegralTo(d, reach) < denseShare*connect.VolumeWithin(d, reach)
}

// nearRadius returns the distance up to which all pairs are examined.
func nearRadius(m Model) float64 {
	if isSparse(m) {
		return cheapestRadius(m)
	}
	return min(m.Functions.In.Range(), m.Window.Diameter())
}

// cheapestRadius moves the near radius inwards from the window's diameter, and weighs the cost of near and far pairs.
func cheapestRadius(m Model) float64 {
	w := m.Window
	d, volume := float64(w.D), w.Volume()
	ceiling := connect.Ceiling(m.Functions.In)
	spacing := math.Pow(typicalVolume(m), 1/d)
	blurredBall := func(r float64) float64 {
		return min(connect.VolumeWithin(w.D, r+cellBlur*spacing), volume)
	}

	best := w.Diameter()
	leastCost := (compareCost + decideCost) * volume
	hitsBeyond := 0.0
	for outer := w.Diameter(); outer > 0; {
		r := outer * radiusStep
		if r < leastRadius*spacing {
			r = 0
		}
		chance := ceiling(r)
		if chance > maxFarChance {
			break
		}
		inner := blurredBall(r)
		hitsBeyond += chance * (blurredBall(outer) - inner)
		compared := volume * math.Pow(3/max(math.Floor(w.Side/r), 3), d) // a cell and its neighbours
		decided := min(connect.VolumeWithin(w.D, r), volume)
		cost := compareCost*compared + decideCost*decided + hitCost*(chance*inner+hitsBeyond)
		if cost <= leastCost {
			best, leastCost = r, cost
		}
		outer = r
	}
	return best
}

// typicalVolume returns the volume for each node at the typical degree.
func typicalVolume(m Model) float64 {
	w := m.Window
	return connect.ProfileOf(m.Functions.In).IntegralTo(w.D, connect.BallRadius(w.D, w.Volume())) / typicalDegree
}

// farExtent returns a distance within which nearly all far edges lie.
func farExtent(m Model) float64 {
	const share = 0.9 // of the integral, which lies within half that distance
	w := m.Window
	return min(2*connect.ProfileOf(m.Functions.In).Extent(w.D, w.Volume(), share), w.Diameter())
}

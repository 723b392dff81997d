package connect

import (
	"math"

	"github.com/geosweep/geosweep/harness/number"
)

const (
	// maxBoundedPoints is above MaxTablePoints, as tails are followed more closely than in the even table.
	maxBoundedPoints = 4 * MaxTablePoints
	// maxBounds is about a second's work. Only a formula whose bounds stay loose, such as r >= r, takes so many.
	maxBounds = 2_000_000
	// unseenShare is the share of the integral that a stretch may hide without being searched further.
	unseenShare = 1e-12
	// maxSurveyStretches is enough to find a formula's size at every scale, also without bounds.
	maxSurveyStretches = 50_000
)

// probedDeviation stands in for a bound where there is none. A stretch is taken to be straight if it is below 0.4% of
// its distance, and no wider than the half steps of the even table.
func (f formula) probedDeviation(from, to float64) float64 {
	if to-from <= min(to/256, f.radius/(2*evenSteps)) || to < MinLength {
		return 0
	}
	return math.Inf(1)
}

// formulaSize is what the errors of a table are measured against.
type formulaSize struct {
	peak     float64
	integral float64 // as a share of the volume of the formula's ball
}

// stretch is a part of a survey.
type stretch struct {
	from, to              node
	integral, uncertainty float64
}

// survey finds a formula's size to about a tenth. It keeps halving the stretches whose integral is least certain.
func (f formula) survey() formulaSize {
	var size formulaSize
	at := func(r float64) node {
		p := f.f(r)
		if math.IsNaN(p) {
			return node{r, 0}
		}
		p = min(max(p, 0), 1)
		size.peak = max(size.peak, p)
		return node{r, p}
	}
	stretches := []stretch{f.stretch(at(0), at(f.radius))}
	for {
		integral, uncertainty := 0.0, 0.0
		for _, s := range stretches {
			integral += s.integral
			uncertainty += s.uncertainty
		}
		if uncertainty <= integral/10 || len(stretches) > maxSurveyStretches {
			// Two digits hide the last bits, in which processors differ.
			return formulaSize{number.Round(size.peak, 2), number.Round(integral, 2)}
		}
		mean := uncertainty / float64(len(stretches))
		for i, s := range stretches {
			if s.uncertainty > 0 && s.uncertainty >= mean/2 {
				middle := at((s.from.r + s.to.r) / 2)
				stretches[i] = f.stretch(s.from, middle)
				stretches = append(stretches, f.stretch(middle, s.to))
			}
		}
	}
}

func (f formula) stretch(from, to node) stretch {
	if to.r-from.r <= formulaResolution*max(to.r, MinLength) {
		return stretch{from: from, to: to}
	}
	volume := f.volume(to.r) - f.volume(from.r)
	spread := min(f.bound(from.r, to.r)+math.Abs(to.p-from.p), 1)
	return stretch{from, to, volume * (from.p + to.p) / 2, volume * spread}
}

// bound returns how far the formula can lie from its chord on [from, to].
func (f formula) bound(from, to float64) float64 {
	if f.deviation == nil {
		return f.probedDeviation(from, to)
	}
	return f.deviation(from, to)
}

// boundedTable halves [0, radius] until the formula is near each line over its whole length.
func (f formula) boundedTable(size formulaSize) (Table, error) {
	t := boundedTabulator{formula: f, size: size}
	t.maxPoints = maxBoundedPoints
	t.scale = max(f.radius*math.Pow(size.integral, 1/float64(f.d)), MinLength)
	first := t.at(0)
	t.add(first)
	t.refine(first, t.at(f.radius))
	return t.table, t.err
}

type boundedTabulator struct {
	tableBuilder
	formula
	size   formulaSize
	scale  float64 // the radius of a ball whose volume is the formula's integral
	bounds int     // taken so far
}

// narrowest returns the width to which a jump near r is located.
func (t *boundedTabulator) narrowest(r float64) float64 { return formulaResolution * max(r, t.scale) }

func (t *boundedTabulator) at(r float64) node {
	p := t.f(r)
	if math.IsNaN(p) { // 0/0 has a limit but no value
		p = t.f(r + t.narrowest(r))
	}
	// This table reads nearer to 0/0 than the even one, and there cancellation costs digits.
	return t.node(r, p, formulaTolerance)
}

// refine adds the points that (a, b] needs.
func (t *boundedTabulator) refine(a, b node) {
	if t.err != nil {
		return
	}
	// Far out, a small error is spread over a large volume, so it is measured against the integral.
	height := max(a.p, b.p, min(t.size.peak, t.size.integral/t.volume(b.r)))
	tolerance := formulaTolerance * height
	switch {
	case b.r-a.r <= t.narrowest(b.r) && math.Abs(b.p-a.p) > tolerance:
		t.add(node{a.r, b.p}) // a jump
	case t.follows(line{a, b, tolerance}, a.r, b.r):
		t.add(b)
		t.table.tolerance = max(t.table.tolerance, 2*tolerance)
	default:
		middle := t.at((a.r + b.r) / 2)
		t.refine(a, middle)
		t.refine(middle, b)
	}
}

// line is a candidate for the table.
type line struct {
	from, to  node
	tolerance float64
}

func (l line) at(r float64) float64 {
	return l.from.p + (l.to.p-l.from.p)*((r-l.from.r)/(l.to.r-l.from.r))
}

// follows reports whether the formula stays within twice the tolerance of the line on [from, to], given that it is
// within the tolerance at both ends.
func (t *boundedTabulator) follows(l line, from, to float64) bool {
	if to-from <= t.narrowest(to) || t.err != nil {
		return true
	}
	middle := t.at((from + to) / 2)
	if math.Abs(middle.p-l.at(middle.r)) > l.tolerance {
		return false
	}
	t.bounds++
	if t.bounds > maxBounds {
		t.deviation = nil
	}
	deviation := t.bound(from, to)
	unseen := min(deviation, 1) * (t.volume(to) - t.volume(from))
	if deviation <= l.tolerance || unseen <= unseenShare*t.size.integral {
		return true
	}
	return t.follows(l, from, middle.r) && t.follows(l, middle.r, to)
}

package connect

import (
	"errors"
	"fmt"
	"math"
)

// A formula is replaced by straight lines, so that it need not be evaluated for each pair. There are two tables of it.
// The even table is read at equal steps, and can miss what lies between them. The bounded table is held to bounds on
// the formula over each whole stretch, so it misses nothing. The even table is used wherever the bounded one confirms
// it, because stored trials were drawn from it.

const (
	// formulaTolerance bounds the error of the straight lines, relative to the formula's peak.
	formulaTolerance = 1e-6
	// formulaResolution is the relative width to which a jump is located: some hundreds of float64 steps.
	formulaResolution = 1e-13
	// rounding is how far outside [0, 1] arithmetic may push a value that is meant to be inside.
	rounding = 1e-12
)

// How closely the even table must agree with the bounded one.
const (
	// heightAgreement is relative to the peak. Each table may be a few tolerances off between its probes.
	heightAgreement = 20 * formulaTolerance
	// distanceAgreement is how far, relative to its distance, a jump may be displaced.
	distanceAgreement = 1e-6
	// integralAgreement is relative to the integral: a fiftieth of the default precision of a threshold.
	integralAgreement = 1e-4
	// emptyCore is the share of the integral in a ball about 0 that is too small for its heights to matter.
	emptyCore = 1e-9
)

var errNotProbability = errors.New("is not a probability: keep it from 0 to 1")

// Tabulate replaces f on [0, radius] by straight lines, within about a millionth of its peak. It reads f at steps of
// 0.4% of r or less, so it finds every feature that is wider than that. For narrower ones, give [Build] a
// [Spec.Deviation].
func Tabulate(f func(r float64) float64, radius float64) (Table, error) {
	const d = 3 // tails weigh more in more dimensions, so this serves 1 and 2 as well
	return formula{f: f, radius: radius, d: d}.tabulate()
}

// formula is a function on [0, radius], for use in d dimensions.
type formula struct {
	f         func(r float64) float64
	deviation func(from, to float64) float64 // as in [Spec]
	radius    float64
	d         int
}

func (f formula) tabulate() (Table, error) {
	even, evenErr := f.evenTable()
	if errors.Is(evenErr, errNotProbability) {
		return Table{}, evenErr
	}
	size := f.survey()
	bounded, err := f.boundedTable(size)
	if err != nil {
		return Table{}, err
	}
	if evenErr == nil && f.sameHeights(even, bounded, size) && f.sameIntegrals(even, bounded, size) {
		return even, nil
	}
	bounded.refined = true
	return bounded, nil
}

// volume returns the volume of the ball of radius r, as a share of the formula's whole ball.
func (f formula) volume(r float64) float64 {
	share := 1.0
	for range f.d {
		share *= r / f.radius
	}
	return share
}

// sameHeights reports whether the even table has the height of the bounded one in the middle of each of its lines.
func (f formula) sameHeights(even, bounded Table, size formulaSize) bool {
	slack := heightAgreement * max(size.peak, bounded.tolerance/formulaTolerance)
	for i := 1; i < len(bounded.R); i++ {
		r := (bounded.R[i-1] + bounded.R[i]) / 2
		if f.volume(r) < emptyCore*size.integral {
			continue
		}
		least, greatest := Extremes(even, r*(1-distanceAgreement), r*(1+distanceAgreement))
		if p := bounded.At(r); p < least-slack || p > greatest+slack {
			return false
		}
	}
	return true
}

// sameIntegrals reports whether the tables have the same integral over every ball, so that no faint tail differs.
func (f formula) sameIntegrals(even, bounded Table, size formulaSize) bool {
	difference := 0.0
	for _, p := range (Pair{even, bounded}).panels() {
		inEven := shell(even.At, f.d, p.from, p.to)
		inBounded := shell(bounded.At, f.d, p.from, p.to)
		difference += inEven - inBounded
		if math.Abs(difference) > integralAgreement*size.integral*BallVolume(f.d)*math.Pow(f.radius, float64(f.d)) {
			return false
		}
	}
	return true
}

// node is a distance with the formula's value there.
type node struct{ r, p float64 }

// tableBuilder reads a formula and collects its table. It keeps the first fault.
type tableBuilder struct {
	table     Table
	maxPoints int
	err       error
}

// node checks a value of the formula, which may be outside [0, 1] by the slack.
func (b *tableBuilder) node(r, p, slack float64) node {
	isProbability := p >= -slack && p <= 1+slack
	if !isProbability && b.err == nil {
		b.err = fmt.Errorf("f = %g at r = %g %w", p, r, errNotProbability)
	}
	return node{r, min(max(p, 0), 1)}
}

// add appends a point, or extends a flat stretch to it.
func (b *tableBuilder) add(n node) {
	t := &b.table
	last := len(t.P) - 1
	if last >= 1 && t.P[last] == n.p && t.P[last-1] == n.p {
		t.R[last] = n.r
		return
	}
	t.R = append(t.R, n.r)
	t.P = append(t.P, n.p)
	if len(t.R) > b.maxPoints && b.err == nil {
		b.err = fmt.Errorf("f varies too fast near r = %g to follow with %d points: "+
			"use a smoother formula or a smaller radius", n.r, b.maxPoints)
	}
}

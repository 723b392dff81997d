package connect

import "math"

// evenSteps is the number of equal steps at which the even table first reads a formula.
const evenSteps = 2048

// evenTable halves each of the equal steps until the formula is on the line at its middle.
// Its every bit must stay as it is, or the trials that were stored with it no longer match their identities.
func (f formula) evenTable() (Table, error) {
	t := evenTabulator{f: f.f, narrowest: formulaResolution * f.radius}
	t.maxPoints = MaxTablePoints + 1
	step := f.radius / evenSteps
	nodes := make([]node, evenSteps+1)
	for i := range nodes {
		nodes[i] = t.at(float64(i) * step)
		t.table.tolerance = max(t.table.tolerance, formulaTolerance*nodes[i].p)
	}
	t.add(nodes[0])
	for i := range evenSteps {
		t.refine(nodes[i], nodes[i+1])
	}
	return t.table, t.err
}

type evenTabulator struct {
	tableBuilder
	f         func(float64) float64
	narrowest float64
}

func (t *evenTabulator) at(r float64) node {
	p := t.f(r)
	if r == 0 && math.IsNaN(p) { // sin(r)/r and its kin have a limit at 0 but no value
		p = t.f(t.narrowest)
	}
	return t.node(r, p, rounding)
}

// refine adds the points that (a, b] needs.
func (t *evenTabulator) refine(a, b node) {
	if t.err != nil {
		return
	}
	middle := t.at((a.r + b.r) / 2)
	switch {
	case math.Abs(middle.p-(a.p+b.p)/2) <= t.table.tolerance:
		t.add(b)
	case b.r-a.r <= t.narrowest:
		t.add(node{a.r, b.p}) // a jump
	default:
		t.refine(a, middle)
		t.refine(middle, b)
	}
}

package ising

import "math"

// remove replaces node i by couplings between its neighbours.
func (e *eliminator) remove(i int32, r *region) {
	row := e.rows[i]
	e.states[i] = gone
	r.order = append(r.order, i)
	var squares float32
	var strongest link
	for _, l := range row {
		e.states[l.to] = max(e.states[l.to], untidy)
		squares += float32(l.j * l.j)
		if abs(l.j) > abs(strongest.j) {
			strongest = l
		}
	}
	for k, a := range row {
		for m, b := range row[:k] {
			var j float32
			if len(row) == exactDegree {
				third := 0 + 1 + 2 - k - m
				j = throughThree(a.j, b.j, row[third].j)
			} else {
				j = throughMany(a.j, b.j, max(0, squares-float32(a.j*a.j)-float32(b.j*b.j)))
			}
			if abs(j) > weakestFill || a == strongest || b == strongest {
				e.extend(a.to, link{b.to, j}, r)
				e.extend(b.to, link{a.to, j}, r)
			}
		}
	}
	if e.charges != nil && len(row) > 0 {
		e.charges[strongest.to].absorb(e.charges[i], tanh(strongest.j))
	}
}

// weakestFill keeps the graph sparse: a weaker new coupling is dropped, unless it is to the strongest neighbour.
const weakestFill = 0.02

// Summing a spin out leaves the term ln cosh Σ J_k·s_k. The next two functions give its part in s_a·s_b.

// throughThree is exact for a spin with the couplings a, b and c.
func throughThree(a, b, c float32) float32 {
	return (lnCosh(a+b+c) + lnCosh(a+b-c) - lnCosh(a-b+c) - lnCosh(a-b-c)) / 4
}

// throughMany takes the other neighbours, with the given ΣJ², as Gaussian noise. That is close to heating the pair by
// the factor √(1 + π·ΣJ²/2), and exact if there are none.
func throughMany(a, b, squares float32) float32 {
	heat := float32(math.Sqrt(float64(1 + float32(math.Pi/2*squares))))
	return heat * (lnCosh((a+b)/heat) - lnCosh((a-b)/heat)) / 2
}

// tanh is the slope of lnCosh, to within 0.001. Unlike [math.Tanh], it is the same on all processors.
func tanh(x float32) float32 {
	const step = 1.0 / 16
	x = max(-lnCoshEnd, min(x, lnCoshEnd))
	return (lnCosh(x+step) - lnCosh(x-step)) / (2 * step)
}

// lnCosh returns ln(2 cosh x).
func lnCosh(x float32) float32 {
	x = abs(x)
	if x >= lnCoshEnd {
		return x
	}
	at := int(x * lnCoshSteps)
	return lnCoshTable[at] + float32((lnCoshTable[at+1]-lnCoshTable[at])*(x*lnCoshSteps-float32(at)))
}

const (
	lnCoshEnd   = 8   // beyond it, ln(2 cosh x) is x in single precision
	lnCoshSteps = 128 // in each unit, for an error under 10⁻⁵
)

var lnCoshTable = func() (table [lnCoshEnd*lnCoshSteps + 1]float32) {
	for i := range table {
		table[i] = float32(math.Log(2 * math.Cosh(float64(i)/lnCoshSteps)))
	}
	return table
}()

package fit

import (
	"math"

	"gonum.org/v1/gonum/optimize"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/harness/number"
)

// relation is how f_out is tied to f_in, which has the same shape.
type relation int

const (
	equal        relation = iota // no communities
	proportional                 // f_out has its own height
	free                         // and its own scale and exponent
)

const powerLawShape = "powerlaw"

// family is the pairs of one smooth shape.
type family struct {
	shape    string
	relation relation
	d        int
	// unit is a typical length, which makes the search the same in any unit.
	unit float64
	// leastRatio is that of f_out to f_in at distance 0.
	leastRatio float64
}

// families returns the best member of each family.
func (e estimates) families() []candidate {
	relations := []relation{equal}
	if e.communities {
		relations = []relation{proportional, free}
	}
	_, stderr := e.meanContrast(e.all())
	contrast := cautious(1, stderr, 0)
	leastRatio := max((1-contrast)/(1+contrast), uncertainty)
	var best []candidate
	for _, shape := range []string{"gaussian", "exponential", powerLawShape} {
		for _, r := range relations {
			f := family{shape: shape, relation: r, d: e.d, unit: e.median, leastRatio: leastRatio}
			best = append(best, e.search(f))
		}
	}
	return best
}

func (e estimates) search(f family) candidate {
	const (
		mostParameters = 6
		// Per parameter: the evaluations allowed, and the steps without gain that end a search.
		evaluations, patience = 200, 8
		gain                  = 0.01 // in deviance, which is a tenth of a standard error
	)
	problem := optimize.Problem{Func: func(x []float64) float64 {
		if pair, err := f.member(x).build(f.d); err == nil {
			return e.deviance(pair)
		}
		return math.MaxFloat64
	}}
	x := make([]float64, f.member(make([]float64, mostParameters)).parameters)
	x[0] = math.Asin(math.Sqrt(min(1.5*e.bins[0].share(), 0.9))) // f_in starts midway between g and 2g
	// A restart with a small simplex frees one that has collapsed.
	for _, size := range []float64{0.3, 0.05} {
		settings := &optimize.Settings{
			FuncEvaluations: evaluations * len(x),
			Converger:       &optimize.FunctionConverge{Absolute: gain, Iterations: patience * len(x)},
		}
		// Running out of evaluations is an error, but leaves the best point.
		result, _ := optimize.Minimize(problem, x, settings, &optimize.NelderMead{SimplexSize: size})
		if result != nil {
			x = result.X
		}
	}
	c := f.member(x)
	for _, spec := range []connect.Spec{c.in, c.out} {
		for key, value := range spec.Numbers {
			spec.Numbers[key] = number.Round(value, digits)
		}
	}
	return c
}

// member maps any numbers to a pair with f_out ≤ f_in < 1.
func (f family) member(x []float64) candidate {
	// The offsets put x = 0 at a typical member, where the search starts: a scale of 3/4 of the unit, an exponent
	// of d + 2, and an f_out with a third of the height and nearly the width of f_in.
	const (
		scaleOffset, exponentOdds = -0.3, 9
		heightOffset, widthOffset = 0.6, 1.2
		highest                   = 0.999
		// The exponent exceeds d by an amount in this range. Any steeper is a disk with a blurred edge.
		flattest, steepest = 0.01, 20
	)
	var c candidate
	next := func() float64 {
		c.parameters++
		return x[c.parameters-1]
	}
	share := func(angle float64) float64 { return math.Sin(angle) * math.Sin(angle) } // reaches both 0 and 1
	p := highest * share(next())
	scale := f.unit * math.Exp(next()+scaleOffset)
	exponent := 0.0
	if f.shape == powerLawShape {
		exponent = float64(f.d) + flattest + steepest/(1+exponentOdds*math.Exp(-next()))
	}
	c.in = f.spec(p, scale, exponent)
	if f.relation != equal {
		p *= f.leastRatio + (1-f.leastRatio)*share(next()+heightOffset)
	}
	if f.relation == free {
		scale *= share(next() + widthOffset)
		if f.shape == powerLawShape {
			exponent /= share(next() + widthOffset)
		}
	}
	c.out = f.spec(p, scale, exponent)
	return c
}

func (f family) spec(p, scale, exponent float64) connect.Spec {
	numbers := map[string]float64{"p": p, "scale": scale}
	if f.shape == powerLawShape {
		numbers["exponent"] = exponent
	}
	return connect.Spec{Shape: f.shape, Numbers: numbers}
}

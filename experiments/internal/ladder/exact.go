package ladder

import (
	"maps"
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/experiments/theory"
	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/harness/config"
)

// ExactRecovery names the intensity above which every label can be found, up to one global sign.
const ExactRecovery = "exact_recovery"

// exactRung has a row for each torus in d ≥ 2 on which f_in and f_out are disks of one radius c·(ln n)^(1/d).
var exactRung = Rung{estimate: estimateExact}

func estimateExact(l Ladder, _ *Evidence) []Threshold {
	var all []Threshold
	for _, p := range l.Points {
		if p.D < 2 || p.Boundary != spec.Torus || !logarithmicDisks(p) {
			continue
		}
		all = append(all, Threshold{
			Point:  p.Place(),
			Name:   ExactRecovery,
			Kind:   Exact,
			Label:  "λ*",
			Source: "threshold of exact recovery as n → ∞, proved and in closed form",
			Estimate: threshold.Exact(theory.ExactRecovery(l.Functions(), p.D, p.N),
				"impossible below it (Abbe, Baccelli and Sankararaman) and possible above (Gaudio, Niu and Wei)"),
		})
	}
	return all
}

// logarithmicDisks reports whether the functions are disks of one radius, whose volume grows as ln n.
func logarithmicDisks(p point.Point) bool {
	in, isDisk := p.Model.Functions.In.(connect.Disk)
	if !isDisk || !p.UsesN || p.N <= 1 {
		return false
	}
	out, isDisk := p.Model.Functions.Out.(connect.Disk)
	sameRadius := isDisk && near(out.Radius, in.Radius)
	if !sameRadius && p.Model.Functions.Out.Range() > 0 {
		return false
	}
	if near(math.Pow(in.Radius, float64(p.D)), math.Log(p.N)) {
		return true
	}
	// Another multiple of ln n doubles when n is squared.
	return near(math.Pow(valueAt(p, p.In.Text["radius"], p.N*p.N)/in.Radius, float64(p.D)), 2)
}

// near allows for the rounding of a config's numbers.
func near(x, y float64) bool { return math.Abs(x/y-1) < 1e-6 }

// valueAt returns one of a point's expressions for another n, or NaN.
func valueAt(p point.Point, text string, n float64) float64 {
	numbers := map[string]float64{"d": float64(p.D), "n": n}
	for _, param := range p.Params {
		numbers[param.Name] = param.Value
	}
	expression, err := config.Compile(text, config.Variables{Numbers: slices.Collect(maps.Keys(numbers))})
	if err != nil {
		return math.NaN()
	}
	return expression.At(config.Row{Numbers: numbers})
}

package point

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/harness/config"
)

// This file tells how a point's functions change with n, by evaluating the config's expressions at n².

// evaluate returns an expression in a window of volume n, at distance r, or NaN.
func (p Resolved) evaluate(text string, n, r float64) float64 {
	numbers := map[string]float64{"d": float64(p.D), "n": n, "r": r}
	for _, param := range p.Params {
		numbers[param.Name] = param.Value
	}
	expression, err := config.Compile(text, config.Variables{Numbers: slices.Collect(maps.Keys(numbers))})
	if err != nil {
		return math.NaN()
	}
	return expression.At(config.Row{Numbers: numbers})
}

// growsBy reports whether a value is multiplied by a factor when n is squared. Its expression is empty if it has none.
func (p Resolved) growsBy(factor, value float64, text string) bool {
	later := value
	if text != "" {
		later = p.evaluate(text, p.N*p.N, math.NaN())
	}
	return later == factor*value || Near(later, factor*value)
}

// Logarithmic reports whether all lengths of the point's functions grow as (ln n)^(1/d), and nothing else changes.
func (p Resolved) Logarithmic() bool {
	for a := range p.Model.Communities.Count() {
		for b := range a + 1 {
			if f := p.Model.F(a, b); f.Range() > 0 && !p.stretches(f, p.Function(spec.PairKey(a, b))) {
				return false
			}
		}
	}
	return p.UsesN && !p.SharesUseN && p.N > 1
}

// stretches reports whether squaring n stretches a function by 2^(1/d).
func (p Resolved) stretches(f connect.Func, shape spec.Shape) bool {
	if disk, isDisk := f.(connect.Disk); isDisk && shape.Text == nil { // a plan of 0.1.0 has no expressions
		return Near(math.Pow(disk.Radius, float64(p.D)), math.Log(p.N))
	}
	stretch := math.Exp2(1 / float64(p.D))
	factor := func(key string) float64 {
		if key == "p" || key == "exponent" {
			return 1
		}
		return stretch
	}
	holds := len(f.Breaks()) > 0
	for key, value := range shape.Numbers {
		holds = holds && p.growsBy(factor(key), value, shape.Text[key])
	}
	for key, values := range shape.Lists {
		texts := append(strings.Split(shape.Text[key], spec.ItemSeparator), make([]string, len(values))...)
		for i, value := range values {
			holds = holds && p.growsBy(factor(key), value, texts[i])
		}
	}
	if shape.Formula != "" {
		const probes = 16
		for i := range probes {
			r := f.Range() * (float64(i) + math.Sqrt2/2) / probes // at no round share, where a jump might be
			now, later := p.evaluate(shape.Text["f"], p.N, r), p.evaluate(shape.Text["f"], p.N*p.N, stretch*r)
			holds = holds && (now == later || Near(now, later))
		}
	}
	return holds
}

// Near allows for the rounding of a config's numbers.
func Near(x, y float64) bool { return math.Abs(x/y-1) < 1e-6 }

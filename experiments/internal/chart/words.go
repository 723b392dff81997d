package chart

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/plots"
)

// describe names the view's place on those of the axes where it has just one.
func (v view) describe(axes []axis) []string {
	var words []string
	for _, a := range axes {
		switch c := a.of(v[0].site); {
		case v.varies(a) || c == nowhere:
		case a == noiseAxis && math.IsInf(c.number, 1):
			words = append(words, "no locations")
		case c.isNumber():
			words = append(words, a.symbol+" = "+v[0].number(a))
		default:
			words = append(words, c.word)
		}
	}
	return words
}

// plainName keeps, in letters and digits, what tells two settings apart.
var plainName = strings.NewReplacer(
	" = ", "", "λ/λ₀", "lambda-over-lambda0-", "λ", "lambda", "σ", "noise",
	"×10", "e", "−", "minus", "⁻", "minus",
	"⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")

// fileName joins the name of a kind of figure to the words of its setting.
func fileName(kind string, words []string) string {
	return plots.FileName(plainName.Replace(kind + " " + strings.Join(words, " ")))
}

// join joins the parts that are not empty.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// subtitle gives all that the view's sites have in common.
func (v view) subtitle() string {
	axes := v.axes()
	if v.varies(lambdaAxis) {
		axes = append(axes, relativeAxis)
	}
	return join("; ", join(", ", v.describe(axes)...), functions(v))
}

// Setting describes a point at one intensity, with its connection functions.
func Setting(p point.Resolved, lambda float64) string {
	s := new(Report).siteAt(&p, &p.Point)
	s.lambda = lambda
	return view{{site: s}}.subtitle()
}

// noiseNote explains σ, if the view has noisy locations.
func noiseNote(v view) string {
	if slices.ContainsFunc(v.values(noiseAxis), func(sigma float64) bool { return sigma > 0 && !math.IsInf(sigma, 1) }) {
		return "σ is the standard deviation of the error in each coordinate."
	}
	return ""
}

// trials says how many trials the means have.
func trials(v view) string {
	var counts []int
	for _, r := range v {
		if r.mean != nil {
			counts = append(counts, r.mean.Trials)
		}
	}
	switch {
	case counts == nil:
		return ""
	case slices.Max(counts) == 1:
		return "1 trial"
	case slices.Min(counts) == slices.Max(counts):
		return fmt.Sprint(counts[0], " trials")
	}
	return fmt.Sprint(slices.Min(counts), " to ", slices.Max(counts), " trials")
}

// functions gives the connection functions of each of the view's connections, if they are few.
func functions(v view) string {
	const mostConnections = 4
	connections := v.split(connectionAxis)
	if len(connections) > mostConnections {
		return ""
	}
	var texts []string
	for _, c := range connections {
		in := shapeText(c, func(p *point.Resolved) spec.Shape { return p.In })
		out := shapeText(c, func(p *point.Resolved) spec.Shape { return p.Out })
		texts = append(texts, join(", ", communitiesText(c), ownFunctions(c)+"fᵢₙ = "+in+", fₒᵤₜ = "+out))
	}
	if len(slices.Compact(slices.Clone(texts))) == 1 {
		return texts[0]
	}
	for i, c := range connections {
		texts[i] = c[0].place.Connection + ": " + texts[i]
	}
	return strings.Join(texts, "; ")
}

// communitiesText gives the number or the sizes of the view's communities, unless they are two equal ones.
func communitiesText(v view) string {
	switch shares := v[0].point.Shares; {
	case slices.ContainsFunc(v, func(m reading) bool { return !slices.Equal(m.point.Shares, shares) }):
		return "the communities vary"
	case shares == nil:
		return ""
	case slices.Min(shares) < slices.Max(shares):
		return "shares = " + listText(shares)
	default:
		return fmt.Sprint(len(shares), " equal communities")
	}
}

var subscripts = strings.NewReplacer("f_", "f", "_", ",",
	"0", "₀", "1", "₁", "2", "₂", "3", "₃", "4", "₄", "5", "₅", "6", "₆", "7", "₇", "8", "₈", "9", "₉")

// ownFunctions gives the functions of single pairs of communities, if they are few.
func ownFunctions(v view) string {
	const mostFunctions = 4
	own := map[string]string{}
	for _, m := range v {
		for key := range m.point.F {
			if own[key] == "" { // this one has the config's words for it, which the first may lack
				shapeOf := func(p *point.Resolved) spec.Shape { return p.Function(key) }
				own[key] = subscripts.Replace(key) + " = " + shapeText(append(view{m}, v...), shapeOf) + ", "
			}
		}
	}
	switch {
	case len(own) == 0:
		return ""
	case len(own) > mostFunctions:
		return fmt.Sprint(len(own), " pairs of communities with their own functions, otherwise ")
	}
	return strings.Join(slices.Sorted(maps.Values(own)), "") + "otherwise "
}

// shapeText writes a function of the view's points as the config gave it, such as "disk(p = b, radius = 1)".
func shapeText(v view, shapeOf func(*point.Resolved) spec.Shape) string {
	shape := shapeOf(v[0].point)
	var parts []string
	if shape.Formula != "" {
		parts = append(parts, formulaText(shape))
	}
	for _, key := range append(slices.Sorted(maps.Keys(shape.Numbers)), slices.Sorted(maps.Keys(shape.Lists))...) {
		differs := func(m reading) bool {
			other := shapeOf(m.point)
			return other.Numbers[key] != shape.Numbers[key] || !slices.Equal(other.Lists[key], shape.Lists[key])
		}
		switch {
		case shape.Text[key] != "":
			parts = append(parts, key+" = "+abridged(shape.Text[key]))
		case slices.ContainsFunc(v, differs):
			parts = append(parts, key+" varies")
		case shape.Lists[key] != nil:
			parts = append(parts, key+" = "+listText(shape.Lists[key]))
		default:
			parts = append(parts, key+" = "+setting(shape.Numbers[key]))
		}
	}
	if parts == nil {
		return shape.Name
	}
	return shape.Name + "(" + strings.Join(parts, ", ") + ")"
}

// formulaText is the formula as it was typed or, in a folder that does not have that, as it was resolved.
func formulaText(shape spec.Shape) string {
	for key, text := range shape.Text {
		if _, isNumber := shape.Numbers[key]; !isNumber {
			return abridged(text)
		}
	}
	return abridged(shape.Formula)
}

func listText(values []float64) string {
	var numbers []string
	for _, value := range values {
		numbers = append(numbers, setting(value))
	}
	return "[" + abridged(strings.Join(numbers, ", ")) + "]"
}

// abridged takes the middle out of a text that would fill a line.
func abridged(text string) string {
	const kept = 50 // characters at each end
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) <= 2*kept {
		return string(runes)
	}
	return string(runes[:kept]) + " … " + string(runes[len(runes)-kept:])
}

// omitted says how many things a limit leaves to be shown, if it leaves any out.
func omitted(count, limit int, things, file string) string {
	if count <= limit {
		return ""
	}
	return fmt.Sprintf("%d of %d %s are shown; %s has all.", limit, count, things, file)
}

package plots

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"
)

var galleryDir = flag.String("gallery", "", "keep the test figures in this folder, to look at them")

func sigmoid(label string, steepness float64) Series {
	s := Series{Label: label}
	for x := 0.5; x <= 5; x += 0.25 {
		y := 1 / (1 + math.Exp(-steepness*(x-3)))
		s.Add(x, y, y-0.2*y*(1-y), y+0.2*y*(1-y))
	}
	return s
}

func transition() Figure {
	const bar = "95% interval"
	return Figure{
		Title:    "Overlap against intensity",
		Subtitle: "noisy-disk, d = 2, torus; fᵢₙ − fₒᵤₜ ∈ ℝ, 10⁻³",
		Note:     "Bands are 95% intervals.",
		Panels: []Panel{{
			X: Axis{Label: "intensity λ"},
			Y: Axis{Label: "overlap", Max: 1},
			Series: []Series{
				sigmoid("n = 250", 2), sigmoid("n = 1000", 4), sigmoid("n = 4000", 8),
				{Label: "chance", Kind: Reference, X: []float64{0.5, 5}, Y: []float64{0.04, 0.04}},
			},
			Marks: []Mark{
				{Label: "λ₀", X: 0.53052},
				{Label: "λ₁", X: 1.8631, Low: 1.6, High: 2.3, IntervalLabel: bar},
				{Label: "λ₁ (SDPI)", X: 2.2045, Low: 2.15, High: 2.25, IntervalLabel: bar},
				{Label: "λ₂", X: 52.1},
			},
			Regions: []Region{
				{"impossible", 0, 2.15, Vermilion}, {"open", 2.15, 52.1, White}, {"solvable", 52.1, math.Inf(1), Green},
			},
		}},
	}
}

// randomScene joins the nodes that are near along the two axes of the page.
func randomScene(d, n int) *Scene {
	rng := rand.New(rand.NewPCG(1, 2))
	s := &Scene{Dim: d, Side: 10, Torus: true, MaxNodes: 400, Depth: 1}
	for range d * n {
		s.X = append(s.X, 10*rng.Float64())
	}
	s.Nodes = []Nodes{{Label: "+1", Ink: Blue}, {Label: "−1", Ink: Vermilion}}
	s.Links = []Links{{Label: "edge", Ink: Grey}}
	s.Cells = []Cells{{"cell", Green, 2, []float64{4, 4, 4}[:d]}}
	for i := range int32(n) {
		s.Nodes[i%2].Members = append(s.Nodes[i%2].Members, i)
		for j := range i {
			if s.location(i).distance(s.location(j)) < 0.7 {
				s.Links[0].Pairs = append(s.Links[0].Pairs, Pair{j, i})
			}
		}
	}
	return s
}

const hostileText = `$\lambda_1$ <b>&amp; =1+1 ../x (a,"b"`

// awkward holds the data that break plotting libraries.
func awkward() Figure {
	nan, inf := math.NaN(), math.Inf(1)
	log := Axis{Label: "log axis", Log: true}
	line := func(x, y []float64) []Series { return []Series{{Label: "series", X: x, Y: y}} }
	gaps := line([]float64{1, 2, 3, 4, 5, nan}, []float64{1, 2, nan, inf, -inf, 3})
	lone := Series{Label: "series"}
	lone.Add(2, 0.5, 0.4, 0.7)
	return Figure{Title: hostileText + " 中 😀\x00", Panels: []Panel{
		{Title: "one point", X: log, Y: log, Series: []Series{lone}},
		{Title: "zeros", X: log, Y: log, Series: line([]float64{0, 1, 2, 3}, []float64{0, 0, 0, 0})},
		{Title: "constant", X: log, Y: log, Series: line([]float64{1.1, 1.2, 1.3}, []float64{7, 7, 7})},
		{Title: "gaps", X: Axis{Min: nan}, Series: gaps},
		{Title: "wide", X: log, Series: line([]float64{1e-9, 1, 1e12}, []float64{-1e7, 0, 3e7})},
		{Title: "nearly zero", Y: log, Series: line([]float64{1, 2, 3, 4}, []float64{0.8, 0.1, 0.003, 1e-18})},
		{Title: "empty", Marks: []Mark{{Label: "λ₁", X: inf}, {Label: "none", X: nan}}},
	}}
}

// gallery holds a figure of each kind.
func gallery() map[string]Figure {
	var twelve []Series
	for i := range 12 {
		s := sigmoid(fmt.Sprintf("d = %d, n = %d", i/3, 100<<(i%3)), 0.5+float64(i*i)/12)
		s.Kind, s.Group, s.Variant = ErrorBars, fmt.Sprint(i/3), fmt.Sprint(i%3)
		twelve = append(twelve, s)
	}
	heat := &Heat{Label: "overlap", X: []float64{1, 2, 3, 4, 5}, Y: []float64{0.1, 0.2, 0.4}, Max: 1}
	heat.Values = [][]float64{{0, 0.3, 0.8, 0.9, 1}, {0, 0.1, 0.5, 0.8, 0.9}, {0, 0, math.NaN(), 0.2, 0.6}}
	bound := Series{Label: "bound", Kind: ErrorBars, Horizontal: true}
	bound.Add(1.5, 0.1, 1.2, 1.9)
	bound.Add(3.8, 0.2, 3.5, 4.6)
	bound.Add(7, 0.4, 5, 9)
	bins := []float64{0, 1, 2, 3}
	column := transition()
	column.Title, column.Subtitle, column.Note = "", "", ""
	column.Width, column.Height = 85*Millimetre, 65*Millimetre
	return map[string]Figure{
		"transition": transition(),
		"column":     column,
		"twelve":     {Width: 85 * Millimetre, Panels: []Panel{{Series: twelve}}},
		"awkward":    awkward(),
		"kinds": {Panels: []Panel{
			{Series: []Series{
				{Label: "counts", Kind: Points, X: bins, Y: []float64{0.3, 0.4, 0.2, 0.1}},
				{Label: "law", Kind: Reference, Group: "counts", X: bins, Y: []float64{0.33, 0.37, 0.2, 0.07}},
			}},
			{X: Axis{Label: "λ"}, Y: Axis{Label: "b"}, Heat: heat, Series: []Series{bound}},
		}},
		"scenes": {Panels: []Panel{
			{Scene: randomScene(1, 40)}, {Scene: randomScene(2, 300)},
			{Scene: randomScene(2, 900)}, {Scene: randomScene(3, 1500)},
		}},
	}
}

func TestEveryFigureSavesInEveryFormat(t *testing.T) {
	dir := *galleryDir
	if dir == "" {
		dir = t.TempDir()
	}
	for name, f := range gallery() {
		if err := f.Save(filepath.Join(dir, name), "png", "svg", "pdf"); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

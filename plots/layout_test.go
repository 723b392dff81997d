package plots

import (
	"fmt"
	"image"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func mustLayOut(t testing.TB, f Figure) *drawing {
	t.Helper()
	d, err := f.layOut()
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func (b box) overlaps(c box) bool {
	return min(b.right, c.right)-max(b.left, c.left) > 0.01 && min(b.bottom, c.bottom)-max(b.top, c.top) > 0.01
}

// box is one em high, around the middle of a digit.
func (t placedText) box() box {
	from, to := t.start(), t.start()+t.face.width(t.text)
	above, below := (middleHeight+0.5)*t.face.size, (0.5-middleHeight)*t.face.size
	x, y := t.anchor.x, t.anchor.y
	if t.upright {
		return box{x - above, y - to, x + below, y - from}
	}
	return box{x + from, y - above, x + to, y + below}
}

func (d *drawing) drawsIn(b box) bool {
	var within drawing
	for _, s := range d.shapes {
		for _, line := range s.lines {
			within.strokeWithin(b, s.pen, line)
		}
	}
	return within.shapes != nil
}

func (d *drawing) says(text string) bool {
	var lines []string
	for _, placed := range d.texts {
		lines = append(lines, placed.text)
	}
	return strings.Contains(strings.Join(lines, " "), text)
}

func TestTextIsLegibleAndClearOfDataAndOfOtherText(t *testing.T) {
	figures := gallery()
	long := strings.Repeat("a very long name ", 12)
	figures["long"] = Figure{Title: long, Panels: slices.Repeat([]Panel{{
		Title:  long,
		X:      Axis{Label: long},
		Y:      Axis{Label: long[:60], Ticks: []Tick{{0.5, long}}},
		Series: []Series{sigmoid(long, 1), sigmoid(strings.Repeat("x", 300), 2)},
		Marks:  slices.Repeat([]Mark{{Label: "crowded", X: 5}}, 9),
	}}, 2)}
	wordy := Panel{Y: Axis{Label: long + long}, Series: []Series{sigmoid("", 1)}}
	figures["wordy"] = Figure{Panels: []Panel{wordy, wordy, wordy}}
	for _, width := range []float64{45, 60, 120, 300} {
		f := transition()
		f.Width = width * Millimetre
		figures[fmt.Sprint(width, " mm")] = f
	}
	for name, f := range figures {
		d := mustLayOut(t, f)
		page := box{0, 0, d.width, d.height}
		for i, p := range d.texts {
			b := p.box()
			if p.face.size < 7 || !page.holds(point{b.left, b.top}) || !page.holds(point{b.right, b.bottom}) {
				t.Errorf("%s: %q is too small, or leaves the page", name, p.text)
			}
			if d.drawsIn(box{b.left + 0.2, b.top + 0.2, b.right - 0.2, b.bottom - 0.2}) {
				t.Errorf("%s: %q covers data", name, p.text)
			}
			for _, q := range d.texts[:i] {
				if b.overlaps(q.box()) {
					t.Errorf("%s: %q covers %q", name, p.text, q.text)
				}
			}
		}
		for _, s := range d.shapes {
			if slices.ContainsFunc(slices.Concat(s.lines...), func(p point) bool { return !page.holds(p) }) {
				t.Errorf("%s: a shape leaves the page", name)
			}
		}
	}
}

func TestPageHasTheSizeAskedForOrIsRefused(t *testing.T) {
	f := transition()
	for height := 70.0; height < 200; height += 7 {
		f.Width, f.Height = 85*Millimetre, height*Millimetre
		if d := mustLayOut(t, f); d.width != f.Width || d.height != f.Height {
			t.Errorf("%g mm: the page is %g by %g", height, d.width, d.height)
		}
	}
	for _, size := range []point{{20, 0}, {85, 30}, {-1, 0}, {1e6, 0}, {85, math.NaN()}} {
		f.Width, f.Height = size.x*Millimetre, size.y*Millimetre
		if _, err := f.layOut(); err == nil {
			t.Errorf("%v mm was accepted", size)
		}
	}
}

func TestEveryAxisHasLabelledTicks(t *testing.T) {
	for _, values := range [][]float64{
		nil, {0}, {2}, {-3}, {7, 7}, {1.1, 1.3}, {2.1, 19}, {0, 1}, {1e-300, 1e300}, {1, 1 + 1e-9},
		{math.NaN(), math.Inf(1)}, {-1e308, 1e308},
	} {
		for _, log := range []bool{false, true} {
			labels := map[string]int{}
			for _, tick := range yTicks(newScale(Axis{Log: log, Min: math.NaN()}, values, 0.025), 150) {
				labels[tick.Label]++
			}
			delete(labels, "")
			for label, count := range labels {
				if count > 1 || label == "−0" {
					t.Errorf("%v, log %v: label %q, %d times", values, log, label, count)
				}
			}
			if len(labels) < 2 {
				t.Errorf("%v, log %v: labels %v", values, log, labels)
			}
		}
	}
}

func TestRoundingErrorDoesNotStretchALogAxis(t *testing.T) {
	s := Series{X: []float64{1, 2, 3}, Y: []float64{1, 0.01, 3e-17}}
	c := newChart(Panel{Y: Axis{Log: true}, Series: []Series{s}}, 200)
	if decades := c.y.to - c.y.from; decades > 2.2 {
		t.Errorf("the axis spans %g decades", decades)
	}
}

func TestCurvesLookDistinct(t *testing.T) {
	var chosen styles
	var all []style
	for i := range 35 {
		s := chosen.of(Series{Label: fmt.Sprint(i)})
		for j, other := range all {
			partlyAlike := slices.Equal(s.marker, other.marker) || slices.Equal(s.pen.dashes, other.pen.dashes)
			if s.pen.colour == other.pen.colour && partlyAlike {
				t.Errorf("curves %d and %d look alike", i, j)
			}
		}
		all = append(all, s)
	}
}

func TestWhatCannotBeDrawnIsNamed(t *testing.T) {
	figures := gallery()
	for name, texts := range map[string][]string{
		"transition": {"λ₁ = 1.86", "Off the axis: λ₂ = 52.1", "impossible", "95% interval"},
		"awkward":    {"λ₁ = ∞", "infinite", "beyond the axis", "log axis.", hostileText, "[U+4E2D] [U+1F600][U+0000]"},
		"scenes":     {"400 of 900 nodes", "Slab"},
	} {
		d := mustLayOut(t, figures[name])
		for _, text := range texts {
			if !d.says(text) {
				t.Errorf("%s does not say %q", name, text)
			}
		}
		if d.says("solvable") {
			t.Errorf("%s names a region that is off the axis", name)
		}
	}
	quiet := transition()
	quiet.OmitRemarks = true
	remarks, _ := quiet.Remarks()
	if mustLayOut(t, quiet).says("Off the axis") || !slices.Equal(remarks, []string{"Off the axis: λ₂ = 52.1."}) {
		t.Errorf("the remarks are on the page, or are %q", remarks)
	}
}

func TestNoCharacterIsDropped(t *testing.T) {
	seen := map[string]rune{}
	for _, r := range "λη∈ℝ∫√≤∞−⟨⟩₀₁₂" + scripts {
		page := image.NewAlpha(image.Rect(0, 0, 80, 80))
		placedText{text: string(r), face: titleFace, anchor: point{3, 13}}.paint(page)
		outline := string(page.Pix)
		if other, repeated := seen[outline]; repeated || slices.Max(page.Pix) == 0 {
			t.Errorf("%q is blank or looks like %q", r, other)
		}
		seen[outline] = r
	}
}

func TestLinksTakeTheShortWayOnATorus(t *testing.T) {
	s := Scene{Dim: 2, Side: 10, Torus: true, X: []float64{0.5, 3, 9.5, 4}}
	want := [][2]point{{{0.5, 3}, {-0.5, 4}}, {{9.5, 4}, {10.5, 3}}}
	if got := s.segments(Pair{0, 1}); !reflect.DeepEqual(got, want) {
		t.Errorf("torus: %v", got)
	}
	s.Torus = false
	if got := s.segments(Pair{0, 1}); len(got) != 1 {
		t.Errorf("box: %v", got)
	}
}

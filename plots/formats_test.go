package plots

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func mustEncode(t *testing.T, f Figure, format string) []byte {
	t.Helper()
	files, err := f.Encode(format)
	if err != nil {
		t.Fatal(err)
	}
	return files[0]
}

// labelled has Greek, scripts and markup in each kind of text.
func labelled() (Figure, []string) {
	f := transition()
	f.Title = hostileText
	f.Panels[0].Y.Label = "P(η ≥ λ₁)"
	return f, []string{hostileText, "P(η ≥ λ₁)", "intensity λ", "fᵢₙ − fₒᵤₜ ∈ ℝ, 10⁻³", "n = 4000", "λ₁ (SDPI)"}
}

func TestSameFigureGivesSameBytes(t *testing.T) {
	for format := range encoders {
		if !bytes.Equal(mustEncode(t, transition(), format), mustEncode(t, transition(), format)) {
			t.Errorf("%s differs", format)
		}
	}
	if bytes.Count(mustEncode(t, transition(), "pdf"), []byte("D:19700101000000")) != 2 {
		t.Error("the PDF depends on the clock")
	}
}

func TestPDFHasRealTextInEmbeddedFonts(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("needs poppler-utils")
	}
	f, labels := labelled()
	path := filepath.Join(t.TempDir(), "figure.pdf")
	if err := os.WriteFile(path, mustEncode(t, f, "pdf"), 0o666); err != nil {
		t.Fatal(err)
	}
	text, err := exec.Command("pdftotext", path, "-").CombinedOutput()
	for _, label := range labels {
		if err != nil || !bytes.Contains(text, []byte(label)) || bytes.Contains(text, []byte("Error")) {
			t.Fatalf("pdftotext does not return %q: %v\n%s", label, err, text)
		}
	}
	fonts, err := exec.Command("pdffonts", path).Output()
	const subset = `(?m)^[A-Z]{6}\+(LiberationSans|DejaVuSans) +CID TrueType +Identity-H +yes +yes +yes`
	embedded := regexp.MustCompile(subset).FindAll(fonts, -1)
	if err != nil || len(embedded) != 2 || bytes.Count(fonts, []byte("\n")) != 4 {
		t.Errorf("want two embedded fonts: %v\n%s", err, fonts)
	}
}

func TestPDFFontsAreTaggedByTheirText(t *testing.T) {
	name := regexp.MustCompile(`/FontName /[A-Z]{6}\+LiberationSans\n`)
	other, _ := labelled()
	first, second := mustEncode(t, transition(), "pdf"), mustEncode(t, other, "pdf")
	a, b := name.Find(first), name.Find(second)
	if a == nil || bytes.Equal(a, b) || bytes.Contains(first, []byte("/utf8")) {
		t.Errorf("the fonts are %q and %q", a, b)
	}
	offset := bytes.LastIndex(first, []byte("\nxref\n")) + 1
	if !bytes.Contains(first, fmt.Appendf(nil, "startxref\n%d\n", offset)) {
		t.Error("the names have moved the table of offsets")
	}
}

func TestSVGHasEditableText(t *testing.T) {
	f, labels := labelled()
	decoder := xml.NewDecoder(bytes.NewReader(mustEncode(t, f, "svg")))
	var text strings.Builder
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if characters, isText := token.(xml.CharData); isText {
			text.Write(characters)
		}
	}
	for _, label := range labels {
		if !strings.Contains(text.String(), label) {
			t.Errorf("the SVG does not say %q", label)
		}
	}
}

func TestPNGHasPrintResolutionAndExactColours(t *testing.T) {
	d := &drawing{width: Inch, height: Inch}
	d.fill(inks[Blue], box{0, 0, 36, 72}.outline())
	d.fill(color.NRGBA{A: 51}, box{0, 0, 72, 36}.outline())
	d.segment(pen{inks[Green], 2, []float64{6, 6}}, point{48, 60}, point{72, 60})
	encoded, err := d.png()
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(encoded))
	if err != nil || img.Bounds().Dx() != 300 {
		t.Fatalf("an inch is not 300 pixels: %v", err)
	}
	for at, want := range map[[2]int]color.NRGBA{
		{75, 225}: inks[Blue], {75, 75}: {0, 91, 142, 255}, {225, 75}: {204, 204, 204, 255},
		{212, 250}: inks[Green], {237, 250}: white, {262, 250}: inks[Green], {212, 256}: white,
	} {
		if got := color.NRGBAModel.Convert(img.At(at[0], at[1])); got != want {
			t.Errorf("pixel %v is %v, want %v", at, got, want)
		}
	}
}

func TestPaletteLooksLikeFullColour(t *testing.T) {
	const most = 40 // of 255 in each channel, for the rare colours where two edges cross
	d := mustLayOut(t, gallery()["column"])
	want := d.rasterise()
	got := paletted(want)
	for y := range want.Rect.Dy() {
		for x := range want.Rect.Dx() {
			if squaredGap(want.RGBAAt(x, y), got.At(x, y).(color.RGBA)) > 3*most*most {
				t.Fatalf("pixel %d, %d is %v, want %v", x, y, got.At(x, y), want.At(x, y))
			}
		}
	}
}

func BenchmarkPNG(b *testing.B) {
	d := mustLayOut(b, transition())
	b.Run("paletted", func(b *testing.B) {
		for b.Loop() {
			file, _ := d.png()
			b.ReportMetric(float64(len(file))/1000, "kB")
		}
	})
	b.Run("RGBA", func(b *testing.B) {
		for b.Loop() {
			var file bytes.Buffer
			_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, d.rasterise())
			b.ReportMetric(float64(file.Len())/1000, "kB")
		}
	})
}

func TestFailedSaveKeepsTheOldFile(t *testing.T) {
	stem := filepath.Join(t.TempDir(), "figure")
	if err := os.WriteFile(stem+".png", []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	for i, err := range []error{
		Figure{}.Save(stem),
		transition().Save(stem, "png", "gif"),
		Figure{Panels: []Panel{{Series: []Series{{X: []float64{1}}}}}}.Save(stem),
		Figure{Panels: []Panel{{Heat: &Heat{X: []float64{1}, Y: []float64{1}}}}}.Save(stem),
		Figure{Panels: []Panel{{Scene: &Scene{}}}}.Save(stem),
	} {
		if err == nil {
			t.Errorf("bad figure %d was accepted", i)
		}
	}
	files, _ := os.ReadDir(filepath.Dir(stem))
	if kept, _ := os.ReadFile(stem + ".png"); string(kept) != "old" || len(files) != 1 {
		t.Errorf("the folder has %d files, and the figure is %q", len(files), kept)
	}
}

func TestLongFileNamesStayDistinct(t *testing.T) {
	long := strings.Repeat("длинный ", 40)
	if a, b := FileName(long, "q1"), FileName(long, "q2"); a == b || len(a) > 120 {
		t.Errorf("%q and %q", a, b)
	}
}

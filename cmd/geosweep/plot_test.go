package main

import (
	"encoding/xml"
	"io/fs"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// filesIn returns the contents of each file under a folder.
func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = readFile(t, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// pdfPage is what pdftotext -bbox says of a page, in points.
type pdfPage struct {
	Width float64   `xml:"width,attr"`
	Words []pdfWord `xml:"word"`
}

type pdfWord struct {
	Text   string  `xml:",chardata"`
	Left   float64 `xml:"xMin,attr"`
	Top    float64 `xml:"yMin,attr"`
	Right  float64 `xml:"xMax,attr"`
	Bottom float64 `xml:"yMax,attr"`
}

func (w pdfWord) overlaps(v pdfWord) bool {
	const rounding = 0.1
	return min(w.Right, v.Right)-max(w.Left, v.Left) > rounding && min(w.Bottom, v.Bottom)-max(w.Top, v.Top) > rounding
}

func TestOneCommandGivesAColumnWidePDF(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("needs poppler-utils")
	}
	dir, figure := t.TempDir(), filepath.Join(t.TempDir(), "overlap.pdf")
	common := []string{"../../docs/gallery/overlay.toml", "--out", dir, "--format", "none", "--set", "f_out.p=0"}
	geosweep(t, slices.Concat([]string{"run"}, common,
		[]string{"--set", "n=27", "--set", "trials=2", "--set", "estimators=propagate", "--set", "lambda=[1,2,4]"})...)
	geosweep(t, slices.Concat([]string{"bounds"}, common, []string{"--precision", "0.3", "--certify", "0"})...)
	before := filesIn(t, dir)
	caption := geosweep(t, "plot", dir, "--y", "overlap_propagate", "--x", "lambda/lambda1", "--mark", "lambda1",
		"--ylabel", "overlap ⟨q⟩", "--width", "8.5cm", "--out", figure)
	geosweep(t, "table", dir, "--format", "latex")
	if !maps.Equal(before, filesIn(t, dir)) {
		t.Error("plot or table changed the folder")
	}
	if !strings.Contains(caption, "λ₁: lower bound of Sankararaman and Baccelli") {
		t.Errorf("the caption is %q", caption)
	}
	if _, err := os.Stat(strings.TrimSuffix(figure, "pdf") + "csv"); err != nil {
		t.Error(err)
	}

	text, err := exec.Command("pdftotext", figure, "-").Output()
	for _, label := range []string{"overlap ⟨q⟩", "λ/λ₁", "nested, d = 2", "noisy, d = 3"} {
		if err != nil || !strings.Contains(string(text), label) {
			t.Errorf("the PDF does not say %q: %v\n%s", label, err, text)
		}
	}
	boxes, _ := exec.Command("pdftotext", "-bbox", figure, "-").Output()
	var document struct {
		Page pdfPage `xml:"body>doc>page"`
	}
	if err := xml.Unmarshal(boxes, &document); err != nil || math.Abs(document.Page.Width/72*25.4-85) > 0.01 {
		t.Fatalf("the page is %g points wide: %v", document.Page.Width, err)
	}
	for i, word := range document.Page.Words {
		for _, other := range document.Page.Words[:i] {
			if word.overlaps(other) {
				t.Errorf("%v overlaps %v", word, other)
			}
		}
	}
}

package chart

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/experiments/internal/output"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/replace"
	"github.com/geosweep/geosweep/harness/sheet"
	"github.com/geosweep/geosweep/harness/summary"
	"github.com/geosweep/geosweep/plots"
)

var numbersHeader = []string{"curve", "x", "y", "ci_low", "ci_high"}

// numbers returns the plotted points as the rows of a CSV file.
func (q *query) numbers(panels []plots.Panel) [][]string {
	rows := [][]string{numbersHeader}
	for k, p := range panels {
		for _, s := range p.Series {
			name := cmp.Or(s.Label, q.readings[0].name)
			if len(panels) > 1 {
				name = fmt.Sprintf("panel %d: %s", k+1, name)
			}
			for i, x := range s.X {
				place := summary.Number(x)
				if q.x == nil && !q.Evidence {
					place = sheet.Text(p.X.Ticks[int(x)-1].Label)
				}
				y, low, high := summary.Number(s.Y[i]), summary.Number(s.Low[i]), summary.Number(s.High[i])
				rows = append(rows, []string{sheet.Text(name), place, y, low, high})
			}
		}
	}
	return rows
}

// formatOf returns the format that a figure's path asks for.
func formatOf(path string) (string, error) {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if plots.CheckFormats([]string{format}) != nil {
		return "", harness.BadInput("%s: end the figure's name in .pdf, .svg or .png", path)
	}
	return format, nil
}

// Save writes the figure to a path that ends in .pdf, .svg or .png, and its numbers beside it as .csv. It returns both
// paths. It replaces only files that Save wrote, and writes nothing if either is another.
func (p *Plot) Save(path string) (figurePath, numbersPath string, err error) {
	format, err := formatOf(path)
	if err != nil {
		return "", "", err
	}
	numbersPath = strings.TrimSuffix(path, filepath.Ext(path)) + ".csv"
	if err := checkReplaceable(path, func(file []byte) bool { return plots.Sealed(file, format) }); err != nil {
		return "", "", err
	}
	if err := checkReplaceable(numbersPath, holdsNumbers); err != nil {
		return "", "", err
	}
	files, err := p.Figure.Encode(format)
	if err != nil {
		return "", "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", "", err
	}
	if err := replace.File(path, plots.Seal(files[0], format)); err != nil {
		return "", "", err
	}
	return path, numbersPath, replace.File(numbersPath, output.CSV(numbersPath, p.numbers).Data)
}

// checkReplaceable refuses a file that exists, unless it is empty or isOwn accepts it.
func checkReplaceable(path string, isOwn func([]byte) bool) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		file, err := os.ReadFile(path)
		if err != nil || len(file) == 0 || isOwn(file) {
			return err
		}
	}
	return harness.BadInput("%s is there already, and is not as plot wrote it: move it, or choose another --out", path)
}

// holdsNumbers reports whether a file has the header and the columns of a plot's numbers.
func holdsNumbers(file []byte) bool {
	rows, err := csv.NewReader(bytes.NewReader(file)).ReadAll()
	return err == nil && len(rows) > 0 && slices.Equal(rows[0], numbersHeader)
}

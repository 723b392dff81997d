package output

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/plots"
)

const (
	figuresDir = "figures"
	// NoFigures is the format that draws nothing.
	NoFigures = "none"
)

// Figure is a figure with the name of its file: no folder, no extension, and safe in a path (see [plots.FileName]).
type Figure struct {
	Name string
	plots.Figure
}

// Formats are those in which figures are wanted. None at all means PNG.
type Formats []string

// Check refuses an unknown format.
func (f Formats) Check() error {
	if slices.Equal(f, Formats{NoFigures}) {
		return nil
	}
	if err := plots.CheckFormats(f); err != nil {
		return harness.BadInput("%w, or %s alone", err, NoFigures)
	}
	return nil
}

// Draws reports whether any figure is wanted.
func (f Formats) Draws() bool { return !slices.Contains(f, NoFigures) }

// And returns the formats together with those of some earlier files.
func (f Formats) And(files []string) Formats {
	all := slices.Clone(f)
	if len(all) == 0 {
		all = Formats{"png"}
	}
	for _, file := range files {
		format := strings.TrimPrefix(path.Ext(file), ".")
		if plots.CheckFormats([]string{format}) == nil {
			all = append(all, format)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Draw returns a file for each figure and format. Figures of one name are numbered.
func (f Formats) Draw(figures []Figure) ([]File, error) {
	formats := f.And(nil)
	var files []File
	taken := map[string]bool{}
	for _, figure := range figures {
		stem := figure.Name
		for i := 2; taken[stem]; i++ {
			stem = fmt.Sprint(figure.Name, "_", i)
		}
		taken[stem] = true
		encoded, err := figure.Encode(formats...)
		if err != nil {
			return nil, fmt.Errorf("figure %s: %w", stem, err)
		}
		for i, format := range formats {
			files = append(files, File{Name: path.Join(figuresDir, stem+"."+format), Data: encoded[i]})
		}
	}
	return files, nil
}

package plots

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/google/renameio/v2/maybe"
)

var encoders = map[string]func(*drawing, io.Writer) error{
	"png": (*drawing).writePNG,
	"svg": (*drawing).writeSVG,
	"pdf": (*drawing).writePDF,
}

// CheckFormats refuses a format that [Figure.Save] does not write.
func CheckFormats(formats []string) error {
	for _, format := range formats {
		if encoders[format] == nil {
			return fmt.Errorf("unknown figure format %q: use png, svg or pdf", format)
		}
	}
	return nil
}

// Encode returns the figure's file in each of the formats.
func (f Figure) Encode(formats ...string) ([][]byte, error) {
	if err := CheckFormats(formats); err != nil {
		return nil, err
	}
	d, err := f.layOut()
	if err != nil {
		return nil, err
	}
	files := make([][]byte, len(formats))
	for i, format := range formats {
		var encoded bytes.Buffer
		if err := encoders[format](d, &encoded); err != nil {
			return nil, fmt.Errorf("%s: %w", format, err)
		}
		files[i] = encoded.Bytes()
	}
	return files, nil
}

// Save writes stem.png, or stem.<format> for each given format. It makes the
// folder if needed, and replaces each file atomically.
func (f Figure) Save(stem string, formats ...string) error {
	if len(formats) == 0 {
		formats = []string{"png"}
	}
	files, err := f.Encode(formats...)
	if err != nil {
		return fmt.Errorf("figure %s: %w", stem, err)
	}
	if err := os.MkdirAll(filepath.Dir(stem), 0o777); err != nil {
		return err
	}
	for i, format := range formats {
		if err := maybe.WriteFile(stem+"."+format, files[i], 0o666); err != nil {
			return err
		}
	}
	return nil
}

// FileName joins texts into a name of bounded length that is safe in a path,
// in a shell and in LaTeX. Different texts may give the same name.
func FileName(parts ...string) string {
	const maxRunes = 60
	words := strings.FieldsFunc(strings.ToLower(strings.Join(parts, " ")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	name := []rune(strings.Join(words, "-"))
	if len(name) == 0 {
		return "figure"
	}
	return string(name[:min(len(name), maxRunes)])
}

package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/geosweep/geosweep/harness"
)

const (
	extension = ".toml"
	maxBytes  = 16 << 20 // room for several tables of MaxAxis points
	maxDepth  = 500      // a config needs about 5
)

// Source is the text of a config.
type Source struct {
	Name string // of the sweep: the file's name without its extension, or the preset's
	File string // for messages
	Text []byte
}

// Open reads the file of the given name or, if there is none, the preset.
func Open(name string, presets fs.FS) (Source, error) {
	info, err := os.Stat(name)
	if err == nil && !info.IsDir() {
		return readFile(name)
	}
	preset, presetErr := Preset(presets, "preset", name)
	switch {
	case presetErr == nil:
		return preset, nil
	case err == nil:
		return Source{}, harness.BadInput("%s is a folder: give a TOML file or a preset", name)
	case strings.HasSuffix(name, extension) || !errors.Is(err, fs.ErrNotExist):
		return Source{}, harness.InputError{Err: err}
	}
	return Source{}, harness.BadInput("no such file, and %w", presetErr)
}

func readFile(name string) (Source, error) {
	file, err := os.Open(name)
	if err != nil {
		return Source{}, harness.InputError{Err: err}
	}
	defer file.Close() //nolint:errcheck // only read
	text, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	base := filepath.Base(name)
	if stem := strings.TrimSuffix(base, filepath.Ext(base)); strings.Trim(stem, ".") != "" {
		base = stem
	}
	return Source{Name: base, File: name, Text: text}, err
}

// Presets returns every file but Go's own, sorted. A preset's name is its path without any .toml.
func Presets(presets fs.FS) ([]Source, error) {
	var all []Source
	err := fs.WalkDir(presets, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) == ".go" {
			return err
		}
		name := strings.TrimSuffix(path, extension)
		text, err := fs.ReadFile(presets, path)
		all = append(all, Source{Name: name, File: "preset " + name, Text: text})
		return err
	})
	return all, err
}

// Preset returns one of the [Presets]. An error calls them what.
func Preset(presets fs.FS, what, name string) (Source, error) {
	all, err := Presets(presets)
	if err != nil {
		return Source{}, err
	}
	var names []string
	for _, preset := range all {
		if preset.Name == name {
			return preset, nil
		}
		names = append(names, preset.Name)
	}
	return Source{}, harness.InputError{Err: Unknown(what, name, names)}
}

// Description returns the comment on the first line, if there is one.
func (s Source) Description() string {
	line, _, _ := strings.Cut(s.decoded(), "\n")
	if comment, found := strings.CutPrefix(line, "#"); found {
		return strings.TrimSpace(comment)
	}
	return ""
}

// Parse decodes the text.
func (s Source) Parse() (Table, error) {
	if len(s.Text) > maxBytes {
		return nil, fmt.Errorf("it is above the limit of %d MB for a config", maxBytes>>20)
	}
	root, err := decodeTOML(s.decoded())
	if err != nil {
		return nil, fmt.Errorf("%w (this is TOML: text and expressions go in straight quotes, "+
			"decimals have a point, comments start with #)", err)
	}
	return root, nil
}

// plainSpacing replaces other systems' line ends, and the no-break spaces of text that is pasted from a web page.
var plainSpacing = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ")

// decoded returns the text as UTF-8 without a byte-order mark.
func (s Source) decoded() string {
	// These decoders replace what they cannot read, and never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), s.Text)
	return plainSpacing.Replace(string(text))
}

func decodeTOML(text string) (Table, error) {
	if err := checkDepth(text); err != nil {
		return nil, err
	}
	root := Table{}
	if _, err := toml.Decode(text, &root); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "toml: "))
	}
	return root, nil
}

// checkDepth refuses brackets or dotted keys nested so deeply that the TOML parser would run out of stack or memory.
func checkDepth(text string) error {
	var brackets, dots int
	line := 1
	for _, char := range text {
		switch char {
		case '[', '{':
			brackets++
		case ']', '}':
			brackets = max(brackets-1, 0)
		case '.':
			dots++
		case '\n':
			dots = 0
			line++
		case ',', '=':
			dots = 0
		}
		if brackets+dots > maxDepth {
			return fmt.Errorf("line %d: brackets and dotted keys nest above the limit of %d", line, maxDepth)
		}
	}
	return nil
}

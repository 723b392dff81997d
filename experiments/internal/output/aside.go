package output

import (
	"errors"
	"io/fs"
	"log"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

const asideDir = "moved-aside"

// MoveAside moves a file of a folder to moved-aside/N/name, for the first N at which that is free, and logs it.
// It does nothing if another process has just moved the file.
func MoveAside(dir, name string) error {
	from := filepath.Join(dir, name)
	for n := 1; ; n++ {
		to := filepath.Join(dir, asideDir, strconv.Itoa(n), name)
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return err
		}
		if _, err := os.Lstat(to); err == nil {
			continue
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		err := os.Rename(from, to)
		if err == nil {
			log.Printf("note: %s is not known to be as geosweep wrote it, and was moved to %s", from, to)
		} else if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}
}

// firstReport returns the names that a report of geosweep 0.1.0, which kept no list, may have used. No file matches
// their checksum, so a report moves aside those that it finds, and none is left to show old data.
func (f *Folder) firstReport() list {
	const unknown = "?"
	l := list{{"thresholds.csv", Tables, unknown}: true, {"failures.csv", Tables, unknown}: true}
	for _, listing := range []string{".drawn", ".drawn-bounds"} {
		drawn, _ := os.ReadFile(f.path(path.Join(figuresDir, listing))) // missing if nothing was drawn
		for name := range strings.FieldsSeq(string(drawn)) {
			l[entry{path.Join(figuresDir, path.Base(name)), Figures, unknown}] = true
		}
	}
	return l
}

package journal

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// Copy adds a journal file to dir under a name made from its contents, so that copying it again changes nothing.
// The copy appears whole or not at all.
func Copy(path, dir string) error {
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer source.Close() //nolint:errcheck // only read
	partial := NewWriter(dir, ".partial").path
	target, err := os.Create(partial)
	if err != nil {
		return err
	}
	defer os.Remove(partial) //nolint:errcheck // gone after the rename
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(target, hash), source)
	if err := errors.Join(err, target.Sync(), target.Close()); err != nil {
		return err
	}
	name := fileName(fmt.Sprintf("merged-%x", hash.Sum(nil)[:12]), Processor(path))
	return robustio.Rename(partial, filepath.Join(dir, name))
}

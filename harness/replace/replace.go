// Package replace writes whole files by renaming, on every operating system. It imports nothing of this module, so
// every package may use it.
package replace

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// File gives path the contents data. Readers, and whatever is left after a crash, see the old file or the new one.
// A file that exists keeps its permissions.
func File(path string, data []byte) error {
	partial := filepath.Join(filepath.Dir(path), ".partial-"+rand.Text())
	err := create(partial, data)
	if err == nil {
		if old, missing := os.Stat(path); missing == nil {
			_ = os.Chmod(partial, old.Mode().Perm()) // some file systems have no permissions
		}
		// Windows refuses while another process reads the old file, so robustio tries again for a moment.
		err = robustio.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial) // it may never have been created
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// create puts a new file on the disk.
func create(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

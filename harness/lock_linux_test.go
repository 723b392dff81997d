package harness

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// NFS refuses an exclusive lock on a file that is open only for reading. Linux shows how each file is open in the
// permissions of its link under /proc/self/fd.
func TestALockIsOpenForWriting(t *testing.T) {
	folder, err := Open(t.TempDir(), Shard{})
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close() //nolint:errcheck // a scratch folder
	links, _ := filepath.Glob("/proc/self/fd/*")
	for _, link := range links {
		if target, _ := os.Readlink(link); strings.HasSuffix(target, filepath.Base(folder.lock.Path())) {
			if info, err := os.Lstat(link); err != nil || info.Mode()&0o200 == 0 {
				t.Errorf("%s is not open for writing: %v", target, err)
			}
			return
		}
	}
	t.Error("no lock file is open")
}

func TestALockThatFailsNamesItsFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(journalDir(dir), ".report.lock")
	if err := os.MkdirAll(path, 0o777); err != nil {
		t.Fatal(err)
	}
	err := Exclusively(dir, func() error { return nil })
	if err == nil || !strings.HasPrefix(err.Error(), "locking "+path) {
		t.Errorf("a folder in the lock's place gave %v", err)
	}
}

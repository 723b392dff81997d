package replace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A second name for the old file shows whether it was replaced or written over.
func TestTheOldFileIsNeverWrittenTo(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "plan.json"), filepath.Join(dir, "link")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Link(path, link); err != nil {
		t.Skip(err)
	}
	if err := File(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{path: "new", link: "old"} {
		if got, err := os.ReadFile(name); err != nil || string(got) != want {
			t.Errorf("%s holds %q, want %q: %v", name, got, want, err)
		}
	}
	before, _ := os.Stat(link)
	after, _ := os.Stat(path)
	if before.Mode() != after.Mode() {
		t.Errorf("the mode went from %v to %v", before.Mode(), after.Mode())
	}
}

func TestAFailureNamesTheFileAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "summary.csv")
	if err := os.Mkdir(path, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := File(path, nil); err == nil || !strings.Contains(err.Error(), "writing "+path) {
		t.Errorf("replacing a folder gave %v", err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("left %v", entries)
	}
}

//go:build unix

package program

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		t.Fatal(err)
	}
}

func revision(t *testing.T, p Program) int {
	t.Helper()
	set, err := NewSet([]Program{p})
	if err != nil {
		t.Fatal(err)
	}
	return set.Estimators()[0].Revision
}

func TestEditingANamedFileChangesTheRevision(t *testing.T) {
	t.Chdir(t.TempDir())
	bin := t.TempDir()
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	for _, c := range []struct {
		file    string
		program Program
	}{
		{"a.py", Program{Command: []string{"sh", "a.py"}}},
		{"my code/a b.py", Program{Command: []string{"sh", "-u", "my code/a b.py"}}},
		{"a.out", Program{Command: []string{"./a.out"}}},
		{filepath.Join(bin, "installed"), Program{Command: []string{"installed"}}},
		{"weights.json", Program{Command: []string{"sh", "a.py", "--weights=weights.json"}}},
		{"a.R", Program{Command: []string{"sh", "-e", `source("a.R"); main()`}}},
		{"b.py", Program{Command: []string{"sh", "-c", "exec python b.py 2>log"}}},
		{"lib/c.py", Program{Command: []string{"sh", "-m", "lib.c"}}},
		{"lib/d.py", Program{Command: []string{"sh", "a.py"}, Uses: []string{"lib/*.py"}}},
	} {
		write(t, c.file, "first")
		first := revision(t, c.program)
		write(t, c.file, "second")
		if revision(t, c.program) == first {
			t.Errorf("%q keeps its revision when %s is edited", c.program.Command, c.file)
		}
		write(t, c.file, "first")
		if revision(t, c.program) != first {
			t.Errorf("%q does not get its revision back when the edit is undone", c.program.Command)
		}
	}
}

func TestRevisionFollowsTheCommandButNotTheFolder(t *testing.T) {
	here, there := t.TempDir(), t.TempDir()
	write(t, filepath.Join(here, "a.py"), "code")
	write(t, filepath.Join(there, "a.py"), "code")
	t.Chdir(here)
	first := revision(t, Program{Command: []string{"sh", "a.py", "1", "2"}})
	for _, same := range []Program{
		{Command: []string{"sh", "./a.py", "1", "2"}},
		{Command: []string{"sh", filepath.Join(there, "a.py"), "1", "2"}},
		{Command: []string{"sh", "a.py", "1", "2"}, Timeout: 1},
	} {
		if revision(t, same) != first {
			t.Errorf("%v has another revision", same)
		}
	}
	for _, other := range []Program{
		{Command: []string{"sh", "a.py", "1", "3"}},
		{Command: []string{"sh", "a.py", "1 2"}},
		{Command: []string{"env", "a.py", "1", "2"}},
		{Command: []string{"sh", "a.py", "1", "2"}, Revision: "2"},
	} {
		if revision(t, other) == first {
			t.Errorf("%v has the same revision", other)
		}
	}
}

func TestProgramsThatCannotRunAreRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a.py", "code")
	for want, p := range map[string]Program{
		"has no command":      {},
		"not found":           {Command: []string{"no-such-interpreter", "a.py"}},
		"as in python a.py":   {Command: []string{"a.py"}},
		"no file matches":     {Command: []string{"sh", "a.py"}, Uses: []string{"b.py"}},
		"use a positive time": {Command: []string{"sh", "a.py"}, Timeout: -1},
	} {
		if _, err := NewSet([]Program{p}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want an error with %q", p, err, want)
		}
	}
}

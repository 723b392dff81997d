// Package output writes the files of an output folder. It keeps a list of what it wrote, with checksums, and that
// list alone tells whose a file is. Any other file that is in the way is moved aside.
package output

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/replace"
)

// Group is a set of files that are written together.
type Group string

// The groups of files.
const (
	Configs Group = "config"
	Tables  Group = "table"
	Figures Group = "figure"
	Graph   Group = "graph" // all that sample and detect write
	Plots   Group = "plot"
	Scripts Group = "script"
)

// File is a file to write. Its Name is relative to the folder, with slashes.
type File struct {
	Name string
	Data []byte
}

// CSV returns a file with the rows.
func CSV(name string, rows [][]string) File {
	var data bytes.Buffer
	_ = csv.NewWriter(&data).WriteAll(rows) // a buffer takes every write
	return File{name, data.Bytes()}
}

// Folder is an output folder.
type Folder struct {
	Dir string
	// Written is the paths of the files that were written through this Folder.
	Written []string

	list list
}

// Open reads the list of a folder, which need not exist. It writes nothing.
func Open(dir string) (*Folder, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, harness.BadInput("%s is a file: choose a folder with --out", dir)
	}
	f := &Folder{Dir: dir, list: list{}}
	data, err := os.ReadFile(f.path(listFile))
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(f.path("journal")); err == nil {
			f.list = f.firstReport()
		}
		return f, nil
	}
	if err != nil {
		return nil, err
	}
	var sound bool
	if f.list, sound = parseList(data); !sound {
		return nil, harness.BadInput("%s is there already, and is not geosweep's list of its files: "+
			"move it, or choose another folder with --out", f.path(listFile))
	}
	return f, nil
}

func (f *Folder) path(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

// read returns a file's contents, which are nil if it is missing.
func (f *Folder) read(name string) ([]byte, error) {
	data, err := os.ReadFile(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// isForeign reports whether something would be lost with a file that has these contents.
func (f *Folder) isForeign(group Group, present File) bool {
	return len(present.Data) > 0 && !f.list[newEntry(group, present)]
}

// CheckInputs refuses a folder in which one of the named files is one of the inputs.
func (f *Folder) CheckInputs(names, inputs []string) error {
	for _, name := range names {
		present, err := os.Stat(f.path(name))
		if err != nil {
			continue
		}
		for _, input := range inputs {
			if given, err := os.Stat(input); err == nil && os.SameFile(given, present) {
				return harness.BadInput("%s is an input, and would be replaced: choose another folder with --out", input)
			}
		}
	}
	return nil
}

// Write replaces each file atomically. One that is not listed as it stands is first moved aside.
func (f *Folder) Write(group Group, files ...File) error {
	var changed []File
	for _, file := range files {
		present, err := f.read(file.Name)
		if err != nil {
			return err
		}
		if present != nil && bytes.Equal(present, file.Data) {
			continue
		}
		if f.isForeign(group, File{file.Name, present}) {
			if err := MoveAside(f.Dir, file.Name); err != nil {
				return err
			}
		}
		changed = append(changed, file)
	}
	// Until the files are in place the list holds both versions, so that a crash disowns neither.
	for _, file := range files {
		f.list[newEntry(group, file)] = true
	}
	if err := f.saveList(); err != nil {
		return err
	}
	for _, file := range changed {
		if err := save(f.path(file.Name), file.Data); err != nil {
			return err
		}
	}
	for _, file := range files {
		f.list.remove(file.Name)
		f.list[newEntry(group, file)] = true
		f.Written = append(f.Written, f.path(file.Name))
	}
	return f.saveList()
}

// Replace writes the files, and removes the group's others. One that has changed since is moved aside.
func (f *Folder) Replace(group Group, files ...File) error {
	if err := f.Write(group, files...); err != nil {
		return err
	}
	stale := slices.DeleteFunc(f.Names(group), func(name string) bool {
		return slices.ContainsFunc(files, func(file File) bool { return file.Name == name })
	})
	for _, name := range stale {
		present, err := f.read(name)
		if f.isForeign(group, File{name, present}) {
			err = MoveAside(f.Dir, name)
		} else if present != nil {
			err = os.Remove(f.path(name))
		}
		if err != nil {
			return err
		}
		f.list.remove(name)
	}
	return f.saveList()
}

// Names returns the names of a group's files, sorted.
func (f *Folder) Names(group Group) (names []string) {
	for e := range f.list {
		if e.group == group {
			names = append(names, e.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (f *Folder) saveList() error {
	text := f.list.text()
	if present, err := os.ReadFile(f.path(listFile)); err == nil && bytes.Equal(present, text) {
		return nil
	}
	return save(f.path(listFile), text)
}

func save(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return replace.File(path, data)
}

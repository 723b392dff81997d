package output

import (
	"fmt"
	"hash/crc32"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	// listFile is not hidden, so that it is copied along with the files.
	listFile   = "geosweep-files.txt"
	listHeader = "# What geosweep wrote here: name, group, and size with CRC-32. It replaces and removes no other file."
)

// list is the set of files that geosweep wrote.
type list map[entry]bool

type entry struct {
	name     string
	group    Group
	checksum string
}

func newEntry(group Group, file File) entry {
	return entry{file.Name, group, fmt.Sprintf("%d:%08x", len(file.Data), crc32.ChecksumIEEE(file.Data))}
}

// entryLine allows for spaces in a name.
var entryLine = regexp.MustCompile(`^(.+) (\S+) (\S+)\s*$`)

// parseList leaves out names outside the folder: a folder may come from someone else.
func parseList(data []byte) (_ list, sound bool) {
	l := list{}
	body, sound := strings.CutPrefix(string(data), listHeader)
	for line := range strings.Lines(body) {
		if m := entryLine.FindStringSubmatch(line); m != nil && filepath.IsLocal(m[1]) {
			l[entry{name: m[1], group: Group(m[2]), checksum: m[3]}] = true
		}
	}
	return l, sound
}

func (l list) text() []byte {
	var lines []string
	for e := range l {
		lines = append(lines, fmt.Sprintln(e.name, e.group, e.checksum))
	}
	slices.Sort(lines)
	return []byte(listHeader + "\n" + strings.Join(lines, ""))
}

func (l list) remove(name string) {
	maps.DeleteFunc(l, func(e entry, _ bool) bool { return e.name == name })
}

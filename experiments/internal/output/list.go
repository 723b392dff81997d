package output

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// listFile is not hidden, so that it is copied along with the files.
	listFile   = "geosweep-files.txt"
	listHeader = "# What geosweep wrote here: name, group, and size with CRC-32. It replaces and removes no other file."
)

// list is the files that geosweep wrote.
type list []entry

type entry struct {
	name     string
	group    Group
	checksum string
}

func checksum(data []byte) string { return fmt.Sprintf("%d:%08x", len(data), crc32.ChecksumIEEE(data)) }

// parseList leaves out names outside the folder: a folder may come from someone else.
func parseList(data []byte) (l list, sound bool) {
	body, sound := strings.CutPrefix(string(data), listHeader)
	for line := range strings.Lines(body) {
		if fields := strings.Fields(line); len(fields) == 3 && filepath.IsLocal(fields[0]) {
			l = append(l, entry{name: fields[0], group: Group(fields[1]), checksum: fields[2]})
		}
	}
	return l, sound
}

func (l list) text() []byte {
	byName := func(a, b entry) int { return cmp.Compare(a.name, b.name) }
	text := []byte(listHeader + "\n")
	for _, e := range slices.SortedStableFunc(slices.Values(l), byName) {
		text = fmt.Appendln(text, e.name, e.group, e.checksum)
	}
	return text
}

func (l list) has(name string, data []byte) bool {
	sum := checksum(data)
	return slices.ContainsFunc(l, func(e entry) bool { return e.name == name && e.checksum == sum })
}

func (l list) names(group Group) []string {
	var names []string
	for _, e := range l {
		if e.group == group && !slices.Contains(names, e.name) {
			names = append(names, e.name)
		}
	}
	return names
}

func (l *list) add(group Group, file File) {
	if !l.has(file.Name, file.Data) {
		*l = append(*l, entry{name: file.Name, group: group, checksum: checksum(file.Data)})
	}
}

func (l *list) remove(name string) {
	*l = slices.DeleteFunc(*l, func(e entry) bool { return e.name == name })
}

//go:build unix

package program

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
)

// relations is what /proc tells of a process.
type relations struct{ parent, group, session int }

// killDetached kills those of the program's descendants that have left its process group.
func (g *group) killDetached() {
	all := processes()
	for id, r := range all {
		if r.group != g.id && stemsFrom(all, id, g.id) {
			_ = syscall.Kill(id, syscall.SIGKILL) // it fails if the process has just ended
		}
	}
}

// stemsFrom reports whether a process or one of its ancestors is in the session.
func stemsFrom(all map[int]relations, id, session int) bool {
	for range len(all) { // a listing that is made while ids are reused could hold a cycle
		r, known := all[id]
		if !known || r.session == session {
			return known
		}
		id = r.parent
	}
	return false
}

// processName matches the name in "id (name) state parent group session …", which may hold any character.
var processName = regexp.MustCompile(`(?s)\(.*\)`)

// processes leaves out whatever cannot be read, such as a process that has just ended. Only Linux lists any.
func processes() map[int]relations {
	all := map[int]relations{}
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		line, _ := os.ReadFile(path)
		numbers := processName.ReplaceAllString(string(line), "")
		var id int
		var state string
		var r relations
		if _, err := fmt.Sscan(numbers, &id, &state, &r.parent, &r.group, &r.session); err == nil {
			all[id] = r
		}
	}
	return all
}

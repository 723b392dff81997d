package program

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
)

// relations is what /proc tells of a process.
type relations struct{ parent, group, session int }

// detached lists the processes that stem from a session's leader, but are not in its process group.
func detached(leader int) []int {
	all := processes()
	var found []int
	for id, r := range all {
		if r.group != leader && stemsFrom(all, id, leader) {
			found = append(found, id)
		}
	}
	return found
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

// processes leaves out whatever cannot be read, such as a process that has just ended.
func processes() map[int]relations {
	all := map[int]relations{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// The line is "id (name) state parent group session …", and the name may hold any character.
		line, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		afterName := line[bytes.LastIndexByte(line, ')')+1:]
		var state string
		var r relations
		if _, err := fmt.Sscan(string(afterName), &state, &r.parent, &r.group, &r.session); err == nil {
			all[id] = r
		}
	}
	return all
}

// Package packed holds many strings side by side, without a pointer for each.
package packed

import (
	"slices"
	"strings"
)

// Strings is a copy of a list of strings.
type Strings struct {
	text string
	ends []int
}

// Pack copies a list.
func Pack(list []string) Strings {
	p := Strings{text: strings.Join(list, ""), ends: make([]int, len(list))}
	end := 0
	for k, s := range list {
		end += len(s)
		p.ends[k] = end
	}
	return p
}

// AppendTo appends the strings, which share the packed text.
func (p Strings) AppendTo(list []string) []string {
	list, start := slices.Grow(list, len(p.ends)), 0
	for _, end := range p.ends {
		list = append(list, p.text[start:end])
		start = end
	}
	return list
}

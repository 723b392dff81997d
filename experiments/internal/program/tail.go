package program

import (
	"strings"
	"unicode"
)

// tailBytes holds the last few frames of a Python traceback. Each failed trial stores this much in the journal.
const tailBytes = 1000

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(more []byte) (int, error) {
	all := append(*t, more...)
	*t = all[max(len(all)-tailBytes, 0):]
	return len(more), nil
}

// String returns text that is safe for a terminal: valid UTF-8, with no control character but line ends and tabs.
func (t tail) String() string {
	printable := func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}
	text := strings.TrimSpace(strings.Map(printable, string(t)))
	if len(t) == tailBytes {
		return "…" + text
	}
	return text
}

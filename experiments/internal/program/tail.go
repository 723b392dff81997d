package program

import (
	"strings"
	"unicode"
)

// tailBytes holds the last few frames of a Python traceback. Each failed trial stores this much in the journal.
const tailBytes = 1000

// tail keeps the end of what is written to it.
type tail struct {
	text []byte
	cut  bool
}

func (t *tail) Write(more []byte) (int, error) {
	t.text = append(t.text, more...)
	if excess := len(t.text) - tailBytes; excess > 0 {
		t.text = append(t.text[:0], t.text[excess:]...)
		t.cut = true
	}
	return len(more), nil
}

// String returns text that is safe for a terminal: valid UTF-8, with no control character but line ends and tabs.
func (t *tail) String() string {
	printable := func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}
	text := strings.TrimSpace(strings.Map(printable, string(t.text)))
	if t.cut {
		return "…" + text
	}
	return text
}

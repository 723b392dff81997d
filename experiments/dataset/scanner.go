package dataset

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// blanks as a separator stands for any run of spaces and tabs.
const blanks = ' '

// maxColumns bounds the memory that one line can take.
const maxColumns = 1 << 16

// spreadsheetError is a failed cell, such as #N/A or #DIV/0!, which must not pass for a comment.
var spreadsheetError = regexp.MustCompile(`^#(N/A|DIV/0!|REF!|NAME\?|NUM!|NULL!|VALUE!)`)

// scanner splits text into rows without copying it. encoding/csv knows neither runs of blanks nor comments that are
// told from rows by their content. It also allocates a string for each row, and with it a large graph is read more
// slowly than by pandas: BenchmarkSplit compares the two.
type scanner struct {
	source
	separator byte
	stops     [256]bool // the bytes that end a bare field
	row                 // the current one
}

// row is a line of a file, or several if a field in quotation marks spans them.
type row struct {
	fields       []string // trimmed, and without the empty ones at the end
	marked       bool     // it starts with a comment sign
	broken       bool     // it has a quotation mark that is not closed where a field ends
	start, line  int      // its offset and its line
	at, nextLine int      // those of what follows it
}

func newScanner(s source, separator byte) scanner {
	sc := scanner{source: s, separator: separator, row: row{nextLine: 1}}
	for _, stop := range []byte{'\n', '\r', separator} {
		sc.stops[stop] = true
	}
	if separator == blanks {
		sc.stops['\t'] = true
	}
	return sc
}

// next moves to the next row that is not empty.
func (s *scanner) next() bool {
	for s.at < len(s.text) {
		s.split()
		if len(s.fields) > 0 {
			return true
		}
	}
	return false
}

func (s *scanner) split() {
	text, fields := s.text, s.fields[:0]
	at := s.skipBlanks(s.at)
	s.start, s.line = s.at, s.nextLine
	s.broken = false
	s.marked = at < len(text) && text[at] <= '/' && startsComment(text[at:]) // the signs all come before the digits
	for {
		field, start := "", at
		if at < len(text) && text[at] == '"' {
			field, at = s.quoted(at)
		}
		if at == start {
			for at < len(text) && !s.stops[text[at]] {
				at++
			}
			field = text[start:at]
			if field != "" && (mayBeSpace(field[0]) || mayBeSpace(field[len(field)-1])) {
				field = strings.TrimSpace(field)
			}
		}
		if len(fields) < maxColumns {
			fields = append(fields, field)
		}
		if at == len(text) || text[at] == '\n' || text[at] == '\r' {
			break
		}
		at = s.skipBlanks(at + 1)
	}
	if at+1 < len(text) && text[at] == '\r' && text[at+1] == '\n' {
		at++
	}
	for len(fields) > 0 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	s.at, s.fields = at+1, fields
	s.nextLine++
}

func startsComment(text string) bool {
	if text[0] == '#' {
		return !spreadsheetError.MatchString(text[:min(len("#DIV/0!"), len(text))])
	}
	return text[0] == '%' || strings.HasPrefix(text, "//")
}

// mayBeSpace holds for every byte but the visible ones of ASCII. It spares most fields the call to trim them.
func mayBeSpace(c byte) bool { return c <= ' ' || c >= utf8.RuneSelf }

func (s *scanner) skipBlanks(at int) int {
	for at < len(s.text) && s.isBlank(s.text[at]) {
		at++
	}
	return at
}

func (s *scanner) isBlank(c byte) bool { return c == ' ' || (c == '\t' && s.separator != '\t') }

// quoted reads the field that opens at start and returns where it ends, or start if it is not well formed.
func (s *scanner) quoted(start int) (field string, end int) {
	doubled, lines := false, 0
	for at := start + 1; at < len(s.text); at++ {
		c := s.text[at]
		if s.marked && (c == '\n' || c == '\r') { // a comment ends with its line
			break
		}
		switch {
		case c == '\n':
			lines++
		case c != '"':
		case at+1 < len(s.text) && s.text[at+1] == '"':
			doubled = true
			at++
		default:
			end = at + 1
			if s.separator != blanks {
				end = s.skipBlanks(end)
			}
			if end < len(s.text) && !s.stops[s.text[end]] {
				s.broken = true
				return "", start
			}
			field = s.text[start+1 : at]
			if doubled {
				field = strings.ReplaceAll(field, `""`, `"`)
			}
			s.nextLine += lines
			return field, end
		}
	}
	s.broken = true
	return "", start
}

// fault returns an error about the current row.
func (s *scanner) fault(format string, args ...any) error {
	return fault(s.name, s.line, format, args...)
}

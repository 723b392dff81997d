package dataset

import (
	"cmp"
	"strings"
	"sync"
)

// leastPartBytes is the text that is worth a goroutine.
const leastPartBytes = 1 << 20

// parts cuts the rest of a table at line ends, into one part for each worker. A table with quotation marks stays
// whole, since a line end may lie inside a field.
func (t *table) parts(workers int) []*table {
	rest := t.text[min(t.at, len(t.text)):]
	count := min(workers, len(rest)/leastPartBytes)
	if count < 2 || strings.Contains(rest, `"`) {
		return []*table{t}
	}
	var parts []*table
	from := position{t.at, t.nextLine}
	for k := 1; k <= count; k++ {
		end := max(t.at+len(rest)*k/count, from.at)
		if line := strings.IndexByte(t.text[end:], '\n'); line >= 0 {
			end += line + 1
		} else {
			end = len(t.text)
		}
		part := tableAt(source{t.name, t.text[:end]}, t.separator, from)
		part.header, part.headerLine = t.header, t.headerLine
		parts = append(parts, part)
		from = position{end, from.line + countLineEnds(t.text[from.at:end])}
	}
	parts[0].laterRows = min(from.line-parts[1].nextLine, len(rest)/shortRow) + 1
	return parts
}

func countLineEnds(text string) int {
	ends := strings.Count(text, "\n")
	if returns := strings.Count(text, "\r"); returns > 0 {
		ends += returns - strings.Count(text, "\r\n")
	}
	return ends
}

// readParts reads the parts of a table at the same time. Its error is the first in the file.
func readParts[Result any](t *table, workers int, read func(part *table) (Result, error)) ([]Result, error) {
	parts := t.parts(workers)
	results, errs := make([]Result, len(parts)), make([]error, len(parts))
	var group sync.WaitGroup
	for k, part := range parts {
		group.Go(func() { results[k], errs[k] = read(part) })
	}
	group.Wait()
	return results, cmp.Or(errs...)
}

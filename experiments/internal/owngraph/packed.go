package owngraph

import "strings"

// packedIDs holds ids without a pointer for each. The estimator has its garbage collected a dozen times, and
// following a million pointers each time would add a tenth to its work.
type packedIDs struct {
	text string
	ends []int
}

func packIDs(ids []string) packedIDs {
	packed := packedIDs{text: strings.Join(ids, ""), ends: make([]int, len(ids))}
	end := 0
	for k, id := range ids {
		end += len(id)
		packed.ends[k] = end
	}
	return packed
}

func (p packedIDs) unpack() []string {
	ids, start := make([]string, len(p.ends)), 0
	for k, end := range p.ends {
		ids[k] = p.text[start:end]
		start = end
	}
	return ids
}

package space

// Rows lists some nodes for each node, as in a compressed sparse matrix.
type Rows struct {
	Start []int // row i is J[Start[i]:Start[i+1]]
	J     []int32
}

// Of returns row i.
func (r Rows) Of(i int32) []int32 { return r.J[r.Start[i]:r.Start[i+1]] }

// ByFirst lists each pair's J under its I, in the order of the pairs.
func ByFirst(nodes int, pairs []Pair) Rows { return groupPairs(nodes, pairs, false) }

// Adjacency lists each end of a pair under the other, in the order of the pairs.
func Adjacency(nodes int, pairs []Pair) Rows { return groupPairs(nodes, pairs, true) }

// groupPairs is a counting sort. Filling a row moves its cursor to the start of the next, so the cursors stand one
// place later than the starts, in the same array.
func groupPairs(nodes int, pairs []Pair, bothWays bool) Rows {
	start := make([]int, nodes+2)
	cursor, count := start[1:], start[2:]
	for _, p := range pairs {
		count[p.I]++
		if bothWays {
			count[p.J]++
		}
	}
	for i := range nodes {
		cursor[i+1] += cursor[i]
	}
	ends := make([]int32, cursor[nodes])
	for _, p := range pairs {
		ends[cursor[p.I]] = p.J
		cursor[p.I]++
		if bothWays {
			ends[cursor[p.J]] = p.I
			cursor[p.J]++
		}
	}
	return Rows{Start: start[:nodes+1], J: ends}
}

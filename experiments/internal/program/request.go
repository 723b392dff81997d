package program

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

// canonical returns the graph with its nodes sorted by their coordinates and its edges by their ends. These orders
// follow from what the program sees anyway, so they tell it nothing of how the graph was drawn or filed. Nodes in one
// place are shuffled. Node k of the result is node order[k] of g.
func canonical(g model.Graph, key random.Key) (sorted model.Graph, order []int32) {
	// A copy of the first coordinate decides nearly every comparison without a visit to g.X.
	type node struct {
		first float64
		index int
	}
	nodes := make([]node, g.Len())
	for i := range nodes {
		nodes[i] = node{first: g.At(i)[0], index: i}
	}
	ties := key.WithText("ties")
	slices.SortFunc(nodes, func(a, b node) int {
		if a.first != b.first {
			return cmp.Compare(a.first, b.first)
		}
		return cmp.Or(
			slices.Compare(g.At(a.index), g.At(b.index)),
			cmp.Compare(ties.At(uint64(a.index)), ties.At(uint64(b.index))))
	})
	order = make([]int32, len(nodes))
	for k, n := range nodes {
		order[k] = int32(n.index)
	}
	sorted = g.Reordered(order)
	sortEdges(sorted.Edges)
	return sorted, order
}

// sortEdges sorts the edges as 64-bit numbers, which is twice as fast as comparing their ends in turn.
func sortEdges(edges []space.Pair) {
	numbers := make([]int64, len(edges))
	for k, e := range edges {
		numbers[k] = int64(e.I)<<32 | int64(e.J)
	}
	slices.Sort(numbers)
	for k, number := range numbers {
		edges[k] = space.Pair{I: int32(number >> 32), J: int32(number)}
	}
}

// seed passes the key through a one-way hash: the key's own steps can be undone, back to the key of the labels. It has
// 31 bits, which R's set.seed takes.
func seed(key random.Key) uint32 {
	hash := sha256.Sum256(binary.BigEndian.AppendUint64(nil, uint64(key)))
	return binary.BigEndian.Uint32(hash[:]) >> 1
}

// encoder writes requests. It keeps the text of the last model's functions.
type encoder struct {
	model     model.Model
	functions []byte
}

// request returns the line for an input.
func (e *encoder) request(in detect.Input) []byte {
	g := in.Graph
	// A table holds slices, which == cannot compare. DeepEqual is quick where they are the same slices.
	if m := (model.Model{Window: g.Window, Functions: in.Functions}); !reflect.DeepEqual(m, e.model) {
		t := tabulate(m)
		e.model = m
		e.functions = appendList(nil, "r", t.r)
		e.functions = appendList(e.functions, "f_in", t.in)
		e.functions = appendList(e.functions, "f_out", t.out)
	}

	const headBytes, coordinateBytes = 256, 20 // with the comma
	endBytes := len(strconv.Itoa(g.Len())) + 1
	line := make([]byte, 0, headBytes+len(e.functions)+coordinateBytes*len(g.X)+2*endBytes*len(g.Edges))
	lambda := cmp.Or(in.Lambda, float64(g.Len())/g.Window.Volume())
	line = fmt.Appendf(line, `%s"d":%d,"side":%g,"torus":%t,"lambda":%g,"location_noise":%g,"effort":%g,"seed":%d`,
		opening, g.Window.D, g.Window.Side, g.Window.Torus, lambda, in.LocationNoise, cmp.Or(in.Effort, 1), seed(in.Key))
	line = append(line, e.functions...)
	line = appendList(line, "x", g.X)

	line = append(line, `,"edges":[`...)
	for k, edge := range g.Edges {
		if k > 0 {
			line = append(line, ',')
		}
		line = strconv.AppendInt(line, int64(edge.I), 10)
		line = append(line, ',')
		line = strconv.AppendInt(line, int64(edge.J), 10)
	}
	return append(line, "]}\n"...)
}

// appendList appends a comma and a field. Each number reads back exactly.
func appendList(text []byte, name string, numbers []float64) []byte {
	text = fmt.Appendf(text, `,%q:[`, name)
	for i, x := range numbers {
		if i > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendFloat(text, x, 'g', -1, 64)
	}
	return append(text, ']')
}

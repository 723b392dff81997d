package space

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRowsMatchAppending(t *testing.T) {
	const nodes = 30
	source := rand.New(rand.NewPCG(1, 2))
	var pairs []Pair
	var later, both [nodes][]int32
	for range 50 {
		p := Pair{I: source.Int32N(nodes), J: source.Int32N(nodes)}
		pairs = append(pairs, p)
		later[p.I] = append(later[p.I], p.J)
		both[p.I] = append(both[p.I], p.J)
		both[p.J] = append(both[p.J], p.I)
	}
	byFirst, adjacency := ByFirst(nodes, pairs), Adjacency(nodes, pairs)
	for i := range int32(nodes) {
		if !slices.Equal(byFirst.Of(i), later[i]) || !slices.Equal(adjacency.Of(i), both[i]) {
			t.Errorf("node %d has %v and %v, want %v and %v", i, byFirst.Of(i), adjacency.Of(i), later[i], both[i])
		}
	}
}

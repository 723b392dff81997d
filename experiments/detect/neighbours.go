package detect

import (
	"context"
	"math/bits"
	"slices"

	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
)

// neighbourSets holds each node's neighbours as the words of a bit set that are not 0. Bits are in spatial
// order, so a dense neighbourhood fills few words.
type neighbourSets struct {
	bit    []int32 // of each node
	start  []int   // node i has the entries from start[i] to start[i+1]
	index  []int32 // ascending within a node
	words  []uint64
	loaded int32    // the node whose whole set is in dense
	dense  []uint64 // all words of one set
}

func newNeighbourSets(ctx context.Context, g model.Graph) (*neighbourSets, error) {
	nodes := g.Len()
	s := &neighbourSets{
		bit:    make([]int32, nodes),
		start:  make([]int, 1, nodes+1),
		loaded: -1,
		dense:  make([]uint64, nodes/64+1),
	}
	for place, node := range g.SpatialOrder() {
		s.bit[node] = int32(place)
	}
	adjacent := space.Adjacency(nodes, g.Edges)
	for i := range int32(nodes) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		from := len(s.index)
		for _, k := range adjacent.Of(i) {
			word := s.bit[k] >> 6
			if s.dense[word] == 0 {
				s.index = append(s.index, word)
			}
			s.dense[word] |= 1 << (s.bit[k] & 63)
		}
		slices.Sort(s.index[from:])
		for _, word := range s.index[from:] {
			s.words = append(s.words, s.dense[word])
			s.dense[word] = 0
		}
		s.start = append(s.start, len(s.index))
	}
	return s, nil
}

func (s *neighbourSets) of(i int32) ([]int32, []uint64) {
	return s.index[s.start[i]:s.start[i+1]], s.words[s.start[i]:s.start[i+1]]
}

func (s *neighbourSets) joined(i, k int32) bool {
	index, words := s.of(i)
	at, found := slices.BinarySearch(index, s.bit[k]>>6)
	return found && words[at]>>(s.bit[k]&63)&1 == 1
}

// common counts the neighbours of both nodes. It is fastest when i stays the same from call to call.
func (s *neighbourSets) common(i, k int32) int {
	if s.loaded != i {
		if s.loaded >= 0 {
			index, _ := s.of(s.loaded)
			for _, word := range index {
				s.dense[word] = 0
			}
		}
		index, words := s.of(i)
		for at, word := range index {
			s.dense[word] = words[at]
		}
		s.loaded = i
	}
	count := 0
	index, words := s.of(k)
	for at, word := range index {
		count += bits.OnesCount64(s.dense[word] & words[at])
	}
	return count
}

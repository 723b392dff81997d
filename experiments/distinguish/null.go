package distinguish

import (
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

// Null turns a planted sample into one of the null model with g = (f_in + f_out)/2, on the same points.
// Labels matter only on the pairs of I, so a fair coin decides each of those instead.
func Null(s *model.Sample, key random.Key) model.Graph {
	n := s.Graph.Len()
	coins := key.WithText("null").Stream()
	edges, info := space.ByFirst(n, s.Graph.Edges), space.ByFirst(n, s.Info)
	room := len(s.Graph.Edges) * 21 / 20 // the two graphs have as many edges on average
	null := model.Graph{Cloud: s.Graph.Cloud, Edges: make([]space.Pair, 0, room)}
	lastInformed := make([]int32, n) // plus one
	for i := range int32(n) {
		for _, j := range info.Of(i) {
			lastInformed[j] = i + 1
			if random.Sign(coins.Uint64()) > 0 {
				null.Edges = append(null.Edges, space.Pair{I: i, J: j})
			}
		}
		for _, j := range edges.Of(i) {
			if lastInformed[j] != i+1 {
				null.Edges = append(null.Edges, space.Pair{I: i, J: j})
			}
		}
	}
	return null
}

package program

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
)

// canonical returns the graph with its nodes sorted by their coordinates and its edges by their ends. These orders
// follow from what the program sees anyway, so they tell it nothing of how the graph was drawn or filed. Nodes in one
// place, or in none, are shuffled. Node k of the result is node order[k] of g.
func canonical(g model.Graph, key random.Key) (sorted model.Graph, order []int32) {
	order = model.RandomOrder(key, g.Len())
	if g.Located() {
		ties := key.WithText("ties")
		slices.SortFunc(order, func(a, b int32) int {
			if byPlace := slices.Compare(g.At(int(a)), g.At(int(b))); byPlace != 0 {
				return byPlace
			}
			return cmp.Compare(ties.At(uint64(a)), ties.At(uint64(b)))
		})
	}
	return g.Reordered(order), order
}

// seed passes the key through a one-way hash: the key's own steps can be undone, back to the key of the labels. It has
// 31 bits, which R's set.seed takes.
func seed(key random.Key) uint32 {
	hash := sha256.Sum256(binary.BigEndian.AppendUint64(nil, uint64(key)))
	return binary.BigEndian.Uint32(hash[:]) >> 1
}

// request is what a program is told of a graph.
type request struct {
	D             int                `json:"d"`
	Side          float64            `json:"side"`
	Torus         bool               `json:"torus"`
	Lambda        float64            `json:"lambda"`
	LocationNoise *float64           `json:"location_noise"` // null without locations
	Effort        float64            `json:"effort"`
	Seed          uint32             `json:"seed"`
	Nodes         int                `json:"nodes"`
	Params        map[string]float64 `json:"params"`
	R             []float64          `json:"r"`
	In            []float64          `json:"f_in"`
	Out           []float64          `json:"f_out"`
	Shares        []float64          `json:"shares,omitempty"`
	F             [][][]float64      `json:"f,omitempty"`
	X             []float64          `json:"x,omitempty"`
	Edges         []int32            `json:"edges"`
}

// encodeRequest returns the line for a graph, given the table of its functions.
func encodeRequest(in detect.Input, t *table) ([]byte, error) {
	g := in.Graph
	r := request{
		D:      g.Window.D,
		Side:   g.Window.Side,
		Torus:  g.Window.Torus,
		Lambda: cmp.Or(in.Lambda, float64(g.Len())/g.Window.Volume()),
		Effort: cmp.Or(in.Effort, 1),
		Seed:   seed(in.Key),
		Nodes:  g.Len(),
		Params: map[string]float64{},
		R:      t.r,
		In:     t.values[0],
		Out:    t.values[1],
		Edges:  make([]int32, 0, 2*len(g.Edges)),
	}
	maps.Copy(r.Params, in.Params)
	if g.Located() {
		r.LocationNoise, r.X = &in.LocationNoise, g.X
	}
	if t.general {
		for row := range slices.Chunk(t.values, in.Communities.Count()) {
			r.Shares = append(r.Shares, in.Communities.Share(len(r.F)))
			r.F = append(r.F, row)
		}
	}
	for _, e := range g.Edges {
		r.Edges = append(r.Edges, e.I, e.J)
	}
	line, err := json.Marshal(r)
	return append(line, '\n'), err
}

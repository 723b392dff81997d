package fit

import (
	"context"
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
)

// The unknown is the contrast κ = δ/(g(1−g)), about half the log odds ratio of an edge. It changes slowly with
// distance, and is also the best weight for a pair.
//
// A link is an edge, or any pair near enough that a missing edge says much. Its weight w has mean a·Z_i·Z_k
// when the contrast is right, up to a term free of labels. A wedge is two links i–k–j, and the pair i, j closes it:
//
//	E[(A_ij − g)·Σ_k w_ik·w_kj] = κ(r_ij)·g(1−g)·E[Σ_k a_ik·a_kj].

// wedges holds each node's links, in ascending order of the other end.
type wedges struct {
	*profile
	cloud  space.Cloud
	first  []int // node i has the links from first[i] to first[i+1]
	links  []link
	block  []int32 // of each node, for the jackknife
	blocks int
}

type link struct {
	node  int32
	class uint32 // 2·bin, and 1 more for an edge
}

// nearCells returns the cell up to which non-edges are links: while g is large, and they do not swamp the edges.
func (p *profile) nearCells() int {
	const large, pairsPerEdge = 0.15, 8
	near := 0
	for _, b := range p.bins {
		if b.share() >= large && p.pairs[b.to] <= pairsPerEdge*p.edges[p.end()] {
			near = b.to
		}
	}
	return near
}

func newWedges(ctx context.Context, g model.Graph, p *profile) (*wedges, error) {
	var ends []space.Pair // in both directions; the second is 2·node, and 1 more for a near pair that may be no edge
	add := func(pairs []space.Pair, flag int32) {
		for _, e := range pairs {
			ends = append(ends, space.Pair{I: e.I, J: 2*e.J + flag}, space.Pair{I: e.J, J: 2*e.I + flag})
		}
	}
	add(g.Edges, 0)
	if near := p.nearCells(); near > 0 {
		if err := g.Pairs(ctx, p.start(near), func(pairs []space.Pair, _ []float64) { add(pairs, 1) }); err != nil {
			return nil, err
		}
	}
	rows := space.ByFirst(g.Len(), ends)
	w := &wedges{profile: p, cloud: g.Cloud, first: make([]int, 1, g.Len()+1), links: make([]link, 0, len(ends))}
	for i := range g.Len() {
		row := rows.Of(int32(i))
		slices.Sort(row)
		for k, end := range row {
			if k > 0 && end/2 == row[k-1]/2 {
				continue
			}
			if b := p.binAt(g.Distance2(i, int(end/2))); b >= 0 {
				w.links = append(w.links, link{end / 2, uint32(2*b) + uint32(1-end%2)})
			}
		}
		w.first = append(w.first, len(w.links))
	}
	// Blocks are far wider than a typical edge, so that their sums are nearly independent.
	halvings := int(min(max(math.Log2(float64(g.Len())/(16*p.neighbours()+1)), 3), 6))
	w.block, w.blocks = evenBlocks(g.Cloud, halvings), 1<<halvings
	return w, nil
}

// moment is the two sides of the equation above, summed over some closing pairs.
type moment struct {
	signal float64 // the left side
	scale  float64 // the right side without κ
	noise  float64 // the variance of signal, were the closing pairs independent coins
}

func (m *moment) add(other moment, sign float64) {
	m.signal, m.scale, m.noise = m.signal+sign*other.signal, m.scale+sign*other.scale, m.noise+sign*other.noise
}

type weights struct{ w, a float32 }

func (w *wedges) linkWeights(contrast []float64) []weights {
	table, near := make([]weights, 2*len(w.bins)), w.nearCells()
	for k, b := range w.bins {
		g, kappa := b.share(), contrast[k]
		edge := kappa * (1 - g)
		if b.to <= near {
			a := float32(kappa * kappa * b.spread())
			table[2*k], table[2*k+1] = weights{float32(-kappa * g), a}, weights{float32(edge), a}
		} else { // only edges are listed, and each stands for 1/g pairs
			table[2*k+1] = weights{float32(edge), float32(edge * edge)}
		}
	}
	return table
}

// moments returns the sums for each block and bin, with links weighted by a trial contrast for each bin.
func (w *wedges) moments(ctx context.Context, contrast []float64) ([][]moment, error) {
	sums := make([][]moment, w.blocks)
	for block := range sums {
		sums[block] = make([]moment, len(w.bins))
	}
	shares := make([]float64, len(w.bins))
	for k, b := range w.bins {
		shares[k] = b.share()
	}
	type partner struct {
		weights
		seenFrom, joinedTo int32 // 1 + the node i
	}
	table, partners := w.linkWeights(contrast), make([]partner, w.cloud.Len())
	var touched []int32
	hub := 100 + 10*len(w.links)/max(len(partners), 1) // the model has no such nodes, and their wedges would take quadratic time
	for i := range int32(len(partners)) {
		if i%256 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		touched = touched[:0]
		for _, leg := range w.links[w.first[i]:w.first[i+1]] {
			partners[leg.node].joinedTo = (i + 1) * int32(leg.class&1)
			u, onward := table[leg.class], w.links[w.first[leg.node]:w.first[leg.node+1]]
			if len(onward) > hub {
				continue
			}
			for _, second := range slices.Backward(onward) {
				if second.node <= i {
					break
				}
				j, v := &partners[second.node], table[second.class]
				if j.seenFrom != i+1 {
					j.seenFrom, j.weights, touched = i+1, weights{}, append(touched, second.node)
				}
				j.w += u.w * v.w
				j.a += u.a * v.a
			}
		}
		for _, node := range touched {
			k := w.binAt(w.cloud.Distance2(int(i), int(node)))
			if k < 0 {
				continue
			}
			j, g := partners[node], shares[k]
			residual, spread := -g, g*(1-g)
			if j.joinedTo == i+1 {
				residual++
			}
			sums[w.block[i]][k].add(moment{residual * float64(j.w), spread * float64(j.a), spread * float64(j.w*j.w)}, 1)
		}
	}
	return slices.DeleteFunc(sums, func(block []moment) bool { return total(block).scale == 0 }), nil
}

func total(moments []moment) (sum moment) {
	for _, m := range moments {
		sum.add(m, 1)
	}
	return sum
}

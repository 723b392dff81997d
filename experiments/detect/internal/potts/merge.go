package potts

import (
	"slices"

	"github.com/geosweep/geosweep/experiments/detect/internal/ising"
	"github.com/geosweep/geosweep/experiments/space"
)

// cluster ties the neighbours that have one label in all of some labellings. It also ties each node to its most
// faithful neighbour, if they differ in less than the given share. It returns the cluster of each node, and their number.
func (g *Graph) cluster(labellings [][]uint8, dissent float64) (cluster []int32, count int) {
	replicas := len(labellings)
	histories := make([]uint8, 0, replicas*g.nodes())
	for i := range g.nodes() {
		for _, labels := range labellings {
			histories = append(histories, labels[i])
		}
	}
	forest := ising.NewForest(g.nodes())
	for i := range int32(g.nodes()) {
		best, least := i, replicas
		for _, l := range g.linksOf(i) {
			differ, theirs := 0, histories[int(l.To)*replicas:][:replicas]
			for r, label := range histories[int(i)*replicas:][:replicas] {
				differ += int(min(label^theirs[r], 1))
			}
			if differ == 0 {
				forest.Tie(i, l.To, false)
			}
			if differ < least {
				best, least = l.To, differ
			}
		}
		if float64(least) < dissent*float64(replicas) {
			forest.Tie(i, best, false)
		}
	}
	cluster, count = forest.Number()
	for i := range cluster {
		cluster[i] >>= 1 // no node is opposite to its cluster
	}
	return cluster, count
}

// merge returns the graph of some clusters.
func (g *Graph) merge(cluster []int32, count int) *Graph {
	coarse := &Graph{Law: g.Law, start: []int{0}, prior: g.prior, far: g.far, groups: g.groups}
	coarse.inner, coarse.mass = make([]float32, count*g.labels), make([]float32, count)
	coarse.charges = make([]charge, count)
	pairs := make([]space.Pair, g.nodes())
	for i, c := range cluster {
		pairs[i] = space.Pair{I: c, J: int32(i)}
	}
	members := space.ByFirst(count, pairs)
	last := slices.Repeat([]int{-1}, count) // the latest link to each cluster
	for c := range int32(count) {
		inner, within, total := g.of(coarse.inner, c), make([]float32, g.width), &coarse.charges[c]
		for _, i := range members.Of(c) {
			coarse.mass[c] += g.mass[i]
			addScaled(inner, 1, g.of(g.inner, i))
			for _, l := range g.linksOf(i) {
				to := cluster[l.To]
				if to == c {
					addScaled(within, 0.5, g.row(l.Class))
					continue
				}
				if last[to] < coarse.start[c] {
					last[to] = len(coarse.links)
					coarse.links = append(coarse.links, Link{to, int32(last[to])})
					coarse.rows = append(coarse.rows, make([]float32, g.width)...)
				}
				addScaled(coarse.row(int32(last[to])), 1, g.row(l.Class))
			}
			// A charge in another group is dropped: the rest of that group is as balanced without it.
			if g.groups > 0 && (total.amount == 0 || total.group == g.charges[i].group) {
				for a := range inner {
					inner[a] += float32(total.amount * g.charges[i].amount * g.far[a][a])
				}
				*total = charge{g.charges[i].group, total.amount + g.charges[i].amount}
			}
		}
		for a := range inner {
			inner[a] += within[g.kind[a][a]]
		}
		coarse.start = append(coarse.start, len(coarse.links))
	}
	return coarse
}

package ising

import (
	"slices"

	"github.com/geosweep/geosweep/experiments/space"
)

// member is a node's part in its cluster.
type member struct {
	cluster int32
	share   float32 // loyalty, negated for a node that is opposite to its cluster
}

// clustering is the clusters that [Forest.Number] found, with their nodes.
type clustering struct {
	place []int32
	rows  space.Rows // the nodes of each cluster
}

func newClustering(place []int32, clusters int) clustering {
	pairs := make([]space.Pair, len(place))
	for i, p := range place {
		pairs[i] = space.Pair{I: p >> 1, J: int32(i)}
	}
	return clustering{place, space.ByFirst(clusters, pairs)}
}

func (c *clustering) len() int { return len(c.rows.Start) - 1 }

// nodes returns those of the clusters from one up to another.
func (c *clustering) nodes(from, to int) []int32 {
	return c.rows.J[c.rows.Start[from]:c.rows.Start[to]]
}

// merge returns the graph of the clusters. A node's couplings count in proportion to its loyalty.
func (s *solver) merge(g *Graph, clusters clustering, loyalty []float32) *Graph {
	members := make([]member, g.nodes)
	s.team.eachRange(g.nodes, func(from, to int) {
		for i := from; i < to; i++ {
			members[i] = member{clusters.place[i] >> 1, flipIf(loyalty[i], clusters.place[i])}
		}
	})
	coarse := g.coarser(clusters.len())
	s.team.eachPart(coarse, func(p *part, w *scratch) {
		sums, links := w.adder(coarse.nodes), w.links[:0]
		nodes, done := clusters.nodes(p.first, p.first+p.len()), 0
		for k := range p.len() {
			c := p.first + k
			if g.charges != nil {
				coarse.charges[c].group = g.charges[nodes[done]].group
			}
			for _, i := range clusters.nodes(c, c+1) {
				readAhead(nodes, done, g.row)
				links = appendOutward(links, g.row(i), members[i], members)
				done++
				if g.charges != nil {
					coarse.charges[c].absorb(g.charges[i], members[i].share)
				}
			}
			p.start[k+1] = p.start[k] + len(sums.sum(links[p.start[k]:]))
			links = links[:p.start[k+1]]
		}
		p.links, w.links = slices.Clone(links), links
	})
	coarse.countLinks()
	return coarse
}

// appendOutward appends the links of a member's row that leave its cluster, as links between clusters. It has no
// branch, since inward and outward links are mixed at random.
func appendOutward(links, row []link, here member, members []member) []link {
	end := len(links)
	links = slices.Grow(links, len(row))[:end+len(row)]
	for _, l := range row {
		there := members[l.to]
		links[end] = link{there.cluster, l.j * (here.share * there.share)}
		end += count(there.cluster != here.cluster)
	}
	return links[:end]
}

// absorb adds a share of another node's charge. A charge in another group is dropped: the rest of that group
// is as balanced without it.
func (c *charge) absorb(other charge, share float32) {
	if other.group == c.group {
		c.amount += float32(share * other.amount)
	}
}

package potts

import (
	"math"
	"slices"
)

// Link is one end of a pair. Class is the number of its row.
type Link struct{ To, Class int32 }

// Graph is nodes and their links. A node may stand for a cluster of nodes with one label.
type Graph struct {
	*Law
	start []int // node i has links[start[i]:start[i+1]]
	links []Link
	rows  []float32
	// inner[i·k + a] is the log-likelihood of the pairs within node i, if it has label a.
	inner []float32
	mass  []float32 // the number of nodes that each stands for
	prior []float32 // the field on each label, for a unit of mass

	// The far pairs act on each node through the labels of its group.
	far     [][]float32 // far[b][a] is the field of a unit charge of label b on one of label a
	groups  int
	charges []charge
}

// charge is how many nodes of a group a node stands for.
type charge struct {
	group  int32
	amount float32
}

// NewGraph returns the graph whose node i has links[start[i]:start[i+1]]. Each link must be given at both its ends.
//
// The law's last class is the sum of a node's far pairs. Its partners in those are taken to be its group, or if there
// are no groups to have the labels in their usual shares.
func NewGraph(law *Law, start []int, links []Link, group []int32, groups int) *Graph {
	g := &Graph{Law: law, start: start, links: links, rows: law.rows, groups: groups}
	g.mass, g.inner = slices.Repeat([]float32{1}, g.nodes()), make([]float32, g.labels*g.nodes())
	total, means, overall := g.rows[len(g.rows)-g.width:], make([]float32, g.labels), float32(0)
	for a, share := range g.shares {
		for b, other := range g.shares {
			means[a] += float32(other * total[g.kind[a][b]])
		}
		overall += float32(share * means[a])
		g.prior = append(g.prior, rounded(math.Log(float64(share)))+means[a])
	}
	sizes, mates := make([]int, groups), 0
	for _, own := range group {
		g.charges = append(g.charges, charge{own, 1})
		mates += 2*sizes[own] + 1 // which adds up to the squares of the sizes
		sizes[own]++
	}
	perMate := float32(len(group)) / float32(max(mates, 1))
	for b := range g.labels {
		g.far = append(g.far, nil)
		for a, kind := range g.kind[b] {
			g.far[b] = append(g.far[b], (total[kind]-means[a]-means[b]+overall)*perMate)
		}
	}
	g.far = append(g.far, make([]float32, g.labels)) // of an undecided node
	return g
}

func (g *Graph) nodes() int { return len(g.start) - 1 }

func (g *Graph) linksOf(i int32) []Link { return g.links[g.start[i]:g.start[i+1]] }

func (g *Graph) row(class int32) []float32 { return g.rows[int(class)*g.width:][:g.width] }

// of returns the part of a list that belongs to a node or a group, which has an entry for each label.
func (g *Graph) of(list []float32, i int32) []float32 { return list[int(i)*g.labels:][:g.labels] }

// size is the cost of labelling the graph, in links.
func (g *Graph) size() int { return len(g.links) + g.labels*g.nodes() }

func addScaled(sum []float32, factor float32, values []float32) {
	for k, value := range values[:len(sum)] {
		sum[k] += float32(factor * value)
	}
}

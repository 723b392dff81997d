package ising

// Builder gathers a graph in two passes over its pairs, so that they need not be stored twice: first
// [Builder.Expect] for all of them, and then [Builder.Couple].
type Builder struct {
	next  []int // shifted, so that filling row i moves next[i+1] from its start to its end
	links []link
}

// NewBuilder starts a graph of the given nodes.
func NewBuilder(nodes int) *Builder { return &Builder{next: make([]int, nodes+2)} }

// Expect makes room for one coupling between i and k.
func (b *Builder) Expect(i, k int32) {
	b.next[i+2]++
	b.next[k+2]++
}

// Couple adds the term j·s_i·s_k to the score; an infinite j is a constraint. Of several couplings between two
// nodes the first counts, so that a caller can list exceptions and then a rule.
func (b *Builder) Couple(i, k int32, j float64) {
	if b.links == nil {
		for row := 2; row < len(b.next); row++ {
			b.next[row] += b.next[row-1]
		}
		b.links = make([]link, b.next[len(b.next)-1])
	}
	b.links[b.next[i+1]] = link{k, float32(j)}
	b.next[i+1]++
	b.links[b.next[k+1]] = link{i, float32(j)}
	b.next[k+1]++
}

// Graph ends the building. Every expected coupling must have been added.
func (b *Builder) Graph(balance Balance) *Graph {
	g := &Graph{start: b.next[:len(b.next)-1], links: b.links, repulsion: balance.Strength, groups: balance.Groups}
	g.dropRepeats()
	for _, group := range balance.Group {
		g.charges = append(g.charges, charge{group, 1})
	}
	return g
}

// dropRepeats keeps each row's first link to a node, unless that link is a loop or 0.
func (g *Graph) dropRepeats() {
	seenBy := make([]int32, g.len())
	kept, from := 0, 0
	for i := range g.len() {
		mark := int32(i + 1)
		seenBy[i] = mark
		for _, l := range g.links[from:g.start[i+1]] {
			if seenBy[l.to] != mark && l.j != 0 {
				g.links[kept] = l
				kept++
			}
			seenBy[l.to] = mark
		}
		from, g.start[i+1] = g.start[i+1], kept
	}
	g.links = g.links[:kept]
}

package certify

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// This file is the decoder of the proof in docs/certified-bound.md. The program never needs to run it.

type vertex struct{ x, y int }

type edge struct{ from, to vertex } // from is left of, or below, to

// edgeSet has bit i for edge i of a patch.
type edgeSet uint32

func (s edgeSet) size() int { return bits.OnesCount32(uint32(s)) }

// patch is one square of 3 × 3 vertices, or two.
type patch struct {
	vertices []vertex
	edges    []edge    // sorted by their ends
	stars    []edgeSet // the edges at each vertex
	touching []edgeSet // the edges that meet each edge, itself included
	// explained is the least set of violated edges, by the edges that a spanning tree's signs violate.
	explained map[edgeSet]edgeSet
}

func newPatch(width, height int) *patch {
	p := &patch{explained: map[edgeSet]edgeSet{}}
	for x := range width {
		for y := range height {
			p.vertices = append(p.vertices, vertex{x, y})
			if y+1 < height {
				p.edges = append(p.edges, edge{vertex{x, y}, vertex{x, y + 1}})
			}
			if x+1 < width {
				p.edges = append(p.edges, edge{vertex{x, y}, vertex{x + 1, y}})
			}
		}
	}
	star := func(v vertex) edgeSet { return p.where(func(e edge) bool { return e.from == v || e.to == v }) }
	for _, v := range p.vertices {
		p.stars = append(p.stars, star(v))
	}
	for _, e := range p.edges {
		p.touching = append(p.touching, star(e.from)|star(e.to))
	}
	return p
}

func (p *patch) where(holds func(edge) bool) (s edgeSet) {
	for i, e := range p.edges {
		if holds(e) {
			s |= 1 << i
		}
	}
	return s
}

// hasDisjoint reports whether a set has the given number of disjoint edges.
func (p *patch) hasDisjoint(s edgeSet, count int) bool {
	if count == 0 || s == 0 {
		return count == 0
	}
	first := bits.TrailingZeros32(uint32(s))
	return p.hasDisjoint(s&^p.touching[first], count-1) || p.hasDisjoint(s&^(1<<first), count)
}

// matching returns the most disjoint edges in a set.
func (p *patch) matching(s edgeSet) (count int) {
	for p.hasDisjoint(s, count+1) {
		count++
	}
	return count
}

// signs has ±1 for each vertex of a patch. No patch is larger.
type signs [6][6]int

// propagate returns the signs that start at +1 and change across the negative edges of a spanning tree, and the
// other edges that they violate.
func (p *patch) propagate(negative edgeSet) (s signs, violated edgeSet) {
	s[0][0] = 1
	for i, e := range p.edges {
		wanted := s[e.from.x][e.from.y]
		if negative&(1<<i) != 0 {
			wanted = -wanted
		}
		if to := &s[e.to.x][e.to.y]; *to == 0 {
			*to = wanted
		} else if *to != wanted {
			violated |= 1 << i
		}
	}
	return s, violated
}

// least returns the least set of violated edges over all signs, given the set of any one choice.
func (p *patch) least(violated edgeSet) edgeSet {
	best, bestMatching := violated, p.matching(violated)
	for step := uint(1); step < 1<<(len(p.vertices)-1); step++ {
		violated ^= p.stars[1+bits.TrailingZeros(step)] // a Gray code flips one sign at a time
		// By König's theorem a set is a union of as many stars as its matching, and a star has at most four edges.
		if violated.size() > 4*bestMatching || p.hasDisjoint(violated, bestMatching+1) {
			continue
		}
		matching := p.matching(violated)
		order := cmp.Or(matching-bestMatching, violated.size()-best.size(), cmp.Compare(violated, best))
		if order < 0 {
			best, bestMatching = violated, matching
		}
	}
	return best
}

// decode returns the signs of the patch whose corner is at the given vertex, from the observations inside it.
func (p *patch) decode(corner vertex, observed func(edge) int) signs {
	negative := p.where(func(e edge) bool {
		from := vertex{corner.x + e.from.x, corner.y + e.from.y}
		return observed(edge{from, vertex{corner.x + e.to.x, corner.y + e.to.y}}) < 0
	})
	_, class := p.propagate(negative)
	if _, known := p.explained[class]; !known {
		p.explained[class] = p.least(class)
	}
	s, _ := p.propagate(negative ^ p.explained[class])
	return s
}

var (
	square = newPatch(3, 3)
	// The pairs of squares, by the step from the first to the second.
	pairs = map[vertex]*patch{{1, 0}: newPatch(6, 3), {0, 1}: newPatch(3, 6)}
)

// majority returns the sign of the sum of a function over a square. Nine terms cannot tie.
func majority(term func(x, y int) int) int {
	sum := 0
	for _, v := range square.vertices {
		sum += term(v.x, v.y)
	}
	return sign(sum)
}

// observeAbove returns the observed relative sign of the squares at the ends of an edge, one level up.
func observeAbove(e edge, observed func(edge) int) int {
	step := vertex{e.to.x - e.from.x, e.to.y - e.from.y}
	corner := vertex{3 * e.from.x, 3 * e.from.y}
	first := square.decode(corner, observed)
	second := square.decode(vertex{3 * e.to.x, 3 * e.to.y}, observed)
	both := pairs[step].decode(corner, observed)
	return majority(func(x, y int) int { return first[x][y] * both[x][y] }) *
		majority(func(x, y int) int { return second[x][y] * both[x+3*step.x][y+3*step.y] })
}

func gridEdges(side int) (all []edge) {
	for a := range side {
		for b := range side - 1 {
			all = append(all, edge{vertex{a, b}, vertex{a, b + 1}}, edge{vertex{b, a}, vertex{b + 1, a}})
		}
	}
	return all
}

// decodeGrid returns a sign for each vertex of a grid whose side is a power of 3: the product of its own in its
// square and those of its ancestors.
func decodeGrid(side int, observations map[edge]int) map[vertex]int {
	if side == 1 {
		return map[vertex]int{{}: 1}
	}
	observed := func(e edge) int { return observations[e] }
	above := map[edge]int{}
	for _, e := range gridEdges(side / 3) {
		above[e] = observeAbove(e, observed)
	}
	found := map[vertex]int{}
	for parent, parentSign := range decodeGrid(side/3, above) {
		corner := vertex{3 * parent.x, 3 * parent.y}
		within := square.decode(corner, observed)
		for _, v := range square.vertices {
			found[vertex{corner.x + v.x, corner.y + v.y}] = parentSign * within[v.x][v.y]
		}
	}
	return found
}

// Bad edges come in bursts at a vertex, as the theorem allows and as a badly labelled block causes.
func TestTheDecoderRecoversTheSignsOfALargeGrid(t *testing.T) {
	const side = 243
	source := rand.New(rand.NewPCG(1, 2))
	hidden, broken := map[vertex]int{}, map[vertex]bool{}
	for k := range side * side {
		v := vertex{k / side, k % side}
		hidden[v] = 2*source.IntN(2) - 1
		broken[v] = source.Float64() < MaxBadRate // half of its edges are bad, and an edge has two ends
	}
	observations, bad := map[edge]int{}, 0
	for _, e := range gridEdges(side) {
		observations[e] = hidden[e.from] * hidden[e.to]
		if (broken[e.from] || broken[e.to]) && source.IntN(2) == 0 {
			observations[e] *= -1
			bad++
		}
	}
	if rate := float64(bad) / float64(len(observations)); rate < 0.9*MaxBadRate {
		t.Fatalf("only %g of the edges are bad", rate)
	}
	agreement := make([]float64, 3) // of each third of the columns, so that a wall would show
	for v, found := range decodeGrid(side, observations) {
		agreement[3*v.x/side] += float64(found*hidden[v]) / (side * side / 3)
	}
	const least = 1 - 2*mostMissigned
	if slices.Min(agreement) < least && slices.Max(agreement) > -least {
		t.Errorf("the signs agree with the hidden ones by %v, want at least %g under one global sign", agreement, least)
	}
}

package certify

import (
	"slices"
	"testing"
)

// These tests check the lemmas of docs/certified-bound.md by exhaustion. Decoding looks only at violated edges, so
// the hidden signs can be taken as +1, and the negative observations are then the bad edges.

// mostMissigned bounds the chance that a block ends up with the wrong sign.
const mostMissigned = 0.13

// setsUpTo returns every set of edges without more than the given number of disjoint ones.
func (p *patch) setsUpTo(matching int) []edgeSet {
	sets := []edgeSet{0}
	for i := range p.edges {
		for _, s := range sets {
			if !p.hasDisjoint(s|1<<i, matching+1) {
				sets = append(sets, s|1<<i)
			}
		}
	}
	return sets
}

// disjoint returns every set of the given number of disjoint edges.
func (p *patch) disjoint(count int) []edgeSet {
	sets := []edgeSet{0}
	for i := range p.edges {
		for _, s := range sets {
			if s.size() < count && s&p.touching[i] == 0 {
				sets = append(sets, s|1<<i)
			}
		}
	}
	return slices.DeleteFunc(sets, func(s edgeSet) bool { return s.size() < count })
}

func (p *patch) observing(bad edgeSet) func(edge) int {
	return func(e edge) int {
		if bad&(1<<slices.Index(p.edges, e)) != 0 {
			return -1
		}
		return 1
	}
}

// hiddenAbove returns the hidden sign of a square whose own are all +1.
func hiddenAbove(corner vertex, observed func(edge) int) int {
	s := square.decode(corner, observed)
	return majority(func(x, y int) int { return s[x][y] })
}

func subsetsOf(s edgeSet, candidates []edgeSet) (within []edgeSet) {
	for _, c := range candidates {
		if c&^s == 0 {
			within = append(within, c)
		}
	}
	return within
}

// cover greedily returns some of the choices, with one from each list.
func cover(lists [][]edgeSet) (chosen []edgeSet) {
	for len(lists) > 0 {
		const whole = 720720 // divisible by every length up to 16
		score := map[edgeSet]int{}
		for _, list := range lists {
			for _, choice := range list {
				score[choice] += whole / len(list)
				if len(list) == 1 {
					score[choice] += whole * len(lists) // there is no other way
				}
			}
		}
		var best edgeSet
		for choice := range score {
			if score[choice] > score[best] || score[choice] == score[best] && choice < best {
				best = choice
			}
		}
		chosen = append(chosen, best)
		lists = slices.DeleteFunc(lists, func(list []edgeSet) bool { return slices.Contains(list, best) })
	}
	return chosen
}

// witnesses counts pairs and triples of disjoint edges, one of which is in every set of bad edges that makes the pair
// of squares bad.
func witnesses(t *testing.T, step vertex) (twos, threes int) {
	t.Helper()
	p := pairs[step]
	allTwos := p.disjoint(2)
	var harmful [][]edgeSet // the disjoint pairs in each harmful set
	for _, bad := range p.setsUpTo(2) {
		observed := p.observing(bad)
		hidden := hiddenAbove(vertex{}, observed) * hiddenAbove(vertex{3 * step.x, 3 * step.y}, observed)
		if observeAbove(edge{to: step}, observed) == hidden {
			continue
		}
		if p.matching(bad) < 2 {
			t.Fatalf("the star %b does harm", bad)
		}
		harmful = append(harmful, subsetsOf(bad, allTwos))
	}
	chosen := cover(harmful)
	// Any other harmful set has three disjoint edges.
	for _, three := range p.disjoint(3) {
		if subsetsOf(three, chosen) == nil {
			threes++
		}
	}
	return len(chosen), threes
}

func TestTheRateOfBadPairsFallsFromLevelToLevel(t *testing.T) {
	type counts struct{ twos, threes int }
	documented := map[vertex]counts{{1, 0}: {89, 606}, {0, 1}: {93, 519}}
	for step, want := range documented {
		if twos, threes := witnesses(t, step); (counts{twos, threes}) != want {
			t.Errorf("along %v there are %d pairs and %d triples, want %v", step, twos, threes, want)
		}
	}
	inSquare := float64(len(square.disjoint(2)))
	rate, missigned := MaxBadRate, 0.0
	for range 12 {
		missigned += 2*rate + inSquare*rate*rate
		next := 0.0
		for _, c := range documented {
			next = max(next, (float64(c.twos)+float64(c.threes)*rate)*rate*rate)
		}
		rate = next
	}
	t.Logf("%g disjoint pairs in a square; mis-signed with probability %.4f", inSquare, missigned)
	// The later levels add less than 3·rate in all.
	if rate > 1e-6 || missigned+3*rate > mostMissigned || 2*mostMissigned >= MinOverlap {
		t.Errorf("the rate ends at %g, and a block is mis-signed with probability %g", rate, missigned)
	}
}

func TestAStarMissignsAVertexOnlyThroughOneOfTwoEdges(t *testing.T) {
	missigning := 0
	for _, v := range square.vertices {
		var lists [][]edgeSet // the edges of each star that mis-signs v
		for _, bad := range square.setsUpTo(1) {
			observed := square.observing(bad)
			if square.decode(vertex{}, observed)[v.x][v.y] != hiddenAbove(vertex{}, observed) {
				lists = append(lists, subsetsOf(bad, square.disjoint(1)))
			}
		}
		missigning += len(lists)
		if slices.ContainsFunc(lists, func(list []edgeSet) bool { return list == nil }) {
			t.Fatalf("vertex %v is mis-signed without any bad edge", v)
		}
		if edges := cover(lists); len(edges) > 2 {
			t.Errorf("vertex %v needs the edges %b", v, edges)
		}
	}
	if missigning == 0 {
		t.Error("no star mis-signs any vertex, but all the edges at one must")
	}
}

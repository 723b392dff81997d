package potts

import (
	"math"
	"testing"

	"github.com/geosweep/geosweep/experiments/detect/internal/ising"
	"github.com/geosweep/geosweep/experiments/random"
)

const testNodes, testLabels = 7, 3

var testShares = []float64{0.5, 0.3, 0.2}

// entry is a random symmetric table for each class. The last class is that of the far pairs.
func entry(class, a, b int) float64 {
	return 2*random.Unit(random.NewKey(uint64(class)).AtPair(uint32(a), uint32(b))) - 1
}

func classOf(i, j int) int { return (i + j) % 4 }

// completeGraph links all nodes, and has them all in one group.
func completeGraph() *Graph {
	law := NewLaw(testShares, func(a, b int) (classes []float64) {
		for class := range 5 {
			classes = append(classes, entry(class, a, b))
		}
		return classes
	})
	start, links := []int{0}, []Link(nil)
	for i := range testNodes {
		for j := range testNodes {
			if j != i {
				links = append(links, Link{int32(j), int32(classOf(i, j))})
			}
		}
		start = append(start, len(links))
	}
	return NewGraph(law, start, links, make([]int32, testNodes), 1)
}

// exact sums the posterior over the labellings that are allowed. A node has a far pair with each of the others, and
// with one of random label in place of itself.
func exact(allowed func([testNodes]int) bool) (marginals [testNodes][testLabels]float64) {
	total := 0.0
	for code := range int(math.Pow(testLabels, testNodes)) {
		var labels [testNodes]int
		score := 0.0
		for i := range labels {
			a := code % testLabels
			labels[i], code = a, code/testLabels
			score += math.Log(testShares[a])
			for b, share := range testShares {
				score += share * entry(4, a, b) / testNodes
			}
			for j, b := range labels[:i] {
				score += entry(classOf(i, j), a, b) + entry(4, a, b)/testNodes
			}
		}
		if allowed(labels) {
			total += math.Exp(score)
			for i, a := range labels {
				marginals[i][a] += math.Exp(score)
			}
		}
	}
	for i := range marginals {
		for a := range testLabels {
			marginals[i][a] /= total
		}
	}
	return marginals
}

func TestSweepsSampleTheExactPosteriorOfNodesAndOfClusters(t *testing.T) {
	for count, cluster := range map[int][]int32{7: {0, 1, 2, 3, 4, 5, 6}, 5: {0, 1, 0, 2, 3, 3, 4}} {
		want := exact(func(l [testNodes]int) bool { return count == testNodes || l[0] == l[2] && l[4] == l[5] })
		const sweeps = 200_000
		b := grow(completeGraph().merge(cluster, count), 1)
		var got [testNodes][testLabels]float64
		for range sweeps {
			b.sweep()
			for i, c := range cluster {
				got[i][b.state[c]] += 1.0 / sweeps
			}
		}
		for i := range got {
			for a := range testLabels {
				if math.Abs(got[i][a]-want[i][a]) > 0.02 {
					t.Errorf("%d clusters: node %d has label %d with %.3f, want %.3f", count, i, a, got[i][a], want[i][a])
				}
			}
		}
	}
}

func TestTwoLabelsFollowTheExactPosteriorGivenTheRest(t *testing.T) {
	b := newBath(completeGraph(), 1)
	b.addPrior()
	for i, label := range []uint8{0, 2, 2, 0, 0, 1, 1} {
		b.set(int32(i), label)
	}
	want := exact(func(l [testNodes]int) bool {
		return l[0]%2+l[1]%2+l[2]%2+l[3]%2+l[4]%2 == 0 && l[5] == 1 && l[6] == 1
	})
	spins, known := b.twoLabels([]int32{0, 1, 2, 3, 4}, 2, 0, 1)
	found, err := ising.Solve(t.Context(), spins, known, 1, 1, 1)
	if err != nil {
		t.Fatal(err)
	}
	for i, sign := range found.Signs[:5] {
		if exact := want[i][1+sign]; math.Abs(found.Right[i]-exact) > 0.005 {
			t.Errorf("node %d has label %d with %.4f, want %.4f", i, 1+sign, found.Right[i], exact)
		}
	}
}

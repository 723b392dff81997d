package percolate

import "github.com/geosweep/geosweep/experiments/space"

// stages finds when nodes and edges appear. Stage k is the k-th intensity of a curve.
type stages struct {
	ofNode []uint32 // the first stage at which each node is present
	guide  []uint32 // the first stage that reaches into each equal part of the intensities
}

const (
	partsPerStage = 32 // makes it rare that a part holds the end of a stage, which costs a mispredicted branch
	nodesPerPart  = 4  // at least, so that a small sample does not pay for a long guide
)

// assign finds each node's stage, and counts the nodes that are present at each.
func (s *stages) assign(points *space.Poisson, ids []uint32, lambdas []float64, stats []Stats) {
	parts := min(partsPerStage*len(lambdas), len(ids)/nodesPerPart)
	perPart := s.makeGuide(lambdas, parts)
	s.ofNode = space.Resize(s.ofNode, len(ids))
	ofNode, guide := s.ofNode, s.guide
	for node, id := range ids {
		t := points.Arrival(id)
		stage := guide[int(t*perPart)]
		for t > lambdas[stage] {
			stage++
		}
		ofNode[node] = stage
	}
	for _, stage := range ofNode { // in the loop above, each read would wait for these writes
		stats[stage].Nodes++
	}
	for stage := 1; stage < len(stats); stage++ {
		stats[stage].Nodes += stats[stage-1].Nodes
	}
}

// makeGuide cuts the intensities into equal parts, and returns the parts to a unit of intensity.
func (s *stages) makeGuide(lambdas []float64, parts int) (perPart float64) {
	const leastSpan = 1e-290 // keeps the quotient finite when every intensity is 0
	perPart = float64(parts) / max(lambdas[len(lambdas)-1], leastSpan)
	s.guide = s.guide[:0]
	for stage, lambda := range lambdas {
		for len(s.guide) <= int(lambda*perPart) {
			s.guide = append(s.guide, uint32(stage))
		}
	}
	return perPart
}

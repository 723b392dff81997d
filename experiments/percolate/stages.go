package percolate

import "github.com/geosweep/geosweep/experiments/space"

// stages finds when nodes and edges appear. Stage k is the k-th intensity of a curve.
type stages struct {
	ofNode []uint32 // the first stage at which each node is present
	guide  []uint32 // the first stage that reaches into each equal part of the intensities
}

// partsPerStage makes it rare that a part holds the end of a stage, which costs a mispredicted branch.
const partsPerStage = 32

// assign finds each node's stage, and counts the nodes that are present at each.
func (s *stages) assign(points *space.Poisson, ids []uint32, lambdas []float64, stats []Stats) {
	perPart := s.makeGuide(lambdas, min(partsPerStage*len(lambdas), len(ids)/4))
	s.ofNode = space.Resize(s.ofNode, len(ids))
	ofNode, guide := s.ofNode, s.guide
	for node, id := range ids {
		t := points.Arrival(id)
		stage := guide[int(t*perPart)]
		for t > lambdas[stage] {
			stage++
		}
		ofNode[node] = stage
		stats[stage].Nodes++
	}
	for stage := 1; stage < len(stats); stage++ {
		stats[stage].Nodes += stats[stage-1].Nodes
	}
}

// makeGuide cuts the intensities into equal parts, and returns the parts to a unit of intensity.
func (s *stages) makeGuide(lambdas []float64, parts int) (perPart float64) {
	perPart = float64(parts) / max(lambdas[len(lambdas)-1], 1e-290) // no overflow, however small the last intensity
	s.guide = s.guide[:0]
	for stage, lambda := range lambdas {
		for len(s.guide) <= int(lambda*perPart) {
			s.guide = append(s.guide, uint32(stage))
		}
	}
	return perPart
}

package fit

import (
	"context"
	"slices"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/detect"
)

const (
	noiseExplains = "the errors in the locations could explain the triangles without any communities"
	noiseHides    = "the errors in the locations are too large for the labels to be trusted"
)

// blameNoise returns a reason, if there is one, not to believe a test that found communities at noisy locations.
// Nodes that are closer than they seem form triangles too. So the graph must have plainly more triangles than the
// model with the same errors and no communities, and the estimator must see through the errors.
func (s *study) blameNoise(ctx context.Context, h hypothesis) ([]Misfit, error) {
	mean := connect.Mixture([]float64{0.5, 0.5}, []connect.Func{h.functions.In, h.functions.Out})
	null := hypothesis{functions: connect.Pair{In: mean, Out: mean}, locationNoise: h.locationNoise}
	scores, _, err := s.compare(ctx, null)
	if err != nil {
		return nil, err
	}
	excess := scores[triangles]
	if h.functions.OutAboveIn() { // such communities close fewer triangles
		excess.z *= -1
	}
	if excess.harmless || excess.z <= plainly {
		return []Misfit{{Check: "noise", Finding: noiseExplains, Z: excess.z}}, nil
	}
	labels, err := detect.Multiscale(ctx, detect.Input{
		Graph: s.choosePatch(s.graph, checkLimits, s.Key), Functions: h.functions, Lambda: s.lambda(),
		LocationNoise: h.locationNoise, Effort: quickEffort, Key: s.Key.WithText("noise"),
	})
	if err != nil || slices.ContainsFunc(labels.Confidence, func(p float64) bool { return p > 0.5 }) {
		return nil, err
	}
	return []Misfit{{Check: "noise", Finding: noiseHides, Z: excess.z}}, nil
}

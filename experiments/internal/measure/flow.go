package measure

import (
	"context"
	"fmt"
	"slices"

	"github.com/geosweep/geosweep/experiments/flow"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/stats"
)

var flowMeasure = Measure{
	Name:           "flow",
	Doc:            "the label at the origin, given all those beyond a distance",
	needs:          model.KnownLocations | model.PlantedPartition,
	settings:       distanceSettings,
	exactLocations: true,
	units:          flowUnits,
}

// flowMetrics are taken at each distance.
var flowMetrics = []harness.Metric{
	{Name: "flow_accuracy", Label: "accuracy at the origin", Kind: stats.Proportion},
	{Name: "flow_joined", Label: "probability of a path in I", Kind: stats.Proportion},
}

func flowUnits(p point.Resolved) ([]unit, error) {
	distances, err := FlowDistances(p)
	if err != nil {
		return nil, err
	}
	farthest, half := slices.Max(distances), p.Model.Window.Side/2
	if farthest > half {
		return nil, fmt.Errorf("distance %g is more than half the window's side, %g: use a larger n", farthest, half)
	}
	u, err := estimatorUnit(p, builtIn("multiscale"))
	u.revision = 1
	for _, r := range distances {
		for _, m := range flowMetrics {
			m.Name = AtDistance(m.Name, r)
			u.metrics = append(u.metrics, m)
		}
	}
	measure := func(ctx context.Context, s *model.Sample, trial int, lambda float64, values []float64) error {
		origin := flow.AddOrigin(s, p.Model.Functions, p.Key(trial).WithFloat(lambda))
		for i, r := range distances {
			right, err := origin.Recovered(ctx, r, p.Input(s.Graph, trial, lambda))
			if err != nil {
				return err
			}
			values[2*i] = indicator(right)
			values[2*i+1] = indicator(origin.Joined(r))
		}
		return nil
	}
	u.start = eachSample(p, measure)
	return []unit{u}, err
}

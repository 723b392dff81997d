package measure

import (
	"context"

	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/structure"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/stats"
)

var structureMeasure = Measure{
	Name:    "structure",
	Doc:     "degrees and clustering of G",
	needs:   model.TwoCommunities | model.Symmetry,
	ignores: point.IgnoreAll,
	units:   structureUnits,
}

func structureUnits(p point.Resolved) ([]unit, error) {
	const withNeighbours = 1.5 // the lists of neighbours take half as much memory as the sample
	in, out := structure.Degrees(p.Model, 1)
	return []unit{{
		revision: 1,
		bytes:    withNeighbours * p.Model.SampleBytes(p.MaxLambda()),
		metrics: []harness.Metric{
			{Name: "degree_in", Label: "degree within a community", Kind: degreeKind(in == 0)},
			{Name: "degree_out", Label: "degree between communities", Kind: degreeKind(out == 0)},
			{Name: "clustering", Label: "clustering coefficient", Kind: stats.Fraction},
			{Name: "degree_in_formula", Label: "degree within a community", Kind: stats.Computed},
			{Name: "degree_out_formula", Label: "degree between communities", Kind: stats.Computed},
		},
		start: eachSample(p, func(ctx context.Context, s *model.Sample, _ int, lambda float64, values []float64) error {
			found, err := structure.Measure(ctx, s, lambda)
			copy(values, []float64{found.DegreeIn, found.DegreeOut, found.Clustering, lambda * in, lambda * out})
			return err
		}),
	}}, nil
}

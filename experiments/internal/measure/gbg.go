package measure

import (
	"context"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/stats"
)

var gbgMeasure = Measure{
	Name:           "gbg",
	Doc:            "good cells, conflicts and overlap of Good-Bad-Grid",
	needs:          model.KnownLocations | model.PlantedPartition,
	exactLocations: true,
	units:          gbgUnits,
}

func gbgUnits(p point.Resolved) ([]unit, error) {
	u, err := estimatorUnit(p, builtIn("gbg"))
	u.revision = 1
	u.metrics = []harness.Metric{
		{Name: "gbg_good_cells", Label: "share of cells that are good", Kind: stats.Fraction},
		{Name: "gbg_conflicts", Label: "conflicts in a sample", Kind: stats.NonNegative},
		{Name: "gbg_overlap", Label: "overlap", Kind: stats.Fraction},
	}
	measure := func(ctx context.Context, s *model.Sample, trial int, lambda float64, values []float64) error {
		grid, err := detect.NewGrid(ctx, p.Input(s.Graph, trial, lambda))
		if err != nil {
			return err
		}
		good := 0.0
		for _, isGood := range grid.Good {
			good += indicator(isGood)
		}
		overlap := detect.Overlap(grid.Labels, s.Labels)
		copy(values, []float64{good / max(grid.TotalCells, 1), float64(grid.Conflicts), overlap})
		return nil
	}
	u.start = eachSample(p, measure)
	return []unit{u}, err
}

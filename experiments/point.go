package experiments

import (
	"context"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/harness"
)

// Point describes a point of a config. To change one, use [Options.Set].
type Point struct {
	harness.Point                     // its Connection, D, N, Boundary and Params
	Model                 model.Model // its window has side 0 if the config gives no n
	Seed                  uint64
	Lambdas               []float64 // ascending
	Trials                int
	Effort, LocationNoise float64
	// Estimators are the config's, in its order. A report has only their names.
	Estimators []detect.Estimator

	resolved point.Resolved
}

func describePoints(points []point.Resolved) []Point {
	described := make([]Point, len(points))
	for i, p := range points {
		described[i] = Point{
			Point: p.Place(), Model: p.Model, Seed: p.Seed, Lambdas: p.Lambdas, Trials: p.Trials,
			Effort: p.Effort, LocationNoise: p.LocationNoise, Estimators: p.Estimators, resolved: p,
		}
	}
	return described
}

// Place returns the point as the rows of a table name it.
func (p Point) Place() harness.Point { return p.Point }

// Draw returns the sample of one trial at one intensity, as a run gives it to an estimator.
func (p Point) Draw(ctx context.Context, trial int, lambda float64) (*model.Sample, error) {
	return p.resolved.Draw(ctx, trial, lambda)
}

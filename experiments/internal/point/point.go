// Package point joins a point of a config to its model, and groups points into the families that share thresholds.
package point

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
	"github.com/geosweep/geosweep/harness"
)

// Resolved is a point of a config, with the model that it describes.
type Resolved struct {
	spec.Parameters
	Model model.Model // its window has side 0 if the config gives no n
	Seed  uint64
	// LocationNoise is also among Params, if the config sets it.
	LocationNoise float64
	// Estimators are the config's, in its order. A report has only their names.
	Estimators []detect.Estimator
}

// All builds the model of each of the config's points, and checks its functions.
func All(c *spec.Config, known []detect.Estimator, shapes Shapes) ([]Resolved, error) {
	estimators := make([]detect.Estimator, len(c.Estimators))
	for i, name := range c.Estimators {
		estimators[i], _ = FindEstimator(known, name)
	}
	points := make([]Resolved, len(c.Points))
	for i, p := range c.Points {
		m, err := shapes.Model(p)
		if err != nil {
			return nil, harness.BadInput("%s: %s: %w", c.File, p, err)
		}
		noise, _ := lo.Find(p.Params, func(param harness.Param) bool { return param.Name == spec.NoiseKey })
		points[i] = Resolved{Parameters: p, Model: m, Seed: c.Seed, LocationNoise: noise.Value, Estimators: estimators}
	}
	return points, nil
}

// Key returns the randomness of a trial. Every measure sees the same graph in it.
func (p Resolved) Key(trial int) random.Key { return p.Model.Key(p.Seed, trial) }

// Place returns the point as the rows of a table name it.
func (p Resolved) Place() harness.Point { return p.Point }

// WithVolume returns the point in a window of volume n, with the same connection functions.
func (p Resolved) WithVolume(n float64) Resolved {
	p.N = n
	p.Model.Window = space.NewWindow(p.D, n, p.Boundary == spec.Torus)
	return p
}

// MaxLambda returns the point's largest intensity.
func (p Resolved) MaxLambda() float64 { return slices.Max(p.Lambdas) }

// CheckWindow refuses a point whose samples cannot be drawn.
func (p Resolved) CheckWindow() error {
	if len(p.Lambdas) > 0 && p.MaxLambda()*p.N > model.MaxNodes {
		return fmt.Errorf("at lambda = %g a sample has about %.3g nodes, above the limit of %g: lower n or lambda",
			p.MaxLambda(), p.MaxLambda()*p.N, model.MaxNodes)
	}
	if p.N == 0 {
		return nil
	}
	return p.Model.Validate()
}

// Draw returns the sample of one trial at one intensity, as a run gives it to an estimator: with location_noise,
// its locations are the blurred ones.
func (p Resolved) Draw(ctx context.Context, trial int, lambda float64) (*model.Sample, error) {
	sampler, err := model.NewSampler(p.Model)
	if err != nil {
		return nil, err
	}
	sample, err := sampler.Draw(ctx, p.Key(trial), lambda)
	if err != nil {
		return nil, err
	}
	p.Blur(sample, trial, lambda)
	return sample, nil
}

// Blur adds the point's location noise, if any, to a trial's sample.
func (p Resolved) Blur(s *model.Sample, trial int, lambda float64) {
	s.Blur(p.NoiseKey(trial, lambda), p.LocationNoise)
}

// NoiseKey returns the randomness of [Resolved.Blur].
func (p Resolved) NoiseKey(trial int, lambda float64) random.Key {
	return p.Key(trial).WithFloat(lambda)
}

// Input returns what an estimator sees of a trial's graph.
func (p Resolved) Input(g model.Graph, trial int, lambda float64) detect.Input {
	return detect.Input{
		Graph:         g,
		Functions:     p.Model.Functions,
		Communities:   p.Model.Communities,
		Lambda:        lambda,
		Effort:        p.Effort,
		LocationNoise: p.LocationNoise,
		Key:           p.Key(trial).WithFloat(lambda).WithText("estimate"),
	}
}

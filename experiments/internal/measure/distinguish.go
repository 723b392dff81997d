package measure

import (
	"context"
	"errors"
	"fmt"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/distinguish"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/config"
	"github.com/geosweep/geosweep/harness/stats"
)

var distinguishMeasure = Measure{
	Name:  "distinguish",
	Doc:   "level and power of the tests for communities",
	needs: model.KnownLocations | model.PlantedPartition,
	settings: []config.Key{
		{Name: "g", Kind: config.Function, Optional: true},
		{Name: "level", Default: "0.05"},
		{Name: "longest_side", Optional: true},
	},
	ignores: point.IgnoreAll,
	units:   distinguishUnits,
}

// comparison is the settings of distinguish at a point.
type comparison struct {
	point.Resolved
	level, longestSide float64
}

func distinguishUnits(p point.Resolved) ([]unit, error) {
	settings := p.Settings["distinguish"]
	side, given := settings.Numbers["longest_side"]
	if !given {
		const nearlyAll = 0.99 // of the integral of an unbounded function
		side = p.Model.Functions.Mean().Extent(p.D, p.N, nearlyAll)
	}
	c := comparison{Resolved: p, level: settings.Numbers["level"], longestSide: side}
	if c.level < distinguish.LeastLevel || c.level >= 1 || side < 0 {
		return nil, fmt.Errorf("level = %g, longest_side = %g: use a level from %g to below 1, and a side of 0 or more",
			c.level, side, distinguish.LeastLevel)
	}
	units := []unit{c.againstAverage()}
	shape, given := settings.Shapes["g"]
	if !given {
		return units, nil
	}
	g, err := shape.Build(p.D)
	if err != nil {
		return nil, fmt.Errorf("g: %w", err)
	}
	null := model.Model{Window: p.Model.Window, Functions: connect.Pair{In: g, Out: g}}
	if err := null.Validate(); err != nil {
		return nil, fmt.Errorf("g: %w", err)
	}
	return append(units, c.againstGiven(null)), nil
}

// triangles is the statistic of Sankararaman and Baccelli: the mean number of triangles at a node.
func (c comparison) triangles(ctx context.Context, g model.Graph, lambda float64) (float64, error) {
	count, err := distinguish.Triangles(ctx, g, c.longestSide)
	if count == 0 {
		return 0, err
	}
	const corners = 3
	return corners * float64(count) / (lambda * c.N), err
}

func (c comparison) againstAverage() unit {
	lambda := c.MaxLambda()
	return unit{
		variant:  "average",
		revision: 1,
		// The sample, the null graph and the lists of neighbours are each about the size of a sample.
		bytes: 3*c.Model.SampleBytes(lambda) + distinguish.Bytes(c.Model, lambda),
		metrics: []harness.Metric{
			{Name: "triangles_planted", Label: "triangles at a node", Kind: stats.NonNegative},
			{Name: "triples_z_planted", Label: "z of the test on triples", Kind: stats.Real},
			{Name: "triples_power", Label: "power of the test on triples", Kind: stats.Proportion},
			{Name: "triangles_average", Label: "triangles at a node", Kind: stats.NonNegative},
			{Name: "triples_z_average", Label: "z of the test on triples", Kind: stats.Real},
			{Name: "triples_level", Label: "level of the test on triples", Kind: stats.Proportion},
		},
		start: eachSample(c.Resolved, c.averageTrial),
	}
}

func (c comparison) averageTrial(ctx context.Context, s *model.Sample, trial int, lambda float64, out []float64) error {
	key := c.Key(trial).WithFloat(lambda)
	for i, g := range []model.Graph{s.Graph, distinguish.Null(s, key)} {
		triangles, err := c.triangles(ctx, g, lambda)
		if err != nil {
			return err
		}
		result, err := distinguish.Triples(ctx, g, c.Model.Functions, key)
		if err != nil {
			return err
		}
		values := []float64{triangles, result.Z, indicator(result.P <= c.level)}
		copy(out[i*len(values):], values)
	}
	return nil
}

func (c comparison) againstGiven(null model.Model) unit {
	lambda := c.MaxLambda()
	samples := c.Model.SampleBytes(lambda) + null.SampleBytes(lambda)
	test := max(distinguish.Bytes(c.Model, lambda), distinguish.Bytes(null, lambda))
	return unit{
		variant:  "given",
		revision: 1,
		bytes:    2*samples + test, // each sample with its lists of neighbours
		metrics: []harness.Metric{
			{Name: "profile_power", Label: "power of the test on lengths", Kind: stats.Proportion},
			{Name: "profile_level", Label: "level of the test on lengths", Kind: stats.Proportion},
			{Name: "triangles_given", Label: "triangles at a node", Kind: stats.NonNegative},
		},
		start: func() (harness.Trial, error) { return c.givenTrial(null) },
	}
}

func (c comparison) givenTrial(null model.Model) (harness.Trial, error) {
	planted, plantedErr := model.NewSampler(c.Model)
	given, givenErr := model.NewSampler(null)
	return func(ctx context.Context, trial int, lambdas, values []float64) error {
		lambda := lambdas[0]
		key := c.Key(trial).WithFloat(lambda)
		var sample *model.Sample
		var err error
		for i, sampler := range []*model.Sampler{planted, given} {
			if sample, err = sampler.Draw(ctx, c.Key(trial), lambda); err != nil {
				return err
			}
			result, err := distinguish.Profile(ctx, sample.Graph, c.Model.Functions, null.Functions.In, key)
			if err != nil {
				return err
			}
			values[i] = indicator(result.P <= c.level)
		}
		values[2], err = c.triangles(ctx, sample.Graph, lambda)
		return err
	}, errors.Join(plantedErr, givenErr)
}

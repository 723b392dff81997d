package experiments

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/dataset"
	"github.com/geosweep/geosweep/experiments/internal/chart"
	"github.com/geosweep/geosweep/experiments/internal/output"
	"github.com/geosweep/geosweep/experiments/internal/picture"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/harness"
)

// WriteSample writes one trial of a sweep that has one point: nodes.csv, edges.csv, truth.csv, the config, and
// pictures in the formats of [RunOptions]. It returns the sample and the files' paths.
func (s *Sweep) WriteSample(
	ctx context.Context, dir string, trial int, formats []string,
) (*model.Sample, []string, error) {
	if err := CheckFormats(formats); err != nil {
		return nil, nil, err
	}
	sample, err := s.drawSample(ctx, trial)
	if err != nil {
		return nil, nil, err
	}
	out, err := output.Open(dir)
	if err != nil {
		return nil, nil, err
	}
	header := fmt.Sprintf("# Written by geosweep sample (version %s): trial %d of this config.\n", harness.Version(), trial)
	nodes := dataset.NodesCSV(sample.Graph.Cloud)
	if math.IsInf(s.points[0].LocationNoise, 1) {
		nodes = dataset.IDsCSV(sample.Graph.Len())
	}
	err = out.Write(output.Graph,
		output.File{Name: "nodes.csv", Data: nodes},
		output.File{Name: "edges.csv", Data: dataset.EdgesCSV(sample.Graph.Edges)},
		output.File{Name: "truth.csv", Data: dataset.TruthCSV(sample.Labels)},
		output.File{Name: "sampled.toml", Data: append([]byte(header), s.Config.TOML...)})
	if err != nil || !output.Formats(formats).Draws() {
		return sample, out.Written, err
	}
	pictures, err := drawPictures(ctx, s.points[0], trial, *sample, formats)
	if err == nil {
		err = out.Write(output.Graph, pictures...)
	}
	return sample, out.Written, err
}

// WriteArrays writes the sample of [Sweep.WriteSample] as NumPy's arrays; see [dataset.WriteArrays].
func (s *Sweep) WriteArrays(ctx context.Context, w io.Writer, trial int) error {
	sample, err := s.drawSample(ctx, trial)
	if err != nil {
		return err
	}
	return dataset.WriteArrays(w, sample)
}

// drawSample draws a trial of the only point and intensity, if there is memory to write it too.
func (s *Sweep) drawSample(ctx context.Context, trial int) (*model.Sample, error) {
	p, err := s.Single()
	if err != nil {
		return nil, err
	}
	if trial < 0 || len(p.Lambdas) == 0 {
		return nil, harness.BadInput("a sample needs a lambda, and a trial from 0 on")
	}
	const withText = 4 // the files' text takes up to three times the memory of the sample
	need := harness.Cell{Point: p.Place(), Measure: "sample", Bytes: withText * p.Model.SampleBytes(p.Lambdas[0])}
	if err := need.Fits(harness.MemoryBudget()); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Config.File, err)
	}
	return p.Draw(ctx, trial, p.Lambdas[0])
}

func drawPictures(
	ctx context.Context, p point.Resolved, trial int, sample model.Sample, formats output.Formats,
) ([]output.File, error) {
	lambda := p.Lambdas[0]
	subject := picture.Subject{
		Model:         p.Model,
		Lambda:        lambda,
		Key:           p.Key(trial),
		Sample:        &sample,
		Caption:       fmt.Sprintf("%s; trial %d", chart.Setting(p, lambda), trial),
		LocationNoise: p.LocationNoise,
	}
	if math.IsInf(p.LocationNoise, 1) {
		subject.Caption += "; drawn at the true locations, which no estimator sees"
		exact, err := p.Without(point.IgnoreAll).Draw(ctx, trial, lambda)
		if err != nil {
			return nil, err
		}
		sample.Graph.Cloud = exact.Graph.Select(model.RandomOrder(p.NoiseKey(trial, lambda), len(exact.Labels)))
	}
	byName, err := subject.Figures(ctx)
	if err != nil {
		return nil, err
	}
	var figures []output.Figure
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		figures = append(figures, output.Figure{Name: name, Figure: byName[name]})
	}
	return formats.Draw(figures)
}

package ladder

import (
	"fmt"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/search"
	"github.com/geosweep/geosweep/experiments/threshold"
	"github.com/geosweep/geosweep/harness"
)

// This file holds what the thresholds of an estimator's overlap share.

// noTrials stands until the sweep or a search gives an estimate.
var noTrials = threshold.Undecided("not bracketed: no trials were run")

// overlapKey spells out what a threshold of an estimator depends on, apart from any window.
func overlapKey(name, estimator string, p point.Resolved) string {
	return name + " " + p.Signature() + p.SettingsIdentity(point.Ignored{}) + p.ParamsIdentity(estimator)
}

// overlapSearch completes a search, which runs an estimator on the model of a point, with its boundary.
func overlapSearch(s search.Search, batches search.Batches, p point.Resolved, e detect.Estimator) search.Search {
	batches.Metric = measure.OverlapMetric(e.Name)
	batches.Cell = func(batch threshold.Batch) (harness.Cell, error) {
		p := p.WithVolume(batch.Volume)
		p.Lambdas = []float64{batch.Lambda}
		p.Estimators = []detect.Estimator{e}
		cells, err := measure.Overlap.Cells(p)
		if err != nil {
			return harness.Cell{}, err
		}
		return cells[0], nil
	}
	s.Version = fmt.Sprintf("sampler=%d %s=%d seed=%d",
		p.Model.SamplerRevision(), e.Name, e.RevisionAt(p.LocationNoise), p.Seed)
	s.Method = batches
	return s
}

func (e *Evidence) sweptOverlap(p point.Resolved, estimator string) threshold.Curve {
	return sweptCurve(p, e.Sweep.Values(p, measure.OverlapMetric(estimator)))
}

// searchedOverlaps returns a search's curve for each volume.
func searchedOverlaps(f search.Finding, estimator string) []threshold.Curve {
	return threshold.Curves(f.Batches(measure.OverlapMetric(estimator)))
}

// neverHalf is the note of a search in which the estimator did not start to work.
func neverHalf(c threshold.Curve) string {
	return fmt.Sprintf("not bracketed: at n = %g, overlap does not clearly rise through ½ for λ from %.4g to %.4g",
		c.Volume, c.Lambdas[0], c.Lambdas[len(c.Lambdas)-1])
}

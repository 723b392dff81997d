package measure

import (
	"context"
	"math"

	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/percolate"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/stats"
)

// Clusters measures the clusters of a derived graph, at all λ in one pass.
type Clusters struct {
	Name      string // of the measure
	Prefix    string // of its metrics
	Graph     model.Derived
	GraphName string
	doc       string
	needs     model.Needs
}

// The graphs whose percolation bounds the threshold from below.
var (
	Percolation = Clusters{
		Name: "percolation", Graph: model.InfoGraph, GraphName: "I", doc: "clusters of the information graph I",
	}
	SDPI = Clusters{
		Name: "sdpi", Prefix: "sdpi_", Graph: model.EtaGraph, GraphName: "the η graph", doc: "clusters of the η graph",
		needs: model.Symmetry,
	}
)

// The metrics of [Clusters], after its prefix.
const (
	nodesMetric       = "nodes"
	degreeMetric      = "info_degree"
	giantMetric       = "giant_fraction"
	clusterSizeMetric = "mean_cluster_size"
)

// Measure returns the entry of the table.
func (c Clusters) Measure() Measure {
	return Measure{Name: c.Name, Doc: c.doc, needs: c.needs, ignores: point.IgnoreAll, units: c.units}
}

func (c Clusters) crossing(p point.Resolved) harness.Metric {
	if p.Model.Window.Torus {
		return harness.Metric{Name: c.Prefix + "wrapping", Label: "probability of wrapping", Kind: stats.Proportion}
	}
	return harness.Metric{Name: c.Prefix + "spanning", Label: "probability of spanning", Kind: stats.Proportion}
}

func (c Clusters) units(p point.Resolved) ([]unit, error) {
	noEdges := p.Model.Envelope().Info().IsZero()
	metrics := []harness.Metric{
		{Name: c.Prefix + nodesMetric, Label: "nodes", Kind: stats.NonNegative},
		{Name: c.Prefix + degreeMetric, Label: "mean degree of " + c.GraphName, Kind: degreeKind(noEdges)},
		{Name: c.Prefix + giantMetric, Label: "share in the largest cluster", Kind: orderKind(p)},
		{Name: c.Prefix + clusterSizeMetric, Label: "mean size of the other clusters", Kind: stats.HeavyTailed},
		c.crossing(p),
	}
	start := func() (harness.Trial, error) {
		percolator, err := percolate.New(p.Model, c.Graph)
		if err != nil {
			return nil, err
		}
		return func(ctx context.Context, trial int, lambdas, values []float64) error {
			curve, err := percolator.Curve(ctx, p.Key(trial), lambdas)
			for i, s := range curve {
				row := []float64{float64(s.Nodes), s.Degree, s.GiantFraction, s.MeanClusterSize, indicator(s.Crosses)}
				copy(values[i*len(metrics):], row)
			}
			return err
		}, nil
	}
	bytes := percolate.Bytes(p.Model, p.Lambdas)
	return []unit{{revision: 1, metrics: metrics, onePass: true, bytes: bytes, start: start}}, nil
}

// Read applies value to the stored clusters of each trial at a point. The result is by intensity and then by trial,
// with NaN where a trial is missing.
func (c Clusters) Read(s Stored, p point.Resolved, value func(percolate.Stats) float64) (values [][]float64) {
	nodes := s.Values(p, c.Prefix+nodesMetric)
	degree := s.Values(p, c.Prefix+degreeMetric)
	giant := s.Values(p, c.Prefix+giantMetric)
	size := s.Values(p, c.Prefix+clusterSizeMetric)
	crosses := s.Values(p, c.crossing(p).Name)
	for k := range nodes {
		trials := make([]float64, len(nodes[k]))
		for trial, count := range nodes[k] {
			if math.IsNaN(count) {
				trials[trial] = math.NaN()
				continue
			}
			trials[trial] = value(percolate.Stats{
				Nodes:           int(count),
				Degree:          degree[k][trial],
				GiantFraction:   giant[k][trial],
				MeanClusterSize: size[k][trial],
				Crosses:         crosses[k][trial] == 1,
			})
		}
		values = append(values, trials)
	}
	return values
}

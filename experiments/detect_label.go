package experiments

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
)

// shuffled is the graph as the estimator gets it.
type shuffled struct {
	graph model.Graph
	order []int32 // each node's place in the file
}

// shuffle orders the nodes by their cell, if the estimator sees that anyway, and by a hash of their ids. So neither
// those nor the order of the files tell anything. In a file sorted by community, even calling the first node of each
// component +1 would beat guessing.
func (d *Detection) shuffle(key random.Key) shuffled {
	// A counting sort by the leading bits leaves few nodes to compare.
	const bucketBits = 16
	draws, buckets := make([]random.Key, len(d.Data.IDs)), make([]space.Pair, len(d.Data.IDs))
	for node, id := range d.Data.IDs {
		draws[node] = key.WithText(id)
		buckets[node] = space.Pair{I: int32(draws[node] >> (64 - bucketBits)), J: int32(node)}
	}
	order := space.ByFirst(1<<bucketBits, buckets)
	for bucket := range int32(1 << bucketBits) {
		slices.SortFunc(order.Of(bucket), func(i, j int32) int { return cmp.Compare(draws[i], draws[j]) })
	}
	nodes := order.J
	if d.Graph.Located() && !d.estimator.IgnoresLocations { // neighbours side by side are labelled faster
		nodes = d.Graph.InSpatialOrder(nodes)
	}
	return shuffled{d.Graph.Reordered(nodes), nodes}
}

// label sets the Result, in the order of the file.
func (d *Detection) label(ctx context.Context, hidden shuffled, key random.Key) error {
	p := d.point
	in := detect.Input{
		Graph: hidden.graph, Functions: d.Model.Functions, Communities: d.Model.Communities,
		Lambda: d.Graph.Intensity(), Effort: cmp.Or(d.options.Effort, p.Effort), LocationNoise: p.LocationNoise,
		Params: p.ParamsFor(d.Estimator), Key: key, Workers: d.options.Workers,
	}
	if !d.Graph.Located() {
		in.Lambda, in.LocationNoise = d.Intensity, math.Inf(1)
	} else if d.Graph.Window.D != d.Model.Window.D { // nodes on the sphere need the verdict's density in space
		in.Lambda = d.Intensity
	}
	result, err := d.estimator.Estimate(ctx, in)
	if err != nil {
		return err
	}
	nodes := in.Graph.Len()
	if len(result.Labels) != nodes || len(result.Confidence) != nodes {
		return fmt.Errorf("estimator %s must give each of the %d nodes a label and a confidence", d.Estimator, nodes)
	}
	d.Labels, d.ConfidenceIfModel = make([]int8, nodes), make([]float64, nodes)
	for k, node := range hidden.order {
		d.Labels[node], d.ConfidenceIfModel[node] = result.Labels[k], result.Confidence[k]
	}
	d.Confidence = d.ConfidenceIfModel
	if !d.ModelApplies() {
		d.Confidence = slices.Repeat([]float64{1 / float64(d.Model.Communities.Count())}, nodes)
	}
	return nil
}

package experiments

import (
	"fmt"
	"math"

	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/harness"
)

// errNoModel refuses a graph of which neither the coordinates nor the functions are known.
var errNoModel = harness.BadInput("without coordinates the connection functions cannot be fitted, " +
	"since no distance is known: give the functions with --config, or the coordinates with --nodes")

// placeUnlocated gives a graph without coordinates the window in which the config's functions would make as many
// edges among its nodes. That is the config's own, if its n agrees.
func (d *Detection) placeUnlocated() (err error) {
	o, p := d.options, d.point
	if o.Config == "" {
		return errNoModel
	}
	if err := p.Model.Traits(math.Inf(1)).Check(d.Estimator, d.estimator.Needs); err != nil {
		return harness.InputError{Err: err}
	}
	if len(d.Data.Edges) == 0 {
		return harness.BadInput("%s: without edges or coordinates, nothing tells the nodes apart", o.Edges)
	}
	nodes, edges := d.allNodes(), float64(len(d.Data.Edges))
	// excess is the edges that the model gives in a volume, over those of the graph.
	excess := func(volume float64) float64 {
		m := p.WithVolume(volume).Model
		return m.MeanPairs(m.Mean(), nodes/volume) / edges
	}
	const stillClose, stillThatModel = 0.02, 0.2 // beside four standard errors
	volume, misfit, noise := p.N, math.Inf(1), 4/math.Sqrt(edges)
	if p.N > 0 {
		misfit = math.Log(excess(p.N) * shareInside(p.Model))
	}
	switch {
	case p.UsesN && !(math.Abs(misfit) < stillThatModel+noise):
		return harness.BadInput("%s cannot be from the model of %s: its mean degree is %.3g, where %.0f nodes in "+
			"n = %g would have %.3g. The functions depend on n, so give the right one with --set n=VOLUME",
			o.Edges, o.Config, 2*edges/nodes, nodes, p.N, 2*edges/nodes*math.Exp(misfit))
	case !p.UsesN && !(math.Abs(misfit) < stillClose+noise):
		volume = nodes
		for range 100 { // the edges fall like 1/volume, once the window is wider than they are long
			volume *= excess(volume)
		}
		if !(math.Abs(excess(volume)-1) < stillClose) || p.WithVolume(volume).Model.Validate() != nil {
			return harness.BadInput("%s cannot be from the model of %s: no %s that is wide enough for its functions "+
				"gives %.0f nodes a mean degree as high as %.3g", o.Edges, o.Config, p.Boundary, nodes, 2*edges/nodes)
		}
		volume *= shareInside(p.WithVolume(volume).Model)
		if p.N > 0 {
			const text = "the mean degree does not suit n = %g, so the volume is taken to be %.5g"
			d.Data.Notes = append(d.Data.Notes, fmt.Sprintf(text, p.N, volume))
		}
	}
	d.Model, d.Intensity = p.WithVolume(volume).Model, nodes/volume
	d.Graph, err = d.Data.Place(d.Model.Window)
	return err
}

// allNodes adds the isolated nodes that a file of edges cannot show. At mean degree μ their share is e^−μ.
func (d *Detection) allNodes() float64 {
	seen := float64(len(d.Data.IDs))
	if d.options.Nodes != "" {
		return seen
	}
	all := seen
	for range 20 {
		all = seen / -math.Expm1(-2*float64(len(d.Data.Edges))/all)
	}
	return all
}

// shareInside returns about the share of the edges that the faces of a box do not cut off.
func shareInside(m model.Model) float64 {
	w := m.Window
	if w.Torus || m.Traits(0).Flat {
		return 1
	}
	d := float64(w.D)
	alongAxis := math.Gamma(d/2) / math.Gamma((d+1)/2) / math.SqrtPi // the mean of |u₁| for a unit vector u
	cut := alongAxis * m.Mean().Radius(w.D, w.Volume(), 0.5) / w.Side
	return math.Pow(1-min(cut, 0.5), d)
}

package experiments

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/fit"
	"github.com/geosweep/geosweep/experiments/space"
)

// placeForFit puts a graph without a config into the window that its nodes show.
func (d *Detection) placeForFit() (err error) {
	window := d.point.Model.Window
	if d.Graph, err = d.Data.Place(window); err != nil {
		return err
	}
	if d.options.Boundary == "" {
		err = d.Graph.CheckBox()
	} else if d.options.Boundary == autoBoundary && d.Graph.CheckBox() != nil {
		d.Data.Notes = append(d.Data.Notes, "the edges wrap around the window, so it is taken for a torus")
		window.Torus = true
		d.Graph, err = d.Data.Place(window)
	}
	if err != nil {
		return err
	}
	d.Model.Window = d.Graph.Map.Window
	if d.strays = d.Graph.Strays(0); len(d.strays) > 0 { // they would spoil the fit, and with it the others' labels
		isStray := lo.Keyify(d.strays)
		d.Graph.Edges = lo.Reject(d.Graph.Edges, func(e space.Pair, _ int) bool {
			return lo.HasKey(isStray, int(e.I)) || lo.HasKey(isStray, int(e.J))
		})
	}
	return nil
}

// placeInConfig puts a graph into the config's window, and refuses edges that its functions cannot give.
func (d *Detection) placeInConfig() (err error) {
	p := d.point
	if d.Graph, err = d.Data.Place(p.Model.Window); err != nil {
		return err
	}
	d.Model = p.Model
	d.Model.Window = d.Graph.Map.Window
	d.strays = d.Graph.Strays(p.LocationNoise)
	leftOut := 0
	if p.LocationNoise == 0 {
		leftOut, err = d.Graph.CheckEdges(d.Model.Envelope())
	}
	if leftOut > 0 {
		d.warn("edges left out because the rounding of the coordinates puts them just beyond the range: %d", leftOut)
	}
	if !d.Model.Window.Torus && d.options.Boundary == "" && d.Graph.CheckBox() != nil {
		d.warn("the config says box, but the edges seem to wrap around: use --boundary torus")
	}
	return err
}

// judgeLocations adds to the verdict what is wrong with the coordinates themselves. The simulated graphs share those,
// so no comparison with them shows it.
func (d *Detection) judgeLocations() {
	if len(d.strays) > 0 {
		d.Misfits = slices.Insert(d.Misfits, 0, fit.Misfit{Check: "locations", Finding: d.straysFinding()})
		d.NullFits = false
	}
	if !d.Fits() && d.Data.SeemsGeographic() {
		d.warn("the coordinates seem to be degrees of longitude and latitude: " +
			"if so, use --geographic, with longitude first in --node-columns")
	}
	if thickness := d.Graph.Thickness(); thickness < d.Length/2 && thickness < d.Model.Window.Side/4 {
		d.warn("along one axis the nodes span only %.3g, less than a typical edge, "+
			"so the bounds do not apply: consider leaving out that coordinate", thickness)
	}
}

func (d *Detection) straysFinding() string {
	const mostNamed = 20
	ids := lo.Map(lo.Slice(d.strays, 0, mostNamed), func(node, _ int) string { return d.Data.IDs[node] })
	names := fmt.Sprintf("%.40q", ids)
	if len(ids) < len(d.strays) {
		names += fmt.Sprintf(" and %d more", len(d.strays)-len(ids))
	}
	first := d.Data.X[d.strays[0]*d.Data.D:][:d.Data.D]
	return fmt.Sprintf("the nodes %s lie far from all their neighbours, the first at %g, as when that stands "+
		"for an unknown place: correct them, or remove them and give --skip-unknown", names, first)
}

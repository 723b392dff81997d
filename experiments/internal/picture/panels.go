package picture

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/percolate"
	"github.com/geosweep/geosweep/experiments/space"
	"github.com/geosweep/geosweep/experiments/structure"
	"github.com/geosweep/geosweep/plots"
)

func (s Subject) overview() plots.Figure {
	labels := byLabel(s.Sample.Labels, "")
	points := []plots.Nodes{{Label: "node", Ink: plots.Black, Members: slices.Concat(labels[0].Members, labels[1].Members)}}
	nodes, links := s.components()
	return plots.Figure{
		Title: "One sample of the planted partition random connection model", Subtitle: s.Caption,
		Note: "An estimator sees (a) and the edges of (c). The pairs of I are those whose mark U has fₒᵤₜ < U ≤ fᵢₙ; " +
			"such a pair is an edge of G exactly when its labels are equal.",
		Panels: []plots.Panel{
			{Title: "(a) Poisson points", Scene: s.withLinks(points)},
			{Title: "(b) Uniform, independent labels", Scene: s.withLinks(labels)},
			{Title: "(c) The graph G", Scene: s.graph()},
			{Title: "(d) The information graph I, by component", Scene: s.withLinks(nodes, links...)},
		},
	}
}

func (s Subject) graph() *plots.Scene {
	within, between := s.splitByLabels(s.Sample.Graph.Edges)
	return s.withLinks(byLabel(s.Sample.Labels, ""),
		plots.Links{Label: "edge within", Ink: plots.Grey, Pairs: within},
		plots.Links{Label: "edge between", Ink: plots.Black, Pairs: between})
}

func (s Subject) splitByLabels(pairs []space.Pair) (equal, different []space.Pair) {
	for _, p := range pairs {
		if s.Sample.Labels[p.I] == s.Sample.Labels[p.J] {
			equal = append(equal, p)
		} else {
			different = append(different, p)
		}
	}
	return equal, different
}

// componentRanks gives each node 0, 1 or 2 if it is in one of the three largest components of I, and else 3.
func (s Subject) componentRanks() []uint8 {
	component := percolate.Components(len(s.Sample.Labels), s.Sample.Info)
	sizes := make([]int32, len(component))
	for _, c := range component {
		sizes[c]++
	}
	rankOf := slices.Repeat([]uint8{3}, len(sizes))
	for rank := range min(3, len(sizes)) {
		if size := slices.Max(sizes); size > 0 {
			largest := slices.Index(sizes, size)
			rankOf[largest], sizes[largest] = uint8(rank), 0
		}
	}
	ranks := make([]uint8, len(component))
	for i, c := range component {
		ranks[i] = rankOf[c]
	}
	return ranks
}

func (s Subject) components() ([]plots.Nodes, []plots.Links) {
	nodes := []plots.Nodes{
		{Label: "largest", Ink: plots.Green}, {Label: "second", Ink: plots.Purple},
		{Label: "third", Ink: plots.Orange}, {Label: "others", Ink: plots.Grey},
	}
	links := make([]plots.Links, len(nodes))
	ranks := s.componentRanks()
	for i, rank := range ranks {
		nodes[rank].Members = append(nodes[rank].Members, int32(i))
	}
	for _, p := range s.Sample.Info {
		set := &links[ranks[p.I]]
		set.Ink, set.Pairs = nodes[ranks[p.I]].Ink, append(set.Pairs, p)
	}
	return slices.DeleteFunc(nodes, func(set plots.Nodes) bool { return set.Members == nil }), links
}

// propagation shows the largest component of I, where one known label gives all the others.
func (s Subject) propagation() plots.Figure {
	ranks := s.componentRanks()
	reached := slices.Clone(s.Sample.Labels)
	unreached := plots.Nodes{Label: "not reached", Ink: plots.Grey}
	for i, rank := range ranks {
		if rank > 0 {
			reached[i], unreached.Members = 0, append(unreached.Members, int32(i))
		}
	}
	equal, different := s.splitByLabels(slices.DeleteFunc(slices.Clone(s.Sample.Info), func(p space.Pair) bool { return ranks[p.I] > 0 }))
	return plots.Figure{
		Title: "Propagation along the annulus", Subtitle: s.Caption,
		Note: "Where fᵢₙ = 1 and fₒᵤₜ = 0, an edge proves two labels equal and its absence proves them different. " +
			"So one label in a component of such pairs gives all the others.",
		Panels: []plots.Panel{
			{Title: "The graph G", Scene: s.graph()},
			{Title: "Labels passed through the largest component", Scene: s.withLinks(append(byLabel(reached, ""), unreached),
				plots.Links{Label: "edge: equal", Ink: plots.Black, Pairs: equal},
				plots.Links{Label: "no edge: different", Ink: plots.Green, Pairs: different})},
		},
	}
}

func (s Subject) cells(grid detect.Grid) plots.Figure {
	good := plots.Cells{Label: "good cell", Ink: plots.Green, Side: grid.CellSide}
	bad := plots.Cells{Label: "bad cell", Ink: plots.Orange, Side: grid.CellSide}
	for cell, isGood := range grid.Good {
		set := &bad
		if isGood {
			set = &good
		}
		for _, x := range grid.Centres.At(cell) {
			set.Corners = append(set.Corners, x-grid.CellSide/2)
		}
	}
	cloud := s.Sample.Graph.Cloud
	scene := withNodes(cloud, byLabel(grid.Labels, "estimated "))
	scene.Cells = []plots.Cells{good, bad}
	return plots.Figure{
		Title: "Good-Bad-Grid", Subtitle: s.Caption,
		Note: "A cell is good if it holds enough nodes and the pairwise tests around it agree. " +
			"Empty cells are bad too, and are left white. Nodes in bad cells get +1.",
		Panels: []plots.Panel{{Title: "Cells and estimate", Scene: scene}, errorPanel(cloud, grid.Labels, s.Sample.Labels)},
	}
}

// besideBlockModel redraws the edges of the same nodes and labels, with no regard to distance.
func (s Subject) besideBlockModel(ctx context.Context) (plots.Figure, error) {
	figure := plots.Figure{
		Title: "A spatial graph, and the stochastic block model of the same degree", Subtitle: s.Caption,
		Note: "Clustering is the share of paths of length two that close into triangles.",
	}
	block := s
	block.Model = structure.BlockModel(s.Model)
	sampler, err := model.NewSampler(block.Model)
	if err != nil {
		return figure, err
	}
	if block.Sample, err = sampler.Draw(ctx, s.Key, s.Lambda); err != nil {
		return figure, err
	}
	for i, subject := range []Subject{s, block} {
		stats, failure := structure.Measure(ctx, subject.Sample, s.Lambda)
		err = cmp.Or(err, failure)
		scene := subject.graph()
		scene.MaxNodes = mostNodes
		title := fmt.Sprintf("%s: clustering %.3f", []string{"Spatial", "Block model"}[i], stats.Clustering)
		figure.Panels = append(figure.Panels, plots.Panel{Title: title, Scene: scene})
	}
	return figure, err
}

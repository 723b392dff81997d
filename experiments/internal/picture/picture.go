// Package picture draws a sample, and an estimate of its labels, as figures.
package picture

import (
	"cmp"
	"context"
	"fmt"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
	"github.com/geosweep/geosweep/experiments/space"
	"github.com/geosweep/geosweep/plots"
)

// Limits that keep a picture legible, and keep drawing cheap beside sampling.
const (
	mostNodes       = 4000
	mostNodesOnLine = 80
	mostLinks       = 6000
	mostSolvedEdges = 1e6 // a larger graph is not given to an estimator
)

// Subject is a sample with what produced it.
type Subject struct {
	Model   model.Model
	Lambda  float64
	Key     random.Key
	Sample  *model.Sample
	Caption string // names the model under each title
}

// Figures returns the pictures that suit the sample, by file name:
//
//   - sample: the points, their labels, G, and I with its components;
//   - estimate: the labels that multiscale finds, and its errors;
//   - block-model: G beside the stochastic block model of the same degree, if both can be drawn whole;
//   - propagation: labels passed along I, if every pair of I is certain;
//   - cells: the good and bad cells of Good-Bad-Grid, if they hold a node or more on average.
//
// Graphs of more than a million edges get no estimate and no cells.
func (s Subject) Figures(ctx context.Context) (map[string]plots.Figure, error) {
	figures := map[string]plots.Figure{"sample": s.overview()}
	if f := s.Model.Functions; f.Certain() && len(s.Sample.Info) > 0 {
		figures["propagation"] = s.propagation()
	}
	g := s.Sample.Graph
	if g.Len() <= mostNodes && len(g.Edges) <= mostLinks && g.Window.D == 2 && len(s.Model.Functions.In.Breaks()) > 0 {
		figure, err := s.besideBlockModel(ctx)
		if err != nil {
			return nil, err
		}
		figures["block-model"] = figure
	}
	if len(g.Edges) > mostSolvedEdges {
		return figures, nil
	}
	// An estimator may refuse a model that the sampler takes; its picture is then left out.
	in := detect.Input{Graph: g, Functions: s.Model.Functions, Lambda: s.Lambda, Key: s.Key.WithText("picture")}
	if result, err := detect.Multiscale(ctx, in); err == nil {
		figures["estimate"] = Estimate(g, result, s.Sample.Labels, "multiscale", s.Caption)
	}
	if grid, err := detect.NewGrid(ctx, in); err == nil && float64(g.Len()) >= grid.TotalCells && g.Len() > 0 {
		figures["cells"] = s.cells(grid)
	}
	return figures, ctx.Err()
}

// Estimate draws estimated labels beside their errors or, if truth is nil, beside their confidence.
func Estimate(g model.Graph, result detect.Result, truth []int8, estimator, caption string) plots.Figure {
	found := withNodes(g.Cloud, byLabel(result.Labels, "estimated "))
	if len(g.Edges) <= mostLinks {
		found.Links = []plots.Links{{Label: "edge", Ink: plots.Grey, Pairs: g.Edges}}
	}
	figure := plots.Figure{Title: "The labels that " + estimator + " finds", Subtitle: caption}
	figure.Panels = []plots.Panel{{Title: "Estimate", Scene: found}}
	if truth != nil {
		figure.Panels = append(figure.Panels, errorPanel(g.Cloud, result.Labels, truth))
		return figure
	}
	sets := []plots.Nodes{{Label: "90% or more", Ink: plots.Grey}, {Label: "70 to 90%", Ink: plots.Orange}, {Label: "less", Ink: plots.Black}}
	for i, confidence := range result.Confidence {
		set := &sets[0]
		if confidence < 0.7 {
			set = &sets[2]
		} else if confidence < 0.9 {
			set = &sets[1]
		}
		set.Members = append(set.Members, int32(i))
	}
	figure.Panels = append(figure.Panels, plots.Panel{Title: "Confidence", Scene: withNodes(g.Cloud, sets)})
	return figure
}

func errorPanel(c space.Cloud, labels, truth []int8) plots.Panel {
	var agree, differ []int32
	for i, label := range labels {
		if label == truth[i] {
			agree = append(agree, int32(i))
		} else {
			differ = append(differ, int32(i))
		}
	}
	if len(differ) > len(agree) {
		agree, differ = differ, agree
	}
	return plots.Panel{
		Title: fmt.Sprintf("Errors, up to a global sign: overlap %.3f", detect.Overlap(labels, truth)),
		Scene: withNodes(c, []plots.Nodes{{Label: "right", Ink: plots.Grey, Members: agree}, {Label: "wrong", Ink: plots.Vermilion, Members: differ}}),
	}
}

func byLabel(labels []int8, prefix string) []plots.Nodes {
	sets := []plots.Nodes{{Label: prefix + "+1", Ink: plots.Blue}, {Label: prefix + "−1", Ink: plots.Vermilion}}
	for i, label := range labels {
		if label != 0 {
			set := &sets[(1-label)/2]
			set.Members = append(set.Members, int32(i))
		}
	}
	return sets
}

func withNodes(c space.Cloud, nodes []plots.Nodes) *plots.Scene {
	scene := &plots.Scene{Cloud: c, Nodes: nodes, MaxNodes: mostNodes}
	if c.Window.D == 1 {
		scene.MaxNodes = mostNodesOnLine
	}
	return scene
}

// withLinks crops the sample to the nodes whose links can be told apart, the same for G and for I.
func (s Subject) withLinks(nodes []plots.Nodes, links ...plots.Links) *plots.Scene {
	g, w := s.Sample.Graph, s.Model.Window
	scene := withNodes(g.Cloud, nodes)
	scene.Links = links
	scene.MaxNodes = min(scene.MaxNodes, max(50, mostLinks*g.Len()/cmp.Or(max(len(g.Edges), len(s.Sample.Info)), 1)))
	scene.Depth = 2 * connect.ProfileOf(s.Model.Functions.In).Extent(w.D, w.Volume(), 0.5)
	return scene
}

package chart

import (
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/plots"
)

var (
	percolationChart = clusterChart(measure.Percolation, "Percolation of the information graph I", "lambda1")
	sdpiChart        = clusterChart(measure.SDPI,
		"Percolation of the η graph, from the strong data-processing inequality (SDPI)", "lambda1_sdpi")
)

func clusterChart(clusters measure.Clusters, title, threshold string) chart {
	return chart{
		name:   clusters.Name,
		title:  title,
		across: []axis{volumeAxis},
		panels: func(c *canvas) []plots.Panel {
			crossing := "wrapping"
			if c.view[0].place.Boundary == spec.Box {
				crossing = "spanning"
			}
			giant := c.panel("", unitAxis("share in the largest cluster"), mean(clusters.Prefix+"giant_fraction", ""))
			crosses := c.panel("", unitAxis("probability of "+crossing), mean(clusters.Prefix+crossing, ""))
			marked := oneOf("lambda0", threshold)
			return []plots.Panel{c.mark(giant, marked), c.mark(crosses, marked)}
		},
	}
}

package chart

import (
	"slices"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/plots"
)

func overlapFigures(r *Report, means view) []figure {
	overlap := chart{
		name:   "overlap",
		title:  "Overlap of estimated and true labels",
		across: []axis{noiseAxis, volumeAxis},
		panels: overlapPanels,
	}
	exact := chart{
		name:   "exact",
		title:  "Exact recovery, up to the names of the labels",
		across: []axis{noiseAxis, volumeAxis},
		panels: exactPanels,
	}
	return slices.Concat(
		overlap.draw(r, means), exact.draw(r, r.nearExact(means)), r.comparisonFigures(means), r.heatFigures(means))
}

// nearExact returns the connections that come near exact recovery. Most never do, except with a handful of nodes.
func (r *Report) nearExact(means view) view {
	const leastProbability, fewestNodes = 0.25, 20
	reaches := func(m reading) bool {
		isExact := func(estimator string) bool { return m.name == measure.ExactMetric(estimator) }
		return m.value >= leastProbability && m.lambda*m.place.N >= fewestNodes &&
			slices.ContainsFunc(r.Config.Estimators, isExact)
	}
	var near view
	for _, connection := range means.split(connectionAxis) {
		if slices.ContainsFunc(connection, reaches) {
			near = append(near, connection...)
		}
	}
	return near
}

// estimatorSets gives each estimator a panel or, where each has just one curve, puts all in one.
func (c *canvas) estimatorSets() [][]string {
	estimators := c.report.Config.Estimators
	if len(c.curves()) == 1 {
		return [][]string{estimators}
	}
	return slices.Collect(slices.Chunk(estimators, 1))
}

// estimatorPanel draws a metric of some estimators, and any references.
func (c *canvas) estimatorPanel(
	estimators []string, label string, metric func(string) string, references ...quantity,
) plots.Panel {
	if len(estimators) == 1 {
		return c.panel(estimators[0], unitAxis(label), append(references, mean(metric(estimators[0]), ""))...)
	}
	means := lo.Map(estimators, func(e string, _ int) quantity { return mean(metric(e), e) })
	return c.panel("", unitAxis(label), append(references, means...)...)
}

// holdsFor accepts the bounds, and the thresholds of the given estimators. A curve shows those of one window itself.
func holdsFor(estimators ...string) func(ladder.Threshold) bool {
	return func(t ladder.Threshold) bool {
		if t.Estimator == "" {
			return t.Bounds(ladder.Lower) || t.Bounds(ladder.Upper)
		}
		return slices.Contains(estimators, t.Estimator) && !t.InOneWindow()
	}
}

func overlapPanels(c *canvas) []plots.Panel {
	var panels []plots.Panel
	for _, estimators := range c.estimatorSets() {
		p := c.estimatorPanel(estimators, "overlap", measure.OverlapMetric, reference("chance", "chance"))
		p = c.mark(p, holdsFor(estimators...))
		if c.x == lambdaAxis {
			p.Regions = regions(c.shared())
		}
		panels = append(panels, p)
	}
	return panels
}

func exactPanels(c *canvas) []plots.Panel {
	var panels []plots.Panel
	for _, estimators := range c.estimatorSets() {
		p := c.estimatorPanel(estimators, "probability of exact recovery", measure.ExactMetric)
		panels = append(panels, c.mark(p, oneOf(ladder.ExactRecovery)))
	}
	if len(c.marked) > 0 {
		c.remark = "It is " + c.marked[0].Note + "."
	}
	return panels
}

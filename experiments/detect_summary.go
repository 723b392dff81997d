package experiments

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/stat"

	"github.com/geosweep/geosweep/experiments/fit"
	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/spec"
)

func (d *Detection) boundary() string {
	if d.Model.Window.Torus {
		return spec.Torus
	}
	return spec.Box
}

// Notes returns what was assumed or changed on the way from the user's files to labels.csv.
func (d *Detection) Notes() []string {
	notes := slices.Clone(d.Data.Notes)
	if d.Data.Geographic {
		notes = append(notes, "the coordinates are longitude and latitude: lengths are in km, and intensities per km²")
	}
	if d.options.Nodes == "" {
		notes = append(notes, "only nodes that have an edge are labelled: list any others with --nodes")
	} else if math.IsInf(d.point.LocationNoise, 1) {
		notes = append(notes, "the config has location_noise = inf, so only the ids of the nodes are read")
	}
	if d.Graph.Unit != 1 {
		notes = append(notes, fmt.Sprintf("lengths are given in units of %g, and intensities to match", d.Graph.Unit))
	}
	if count := d.Data.FormulaIDs(); count > 0 {
		const text = "ids that a spreadsheet would run as formulas get an apostrophe in %s: %d"
		notes = append(notes, fmt.Sprintf(text, labelsFile, count))
	}
	return notes
}

// Summary returns the findings as rows of a name and a text.
func (d *Detection) Summary() [][2]string {
	var rows [][2]string
	add := func(name, text string) { rows = append(rows, [2]string{name, text}) }
	g := d.Graph
	add("communities", d.verdictLine())
	add("graph", fmt.Sprintf("%d nodes, %d edges, d = %d, %s of volume %.5g",
		g.Len(), len(g.Edges), d.Model.Window.D, d.boundary(), g.Volume))
	add("dropped", d.droppedLine())
	add("model", d.modelLine())
	if d.Fit != nil {
		add("fitted f_in", specLine(d.Fit.In))
		add("fitted f_out", specLine(d.Fit.Out))
	}
	add("intensity", d.intensityLine())
	add("labels", d.labelsLine())
	if d.Truth != nil {
		add("overlap", d.overlapLine())
	}
	return rows
}

func (d *Detection) droppedLine() string {
	line := fmt.Sprintf("%d self-loops, %d repeated edges", d.Data.SelfLoops, d.Data.Repeats)
	if d.options.SkipUnknown {
		line += fmt.Sprintf(", %d edges to unknown nodes", d.Data.Unknown)
	}
	if d.Fit != nil && len(d.strays) > 0 {
		line += fmt.Sprintf(", %d edges of stray nodes", len(d.Data.Edges)-len(d.Graph.Edges))
	}
	return line
}

func (d *Detection) verdictLine() string {
	if d.Undecided() {
		m := d.Misfits[0]
		if m.Check == unchecked {
			return "undecided: the model was " + m.Finding
		}
		return fmt.Sprintf("undecided: the model does not fit, by the check of %s: %s", checkName(m), m.Finding)
	}
	p := fmt.Sprintf("p = %.2g", d.Test.P)
	if d.Test.P < 1e-9 { // no approximation is to be trusted further out
		p = "p < 1e-9"
	}
	source := "triangles"
	if d.Test.Method == fit.HeldOutMethod {
		source = fit.HeldOutMethod
	}
	evidence := fmt.Sprintf("z = %.1f, %s, from the %s of %d nodes", d.Test.Z, p, source, d.Nodes)
	if d.Communities() {
		return "yes: " + evidence
	}
	line := fmt.Sprintf("no communities found at level %g: %s", fit.Level, evidence)
	if !d.ModelApplies() {
		line += "; the labels are guesses"
	}
	return line
}

// doubt says why a model gives no confidences.
func (d *Detection) doubt() string {
	if d.Misfits[0].Check == unchecked {
		return "was not checked"
	}
	return "does not fit"
}

func checkName(m fit.Misfit) string {
	if m.Z == 0 {
		return m.Check
	}
	return fmt.Sprintf("%s (z = %.1f)", m.Check, m.Z)
}

func (d *Detection) modelLine() string {
	if !d.Graph.Located() {
		return "not checked, since that takes coordinates"
	}
	if !d.twoSymmetric() {
		return "not checked, since that takes two symmetric communities"
	}
	if d.Simulations == 0 {
		return fmt.Sprintf("not checked, since that takes %d edges", fit.FewestEdges)
	}
	against := fmt.Sprintf("against %d graphs simulated at these locations", d.Simulations)
	if d.Fits() {
		return "passes every check, " + against
	}
	failed := lo.Map(d.Misfits, func(m fit.Misfit, _ int) string { return checkName(m) })
	line := fmt.Sprintf("fails on %s, %s", strings.Join(failed, ", "), against)
	if d.NullFits {
		line += ": " + d.Misfits[0].Finding + ". A model without communities fits"
	}
	return line
}

func (d *Detection) intensityLine() string {
	lambda := d.Graph.Intensity()
	line := fmt.Sprintf("lambda = %.4g", lambda)
	if d.Graph.Filled < 1 {
		// The space beyond the region's border counts as empty.
		line = fmt.Sprintf("lambda = %.3g or more around a node", lambda)
	}
	if !d.Graph.Located() {
		return fmt.Sprintf("lambda = %.4g, if the graph is from the model", d.Intensity)
	}
	if !d.Fits() {
		return line + "; no bound applies, since the model " + d.doubt()
	}
	lambda0 := d.Model.Lambda0()
	if math.IsInf(lambda0, 1) {
		return line + ", lambda0 = inf, since f_in = f_out"
	}
	line += fmt.Sprintf(", lambda0 = %.4g", lambda0)
	low, high := lambda0, lambda0
	if d.Fit != nil {
		// The margin is that of 1/λ0, so the interval may have no upper end.
		low, high = lambda0/(1+d.Fit.Margin), lambda0/max(1-d.Fit.Margin, 0)
		if d.Fit.OpenEnded {
			line += " or less (fitted; the edges are as long as the window allows, and longer ones would lower it)"
			low = 0
		} else {
			line += fmt.Sprintf(" (fitted; 95%% interval %.4g to %.4g)", low, high)
		}
	}
	switch {
	case len(d.Warnings) > 0: // something was left out of the model
	case d.Graph.Filled < 1:
		return line + "; the nodes are not uniform in their bounding box, and the bounds are for uniform nodes"
	case lambda < low:
		return line + "; below this bound no method beats guessing on a large graph"
	case lambda > high:
		return line + "; above this bound, which is necessary for detection but not enough"
	}
	return line
}

func (d *Detection) labelsLine() string {
	c := d.Model.Communities
	sizes := lo.Times(c.Count(), func(a int) string {
		return fmt.Sprintf("%d of label %d", lo.Count(d.Labels, c.Label(a)), c.Label(a))
	})
	line := strings.Join(sizes, ", ") + ", by " + d.Estimator
	if !d.Fits() {
		return line + fmt.Sprintf(", which may mean nothing, so every confidence is %.3g", 1/float64(c.Count()))
	}
	return line + fmt.Sprintf(", mean confidence %.3f", stat.Mean(d.Confidence, nil))
}

// overlapLine compares with the better of two guesses: labels at random, and one label for all.
func (d *Detection) overlapLine() string {
	c, nodes := d.Model.Communities, len(d.Truth)
	overlap := c.Overlap(d.Labels, d.Truth)
	allEqual := c.Overlap(make([]int8, nodes), d.Truth)
	if classes := len(lo.Uniq(d.Truth)); classes > 2 || c.Shares != nil {
		return fmt.Sprintf("%.4f with %d true labels (one label for all gives %.4f)", overlap, classes, allEqual)
	}
	return fmt.Sprintf("%.4f (guessing gives about %.4f)", overlap, max(measure.Chance(nodes), allEqual))
}

package fit

import (
	"cmp"
	"context"
	"fmt"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/distinguish"
	"github.com/geosweep/geosweep/experiments/model"
)

// study is a graph with what has been measured of it before any shape is assumed.
type study struct {
	Options
	*profile
	graph   model.Graph
	wedges  *wedges   // of a patch of the graph
	blocks  [][]int32 // of the patch
	pilot   pilot
	verdict Verdict
	// byTriangles and byHeldOut say which test found communities, if one did.
	byTriangles, byHeldOut bool
}

// Three tests for communities share the level, by Bonferroni's rule. That on triples is the strongest in most
// graphs. The pilot is stronger where the range holds many nodes and few edges, and held-out edges where
// triangles are rare.
const (
	triplesShare = 0.8
	pilotShare   = 0.1
	heldOutShare = 0.1
)

// beyondDoubt is the pilot's z from which no other test is tried.
const beyondDoubt = 12

// newStudy measures g, and tests for communities.
func (o Options) newStudy(ctx context.Context, g model.Graph) (*study, error) {
	if err := cmp.Or(g.ValidateSimple(), g.NeedLocations("fit")); err != nil {
		return nil, err
	}
	c, err := o.takeCensus(ctx, g)
	if err != nil {
		return nil, err
	}
	s := &study{Options: o, profile: newProfile(c), graph: g}
	patch, err := s.findPatch(ctx)
	if err != nil {
		return nil, err
	}
	ball := connect.VolumeWithin(g.Window.D, c.median)
	s.verdict = Verdict{Nodes: patch.Len(), Length: c.median, Intensity: c.neighbours() / ball}
	if c.strays > 0 {
		const text = "edges that are far longer than the rest were not counted: %d, beyond distance %.4g"
		s.verdict.Warnings = []string{fmt.Sprintf(text, c.strays, c.longest)}
	}
	return s, s.testCommunities(ctx, patch)
}

// findPatch chooses the part of the graph that gives the triangles, and runs the pilot on it. A large graph with a
// strong signal gets by with a small one.
func (s *study) findPatch(ctx context.Context) (model.Graph, error) {
	const ample = 60 // the pilot's z that gives the contrast to about 1%
	if float64(s.graph.Len()) > 2*fitLimits.nodes {
		patch, err := s.tryPatch(ctx, quickLimits)
		if err != nil || s.pilot.z() > ample {
			return patch, err
		}
	}
	return s.tryPatch(ctx, fitLimits)
}

func (s *study) tryPatch(ctx context.Context, most limits) (patch model.Graph, err error) {
	patch = s.choosePatch(s.graph, most, s.Key.WithText("patch"))
	if s.wedges, err = s.newWedges(ctx, patch); err != nil {
		return patch, err
	}
	s.blocks = s.jackknifeBlocks(patch.Cloud)
	if s.pilot, err = s.runPilot(ctx); s.pilot.cube < 0 {
		s.across = !s.across
		s.pilot, err = s.runPilot(ctx)
	}
	return patch, err
}

// testCommunities sets the verdict's test to the strongest of the three. The tests by triangles take the pilot's sign.
func (s *study) testCommunities(ctx context.Context, patch model.Graph) error {
	s.verdict.Test = s.withShare(s.pilot.test(), pilotShare)
	if s.pilot.z() < beyondDoubt {
		triples, err := distinguish.Triples(ctx, patch, s.oriented(s.fixedContrast()), s.Key.WithText("test"))
		if err != nil {
			return err
		}
		if triples = s.withShare(triples, triplesShare); triples.P <= s.verdict.Test.P {
			s.verdict.Test = triples
		}
	}
	if s.verdict.Test.P <= Level {
		s.byTriangles = len(s.pilot.blocks) > 1
		return nil
	}
	if rare, err := s.trianglesAreRare(ctx); err != nil || !rare {
		return err
	}
	piloted := s.across
	for _, s.across = range []bool{false, true} {
		heldOut, err := s.testHeldOut(ctx)
		if err != nil {
			return err
		}
		if heldOut = s.withShare(heldOut, heldOutShare); heldOut.P <= Level {
			s.verdict.Test, s.verdict.Nodes, s.byHeldOut = heldOut, s.graph.Len(), true
			return nil
		}
	}
	s.across = piloted
	return nil
}

// withShare returns the result of a test of the current sign, which has half of a share of the level.
func (s *study) withShare(r distinguish.Result, share float64) distinguish.Result {
	r.Z, r.P = s.sign()*r.Z, min(r.P/(share/2), 1)
	return r
}

// sign returns that of f_in − f_out.
func (p *profile) sign() float64 {
	if p.across {
		return -1
	}
	return 1
}

// oriented turns the greater and the lesser function into f_in and f_out.
func (p *profile) oriented(f connect.Pair) connect.Pair {
	if p.across {
		return connect.Pair{In: f.Out, Out: f.In}
	}
	return f
}

// fixedContrast returns the fitted g with a contrast that owes nothing to the graph. An error in g enters the
// statistic on triples only when multiplied by two sums of mean 0, so the level holds.
func (s *study) fixedContrast() connect.Pair {
	const (
		contrast = 0.5  // any value gives the same statistic
		reach    = 0.95 // the share of edges used; the longest cost much and say little
	)
	mean := estimates{profile: s.profile, bands: s.boundContrast(s.pilot)}.table().in
	distances := mean.Lists["r"]
	in, out := connect.Table{R: distances}, connect.Table{R: distances}
	for k, g := range mean.Lists["p"] {
		delta := contrast * g * (1 - g)
		before := distances[max(k-1, 0)]
		if s.edges[s.cell(before*before)] > reach*s.allEdges() {
			delta = 0
		}
		in.P = append(in.P, g+delta)
		out.P = append(out.P, g-delta)
	}
	return connect.Pair{In: in, Out: out}
}

// lambda returns the intensity for an estimator. The density around a node is too low where the edges are as long
// as the window, and that in the window where the nodes do not fill it.
func (s *study) lambda() float64 {
	return max(s.verdict.Intensity, float64(s.graph.Len())/s.graph.Window.Volume())
}

package fit

import (
	"context"
	"math"
	"slices"

	"github.com/geosweep/geosweep/experiments/model"
)

// fromHeldOut improves the contrast of the faint bands with held-out edges. The centre of a large graph serves if
// it can be labelled by itself. It cannot if the labels rest on edges that leave it.
func (s *study) fromHeldOut(ctx context.Context, e *estimates) error {
	const (
		leastShare  = 0.005 // of the edges; fewer hardly move the labels
		centreNodes = 50_000
		centreOrder = 0.6 // the mean of m² that shows a graph well above its threshold
	)
	if edges, _ := s.faintEdges(e.bands); edges < max(FewestEdges, leastShare*s.allEdges()) {
		return nil
	}
	if g := s.graph; g.Len() > 3*centreNodes {
		centre := g.Subgraph(central(g.Cloud, g.All(), centreNodes))
		if done, err := s.iterateHeldOut(ctx, centre, centreOrder, e); done || err != nil {
			return err
		}
	}
	_, err := s.iterateHeldOut(ctx, s.graph, leastOrder, e)
	return err
}

// iterateHeldOut repeats until the trial and the estimate agree. A wrong trial makes the labels too sure or too
// unsure, which biases the estimate. It reports whether the labels had the order needed for any estimate.
func (s *study) iterateHeldOut(ctx context.Context, g model.Graph, needed float64, e *estimates) (bool, error) {
	const (
		mostRounds = 4
		settled    = 0.03 // the bias that is always tolerated
	)
	f, err := s.newFolds(ctx, g, e.bands)
	if err != nil {
		return false, err
	}
	byTriangles := *e
	trial := s.firstTrials(e.bands)
	for round := range mostRounds {
		bins, order, err := f.round(ctx, trial)
		if err != nil || order < needed {
			return round > 0, err
		}
		next := f.combined(byTriangles.bands, bins, 0)
		_, before := s.faintEdges(trial)
		_, after := s.faintEdges(next)
		// Labels that are nearly sure stay so under a small change of the trial.
		step := math.Abs(after - before)
		bias := step * max(1-order, step)
		e.bands = f.combined(byTriangles.bands, bins, bias)
		e.narrow = f.combined(byTriangles.narrow, bins, bias)
		if sum := total(bins); bias < max(math.Sqrt(sum.noise)/sum.scale, settled) {
			break
		}
		for k := range next {
			if round > 0 { // the estimate overshoots, so the truth lies midway
				next[k].steady = (next[k].steady + trial[k].steady) / 2
			}
		}
		trial = next
	}
	return true, nil
}

// faintEdges returns the number of edges in the faint bands, and their mean steady contrast.
func (p *profile) faintEdges(bands []band) (edges, contrast float64) {
	for _, b := range bands {
		if count := p.count(b.run); b.faint {
			edges += count.edges
			contrast += count.edges * feasible(b.steady, count.share())
		}
	}
	return edges, contrast / edges
}

// round holds out as many folds as are needed and affordable, one at a time. It returns the moments of each bin,
// and the mean of m².
func (f *folds) round(ctx context.Context, trial []band) (bins []moment, order float64, err error) {
	const mostNodes = 100_000 // to label in all, unless one fold has more
	runs := min(max(mostNodes/f.whole.Len(), 1), fewestFolds)
	if f.number > fewestFolds {
		runs = 1
	}
	functions := f.trialFunctions(trial)
	bins = make([]moment, len(f.bins))
	for fold := range runs {
		foldOrder, err := f.measure(ctx, fold, functions, bins)
		if err != nil {
			return nil, 0, err
		}
		order += foldOrder / float64(runs)
	}
	// Each edge helps to label the other folds, which up to doubles the variance.
	for k := range bins {
		bins[k].noise *= 1 + float64(runs-1)/float64(f.number)
	}
	return bins, order, nil
}

// combined returns the bands with the held-out estimates merged in, each weighted by its precision.
func (f *folds) combined(bands []band, bins []moment, bias float64) []band {
	bands = slices.Clone(bands)
	for k := range bands {
		b := &bands[k]
		sum := total(bins[b.from:b.to])
		if sum.scale == 0 {
			continue
		}
		value := f.contrastOf(sum.signal/sum.scale, f.count(b.run).share())
		stderr := math.Hypot(math.Sqrt(sum.noise)/sum.scale, bias)
		precision := 1/(stderr*stderr) + 1/(b.stderr*b.stderr)
		share := 1 / (stderr * stderr) / precision
		weights := make([]float64, b.to-b.from)
		for j := range weights {
			weights[j] = share * bins[b.from+j].scale / sum.scale
			if share < 1 && !math.IsInf(b.stderr, 1) {
				weights[j] += (1 - share) * b.weights[j]
			}
		}
		b.weights = weights
		b.set(share*value+(1-share)*b.Value, 1/math.Sqrt(precision), normal95)
	}
	f.steady(bands)
	return bands
}

// contrastOf turns the slope of held-out edges on x into κ. The two agree where g is small. In general, with a
// share k of the edges kept, slope = δ/(g − k(g² − δ²)), which is a quadratic in δ.
func (f *folds) contrastOf(slope, g float64) float64 {
	k := f.keptShare()
	root := math.Sqrt(max(1-4*slope*slope*k*g*(1-k*g), 0))
	return 2 * slope * (1 - k*g) / (1 + root) / (1 - g)
}

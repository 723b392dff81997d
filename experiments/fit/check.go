package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/parallel"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/random"
)

// comparison is one check of the model against simulated graphs.
type comparison struct {
	name string
	// harmless is the difference that passes however many standard errors it is, so that a large graph is not
	// failed for a departure that leaves the confidences right.
	harmless        func(scales) float64
	tooHigh, tooLow string
}

// scales are the sizes against which a difference is judged.
type scales struct {
	mean       statistics // in the simulations, summed over the blocks
	aligned    float64    // how much squaredResidual would rise if all labels were equal: Σ (Σδ)² over nodes
	crowds     float64    // the sum of squares of the expected degrees about their mean
	coins      float64    // the sum of the degrees' variances given the locations: Σ Σ g(1 − g)
	closePairs float64
	oneSided   float64 // the balance if all labels were equal
	margin     float64 // of the hypothesis
}

// comparisons judge each statistic. What is harmless comes from two yardsticks. A split of 57 to 43 has a mean label of
// 0.14, raises the pairwise statistics by 0.14² = 0.02 of aligned, and hardly moves a confidence. An error of 5% in the
// contrast moves the triangles by 15%. The other shares allow for the straight lines of a fitted table.
var comparisons = [statisticCount]comparison{
	edgeCount: {
		name:     "edges",
		harmless: func(s scales) float64 { return 0.1 * s.mean[edgeCount] },
		tooHigh:  "there are more edges than the functions give at these locations",
		tooLow:   "there are fewer edges than the functions give at these locations",
	},
	squaredResidual: {
		name:     "degrees",
		harmless: func(s scales) float64 { return 0.02*s.aligned + 0.05*s.coins },
		tooHigh:  "the degrees differ from what the locations give by more than chance",
		tooLow:   "the degrees follow the locations more closely than chance",
	},
	degreeSpread: {
		name:     "degrees",
		harmless: func(s scales) float64 { return 0.2*s.mean[degreeSpread] + 0.02*s.aligned },
		tooHigh:  "the degrees vary more than the locations explain, as with hubs or groups of unequal size",
		tooLow:   "the degrees vary less than chance, as in a mesh or a road network",
	},
	crowding: {
		name:     "crowding",
		harmless: func(s scales) float64 { return 0.1 * s.crowds },
		tooHigh:  "pairs are joined more often where the nodes are crowded",
		tooLow:   "pairs are joined less often where the nodes are crowded, as in a mesh or a nearest-neighbour graph",
	},
	lean: {
		name:     "directions",
		harmless: func(s scales) float64 { return 0.01*s.aligned + 0.02*s.coins },
		tooHigh:  "a node's edges lean to one side, as when the locations have errors",
		tooLow:   "a node's edges are spread around it more evenly than chance, as in a mesh",
	},
	alongAxis: {
		name:     "directions",
		harmless: func(s scales) float64 { return 0.01*s.aligned + 0.02*s.coins },
		tooHigh:  "a node's edges favour one axis, as when the coordinates differ in their units",
		tooLow:   "a node's edges are spread around it more evenly than chance, as in a mesh",
	},
	triangles: {
		name:     "triangles",
		harmless: func(s scales) float64 { return (0.15 + 3*s.margin) * math.Abs(s.mean[triangles]) },
		tooHigh:  "nodes with common neighbours are joined more often than the functions allow",
		tooLow: "nodes with common neighbours are joined less often than the functions give, " +
			"as when edges run across two groups",
	},
	leftover: {
		name:     "frustration",
		harmless: func(s scales) float64 { return 0.05 * math.Abs(s.mean[triangles]) },
		tooHigh:  "two communities leave many triangles unexplained, as when there are three or more",
		tooLow:   "the labels explain the triangles better than the functions allow",
	},
	balance: {
		name:     "balance",
		harmless: func(s scales) float64 { return 0.14 * s.oneSided },
		tooHigh:  "the labels are far from evenly split, in the whole graph or in large parts of it",
		tooLow:   "the labels are more evenly split than chance",
	},
	place: {
		name:     "place",
		harmless: func(s scales) float64 { return 0.02 * s.closePairs },
		tooHigh:  "the labels follow the locations, and mark regions more than communities",
		tooLow:   "near nodes have opposite labels more often than chance",
	},
}

// plainly is the number of standard errors from which a departure from the model counts.
const plainly = 4.5

// score is the outcome of a comparison.
type score struct {
	z        float64
	harmless bool
}

// hypothesis is the model that is checked.
type hypothesis struct {
	functions     connect.Pair
	margin        float64 // see Fit.Margin; 0 if the functions were given
	locationNoise float64
}

// check compares the graph with simulated ones, and adds the outcome to a verdict.
func (s *study) check(ctx context.Context, h hypothesis, v *Verdict) error {
	scores, simulations, err := s.compare(ctx, h)
	if err != nil {
		return err
	}
	misfits := v.Misfits
	for k, c := range comparisons {
		switch z := scores[k].z; {
		case scores[k].harmless:
		case z > plainly:
			misfits = append(misfits, Misfit{Check: c.name, Finding: c.tooHigh, Z: z})
		case z < -plainly:
			misfits = append(misfits, Misfit{Check: c.name, Finding: c.tooLow, Z: z})
		}
	}
	slices.SortStableFunc(misfits, func(a, b Misfit) int { return cmp.Compare(math.Abs(b.Z), math.Abs(a.Z)) })
	v.Simulations = simulations
	v.Misfits = s.hubs() // a hub upsets most other statistics, so it is named first
	for _, m := range misfits {
		if !slices.ContainsFunc(v.Misfits, func(known Misfit) bool { return known.Check == m.Check }) {
			v.Misfits = append(v.Misfits, m)
		}
	}
	return nil
}

// compare simulates graphs at the locations of a patch, and scores each comparison.
//
// A statistic's variance is the sum of those of the blocks, so a patch with many blocks needs few simulations.
func (s *study) compare(ctx context.Context, h hypothesis) (scores []score, count int, err error) {
	const (
		freedom       = 24  // degrees of freedom wanted in a variance
		fewestGraphs  = 3   // of which the mean adds a third to the variance
		fewestInBlock = 500 // nodes, or the number below if that is more, so that blocks are nearly independent
		perNeighbour  = 60
	)
	key := s.Key.WithText("check")
	patch := s.choosePatch(s.graph, checkLimits, key)
	inBlock := max(fewestInBlock, perNeighbour*min(s.neighbours(), fewestLinks))
	halvings := int(max(math.Log2(float64(patch.Len())/inBlock), 0))
	site, err := s.newSite(ctx, patch.Cloud, evenBlocks(patch.Cloud, patch.All(), halvings), h)
	if err != nil {
		return nil, 0, err
	}
	count = max(1+(freedom+len(site.blocks)-1)/len(site.blocks), fewestGraphs)
	measured := make([][]statistics, 1+count) // the given graph comes first
	err = parallel.Each(s.Workers, len(measured), func(k int) (err error) {
		g := patch
		if k > 0 {
			if g, err = h.draw(ctx, patch, key.With(uint64(k))); err != nil {
				return err
			}
		}
		labels, err := detect.Multiscale(ctx, detect.Input{
			Graph: g, Functions: h.functions, Lambda: s.lambda(), LocationNoise: h.locationNoise,
			Effort: quickEffort, Key: key.WithText("labels").With(uint64(k)),
		})
		if err != nil {
			return err
		}
		measured[k], err = site.measure(ctx, g, labels)
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	return site.scores(measured[0], measured[1:]), count, nil
}

// draw simulates a graph with the observed locations of g. Errors in uniform locations are reversible: given the
// observed ones, the true ones are those with new errors added.
func (h hypothesis) draw(ctx context.Context, g model.Graph, key random.Key) (model.Graph, error) {
	drawn, _, err := model.Join(ctx, g.Blur(key, h.locationNoise).Cloud, h.functions, key)
	drawn.Cloud = g.Cloud
	return drawn, err
}

// scores compares the blocks of the given graph with those of the simulated ones.
func (s *site) scores(given []statistics, simulated [][]statistics) []score {
	sizes := s.scales
	var variance statistics
	values := make([]float64, len(simulated))
	for block := range given {
		for k := range statisticCount {
			for graph := range values {
				values[graph] = simulated[graph][block][k]
			}
			sizes.mean[k] += stat.Mean(values, nil)
			variance[k] += stat.Variance(values, nil) * (1 + 1/float64(len(values)))
		}
	}
	scores := make([]score, len(comparisons))
	for k, c := range comparisons {
		difference := -sizes.mean[k]
		for _, block := range given {
			difference += block[k]
		}
		const least = 0.25 // the statistics count in steps of about 1, and one step is never plain
		z := difference / math.Sqrt(variance[k]+least)
		scores[k] = score{z: z, harmless: math.Abs(difference) <= c.harmless(sizes)}
	}
	return scores
}

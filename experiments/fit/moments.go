package fit

import (
	"context"
	"math"
	"slices"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/geosweep/geosweep/experiments/distinguish"
	"github.com/geosweep/geosweep/experiments/internal/parallel"
	"github.com/geosweep/geosweep/experiments/space"
)

// The unknown is the contrast κ = δ/(g(1−g)), about half the log odds ratio of an edge. It changes slowly with
// distance, and is also the best weight for a pair.
//
// A link's weight w has mean a·Z_i·Z_k when the contrast is right, up to a term free of labels. So for a pair
// that closes wedges,
//
//	E[(A_ij − g)·Σ_k w_ik·w_kj] = κ(r_ij)·g(1−g)·E[Σ_k a_ik·a_kj].

// moment is the two sides of an equation signal = κ·scale, such as the above, summed over some pairs.
type moment struct {
	signal float64
	scale  float64
	noise  float64 // the variance of signal, were the pairs independent coins
}

func (m *moment) add(other moment, sign float64) {
	m.signal += sign * other.signal
	m.scale += sign * other.scale
	m.noise += sign * other.noise
}

func total(moments []moment) moment {
	var sum moment
	for _, m := range moments {
		sum.add(m, 1)
	}
	return sum
}

// trialWeights returns w and a for each link, given a trial contrast for each bin.
func (w *wedges) trialWeights(contrast []float64) []weights {
	near := w.nearCells()
	ofEdge, ofNonEdge := make([]weights, len(w.bins)), make([]weights, len(w.bins))
	for k, b := range w.bins {
		g, kappa := b.share(), contrast[k]
		edge := kappa * (1 - g)
		if b.to <= near {
			a := float32(kappa * kappa * b.spread())
			ofEdge[k] = weights{float32(edge), a}
			ofNonEdge[k] = weights{float32(-kappa * g), a}
		} else { // only edges are listed, and each stands for 1/g pairs
			ofEdge[k] = weights{float32(edge), float32(edge * edge)}
		}
	}
	result := make([]weights, len(w.links))
	for at, l := range w.links {
		if l.joined {
			result[at] = ofEdge[l.bin]
		} else {
			result[at] = ofNonEdge[l.bin]
		}
	}
	return result
}

// jackknifeBlocks cuts the patch into 8 to 64 blocks. They are far wider than a typical edge, so that their sums
// are nearly independent.
func (p *profile) jackknifeBlocks(patch space.Cloud) [][]int32 {
	const fewestHalvings, mostHalvings, ballsInBlock = 3, 6, 16
	wanted := float64(patch.Len()) / (ballsInBlock*p.neighbours() + 1)
	halvings := min(max(math.Log2(wanted), fewestHalvings), mostHalvings)
	return evenBlocks(patch, patch.All(), int(halvings))
}

// moments returns the sums for each block and bin, with links weighted by a trial contrast for each bin.
func (s *study) moments(ctx context.Context, contrast []float64) ([][]moment, error) {
	shares := lo.Map(s.bins, func(b bin, _ int) float64 { return b.share() })
	blocks, ofLinks := s.blocks, s.wedges.trialWeights(contrast)
	sums := make([][]moment, len(blocks))
	workers := min(max(s.Workers, 1), len(blocks))
	err := parallel.Each(s.Workers, workers, func(worker int) error {
		walker := s.wedges.newWalker(ofLinks)
		for block := worker; block < len(blocks) && ctx.Err() == nil; block += workers {
			sums[block] = make([]moment, len(s.bins))
			for _, i := range blocks[block] {
				for _, c := range walker.closures(i) {
					g, w, a := shares[c.bin], float64(c.first), float64(c.second)
					m := &sums[block][c.bin]
					m.signal += s.sign() * (outcome(c.joined) - g) * w
					m.scale += g * (1 - g) * a
					m.noise += g * (1 - g) * w * w
				}
			}
		}
		return ctx.Err()
	})
	return slices.DeleteFunc(sums, func(block []moment) bool { return total(block).scale == 0 }), err
}

// pilot is the first look at the triangles, with a trial contrast of 1 at every distance. Its weights owe nothing
// to the triangles, so it has mean 0 without communities.
type pilot struct {
	cube, stderr float64 // the estimate of κ³
	blocks       [][]moment
}

func (p pilot) z() float64 { return p.cube / p.stderr }

func (p pilot) test() distinguish.Result {
	tail := jackknifeLaw(len(p.blocks)).CDF(-p.z())
	return distinguish.Result{Z: p.z(), P: tail, Method: "closed paths of two edges, jackknife"}
}

// jackknifeLaw is that of an estimate's error over its standard error from the given number of blocks.
func jackknifeLaw(blocks int) distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: float64(max(blocks-1, 1))}
}

// halfInterval is the number of standard errors in half a 95% interval.
func halfInterval(blocks int) float64 { return jackknifeLaw(blocks).Quantile(0.975) }

// sides is the number of wedges that a triangle closes. So the variance of a sum over all bins is about this many
// times that of independent coins.
const sides = 3

func (s *study) runPilot(ctx context.Context) (pilot, error) {
	blocks, err := s.moments(ctx, slices.Repeat([]float64{1}, len(s.bins)))
	if err != nil || len(blocks) < 2 {
		return pilot{stderr: math.Inf(1)}, err
	}
	cube, stderr := jackknife(blocks, func(bins []moment) []float64 {
		sum := total(bins)
		return []float64{sum.signal / sum.scale}
	})
	all := total(pooled(blocks))
	least := math.Sqrt(sides*all.noise) / all.scale
	return pilot{cube: cube[0], stderr: max(stderr[0], least), blocks: blocks}, nil
}

// jackknife returns a statistic of the blocks' sum, and its standard errors from leaving out each block in turn.
func jackknife(blocks [][]moment, statistic func(bins []moment) []float64) (values, stderrs []float64) {
	sum := pooled(blocks)
	values = statistic(sum)
	replicas := make([][]float64, len(values))
	for _, block := range blocks {
		rest := slices.Clone(sum)
		for k, m := range block {
			rest[k].add(m, -1)
		}
		for k, value := range statistic(rest) {
			replicas[k] = append(replicas[k], value)
		}
	}
	for _, r := range replicas {
		stderrs = append(stderrs, stat.PopStdDev(r, nil)*math.Sqrt(float64(len(blocks)-1)))
	}
	return values, stderrs
}

func pooled(blocks [][]moment) []moment {
	sum := make([]moment, len(blocks[0]))
	for _, block := range blocks {
		for k, m := range block {
			sum[k].add(m, 1)
		}
	}
	return sum
}

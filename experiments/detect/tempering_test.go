//go:build validate

package detect

import (
	"math"
	"math/bits"
	"slices"

	"github.com/geosweep/geosweep/experiments/random"
)

// This file samples the posterior by parallel tempering. It shares no code with multiscale, keeps every pair that
// matters, and starts from random labels.

// labelling holds labels as bits.
type labelling []uint64

func packLabels(labels []int8) labelling {
	l := make(labelling, len(labels)/64+1)
	for i, label := range labels {
		if label > 0 {
			l[i/64] |= 1 << (i % 64)
		}
	}
	return l
}

// lead returns Σ s·s′ over the given number of nodes.
func (l labelling) lead(other labelling, nodes int) int {
	for k, word := range l {
		nodes -= 2 * bits.OnesCount64(word^other[k])
	}
	return nodes
}

// meanOverlap returns the mean overlap of a labelling with some samples.
func meanOverlap(l labelling, samples []labelling, nodes int) float64 {
	total := 0.0
	for _, sample := range samples {
		total += math.Abs(float64(l.lead(sample, nodes)))
	}
	return total / float64(nodes*len(samples))
}

// bestLabelling maximises the mean overlap with some samples. From several starts it turns the samples towards the
// labelling, and takes their majority, until that gains nothing.
func bestLabelling(samples []labelling, nodes int, starts ...labelling) (best labelling) {
	const sampledStarts = 8
	for k := range sampledStarts {
		starts = append(starts, samples[k*len(samples)/sampledStarts])
	}
	best = starts[0]
	for _, l := range starts {
		for {
			next := majority(samples, l, nodes)
			if meanOverlap(next, samples, nodes) <= meanOverlap(l, samples, nodes) {
				break
			}
			l = next
		}
		if meanOverlap(l, samples, nodes) > meanOverlap(best, samples, nodes) {
			best = l
		}
	}
	return best
}

// majority returns each node's usual label in the samples, once they are turned towards a labelling.
func majority(samples []labelling, towards labelling, nodes int) labelling {
	votes := make([]int, nodes)
	for _, sample := range samples {
		turn := uint64(0)
		if towards.lead(sample, nodes) < 0 {
			turn = 1
		}
		for i := range votes {
			votes[i] += int(sample[i/64]>>(i%64)&1 ^ turn)
		}
	}
	labels := make([]int8, nodes)
	for i, up := range votes {
		if 2*up > len(samples) {
			labels[i] = 1
		}
	}
	return packLabels(labels)
}

type neighbour struct {
	node int
	j    float64
}

// chain is one configuration, with its fields and score kept up to date.
type chain struct {
	spins  []int8
	fields []float64
	score  float64 // Σ J·s·s, less that of all +1
}

func (c *chain) flip(i int, row []neighbour) {
	c.spins[i] = -c.spins[i]
	change := 2 * float64(c.spins[i])
	c.score += change * c.fields[i]
	for _, n := range row {
		c.fields[n.node] += change * n.j
	}
}

// thresholds holds the quantiles of −½ ln U. A Metropolis step flips a spin if β·spin·field is below −½ ln U.
var thresholds = func() (table [1 << 14]float32) {
	for k := range table {
		table[k] = float32(-math.Log((float64(k)+0.5)/float64(len(table))) / 2)
	}
	return table
}()

// sweep makes a Metropolis step at every node but a random few, without which lone nodes would flip in step.
func (c *chain) sweep(rows [][]neighbour, temperature float64, r *random.Stream) {
	for i, spin := range c.spins {
		word := r.Uint64()
		threshold, skipped := thresholds[word%uint64(len(thresholds))], word>>60 == 0
		if float64(spin)*c.fields[i] < temperature*float64(threshold) && !skipped {
			c.flip(i, rows[i])
		}
	}
}

// tempering is the length of a run, and its temperatures, which rise geometrically from 1.
type tempering struct {
	sweeps, temperatures int
	hottest              float64
}

// sample returns samples of the posterior from the last three quarters of a run.
func (t tempering) sample(couplings [][]float64, key random.Key) (samples []labelling) {
	const wanted = 500
	rows, fields := make([][]neighbour, len(couplings)), make([]float64, len(couplings))
	for i, row := range couplings {
		for k, j := range row {
			if math.Abs(j) > 1e-6 { // all the rest change no score by more than about 0.001
				rows[i] = append(rows[i], neighbour{k, j})
				fields[i] += j
			}
		}
	}
	r := key.Stream()
	chains, betas := make([]*chain, t.temperatures), make([]float64, t.temperatures)
	for k := range chains {
		chains[k] = &chain{spins: slices.Repeat([]int8{1}, len(rows)), fields: slices.Clone(fields)}
		for i, row := range rows {
			if r.Float64() < 0.5 {
				chains[k].flip(i, row)
			}
		}
		betas[k] = math.Pow(t.hottest, -float64(k)/float64(t.temperatures-1))
	}
	for sweep := range t.sweeps {
		for k, c := range chains {
			c.sweep(rows, 1/betas[k], &r)
		}
		for k := sweep % 2; k+1 < len(chains); k += 2 {
			if r.Float64() < math.Exp((betas[k]-betas[k+1])*(chains[k+1].score-chains[k].score)) {
				chains[k], chains[k+1] = chains[k+1], chains[k]
			}
		}
		if sweep >= t.sweeps/4 && sweep%(t.sweeps*3/4/wanted) == 0 {
			samples = append(samples, packLabels(chains[0].spins))
		}
	}
	return samples
}

// comparison holds mean overlaps with the samples of two runs on one graph.
type comparison struct {
	labels, truth  float64
	fitted         float64 // of the best labelling of all samples
	heldOut        float64 // of the best labelling of the other run
	within, across float64 // of samples from the same run, and from the other
}

func (t tempering) compare(in Input, labels, truth []int8) comparison {
	couplings, nodes := allCouplings(in), len(truth)
	runs := [2][]labelling{t.sample(couplings, in.Key.With(1)), t.sample(couplings, in.Key.With(2))}
	all := slices.Concat(runs[0], runs[1])
	c := comparison{
		labels: meanOverlap(packLabels(labels), all, nodes),
		truth:  meanOverlap(packLabels(truth), all, nodes),
		fitted: meanOverlap(bestLabelling(all, nodes, packLabels(labels)), all, nodes),
	}
	for k, own := range runs {
		other := runs[1-k]
		c.heldOut += meanOverlap(bestLabelling(own, nodes), other, nodes) / 2
		for _, sample := range own {
			c.within += meanOverlap(sample, own, nodes) / float64(len(all))
			c.across += meanOverlap(sample, other, nodes) / float64(len(all))
		}
	}
	return c
}

//go:build validate

package detect

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/geosweep/geosweep/experiments/connect"
)

// calibration counts, by tenths of confidence, how much surer than right the labels were. It leaves out a result that
// gives no confidences.
type calibration struct{ nodes, excess [5]float64 }

func (c *calibration) add(result Result, truth []int8) {
	if slices.Max(result.Confidence) == 0.5 {
		return
	}
	sign := 0
	for i, label := range result.Labels {
		sign += int(label * truth[i])
	}
	for i, confidence := range result.Confidence {
		tenth := min(int(10*confidence)-5, 4)
		c.nodes[tenth]++
		c.excess[tenth] += confidence
		if int(result.Labels[i]*truth[i])*sign > 0 {
			c.excess[tenth]--
		}
	}
}

func (c *calibration) check(t *testing.T) {
	t.Helper()
	for tenth, nodes := range c.nodes {
		if nodes < 100 { // so few may all lie in one region, and share its fate
			continue
		}
		excess, stderr := c.excess[tenth]/nodes, 0.5/math.Sqrt(nodes)
		t.Logf("confidence from 0.%d: %.0f nodes, too high by %+.3f", tenth+5, nodes, excess)
		if math.Abs(excess) > 0.05+2*stderr {
			t.Error("want it within 0.05")
		}
	}
}

func TestValidateMissingLocations(t *testing.T) {
	const nearKnown = 0 // stands for 0.025 below the overlap with locations
	steep := connect.Pair{In: connect.Gaussian{P: 0.9, Scale: 1}, Out: connect.Gaussian{P: 0.3, Scale: 1}}
	for _, c := range []struct {
		setting
		trials int
		least  float64
	}{
		{torus(noisyDisk, 2, 1000, 4), 20, 0.6},
		{torus(noisyDisk, 2, 900, 4.5), 20, 0.85},
		{torus(noisyDisk, 2, 800, 5), 20, 0.94}, {box(noisyDisk, 2, 800, 5), 20, 0.90},
		{torus(noisyDisk, 2, 670, 6), 20, 0.975}, {box(noisyDisk, 2, 670, 6), 20, 0.96},
		{torus(noisyDisk, 2, 20000, 5), 1, 0.93}, {torus(noisyDisk, 2, 16700, 6), 1, 0.975},
		{torus(noisyDisk, 3, 1000, 4), 20, 0.94}, {box(noisyDisk, 3, 1000, 4), 20, 0.88},
		{torus(disks(0.7, 0.5), 2, 133, 30), 20, nearKnown}, {box(disks(0.7, 0.5), 2, 133, 30), 20, nearKnown},
		{torus(steep, 2, 670, 6), 20, nearKnown}, {box(steep, 2, 670, 6), 20, nearKnown},
		{geometricBlockModel(2, 4000), 20, 0.99}, {geometricBlockModel(6, 4000), 5, 0.99},
	} {
		t.Run(c.String(), func(t *testing.T) {
			t.Parallel()
			var confidences calibration
			known, _ := c.overlap(t, "multiscale", c.trials)
			mean, stderr := average(c.trials, func(trial int) float64 {
				in, truth := c.drawNoisy(t, trial, missing)
				result := run(t, "multiscale", in)
				confidences.add(result, truth)
				return Overlap(result.Labels, truth)
			})
			t.Logf("overlap %.4f ± %.4f, and %.4f with locations", mean, stderr, known)
			if least := cmp.Or(c.least, known-0.025); mean < least {
				t.Errorf("want at least %.3f", least)
			}
			confidences.check(t)
		})
	}
}

func TestValidateLessNoiseIsNeverWorse(t *testing.T) {
	const trials = 12
	for _, s := range []setting{torus(noisyDisk, 2, 400, 4.5), box(noisyDisk, 2, 400, 6)} {
		t.Run(s.String(), func(t *testing.T) {
			t.Parallel()
			var confidences calibration
			earlier := slices.Repeat([]float64{1}, trials)
			for _, noise := range []float64{0, 0.05, 0.3, 1, 3, 10, missing} {
				gain, stderr := average(trials, func(trial int) float64 {
					in, truth := s.drawNoisy(t, trial, noise)
					result := run(t, "multiscale", in)
					confidences.add(result, truth)
					before := earlier[trial]
					earlier[trial] = Overlap(result.Labels, truth)
					return earlier[trial] - before
				})
				mean, _ := average(trials, func(trial int) float64 { return earlier[trial] })
				t.Logf("noise %g: overlap %.4f, a change of %+.4f ± %.4f", noise, mean, gain, stderr)
				if gain > 3*stderr {
					t.Error("more noise gave a higher overlap")
				}
			}
			confidences.check(t)
		})
	}
}

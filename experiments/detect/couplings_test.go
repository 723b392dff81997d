package detect

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"testing"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/random"
)

func TestCouplingTableMatchesItsFunction(t *testing.T) {
	ring := connect.Pair{In: connect.Disk{P: 1, Radius: 1}, Out: connect.Annulus{P: 0.3, Inner: 0.203, Radius: 0.207}}
	// The tooth lies within one half of a bin, and leaves the line only just after its step.
	tooth := connect.Table{R: []float64{0, 1.001, 1.001, 1.007, 2}, P: []float64{0.5, 0.5, 0.9, 0.5, 0.5}}
	wave, _ := connect.Build(connect.Spec{
		Shape: "formula", Numbers: map[string]float64{"radius": 1.7},
		Formula: func(r float64) float64 { return 0.6 + 0.2*math.Sin(3*r) },
	}, 3)
	for _, f := range []connect.Pair{
		noisyDisk, nestedDisks, gaussians, exponentials, powerLaws(3), ring,
		{In: tooth, Out: noisyDisk.Out}, {In: wave, Out: noisyDisk.Out},
	} {
		ofEdge := func(r float64) float64 { return coupling(f.At(r)) }
		ofNonEdge := func(r float64) float64 {
			in, out := f.At(r)
			return coupling(1-in, 1-out)
		}
		r2 := []float64{0, 0.25, 1, 4} // on a lattice, pairs stand exactly where a function jumps
		for r := random.NewKey(1).Rand(); len(r2) < 20000; {
			r2 = append(r2, math.Pow(3*r.Float64(), 2))
		}
		for _, exact := range []func(float64) float64{ofEdge, ofNonEdge} {
			table := newCouplingTable(exact, 2, breaksOf(f))
			for k, got := range table.lookUp(r2) {
				r := math.Sqrt(r2[k])
				if want := exact(r); float64(got) != want && !(math.Abs(float64(got)-want) < 3*couplingStep) {
					t.Fatalf("%v: the coupling at %g is %g, want %g", f, r, got, want)
				}
			}
		}
	}
}

// The digests change only with the revision. Run this under -tags purego and on other processors too.
func TestMultiscaleGivesTheSameBitsEverywhere(t *testing.T) {
	for _, c := range []struct {
		setting
		noise  float64
		digest uint64
	}{
		{torus(noisyDisk, 2, 5000, 3), 0, 0x7a603a62a7598472},
		{box(gaussians, 3, 500, 2), 0, 0xb79f4ef663d7d648},
		{torus(powerLaws(3), 2, 1000, 1.2), 0, 0x68ad6c08a0c7fc1d},
		{torus(constants(0.01, 0.002), 1, 1000, 1), 0, 0x3785893fce6b81a7},
		{box(disks(0.9, 0), 2, 300, 2), 0, 0x4a797708554f8eb7},
		{box(noisyDisk, 2, 200, 5), 0.5, 0xb33c5860fced572},
		{torus(noisyDisk, 2, 50, 6), missing, 0x493bf69d1bef1b65},
		{box(exponentials, 2, 8, 1.5), 0, 0x62a309e6cc4c7771},
		{torus(noisyDisk, 3, 40_000, 2.2), 0, 0x67d69f62b3535286}, // has thin parts
	} {
		for _, workers := range []int{1, 3} {
			in, _ := c.draw(t, 0)
			if in.LocationNoise = c.noise; c.noise != missing {
				in.Graph = in.Graph.Blur(in.Key, c.noise)
			}
			in.Workers, in.Uncalibrated = workers, true
			result, digest := run(t, "multiscale", in), fnv.New64()
			_ = binary.Write(digest, binary.LittleEndian, result.Labels) // a hash cannot fail
			_ = binary.Write(digest, binary.LittleEndian, result.Confidence)
			if digest.Sum64() != c.digest {
				t.Errorf("%v on %d workers: digest %#x, want %#x", c.setting, workers, digest.Sum64(), c.digest)
			}
		}
	}
}

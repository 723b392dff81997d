package pairwise_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/pairwise"
	"github.com/geosweep/geosweep/experiments/space"
)

func TestCountsAndErrorsFollowThePoissonLaws(t *testing.T) {
	const lambda, r, trials = 6, 1.0, 150
	disks := connect.Pair{In: connect.Disk{P: 0.8, Radius: 1}, Out: connect.Disk{P: 0.2, Radius: 1}}
	gaussians := connect.Pair{In: connect.Gaussian{P: 0.8, Scale: 1}, Out: connect.Gaussian{P: 0.2, Scale: 1}}
	for _, c := range []struct {
		m    model.Model
		lens float64 // ∫ shape(|z − x|)·shape(|z − y|) dz
	}{
		{model.Model{Window: space.NewWindow(1, 20, true), Functions: disks}, 1},
		{model.Model{Window: space.NewWindow(2, 16, true), Functions: disks}, 2*math.Pi/3 - math.Sqrt(3)/2},
		{model.Model{Window: space.NewWindow(3, 27, false), Functions: disks}, 5 * math.Pi / 12},
		{model.Model{Window: space.NewWindow(2, 36, true), Functions: gaussians}, math.Pi / 2 * math.Exp(-0.5)},
	} {
		prober, err := pairwise.NewProber(c.m, []float64{r})
		if err != nil {
			t.Fatal(err)
		}
		var values [3][]float64
		want := pairwise.Law{Same: lambda * 0.34 * c.lens, Different: lambda * 0.16 * c.lens}
		for trial := range trials {
			all, err := prober.Probe(t.Context(), c.m.Key(5, trial), lambda)
			if err != nil || math.Abs(all[0].Law.Same/want.Same-1) > 0.003 {
				t.Fatalf("%v: law %v, want %v: %v", c.m, all[0].Law, want, err)
			}
			for i, v := range []float64{stat.Mean(all[0].Same, nil), stat.Mean(all[0].Different, nil), all[0].Error()} {
				values[i] = append(values[i], v)
			}
		}
		for i, want := range []float64{want.Same, want.Different, want.Error()} {
			if mean, sd := stat.MeanStdDev(values[i], nil); math.Abs(mean-want) > 4*sd/math.Sqrt(trials) {
				t.Errorf("%v: statistic %d is %g, want %g", c.m, i, mean, want)
			}
		}
	}
}

func TestErrorIsThePoissonTailAndBelowChernoff(t *testing.T) {
	laws := []pairwise.Law{{Same: 0.3, Different: 0.1}, {Same: 5, Different: 3}, {Same: 400, Different: 200}}
	for _, law := range laws {
		want := 0.0
		for k := 0.0; k < 1000; k++ {
			mean := law.Same
			if k > (law.Same+law.Different)/2 {
				mean = law.Different
			}
			want += distuv.Poisson{Lambda: mean}.Prob(k) / 2
		}
		if got := law.Error(); math.Abs(got/want-1) > 1e-9 || got > law.Chernoff() {
			t.Errorf("%v: error %g, want %g and at most %g", law, got, want, law.Chernoff())
		}
	}
	if none := (pairwise.Law{}); none.Error() != 0.5 || none.Chernoff() != 1 {
		t.Errorf("no common neighbours: %g, %g", none.Error(), none.Chernoff())
	}
	sure := pairwise.Law{Same: 1}
	if math.Abs(sure.Error()-math.Exp(-1)/2) > 1e-12 || !(sure.Chernoff() >= sure.Error()) {
		t.Errorf("f_out = 0: %g, %g", sure.Error(), sure.Chernoff())
	}
}

func ExampleLaw() {
	law := pairwise.Law{Same: 34, Different: 16}
	fmt.Printf("%.3f ≤ %.3f\n", law.Error(), law.Chernoff())
	// Output: 0.040 ≤ 0.192
}

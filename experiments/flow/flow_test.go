package flow_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/flow"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
)

// shares returns how often the origin is joined to a revealed node, and how often it is recovered when it
// is joined and when it is not.
func shares(t *testing.T, m model.Model, lambda, r float64, trials int) (joined, ifJoined, ifNot float64) {
	sampler, err := model.NewSampler(m)
	if err != nil {
		t.Fatal(err)
	}
	for trial := range trials {
		key := m.Key(11, trial)
		sample, err := sampler.Draw(t.Context(), key, lambda)
		if err != nil {
			t.Fatal(err)
		}
		origin := flow.AddOrigin(sample, m.Functions, key)
		right, err := origin.Recovered(t.Context(), r, detect.Input{Lambda: lambda, Key: key})
		if err != nil {
			t.Fatal(err)
		}
		tally := &ifNot
		if origin.Joined(r) {
			joined, tally = joined+1, &ifJoined
		}
		if right {
			*tally++
		}
	}
	return joined / float64(trials), ifJoined / joined, ifNot / (float64(trials) - joined)
}

func near(share, want, trials float64) bool {
	return math.Abs(share-want) <= 4*math.Sqrt(want*(1-want)/trials)
}

// With everyone revealed, the origin is joined unless its Poisson number of neighbours in I is 0.
func TestLimitAtDistanceZeroMatchesItsFormula(t *testing.T) {
	const lambda, trials = 0.5, 1000
	for _, f := range []connect.Pair{
		{In: connect.Disk{P: 0.8, Radius: 1}, Out: connect.Disk{P: 0.2, Radius: 1}},
		{In: connect.Gaussian{P: 0.8, Scale: 1}, Out: connect.Gaussian{P: 0.2, Scale: 1}},
	} {
		m := model.Model{Window: space.NewWindow(2, 49, true), Functions: f}
		joined, ifJoined, ifNot := shares(t, m, lambda, 0, trials)
		if want := 1 - math.Exp(-lambda*0.6*math.Pi); !near(joined, want, trials) {
			t.Errorf("%v: joined %g, want %g", f, joined, want)
		}
		if ifJoined < 0.75 || !near(ifNot, 0.5, trials*(1-joined)) {
			t.Errorf("%v: recovered %g when joined and %g when not", f, ifJoined, ifNot)
		}
	}
}

func TestNestedHardDisksReachTheLimit(t *testing.T) {
	const trials = 500
	f := connect.Pair{In: connect.Disk{P: 1, Radius: 1}, Out: connect.Disk{P: 1, Radius: 0.5}}
	m := model.Model{Window: space.NewWindow(2, 64, false), Functions: f}
	joined, ifJoined, ifNot := shares(t, m, 1.1, 2.5, trials)
	if joined < 0.1 || joined > 0.9 || ifJoined != 1 || !near(ifNot, 0.5, trials*(1-joined)) {
		t.Errorf("joined %g; recovered %g when joined and %g when not", joined, ifJoined, ifNot)
	}
}

func ExampleOrigin() {
	disk := connect.Pair{In: connect.Disk{P: 1, Radius: 1}, Out: connect.Zero{}}
	m := model.Model{Window: space.NewWindow(2, 100, true), Functions: disk}
	sampler, _ := model.NewSampler(m)
	sample, _ := sampler.Draw(context.Background(), m.Key(1, 0), 4)
	origin := flow.AddOrigin(sample, m.Functions, m.Key(1, 0))
	right, _ := origin.Recovered(context.Background(), 3, detect.Input{Lambda: 4})
	fmt.Println(origin.Joined(3), right)
	// Output: true true
}

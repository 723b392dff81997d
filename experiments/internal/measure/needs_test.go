package measure

import (
	"math"
	"strings"
	"testing"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
)

func TestWhatEveryMeasureAndEstimatorRefuses(t *testing.T) {
	const measures = "pairwise gbg flow distinguish"
	for traits, want := range map[model.Traits]string{
		{}:                       ";",
		{NoisyLocations: true}:   ";",
		{ChangesWithN: true}:     ";",
		{Line: true}:             ";",
		{Flat: true}:             ";",
		{MissingLocations: true}: measures + " ; gbg propagate",
		{OutAboveIn: true}:       measures + " ;",
		{ManyCommunities: true}:  "structure " + measures + " ; gbg propagate",
		{Asymmetric: true}:       "sdpi structure " + measures + " ; gbg propagate",

		{ManyCommunities: true, NoisyLocations: true}: "structure " + measures + " ; multiscale gbg propagate",
	} {
		var refused []string
		for _, m := range All {
			if traits.Check(m.Name, m.needs) != nil {
				refused = append(refused, m.Name)
			}
		}
		refused = append(refused, ";")
		for _, e := range detect.Estimators {
			if traits.Check(e.Name, e.Needs) != nil {
				refused = append(refused, e.Name)
			}
		}
		if got := strings.Join(refused, " "); got != want {
			t.Errorf("%+v: refused %q, want %q", traits, got, want)
		}
	}
}

func TestASweepAndADirectCallAreBothRefused(t *testing.T) {
	functions := connect.Pair{In: connect.Disk{P: 0.2, Radius: 1}, Out: connect.Disk{P: 0.8, Radius: 1}}
	p := point.Resolved{Model: model.Model{Window: space.NewWindow(2, 100, true), Functions: functions}}
	p.Lambdas = []float64{1}
	p.Model.Communities, p.LocationNoise = model.Equal(3), 0.1
	in := detect.Input{Functions: functions, Communities: model.Equal(3), LocationNoise: 0.1}
	in.Graph.Window = p.Model.Window
	for _, e := range detect.Estimators[:3] { // blockmodel covers every model
		p.Estimators = []detect.Estimator{e}
		_, swept := Overlap.Cells(p)
		_, direct := e.Estimate(t.Context(), in)
		if swept == nil || direct == nil {
			t.Errorf("%s: a sweep gets %v, and a call %v", e.Name, swept, direct)
		}
	}
	p.Model.Communities, p.LocationNoise = model.Communities{}, math.Inf(1)
	const want = "flow does not cover this model: it needs known locations, and f_out ≤ f_in at every distance"
	if _, err := flowMeasure.Cells(p); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

package measure

import (
	"slices"
	"testing"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/space"
)

func TestPairwiseGivesNoFormulaWhereNeighboursWrapAround(t *testing.T) {
	functions := connect.Pair{In: connect.Disk{P: 0.9, Radius: 1}, Out: connect.Disk{P: 0.3, Radius: 1}}
	p := point.Resolved{Model: model.Model{Window: space.NewWindow(2, 7, true), Functions: functions}}
	p.D, p.N, p.Lambdas = 2, 7, []float64{10}
	cells, err := pairwiseMeasure.Cells(p)
	if err != nil {
		t.Fatal(err)
	}
	var shown []string
	for _, m := range cells[0].Metrics {
		if !m.Hidden {
			shown = append(shown, m.Name)
		}
	}
	for name, want := range map[string]bool{
		"pairwise_error_exact_at_0.5": true,
		"pairwise_error_exact_at_1":   false,
		"pairwise_same_formula_at_1":  false,
		"pairwise_error_at_1":         true,
	} {
		if slices.Contains(shown, name) != want {
			t.Errorf("%s is shown: %t", name, !want)
		}
	}
}

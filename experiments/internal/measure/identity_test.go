package measure

import (
	"reflect"
	"slices"
	"testing"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/spec"
)

var noEdges = connect.Pair{In: connect.Zero{}, Out: connect.Zero{}}

func identityAt(t *testing.T, m Measure, p point.Resolved) string {
	t.Helper()
	m.units = func(point.Resolved) ([]unit, error) { return []unit{{revision: 1}}, nil }
	p.Model.Functions = noEdges
	cells, err := m.Cells(p)
	if err != nil {
		t.Fatal(err)
	}
	return cells[0].Identity
}

// A setting that is added to a point fails this test until it is in the identity, or listed as having no effect.
func TestANewMeasuresIdentityHasEverySetting(t *testing.T) {
	changes := map[string]func(*point.Resolved){
		"D":             func(p *point.Resolved) { p.D = 3 },
		"N":             func(p *point.Resolved) { p.N = 7 },
		"Boundary":      func(p *point.Resolved) { p.Boundary = spec.Box },
		"In":            func(p *point.Resolved) { p.In.Name = "disk" },
		"Out":           func(p *point.Resolved) { p.Out.Name = "disk" },
		"Shares":        func(p *point.Resolved) { p.Shares = []float64{0.7, 0.3} },
		"F":             func(p *point.Resolved) { p.F = map[string]spec.Shape{"f_1_2": {Name: "disk"}} },
		"Effort":        func(p *point.Resolved) { p.Effort = 2 },
		"LocationNoise": func(p *point.Resolved) { p.LocationNoise = 0.1 },
		"Seed":          func(p *point.Resolved) { p.Seed = 2 },
		"Settings":      func(p *point.Resolved) { p.Settings = map[string]spec.Values{"new": {Formula: "r"}} },
	}
	// These name the point, follow from the others, or are stored beside the identity.
	noEffect := []string{
		"Parameters", "Point", "Connection", "Params", "UsesN", "Model", "Lambdas", "LogLambda", "Trials", "Estimators",
		"SharesUseN", "Programs", "ProgramParams",
	}
	m := Measure{Name: "new"}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[point.Resolved]()) {
		change, known := changes[field.Name]
		if !known {
			if !slices.Contains(noEffect, field.Name) {
				t.Errorf("is %s in the identity?", field.Name)
			}
			continue
		}
		var changed point.Resolved
		change(&changed)
		if identityAt(t, m, changed) == identityAt(t, m, point.Resolved{}) {
			t.Errorf("%s is not in the identity", field.Name)
		}
	}
}

func TestAMeasureCannotSeeWhatItIgnores(t *testing.T) {
	var seen point.Resolved
	m := Measure{ignores: point.IgnoreAll, units: func(p point.Resolved) ([]unit, error) {
		seen = p
		return nil, nil
	}}
	p := point.Resolved{Parameters: spec.Parameters{Effort: 4}, LocationNoise: 0.5}
	p.Model.Functions = noEdges
	_, err := m.Cells(p)
	if err != nil || seen.Effort != 1 || seen.LocationNoise != 0 {
		t.Errorf("it saw effort %g and noise %g: %v", seen.Effort, seen.LocationNoise, err)
	}
}

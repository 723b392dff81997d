package measure

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/connect"
	"github.com/geosweep/geosweep/experiments/detect"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/experiments/model"
	"github.com/geosweep/geosweep/experiments/theory"
	"github.com/geosweep/geosweep/harness/config"
)

// NewCatalog tells the config reader what the tables of shapes, measures and estimators hold.
func NewCatalog(estimators []detect.Estimator, shapes point.Shapes) *spec.Catalog {
	c := &spec.Catalog{
		Estimators:      point.EstimatorNames(estimators),
		DefaultMeasures: []string{Percolation.Name, Overlap.Name},
		Intensity: func(name string, p spec.Parameters) (float64, error) {
			m, err := shapes.Model(p)
			switch {
			case err != nil:
				return 0, err
			case name == spec.ExactRecovery:
				return theory.ExactRecovery(m)
			}
			return m.Lambda0(), m.Traits(0).Check(name, model.Symmetry)
		},
	}
	for _, shape := range connect.Shapes {
		c.Shapes = append(c.Shapes, shapeEntry(shape))
	}
	for _, m := range All {
		c.Measures = append(c.Measures, spec.Entry{Name: m.Name, Keys: m.settings})
	}
	return c
}

var keyKinds = map[connect.KeyKind]config.KeyKind{
	connect.Number:     config.Number,
	connect.List:       config.List,
	connect.Expression: config.Formula,
}

func shapeEntry(shape connect.Shape) spec.Entry {
	entry := spec.Entry{Name: shape.Name, UsesN: shape.Name == "constant"}
	for _, key := range shape.Keys {
		k := config.Key{Name: key.Name, Kind: keyKinds[key.Kind], Optional: key.Optional}
		if key.Name == "p" && key.Optional {
			k.Default = "1" // written out, so that giving p = 1 does not change a shape's identity
		}
		entry.Keys = append(entry.Keys, k)
	}
	return entry
}

// Vocabulary lists the shapes, measures and estimators that a config can name, for help text.
func Vocabulary() string {
	var b strings.Builder
	b.WriteString("Shapes:\n")
	for _, shape := range connect.Shapes {
		fmt.Fprintf(&b, "  %-12s %s%s\n", shape.Name, shape.Doc, keyList(shapeEntry(shape).Keys))
	}
	b.WriteString("\nMeasures:\n")
	for _, m := range All {
		fmt.Fprintf(&b, "  %-12s %s%s\n", m.Name, m.Doc, keyList(m.settings))
	}
	b.WriteString("\nEstimators:\n")
	for _, e := range detect.Estimators {
		fmt.Fprintf(&b, "  %-12s %s\n", e.Name, e.Doc)
	}
	return b.String()
}

func keyList(keys []config.Key) string {
	if len(keys) == 0 {
		return ""
	}
	names := lo.Map(keys, func(key config.Key, _ int) string { return key.Name })
	return " (keys: " + strings.Join(names, ", ") + ")"
}

package measure

import (
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/harness"
)

// Stored finds a sweep's trials by point and metric. The zero value holds none.
type Stored map[metricAt]column

type metricAt struct{ place, metric string }

// column is one metric of a cell's series.
type column struct {
	series []*harness.Series
	metric int
}

// NewStored indexes results that were read with their values.
func NewStored(results *harness.Results) Stored {
	s := Stored{}
	for i, cell := range results.Plan.Cells {
		place := cell.Point.String()
		for m, metric := range cell.Metrics {
			s[metricAt{place, metric.Name}] = column{results.Series(i), m}
		}
	}
	return s
}

// Values returns a metric's values by intensity and then by trial, or nil if the point does not have it.
func (s Stored) Values(p point.Resolved, metric string) (values [][]float64) {
	at := s[metricAt{p.Place().String(), metric}]
	for _, series := range at.series {
		values = append(values, series.FairValues(at.metric))
	}
	return values
}

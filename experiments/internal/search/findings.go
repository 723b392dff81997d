package search

import (
	"fmt"
	"math"
	"slices"

	"github.com/geosweep/geosweep/harness"
)

// Findings is the stored trials of a plan.
type Findings struct {
	// Results has each cell of the searches that were last asked for, once.
	Results *harness.Results

	found  map[string][]Finding       // by key
	series map[string]*harness.Series // by cellKey
}

// Finding is a record with its trials.
type Finding struct {
	Record
	findings *Findings
}

func cellKey(c harness.Cell) string { return fmt.Sprint(c.Identity, c.Metrics[0].Name, c.Lambdas) }

// Read collects the plan's trials from a folder's journal.
func (p *Plan) Read(keep harness.Keep, dirs ...string) (f *Findings, err error) {
	f = &Findings{found: map[string][]Finding{}, series: map[string]*harness.Series{}}
	var all, asked []harness.Cell
	for _, record := range p.Records {
		f.found[record.Key] = append(f.found[record.Key], Finding{record, f})
		all = append(all, record.Cells...)
	}
	for _, s := range p.Asked {
		for _, record := range f.found[s.Key] {
			for _, cell := range record.Cells {
				cell.Point.Connection, cell.Point.Params = s.Place.Connection, s.Place.Params
				asked = append(asked, cell)
			}
		}
	}
	f.Results, err = f.read(asked, keep, dirs)
	if err == nil && len(all) > len(asked) { // an earlier search may serve a model of the sweep
		_, err = f.read(all, keep, dirs)
	}
	return f, err
}

// read reads each of the cells once, with the most trials that any copy of it asks for.
func (f *Findings) read(cells []harness.Cell, keep harness.Keep, dirs []string) (*harness.Results, error) {
	plan, places := &harness.Plan{}, map[string]int{}
	for _, cell := range cells {
		if i, known := places[cellKey(cell)]; known {
			plan.Cells[i].Trials = max(plan.Cells[i].Trials, cell.Trials)
			continue
		}
		places[cellKey(cell)] = len(plan.Cells)
		plan.Cells = append(plan.Cells, cell)
	}
	if len(cells) == 0 {
		dirs = nil // spares a pass over the journal
	}
	results, err := harness.Read(plan, keep, dirs...)
	if err != nil {
		return nil, err
	}
	for key, i := range places {
		f.series[key] = results.Series(i)[0]
	}
	return results, nil
}

// Of returns what has been found under the key of a search, the latest last.
func (f *Findings) Of(key string) []Finding { return slices.Clone(f.found[key]) }

// Values returns a metric of one of the record's cells by trial number, with NaN for any gap.
func (f Finding) Values(cell harness.Cell, metric string) []float64 {
	return valuesOf(f.findings.series[cellKey(cell)], cell, metric)
}

// Unfinished reports whether any of the record's trials is missing.
func (f Finding) Unfinished() bool {
	return slices.ContainsFunc(f.Cells, func(c harness.Cell) bool { return !whole(f.Values(c, c.Metrics[0].Name), c) })
}

// SecondsPerNode returns the time that a node takes in the record's largest samples that have a trial, or 0.
func (f Finding) SecondsPerNode() float64 {
	var largest, seconds float64
	for _, work := range f.findings.Results.Work() {
		own := slices.ContainsFunc(f.Cells, func(c harness.Cell) bool { return c.Identity == work.Cell.Identity })
		if own && work.Seconds > 0 && work.Lambdas[0]*work.Cell.Point.N > largest {
			largest = work.Lambdas[0] * work.Cell.Point.N
			seconds = work.Seconds / largest
		}
	}
	return seconds
}

// valuesOf returns a metric of the trials that a cell with one intensity asks for, from its series.
func valuesOf(series *harness.Series, cell harness.Cell, metric string) []float64 {
	for m := range cell.Metrics {
		if cell.Metrics[m].Name == metric {
			values := series.FairValues(m)
			return values[:min(len(values), cell.Trials)]
		}
	}
	return nil
}

func whole(values []float64, cell harness.Cell) bool {
	return len(values) == cell.Trials && !slices.ContainsFunc(values, math.IsNaN)
}

package search

import (
	"fmt"

	"github.com/geosweep/geosweep/harness"
)

// Findings is the stored trials of some searches.
type Findings struct {
	// Results has each cell once, under the name of the model that first asks for it.
	Results *harness.Results

	records map[string][]Record // by key
	cells   map[string]int      // in Results.Plan, by cellKey
}

// Finding is a record with its trials.
type Finding struct {
	Record
	findings *Findings
}

func cellKey(c harness.Cell) string { return fmt.Sprint(c.Identity, c.Metrics[0].Name, c.Lambdas) }

// Read collects from a folder's journal what the plan records of the given searches.
func (p *Plan) Read(searches []Search, keep harness.Keep, dirs ...string) (*Findings, error) {
	f := &Findings{records: map[string][]Record{}, cells: map[string]int{}}
	for _, record := range p.Records {
		f.records[record.Key] = append(f.records[record.Key], record)
	}
	plan := &harness.Plan{}
	for _, s := range distinct(searches) {
		for _, record := range f.records[s.Key] {
			for _, cell := range record.Cells {
				cell.Point.Connection, cell.Point.Params = s.Place.Connection, s.Place.Params
				f.add(plan, cell)
			}
		}
	}
	if len(plan.Cells) == 0 {
		dirs = nil // spares a pass over the journal
	}
	var err error
	f.Results, err = harness.Read(plan, keep, dirs...)
	return f, err
}

func (f *Findings) add(plan *harness.Plan, cell harness.Cell) {
	if i, known := f.cells[cellKey(cell)]; known {
		plan.Cells[i].Trials = max(plan.Cells[i].Trials, cell.Trials)
		return
	}
	f.cells[cellKey(cell)] = len(plan.Cells)
	plan.Cells = append(plan.Cells, cell)
}

// Of returns what has been found under the key of a search that was read, the latest last.
func (f *Findings) Of(key string) []Finding {
	var found []Finding
	for _, record := range f.records[key] {
		found = append(found, Finding{record, f})
	}
	return found
}

// Values returns a metric of one of the record's cells by trial number, with NaN for any gap.
func (f Finding) Values(cell harness.Cell, metric string) []float64 {
	return Values(f.findings.Results.Series(f.findings.cells[cellKey(cell)])[0], cell, metric)
}

// Values returns a metric of the trials that a cell with one intensity asks for, from its series.
func Values(series *harness.Series, cell harness.Cell, metric string) []float64 {
	for m := range cell.Metrics {
		if cell.Metrics[m].Name == metric {
			values := series.Values(m)
			return values[:min(len(values), cell.Trials)]
		}
	}
	return nil
}

package search

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/spec"
	"github.com/geosweep/geosweep/harness"
)

// PlanFile is where a folder stores its [Plan].
const PlanFile = "bounds-plan.json"

// Record is what a search has chosen.
type Record struct {
	Key       string  `json:"key"`
	Version   string  `json:"version"`
	Precision float64 `json:"precision,omitempty"`
	// Refusal says why the search could not go on, if it could not.
	Refusal string         `json:"refusal,omitempty"`
	Cells   []harness.Cell `json:"-"`
}

// Plan is the config that the bounds command last ran in a folder, with the records of all its searches there.
type Plan struct {
	Config  *spec.Config // its Precision is the one that was asked for
	Records []Record
	// Unkeyed is the cells of a plan of geosweep 0.1.0, which had no records.
	Unkeyed []harness.Cell
}

// storedConfig is the config of the stored plan. The plan's cells are those of the searches, one after another.
type storedConfig struct {
	*spec.Config
	Searches []storedRecord `json:"searches"`
}

type storedRecord struct {
	Record
	CellCount int `json:"cells"`
}

// LoadPlan reads a folder's plan. The error is [io/fs.ErrNotExist] if there is none.
func LoadPlan(dir string) (*Plan, error) {
	path := filepath.Join(dir, PlanFile)
	file, err := harness.LoadPlan(path)
	if err != nil {
		return nil, err
	}
	stored := storedConfig{Config: &spec.Config{File: path}}
	if err := json.Unmarshal(file.Config, &stored); err != nil {
		return nil, harness.BadInput("%s: its config is damaged: %w", path, err)
	}
	plan := &Plan{Config: stored.Config, Unkeyed: file.Cells}
	for _, s := range stored.Searches {
		if s.CellCount < 0 || s.CellCount > len(plan.Unkeyed) {
			return nil, harness.BadInput("%s is damaged: it lacks the cells of %s", path, s.Key)
		}
		s.Cells = plan.Unkeyed[:s.CellCount:s.CellCount]
		plan.Records = append(plan.Records, s.Record)
		plan.Unkeyed = plan.Unkeyed[s.CellCount:]
	}
	return plan, nil
}

// Save replaces a folder's plan.
func (p *Plan) Save(dir string) (err error) {
	var file harness.Plan
	stored := storedConfig{Config: p.Config}
	for _, record := range p.Records {
		file.Cells = append(file.Cells, record.Cells...)
		stored.Searches = append(stored.Searches, storedRecord{record, len(record.Cells)})
	}
	if file.Config, err = json.Marshal(stored); err != nil {
		return fmt.Errorf("%s: %w", PlanFile, err)
	}
	return file.Save(filepath.Join(dir, PlanFile))
}

// set replaces the earlier record of the same search. One that asked for another precision stays, since it may be
// the better evidence.
func (p *Plan) set(record Record) {
	p.Records = slices.DeleteFunc(p.Records, func(old Record) bool {
		return old.Key == record.Key && (old.Version != record.Version || old.Precision == record.Precision)
	})
	p.Records = append(p.Records, record)
}

// Merge adds the records of another folder's plan, for the thresholds that this one has not sought.
func (p *Plan) Merge(other *Plan) {
	known := map[string]bool{}
	for _, record := range p.Records {
		known[record.Key] = true
	}
	for _, record := range other.Records {
		if !known[record.Key] {
			p.Records = append(p.Records, record)
		}
	}
}

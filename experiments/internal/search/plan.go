package search

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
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

	// Pilots is set in the record of an open-ended search's pilots, which only ever grows.
	Pilots *Pilots `json:"pilots,omitempty"`
	// Attempt is set in the record of an attempt at a certificate, which has one cell and is never replaced.
	Attempt *Attempt `json:"attempt,omitempty"`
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
		if s.Attempt != nil && s.CellCount != 1 {
			return nil, harness.BadInput("%s is damaged: an attempt of %s has %d cells", path, s.Key, s.CellCount)
		}
		s.Cells = plan.Unkeyed[:s.CellCount:s.CellCount]
		plan.Records = append(plan.Records, s.Record)
		plan.Unkeyed = plan.Unkeyed[s.CellCount:]
	}
	return plan, nil
}

// Save stores the plan in a folder. Records that other processes have stored there stay, and join the plan.
func (p *Plan) Save(dir string) error { return p.update(dir, func() {}) }

// update is [Plan.Save] with a change in between, during which no other process saves.
func (p *Plan) update(dir string, change func()) error {
	return harness.Exclusively(dir, func() error {
		stored, err := LoadPlan(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err == nil {
			stored.Merge(p)
			p.Records = stored.Records
		}
		change()
		return p.write(dir)
	})
}

func (p *Plan) write(dir string) (err error) {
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
// the better evidence, and so does every attempt.
func (p *Plan) set(record Record) {
	p.Records = slices.DeleteFunc(p.Records, func(old Record) bool {
		if old.Key != record.Key || old.Attempt != nil {
			return false
		}
		return old.Version != record.Version || old.Precision == record.Precision
	})
	p.Records = append(p.Records, record)
}

// Merge adds another plan's attempts, and its records for the thresholds that this one has not sought.
func (p *Plan) Merge(other *Plan) {
	known := map[string]int{}
	for i, record := range p.Records {
		if record.Attempt == nil {
			known[record.Key] = i
		}
	}
	attempts := p.ledger()
	for _, record := range other.Records {
		i, isKnown := known[record.Key]
		switch {
		case record.Attempt != nil:
			attempts.merge(record)
		case !isKnown:
			p.Records = append(p.Records, record)
		case record.Pilots != nil && record.Version == p.Records[i].Version:
			p.Records[i] = p.Records[i].extended(record.Cells, *record.Pilots)
		}
	}
}

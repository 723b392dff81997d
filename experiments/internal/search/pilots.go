package search

import (
	"maps"
	"reflect"
	"slices"

	"github.com/geosweep/geosweep/harness"
)

// Pilots is what an open-ended search notes beside the cells of its pilots.
type Pilots struct {
	// Expected is the work, in seconds of one core, after which it expects its first result.
	Expected float64 `json:"expected_seconds"`
	// StageWork is the size of each stage that was fitted to a deadline. A later run takes the same steps.
	StageWork map[int]float64 `json:"stage_work,omitempty"`
}

// extended returns a record of pilots with the cells and the stages that it lacks.
func (r Record) extended(cells []harness.Cell, notes Pilots) Record {
	known := map[string]bool{}
	for _, cell := range r.Cells {
		known[cell.Identity] = true
	}
	r.Cells = slices.Clip(r.Cells)
	for _, cell := range cells {
		if !known[cell.Identity] {
			r.Cells = append(r.Cells, cell)
		}
	}
	all := Pilots{Expected: notes.Expected, StageWork: map[int]float64{}}
	maps.Copy(all.StageWork, notes.StageWork)
	if r.Pilots != nil {
		all.Expected = max(all.Expected, r.Pilots.Expected)
		maps.Copy(all.StageWork, r.Pilots.StageWork)
	}
	r.Pilots = &all
	return r
}

// KeepPilots adds to the pilots that the search has recorded in this and earlier runs, and returns all their notes.
// The refusal, if any, says why it cannot go on.
func (r *Runner) KeepPilots(cells []harness.Cell, notes Pilots, refusal string) (Pilots, error) {
	old := r.newRecord(nil)
	for _, record := range r.schedule.Plan.Records {
		if record.Key == old.Key && record.Version == old.Version && record.Pilots != nil {
			old = record.extended(nil, Pilots{})
		}
	}
	record := old.extended(cells, notes)
	record.Refusal = refusal
	if reflect.DeepEqual(record.Pilots, old.Pilots) && len(record.Cells) == len(old.Cells) && refusal == old.Refusal {
		return *record.Pilots, nil
	}
	return *record.Pilots, r.store(record)
}

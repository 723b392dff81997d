package folder

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/experiments/internal/measure"
	"github.com/geosweep/geosweep/experiments/internal/search"
	"github.com/geosweep/geosweep/harness"
	"github.com/geosweep/geosweep/harness/replace"
)

const revisionsFile = "journal/revisions.json"

// Revisions lists, by name, the revisions of the user's estimators that a folder has seen. The last is the current one.
type Revisions map[string][]int

func (r Revisions) isCurrent(estimator string, revision int) bool {
	seen := r[estimator]
	return len(seen) > 0 && seen[len(seen)-1] == revision
}

func (r Revisions) makeCurrent(estimator string, revision int) {
	others := slices.DeleteFunc(r[estimator], func(other int) bool { return other == revision })
	r[estimator] = append(others, revision)
}

// Revisions returns those that the folder has noted. Where it has noted none, as after a merge, those of the sweep
// are current, or else those of the latest search.
func (p Plans) Revisions(dir string) (Revisions, error) {
	all := Revisions{}
	for _, cell := range slices.Concat(p.Bounds.Cells(), p.Sweep.Plan.Cells) {
		if estimator, revision := measure.OwnRevision(cell); estimator != "" {
			all.makeCurrent(estimator, revision)
		}
	}
	noted, err := loadRevisions(dir)
	for estimator, revisions := range noted {
		for _, revision := range revisions {
			all.makeCurrent(estimator, revision)
		}
	}
	return all, err
}

// Cells returns the trials that the searches have chosen.
func (b Bounds) Cells() (all []harness.Cell) {
	for _, record := range b.Plan.Records {
		all = append(all, record.Cells...)
	}
	return all
}

func loadRevisions(dir string) (Revisions, error) {
	noted, path := Revisions{}, filepath.Join(dir, revisionsFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return noted, nil
	}
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &noted); err != nil || noted == nil {
		return nil, harness.BadInput("%s is damaged: delete it, which loses no trial", path)
	}
	return noted, nil
}

// NoteRevision makes a revision the current one of an estimator.
func NoteRevision(dir, estimator string, revision int) error {
	return harness.Exclusively(dir, func() error {
		noted, err := loadRevisions(dir)
		if err != nil || noted.isCurrent(estimator, revision) {
			return err
		}
		noted.makeCurrent(estimator, revision)
		data, err := json.Marshal(noted)
		if err != nil {
			return err
		}
		return replace.File(filepath.Join(dir, revisionsFile), append(data, '\n'))
	})
}

// KeepCurrent leaves the plans as a report reads them, with one revision of each of the user's estimators: the sweep
// asks for the trials of the current one, and the searches of others are left out.
func (p Plans) KeepCurrent(dir string) error {
	revisions, err := p.Revisions(dir)
	for i, cell := range p.Sweep.Plan.Cells {
		if estimator, _ := measure.OwnRevision(cell); estimator != "" {
			p.Sweep.Plan.Cells[i] = measure.WithRevision(cell, lo.LastOrEmpty(revisions[estimator]))
		}
	}
	isStale := func(cell harness.Cell) bool {
		estimator, revision := measure.OwnRevision(cell)
		return estimator != "" && !revisions.isCurrent(estimator, revision)
	}
	p.Bounds.Plan.Records = slices.DeleteFunc(p.Bounds.Plan.Records, func(record search.Record) bool {
		return slices.ContainsFunc(record.Cells, isStale)
	})
	return err
}

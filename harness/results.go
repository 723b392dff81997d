package harness

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/harness/journal"
)

// Keep says how much of the journal [Read] holds in memory.
type Keep int

// Each level includes the one before.
const (
	KeepCounts Keep = iota // which trials are finished: one bit each
	KeepMeans              // means and intervals: constant memory
	KeepValues             // every value: eight bytes each
)

// Results is what journals hold of a plan. Each trial counts once, however often it is stored.
type Results struct {
	Plan *Plan
	// Unplanned counts the stored results, one for each trial and λ, that the plan does not ask for.
	Unplanned int

	series  [][]*Series                // by cell and λ
	byID    map[journal.ID]*experiment // also by the ids that other rounding gave
	jobs    []*job
	reader  journal.Reader
	repeats bool               // some trial is stored twice
	chosen  map[slot][]float64 // the values that count, where copies differ
}

// experiment is the series of all the cells of one identity.
type experiment struct {
	cell     *Cell
	byLambda map[float64]*Series
	lambdas  []float64 // ascending
	repeats  int       // of its slots; see [Results.findDisputes]
}

// find returns the series at a λ or, failing that, at one that differs only by rounding. It may be nil.
func (e *experiment) find(lambda float64) *Series {
	if s := e.byLambda[lambda]; s != nil {
		return s
	}
	above, _ := slices.BinarySearch(e.lambdas, lambda)
	for _, neighbour := range e.lambdas[max(above-1, 0):min(above+1, len(e.lambdas))] {
		if nearlyEqual(neighbour, lambda) {
			return e.byLambda[neighbour]
		}
	}
	return nil
}

// source visits some stored records. It gives the same ones each time, unless the files have grown.
type source func(visit func(*journal.Record) error) error

// Read collects the plan's results from the journals of one or more output folders. Two values for one trial are an
// error, unless rounding explains them; docs/journal.md has the rules.
func Read(plan *Plan, keep Keep, dirs ...string) (*Results, error) {
	return readFolders(plan, keep, new(identities), dirs)
}

// ReadValues reads every value of the cells that the caller picks. The results' Plan holds those cells alone. If they
// have more than mostValues values, it reads only their first trials.
func ReadValues(plan Plan, pick func(Cell) bool, mostValues int, dir string) (*Results, error) {
	const fewestTrials = 1000 // whatever the limit
	plan.Cells = slices.DeleteFunc(slices.Clone(plan.Cells), func(c Cell) bool { return !pick(c) })
	if len(plan.Cells) == 0 {
		return Read(&plan, KeepValues)
	}
	perTrial := lo.SumBy(plan.Cells, func(c Cell) int { return len(c.axis()) * len(c.Metrics) })
	for i, c := range plan.Cells {
		plan.Cells[i].Trials = min(c.Trials, max(fewestTrials, mostValues/perTrial))
	}
	return Read(&plan, KeepValues, dir)
}

// readFolders adds the folders' identities to those that are known.
func readFolders(plan *Plan, keep Keep, known *identities, dirs []string) (*Results, error) {
	var files []string
	for _, dir := range dirs {
		found, err := listJournal(dir, known)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	r := newResults(plan, keep, known)
	return r, r.fill(func(visit func(*journal.Record) error) error {
		r.reader = journal.Reader{}
		return r.reader.Read(files, visit)
	})
}

// listJournal returns a folder's journal files, and then loads its identities. A run stores these before its first
// record, so none is missed.
func listJournal(dir string, known *identities) ([]string, error) {
	files, err := journal.Files(journalDir(dir))
	if err != nil {
		return nil, err
	}
	return files, known.load(dir)
}

// fill adds the records. If the copies of some trials differ, it starts again with the ones that count.
func (r *Results) fill(records source) error {
	if err := records(r.add); err != nil || !r.repeats {
		return err
	}
	chosen, err := r.settleRepeats(records)
	if err != nil || len(chosen) == 0 {
		return err
	}
	r.chosen, r.Unplanned = chosen, 0
	for _, j := range r.jobs {
		j.reset()
	}
	return records(r.add)
}

func newResults(plan *Plan, keep Keep, known *identities) *Results {
	r := &Results{Plan: plan, series: make([][]*Series, len(plan.Cells)), byID: map[journal.ID]*experiment{}}
	for c := range plan.Cells {
		r.series[c] = r.addCell(&plan.Cells[c], keep)
	}
	for _, e := range r.byID {
		slices.Sort(e.lambdas)
	}
	// Each experiment also has the records whose identity is its own but for rounding, unless the plan has that one too.
	for _, text := range plan.idTexts() {
		for _, variant := range known.variants(text) {
			if id := hashID(variant); r.byID[id] == nil {
				r.byID[id] = r.byID[hashID(text)]
			}
		}
	}
	return r
}

// addCell returns a cell's series, and makes those that no earlier cell has, with their jobs.
func (r *Results) addCell(cell *Cell, keep Keep) []*Series {
	id := hashID(cell.idText())
	e := r.byID[id]
	if e == nil {
		e = &experiment{cell: cell, byLambda: map[float64]*Series{}}
		r.byID[id] = e
	}
	stableID := hashID(StableText(cell.idText()))
	var all []*Series
	var current *job
	for _, lambda := range cell.axis() {
		s := e.byLambda[lambda]
		if s == nil {
			if current == nil || !cell.OnePass {
				current = &job{cell: cell, id: id, offset: dealOffset(cell, stableID, lambda)}
				r.jobs = append(r.jobs, current)
			}
			s = &Series{metrics: cell.Metrics, precision: r.Plan.Precision, keep: keep, job: current}
			s.plainRule = r.Plan.plainRule
			s.empty = lambda == 0 && len(cell.Lambdas) > 0
			current.lambdas = append(current.lambdas, lambda)
			current.series = append(current.series, s)
			e.byLambda[lambda] = s
			e.lambdas = append(e.lambdas, lambda)
		}
		s.planned = max(s.planned, cell.Trials)
		s.wanted = s.planned
		all = append(all, s)
	}
	return all
}

// Series returns the trials of Plan.Cells[cell], one series for each λ (a single one if it has no λ axis).
func (r *Results) Series(cell int) []*Series { return r.series[cell] }

// Damage lists the parts of the journal that could not be read. Their trials count as not run.
func (r *Results) Damage() []journal.Damage { return r.reader.Damage }

func (r *Results) add(record *journal.Record) error {
	e := r.byID[record.ID]
	if e == nil {
		r.Unplanned += len(record.Lambdas)
		return nil
	}
	width := len(e.cell.Metrics)
	failed := record.Failure != ""
	if !failed && len(record.Values) != width*len(record.Lambdas) {
		return fmt.Errorf("trial %d of %s does not have the %d values of its experiment",
			record.Trial, e.cell.Point, width)
	}
	var s *Series
	for i, lambda := range record.Lambdas {
		s = e.find(lambda)
		switch {
		case s == nil || record.Trial >= s.wanted && !s.tight:
			r.Unplanned++
		case failed:
			s.fail(record.Trial, record.Failure)
		case s.lacks(record.Trial):
			values, disputed := r.chosen[slot{s, record.Trial}]
			if !disputed {
				values = record.Values[i*width:][:width]
			}
			s.add(record.Trial, values)
		case s.done.Test(uint(record.Trial)):
			r.repeats = true
		}
	}
	if s != nil && !failed { // the largest λ takes most of the time
		s.job.timed++
		s.job.seconds += float64(record.Seconds)
	}
	return nil
}

package harness

import (
	"fmt"
	"math"
	"slices"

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

	series  [][]*Series // by cell and λ
	byID    map[journal.ID]*experimentSeries
	jobs    []*job
	reader  journal.Reader
	repeats bool // some trial is stored twice
}

// experimentSeries is the series of all the cells of one identity.
type experimentSeries struct {
	cell     *Cell
	byLambda map[float64]*Series
	jobs     map[float64]*job
}

// Read collects the plan's results from the journals of one or more output folders. Two different values for one
// trial are an error.
func Read(plan *Plan, keep Keep, dirs ...string) (*Results, error) {
	var files []string
	for _, dir := range dirs {
		found, err := journal.Files(journalDir(dir))
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	r := newResults(plan, keep)
	for _, file := range files {
		if err := r.reader.Read(file, r.add); err != nil {
			return nil, err
		}
	}
	if r.repeats {
		return r, r.compareRepeats(files)
	}
	return r, nil
}

func newResults(plan *Plan, keep Keep) *Results {
	r := &Results{Plan: plan, series: make([][]*Series, len(plan.Cells)), byID: map[journal.ID]*experimentSeries{}}
	for c := range plan.Cells {
		cell := &plan.Cells[c]
		id := cell.id()
		shared := r.byID[id]
		if shared == nil {
			shared = &experimentSeries{cell, map[float64]*Series{}, map[float64]*job{}}
			r.byID[id] = shared
		}
		var current *job
		for _, lambda := range cell.axis() {
			s := shared.byLambda[lambda]
			if s == nil {
				s = &Series{metrics: cell.Metrics, precision: plan.Precision, keep: keep}
				s.empty = lambda == 0 && len(cell.Lambdas) > 0
				if current == nil || !cell.OnePass {
					current = newJob(cell, id, lambda)
					r.jobs = append(r.jobs, current)
				}
				current.lambdas, current.series = append(current.lambdas, lambda), append(current.series, s)
				shared.byLambda[lambda], shared.jobs[lambda] = s, current
			}
			s.wanted = max(s.wanted, cell.Trials)
			r.series[c] = append(r.series[c], s)
		}
	}
	return r
}

// Series returns the trials of Plan.Cells[cell], one series for each λ (a single one if it has no λ axis).
func (r *Results) Series(cell int) []*Series { return r.series[cell] }

// Damage lists the parts of the journal that could not be read. Their trials count as not run.
func (r *Results) Damage() []journal.Damage { return r.reader.Damage }

func (r *Results) add(record *journal.Record) error {
	shared := r.byID[record.ID]
	if shared == nil {
		r.Unplanned += len(record.Lambdas)
		return nil
	}
	width := len(shared.cell.Metrics)
	if record.Failure == "" && len(record.Values) != width*len(record.Lambdas) {
		return fmt.Errorf("trial %d of %s does not have the %d values of its experiment", record.Trial, shared.cell.Point, width)
	}
	for i, lambda := range record.Lambdas {
		switch s := shared.byLambda[lambda]; {
		case s == nil || record.Trial >= s.wanted && !s.tight:
			r.Unplanned++
		case record.Failure != "":
			s.fail(record.Trial, record.Failure)
		case s.lacks(record.Trial):
			s.add(record.Trial, record.Values[i*width:][:width])
		case s.done.has(record.Trial):
			r.repeats = true
		}
	}
	if j := shared.jobs[record.Lambdas[len(record.Lambdas)-1]]; j != nil && record.Failure == "" {
		j.timed++
		j.seconds += float64(record.Seconds)
	}
	return nil
}

// compareRepeats reads the files again and checks that the copies of each trial agree. A second pass spares the
// usual journal, which has no copies, from holding a fingerprint for each trial.
func (r *Results) compareRepeats(files []string) error {
	fingerprints := map[*Series][]uint64{}
	compare := func(record *journal.Record) error {
		shared := r.byID[record.ID]
		if shared == nil || len(record.Values) != len(shared.cell.Metrics)*len(record.Lambdas) {
			return nil
		}
		i := 0
		for values := range slices.Chunk(record.Values, len(shared.cell.Metrics)) {
			lambda := record.Lambdas[i]
			i++
			s := shared.byLambda[lambda]
			if s == nil || !s.done.has(record.Trial) {
				continue
			}
			if fingerprints[s] == nil {
				fingerprints[s] = make([]uint64, 64*len(s.done))
			}
			seen, current := &fingerprints[s][record.Trial], fingerprint(values)
			if *seen != 0 && *seen != current {
				return fmt.Errorf("two different values for trial %d of %s, %s at lambda = %g: this file disagrees with an "+
					"earlier record, so they come from different programs or processors; keep only one of them",
					record.Trial, shared.cell.Measure, shared.cell.Point, lambda)
			}
			*seen = current
		}
		return nil
	}
	var reader journal.Reader
	for _, file := range files {
		if err := reader.Read(file, compare); err != nil {
			return err
		}
	}
	return nil
}

// fingerprint is never 0. All NaNs are alike to it.
func fingerprint(values []float64) uint64 {
	var hash uint64
	for _, x := range values {
		if math.IsNaN(x) {
			x = math.NaN()
		}
		hash = (hash ^ math.Float64bits(x) + 1) * 0x9e3779b97f4a7c15
		hash ^= hash >> 29
	}
	return hash | 1<<63
}

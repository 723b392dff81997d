package search

import (
	"slices"

	"github.com/geosweep/geosweep/experiments/internal/certify"
	"github.com/geosweep/geosweep/harness"
)

// Attempt is an attempt at a certificate. The levels of all those under one key sum to less than
// [certify.TotalLevel]: this file alone adds them to a plan, and nothing changes a level or removes one.
type Attempt struct {
	certify.Attempt
	// Ended says that its cell has the number of trials that it took, and not the most that it might.
	Ended bool `json:"ended,omitempty"`
}

// ledger is an index of a plan's attempts.
type ledger struct {
	plan   *Plan
	places map[attemptName]int         // in the plan's records
	spent  map[string]certify.Spending // by key
}

type attemptName struct{ key, identity string }

func nameOf(r Record) attemptName { return attemptName{key: r.Key, identity: r.Cells[0].Identity} }

func (p *Plan) ledger() *ledger {
	l := &ledger{plan: p, places: map[attemptName]int{}, spent: map[string]certify.Spending{}}
	for i, record := range p.Records {
		if record.Attempt != nil {
			l.places[nameOf(record)] = i
			l.spent[record.Key] = l.spent[record.Key].With(record.Attempt.Level)
		}
	}
	return l
}

// find returns the plan's record of the same attempt, or nil.
func (l *ledger) find(record Record) *Record {
	if i, known := l.places[nameOf(record)]; known {
		return &l.plan.Records[i]
	}
	return nil
}

func (l *ledger) add(record Record, level float64) {
	attempt := *record.Attempt
	attempt.Level = level
	record.Attempt = &attempt
	l.places[nameOf(record)] = len(l.plan.Records)
	l.spent[record.Key] = l.spent[record.Key].With(level)
	l.plan.Records = append(l.plan.Records, record)
}

// merge takes in an attempt of another plan. One that this plan has too keeps its level here.
func (l *ledger) merge(record Record) {
	own := l.find(record)
	if own == nil {
		l.add(record, l.spent[record.Key].MergedLevel(record.Attempt.Level))
	} else if record.Attempt.Ended {
		own.end(record.Cells[0].Trials)
	}
}

func (r *Record) end(trials int) {
	if r.Attempt.Ended {
		trials = max(trials, r.Cells[0].Trials)
	}
	r.Attempt = &Attempt{Attempt: r.Attempt.Attempt, Ended: true}
	r.Cells = slices.Clone(r.Cells)
	r.Cells[0].Trials = trials
}

// Recorded returns the attempt that has a cell's trials, or nil.
func (r *Runner) Recorded(cell harness.Cell) *Attempt {
	if record := r.schedule.Plan.ledger().find(r.newRecord([]harness.Cell{cell})); record != nil {
		return record.Attempt
	}
	return nil
}

// Begin stores an attempt, unless another process just has, and returns its level. None of the cell's trials may run
// before that.
func (r *Runner) Begin(design certify.Design, cell harness.Cell) (level float64, err error) {
	record := r.newRecord([]harness.Cell{cell})
	record.Attempt = &Attempt{Attempt: certify.Attempt{Design: design}}
	plan := r.schedule.Plan
	err = plan.update(r.schedule.Dir, func() {
		l := plan.ledger()
		if l.find(record) == nil {
			l.add(record, l.spent[record.Key].NewLevel())
		}
		level = l.find(record).Attempt.Level
	})
	return level, err
}

// End stores the number of trials that a begun attempt took.
func (r *Runner) End(cell harness.Cell) error {
	plan, record := r.schedule.Plan, r.newRecord([]harness.Cell{cell})
	if old := plan.ledger().find(record); old.Attempt.Ended && old.Cells[0].Trials >= cell.Trials {
		return nil
	}
	return plan.update(r.schedule.Dir, func() { plan.ledger().find(record).end(cell.Trials) })
}

// Findings returns what the folder holds under the search's key.
func (r *Runner) Findings() ([]Finding, error) {
	found, err := r.schedule.Plan.Read([]Search{r.search}, harness.KeepValues, r.schedule.Dir)
	if err != nil {
		return nil, err
	}
	return found.Of(r.search.Key), nil
}

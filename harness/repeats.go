package harness

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/harness/journal"
)

const (
	// singleError bounds what sums of float32 leave between two processors; about 1e-7 is usual.
	singleError = 1e-5
	// On another processor, rounding can tip a decision and change a trial altogether. That is rare, so more than
	// these few trials, if they are also most of an experiment's repeats, show that the programs differ.
	fewDiverged = 3
)

// slot is one trial at one λ.
type slot struct {
	series *Series
	trial  int
}

// outcome is one stored copy of a slot. Its id and λ may differ from the plan's by rounding.
type outcome struct {
	id        journal.ID
	lambda    float64
	processor string
	values    []float64
	file      string
}

// compare puts the values last, so that the choice between two draws cannot bias a mean.
func (a outcome) compare(b outcome) int {
	return cmp.Or(slices.Compare(a.id[:], b.id[:]), cmp.Compare(a.lambda, b.lambda),
		cmp.Compare(a.processor, b.processor), slices.Compare(a.values, b.values))
}

// settleRepeats reads the records again, and returns the values that count in each slot whose copies differ. Which
// they are does not depend on the order of the records.
func (r *Results) settleRepeats(records source) (map[slot][]float64, error) {
	disputed, err := r.findDisputes(records)
	if err != nil || len(disputed) == 0 {
		return nil, err
	}
	disputes := map[slot][]outcome{}
	var found []slot // so that an error names the first
	err = r.eachOutcome(records, func(at slot, o outcome) {
		if disputed[at] {
			o.processor = journal.Processor(o.file)
			o.values = slices.Clone(o.values)
			disputes[at] = append(disputes[at], o)
			found = append(found, at)
		}
	})
	chosen := map[slot][]float64{}
	diverged := map[*experiment]int{}
	for _, at := range lo.Uniq(found) {
		copies := disputes[at]
		slices.SortFunc(copies, outcome.compare)
		chosen[at] = copies[0].values
		e := r.byID[copies[0].id]
		for i := 1; i < len(copies); i++ {
			a, b := copies[i-1], copies[i]
			if a.agrees(b) {
				continue
			}
			diverged[e]++
			systematic := diverged[e] > max(fewDiverged, e.repeats/2)
			if systematic || !a.onOtherProcessor(b) {
				return nil, fmt.Errorf("two different values for trial %d of %s, %s at lambda = %g: "+
					"%s and %s differ by more than rounding, so they come from different programs; "+
					"keep only one of them",
					at.trial, e.cell.Measure, e.cell.Point, a.lambda, a.file, b.file)
			}
		}
	}
	return chosen, err
}

// findDisputes returns the slots whose copies are not equal bit for bit.
// A pass of its own spares the usual journal, which has no copies, from holding a fingerprint for each trial.
func (r *Results) findDisputes(records source) (map[slot]bool, error) {
	fingerprints := map[*Series][]uint64{}
	disputed := map[slot]bool{}
	err := r.eachOutcome(records, func(at slot, o outcome) {
		seen := fingerprints[at.series]
		if missing := at.trial + 1 - len(seen); missing > 0 {
			seen = append(seen, make([]uint64, missing)...)
			fingerprints[at.series] = seen
		}
		current := fingerprint(o.values)
		if seen[at.trial] == 0 {
			seen[at.trial] = current
			return
		}
		r.byID[o.id].repeats++
		if seen[at.trial] != current {
			disputed[at] = true
		}
	})
	return disputed, err
}

// eachOutcome visits the stored values of all planned trials, also those past the end that precision has set.
func (r *Results) eachOutcome(records source, visit func(slot, outcome)) error {
	return records(func(record *journal.Record) error {
		e := r.byID[record.ID]
		if e == nil || record.Failure != "" {
			return nil
		}
		width := len(record.Values) / len(record.Lambdas)
		for i, lambda := range record.Lambdas {
			if s := e.find(lambda); s != nil && record.Trial < s.planned {
				values := record.Values[i*width:][:width]
				visit(slot{s, record.Trial}, outcome{id: record.ID, lambda: lambda, values: values, file: record.File})
			}
		}
		return nil
	})
}

// agrees reports whether two copies may both be right. Random keys are made from every bit of λ and of some
// parameters, so copies that differ in those are separate draws, with any values.
func (a outcome) agrees(b outcome) bool {
	if a.id != b.id || a.lambda != b.lambda {
		return true
	}
	tolerance := singleError
	if a.processor != "" && a.processor == b.processor {
		tolerance = roundingError
	}
	return slices.EqualFunc(a.values, b.values, func(x, y float64) bool {
		same := cmp.Compare(x, y) == 0 // also for NaN and infinities
		return same || math.Abs(x-y) <= tolerance*max(1, min(math.Abs(x), math.Abs(y)))
	})
}

func (a outcome) onOtherProcessor(b outcome) bool {
	return a.processor != "" && b.processor != "" && a.processor != b.processor
}

// fingerprint is a hash that is never 0. All NaNs are alike to it. It also deals trials to shards, so a change would
// keep the shards of two versions from adding up.
func fingerprint(values []float64) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15 // 2⁶⁴/φ, the multiplier of Fibonacci hashing
	var hash uint64
	for _, x := range values {
		if math.IsNaN(x) {
			x = math.NaN()
		}
		hash = ((hash ^ math.Float64bits(x)) + 1) * goldenRatio
		hash ^= hash >> 29 // brings the well-mixed high bits down
	}
	return hash | 1<<63
}

package harness

import (
	"math"
	"unique"

	"github.com/bits-and-blooms/bitset"

	"github.com/geosweep/geosweep/harness/stats"
)

// firstCheck is the number of trials after which precision is first judged. Each later check has half as many more.
const firstCheck = 20

// Series is the trials of one experiment at one λ.
type Series struct {
	metrics   []Metric
	precision float64
	plainRule bool // see [Plan]
	keep      Keep
	empty     bool // the intensity is 0
	planned   int  // trials
	job       *job

	tally
}

// tally is what a series has taken in.
type tally struct {
	wanted int // trials: those planned, or fewer when the series is tight
	tight  bool
	done   bitset.BitSet                 // by trial
	causes map[int]unique.Handle[string] // by trial, of each failure; most share their text
	values []float64                     // trial after trial, with KeepValues

	// The first block sums all trials before the next check. Later ones wait in the block of their own check.
	checked int // trials at the last check
	blocks  []block
}

// block sums some trials.
type block struct {
	count   int
	moments []stats.Moments
}

// Wanted returns the number of trials that count: the cell's, or fewer once the plan's precision is met.
func (s *Series) Wanted() int { return s.wanted }

// Failures returns how many wanted trials have failed and not succeeded since, the first of them, and a cause.
func (s *Series) Failures() (count, first int, cause string) {
	for trial, why := range s.causes {
		if !s.lacks(trial) {
			continue
		}
		if count == 0 || trial < first {
			first, cause = trial, why.Value()
		}
		count++
	}
	return count, first, cause
}

// Estimate returns the mean of a metric over the trials that count. It needs [KeepMeans] or more.
func (s *Series) Estimate(metric int) stats.Estimate {
	var all stats.Moments
	for _, b := range s.blocks {
		all.Merge(b.moments[metric])
	}
	return s.estimate(all, metric)
}

// estimate takes a value that never varies at intensity 0 for a fixed one, since there is nothing to draw.
func (s *Series) estimate(moments stats.Moments, metric int) stats.Estimate {
	kind := s.metrics[metric].Kind
	e := moments.Estimate(kind)
	if s.empty && e.Stderr == 0 && kind != stats.Proportion {
		return moments.Estimate(stats.Computed)
	}
	return e
}

// Values returns a metric's values by trial number, up to the last finished trial that counts. A trial that is
// missing, or that left the metric undefined, has NaN. It needs [KeepValues].
func (s *Series) Values(metric int) []float64 {
	width := len(s.metrics)
	values := make([]float64, min(len(s.values)/width, s.wanted))
	for trial := range values {
		values[trial] = s.values[trial*width+metric]
	}
	return values
}

// Failed returns how many wanted trials have failed and not succeeded since.
func (s *Series) Failed() int {
	count, _, _ := s.Failures()
	return count
}

// FairValues is [Series.Values] for a caller that averages them. If any trial has failed it returns none, since
// the trials that succeed may be the easy ones.
func (s *Series) FairValues(metric int) []float64 {
	if s.Failed() > 0 {
		return nil
	}
	return s.Values(metric)
}

func (s *Series) lacks(trial int) bool { return trial < s.wanted && !s.done.Test(uint(trial)) }

func (s *Series) fail(trial int, cause string) {
	if s.causes == nil {
		s.causes = map[int]unique.Handle[string]{}
	}
	s.causes[trial] = unique.Make(cause)
}

// add takes the values of a trial that the series lacks.
func (s *Series) add(trial int, values []float64) {
	s.done.Set(uint(trial))
	if s.keep == KeepValues {
		for len(s.values) < (trial+1)*len(values) {
			s.values = append(s.values, math.NaN())
		}
		copy(s.values[trial*len(values):], values)
	}
	if s.keep == KeepCounts && s.precision == 0 {
		return
	}
	b := s.blockOf(trial)
	b.count++
	for m, x := range values {
		b.moments[m].Add(x)
	}
	for !s.tight && s.blocks[0].count == s.checkAfter(s.checked) {
		s.check()
	}
}

// checkAfter returns the next number of trials at which precision is judged.
func (s *Series) checkAfter(trials int) int {
	if s.precision == 0 {
		return math.MaxInt
	}
	return max(firstCheck, trials+trials/2)
}

func (s *Series) blockOf(trial int) *block {
	i := 0
	for end := s.checkAfter(s.checked); trial >= end; end = s.checkAfter(end) {
		i++
	}
	for len(s.blocks) <= i {
		s.blocks = append(s.blocks, block{moments: make([]stats.Moments, len(s.metrics))})
	}
	return &s.blocks[i]
}

// check ends the series with the first block, which is complete, if that is tight. Otherwise the next takes it in.
func (s *Series) check() {
	first := s.blocks[0]
	if s.isTight(first) {
		s.tight, s.wanted, s.blocks = true, first.count, s.blocks[:1]
		return
	}
	s.checked, s.blocks = first.count, s.blocks[1:]
	next := s.blockOf(s.checked)
	next.count += first.count
	for m := range s.metrics {
		next.moments[m].Merge(first.moments[m])
	}
}

// isTight reports whether some metric is defined, and all that are meet the precision.
func (s *Series) isTight(b block) bool {
	defined := false
	for m, moments := range b.moments {
		e := s.estimate(moments, m)
		if s.plainRule {
			e = moments.Plain(s.metrics[m].Kind)
		}
		if e.Trials == 0 {
			continue
		}
		if !e.Tight(s.precision) {
			return false
		}
		defined = true
	}
	return defined
}

package harness

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bits-and-blooms/bitset"
	"github.com/samber/lo"

	"github.com/geosweep/geosweep/harness/journal"
	"github.com/geosweep/geosweep/harness/number"
)

// Shard is part Index, counted from 0, of a plan that is split into Count. The zero value is the whole plan.
type Shard struct{ Index, Count int }

// MaxShards is the limit on a shard's Count.
const MaxShards = 1_000_000

// ParseShard reads "I/K".
func ParseShard(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, badIndex := strconv.Atoi(first)
	count, badCount := strconv.Atoi(second)
	if badIndex != nil || badCount != nil || index < 0 || index >= count || count > MaxShards {
		return Shard{}, BadInput("shard %q: use I/K with I from 0 to K−1 and K at most %d, such as 0/4",
			text, MaxShards)
	}
	return Shard{index, count}, nil
}

func (s Shard) count() int   { return max(s.Count, 1) }
func (s Shard) name() string { return fmt.Sprintf("shard-%d-of-%d", s.Index, s.count()) }

// job is the series that one call of a [Trial] can serve: all those of a one-pass cell, or else one.
type job struct {
	cell    *Cell
	id      journal.ID
	lambdas []float64
	series  []*Series
	offset  int // see dealOffset

	timed   int // stored trials, which took these seconds
	seconds float64
}

// dealOffset turns the deal of a job's trials to shards, so that few trials still reach all shards. Every shard must
// find the same offset, so it depends neither on the job's place in the plan nor on the last digits of a number.
func dealOffset(cell *Cell, stableID journal.ID, lambda float64) int {
	const offsets = 1 << 24 // well above MaxShards
	offset := uint64(binary.LittleEndian.Uint32(stableID[:])) % offsets
	if !cell.OnePass {
		offset += fingerprint([]float64{number.Round(lambda, stableDigits)}) % offsets
	}
	return int(offset)
}

// reset forgets the job's trials.
func (j *job) reset() {
	j.timed, j.seconds = 0, 0
	for _, s := range j.series {
		s.tally = tally{wanted: s.planned}
	}
}

// firstTrial returns the shard's first trial of this job. The others follow at steps of the shard count.
func (j *job) firstTrial(shard Shard) int { return (shard.Index + j.offset) % shard.count() }

func (j *job) hasFailed(trial int) bool {
	return slices.ContainsFunc(j.series, func(s *Series) bool { return lo.HasKey(s.causes, trial) })
}

func (j *job) wanted() int {
	wanted := 0
	for _, s := range j.series {
		wanted = max(wanted, s.wanted)
	}
	return wanted
}

// count returns how many of a shard's trials the job wants, and how many of those lack some λ.
func (j *job) count(shard Shard) (wanted, left int) {
	limit, first, step := j.wanted(), j.firstTrial(shard), shard.count()
	wanted = (limit - first + step - 1) / step
	left = wanted
	for trial := range j.complete().EachSet() {
		if int(trial) < limit && int(trial)%step == first {
			left--
		}
	}
	return wanted, left
}

// complete returns the trials that every series either has or does not want, up to the last that any has.
// It works on 64 trials at a time, since a run counts them every few seconds.
func (j *job) complete() *bitset.BitSet {
	var end uint
	for _, s := range j.series {
		end = max(end, s.done.Len())
	}
	complete := bitset.New(end).SetAll()
	for _, s := range j.series {
		unwanted := bitset.New(end).FlipRange(uint(s.wanted), end)
		complete.InPlaceIntersection(unwanted.Union(&s.done))
	}
	return complete
}

// Work is the state of the trials of one cell at one λ, or at all its λ if one pass gives them.
type Work struct {
	Cell    *Cell
	Lambdas []float64
	// Wanted trials are either done or left. Those that failed are among the ones left.
	Wanted, Left, Failed int
	// Seconds is the mean time of the stored trials, or NaN if there are none.
	Seconds float64
}

// Work lists the plan's work. What several cells share is listed once.
func (r *Results) Work() []Work {
	work := make([]Work, len(r.jobs))
	for i, j := range r.jobs {
		w := Work{Cell: j.cell, Lambdas: j.lambdas, Seconds: j.seconds / float64(j.timed)}
		w.Wanted, w.Left = j.count(Shard{})
		for _, s := range j.series {
			w.Failed = max(w.Failed, s.Failed())
		}
		work[i] = w
	}
	return work
}

// Total adds up the counts of some work. Its Seconds is NaN.
func Total(work []Work) Work {
	total := Work{Seconds: math.NaN()}
	for _, w := range work {
		total.Wanted += w.Wanted
		total.Left += w.Left
		total.Failed += w.Failed
	}
	return total
}

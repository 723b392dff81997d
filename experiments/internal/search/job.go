package search

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/geosweep/geosweep/harness"
)

// job is a search under way. It runs the trials that the search's method chooses into the journal.
type job struct {
	*Schedule
	search    Search
	deadline  time.Time // zero if there is none
	outOfTime bool
}

func (j *job) newRecord(cells []harness.Cell) Record {
	return Record{Key: j.search.Key, Version: j.search.Version, Precision: j.search.Precision, Cells: cells}
}

func (j *job) store(record Record) error {
	j.Plan.set(record)
	return j.save()
}

func (j *job) fits(cell harness.Cell) error {
	return cell.Fits(cmp.Or(j.Options.Memory, harness.MemoryBudget()))
}

// gather runs the cells' missing trials until the deadline or the end of ctx, and returns all their values. A shard
// runs its own first, and then those that the other shards have not stored in time.
func (j *job) gather(ctx context.Context, cells []harness.Cell) (_ *harness.Results, complete bool, _ error) {
	if j.Shard.Count > 1 {
		if err := j.workAlongside(ctx, cells); err != nil {
			return nil, false, err
		}
	}
	results, progress, err := j.runTrials(ctx, cells, true)
	return results, progress.Left == 0 && progress.Failed == 0, err
}

// workAlongside runs this shard's trials. If other shards are at the same ones, it gives them as long again to finish.
func (j *job) workAlongside(ctx context.Context, cells []harness.Cell) error {
	// looks is few enough for a file server, and wastes at most that share of the time.
	const looks = 8
	start := time.Now()
	var pause time.Duration
	for look := range looks {
		results, own, err := j.runTrials(ctx, cells, false)
		if err != nil || j.outOfTime {
			return err
		}
		if look == 0 {
			pause = time.Since(start) / looks
			continue // these results lack what others stored meanwhile
		}
		all := harness.Total(results.Work())
		alone := all.Wanted-all.Left == own.Reused+own.Ran
		if all.Left == 0 || alone || ctx.Err() != nil {
			return nil
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
	return nil
}

func (j *job) runTrials(
	ctx context.Context, cells []harness.Cell, allShards bool,
) (*harness.Results, harness.Progress, error) {
	options := j.Options
	options.Deadline, options.AllShards = j.deadline, allShards
	results, progress, err := j.Folder.Gather(ctx, &harness.Plan{Cells: cells}, options)
	if err != nil && !errors.Is(err, context.Cause(ctx)) {
		return nil, progress, err
	}
	j.Progress.Ran += progress.Ran
	j.Progress.Failed += progress.Failed
	j.outOfTime = progress.Left > 0
	return results, progress, nil
}

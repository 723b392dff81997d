package harness

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/geosweep/geosweep/harness/journal"
)

const (
	progressEvery = 200 * time.Millisecond // also the work that a killed process loses
	syncEvery     = time.Second            // the work that a power cut loses
	catchUpEvery  = 3 * time.Second        // seldom enough for a thousand shards on one file server
	// stopGrace is how long a stopped run waits for trials that ignore their context.
	stopGrace = time.Second
)

// Options says how to run a plan. None of them changes a value.
type Options struct {
	Workers  int            // 0 means one for each processor
	Memory   float64        // bytes that the running trials may need together; 0 means [MemoryBudget]
	Deadline time.Time      // if set, the run ends then, without an error
	Progress func(Progress) // if set, called from one goroutine at the start, a few times a second and at the end
	// AllShards runs the missing trials of the other shards too, for a search that cannot go on without them.
	AllShards bool
}

// Progress counts the trials of a run's shard. A trial that gives several λ in one pass counts once.
type Progress struct {
	Reused      int // found in the journal
	Ran, Failed int // in this run
	Left        int
}

// Run runs the trials of the folder's shard that the journal lacks, earlier failures included. A trial that fails
// or panics is recorded, and the others go on. If ctx ends, Run stores what has finished and returns the cause.
func (f *Folder) Run(ctx context.Context, plan *Plan, options Options) (Progress, error) {
	results, err := readFolders(plan, KeepCounts, &f.identities, []string{f.dir})
	if err != nil {
		return Progress{}, err
	}
	return f.complete(ctx, results, options)
}

// Gather is [Folder.Run] for a search that calls it many times: it also returns the plan's values, as [Read] does with
// [KeepValues], and after the first call it reads only what is new or belongs to the plan. The results tell nothing of
// damage or of unplanned trials. They are nil only if the journal could not be read.
func (f *Folder) Gather(ctx context.Context, plan *Plan, options Options) (*Results, Progress, error) {
	files, err := listJournal(f.dir, &f.identities)
	if err != nil {
		return nil, Progress{}, err
	}
	results := newResults(plan, KeepValues, &f.identities)
	ids := slices.Collect(maps.Keys(results.byID))
	err = results.fill(func(visit func(*journal.Record) error) error { return f.index.Read(files, ids, visit) })
	if err != nil {
		return nil, Progress{}, err
	}
	progress, err := f.complete(ctx, results, options)
	return results, progress, err
}

// complete runs the trials of the folder's shard that the results lack, and adds them.
func (f *Folder) complete(ctx context.Context, results *Results, options Options) (Progress, error) {
	shard := f.shard
	if options.AllShards {
		shard = Shard{}
	}
	q := newQueue(results, f.writer, shard, cmp.Or(options.Memory, MemoryBudget()))
	for _, c := range q.active {
		if err := c.job.cell.Fits(q.budget); err != nil {
			return q.progress, err
		}
	}
	if err := f.identities.store(f.dir, results.Plan.idTexts()); err != nil {
		return q.progress, err
	}
	report := options.Progress
	if report == nil {
		report = func(Progress) {}
	}
	report(q.progress)

	running, stop := context.WithCancel(ctx)
	defer stop()
	if !options.Deadline.IsZero() {
		running, stop = context.WithDeadline(running, options.Deadline)
		defer stop()
	}
	group, running := errgroup.WithContext(running)
	for range min(cmp.Or(options.Workers, runtime.GOMAXPROCS(0)), q.progress.Left) {
		group.Go(func() error { return new(worker).work(running, q) })
	}
	ended := make(chan error, 1)
	go func() { ended <- group.Wait() }()

	err := f.attend(running, q, report)
	stop()
	q.close()
	select {
	case failure := <-ended:
		err = cmp.Or(err, failure)
	case <-time.After(stopGrace):
	}
	err = cmp.Or(err, f.writer.Flush())
	progress := q.snapshot(results.Plan.Precision > 0)
	report(progress)
	if err != nil {
		return progress, fmt.Errorf("the journal failed: %w; what it holds is kept, "+
			"so mend the cause and run again", err)
	}
	if progress.Left > 0 {
		return progress, context.Cause(ctx)
	}
	return progress, nil
}

// attend flushes and syncs the journal and reports progress until ctx ends, as it does when the workers finish.
func (f *Folder) attend(ctx context.Context, q *queue, report func(Progress)) error {
	progress, sync, catchUp := time.Tick(progressEvery), time.Tick(syncEvery), time.Tick(catchUpEvery)
	if q.results.Plan.Precision == 0 {
		catchUp = nil
	}
	for {
		var err error
		select {
		case <-ctx.Done():
			return nil
		case <-progress:
			err = f.writer.Flush()
			report(q.snapshot(false))
		case <-sync:
			err = f.writer.Sync()
		case <-catchUp:
			err = q.catchUp(f.dir)
			q.snapshot(true)
		}
		if err != nil {
			return err
		}
	}
}

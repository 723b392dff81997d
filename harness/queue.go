package harness

import (
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/geosweep/geosweep/harness/journal"
)

// queue deals out the missing trials in rounds over the whole plan, as far as memory allows.
type queue struct {
	mu      sync.Mutex
	freed   sync.Cond // memory was released, or the queue closed
	results *Results
	writer  *journal.Writer
	shard   Shard
	closed  bool

	budget, reserved float64
	holders          int // of reserved memory

	active  []cursor // jobs with trials to deal
	turn    int      // in active
	round   round
	longest int // trials of any job

	progress Progress
}

// cursor is the next trial of a job that may need running.
type cursor struct {
	job            *job
	trial, planned int
}

func newQueue(results *Results, writer *journal.Writer, shard Shard, budget float64) *queue {
	q := &queue{results: results, writer: writer, shard: shard, budget: budget, round: round{end: 1, length: 1}}
	q.freed.L = &q.mu
	for _, j := range results.jobs {
		wanted, left := j.count(shard)
		q.progress.Reused += wanted - left
		if left > 0 {
			q.active = append(q.active, cursor{j, j.firstTrial(shard), max(j.cell.Trials, j.wanted())})
			q.longest = max(q.longest, j.cell.Trials, j.wanted())
			q.progress.Left += left
		}
	}
	return q
}

// next stores the worker's finished trial, if it has one, and gives it another. It returns false when the worker
// has nothing more to do. One lock does both, which is all the overhead that a trial has.
func (q *queue) next(w *worker) (more bool, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if w.finished && !q.closed {
		q.round.seconds += float64(w.record.Seconds) + w.setUp.Seconds()
		q.round.setUp += w.setUp.Seconds()
		if err := q.store(&w.record); err != nil {
			return false, err
		}
	}
	for !q.closed {
		c := q.peek(&w.record)
		if c != nil && c.job.cell == w.cell {
			w.retrying = c.job.hasFailed(c.trial)
			c.trial += q.shard.count()
			return true, nil
		}
		q.release(w)
		if c == nil {
			break
		}
		if cell := c.job.cell; q.holders == 0 || q.reserved+cell.Bytes <= q.budget {
			w.cell = cell
			q.reserved += cell.Bytes
			q.holders++
		} else {
			q.freed.Wait()
		}
	}
	return false, nil
}

func (q *queue) store(record *journal.Record) error {
	if err := q.writer.Append(record); err != nil {
		return err
	}
	if record.Failure == "" {
		q.progress.Ran++
	} else {
		q.progress.Failed++
	}
	q.progress.Left = max(q.progress.Left-1, 0)
	return q.results.add(record)
}

// release takes back the memory of the worker's cell.
func (q *queue) release(w *worker) {
	if w.cell != nil {
		q.reserved -= w.cell.Bytes
		q.holders--
		w.drop()
		q.freed.Broadcast()
	}
}

// peek finds the next trial to run, and describes it in record. It returns nil when there is none.
func (q *queue) peek(record *journal.Record) *cursor {
	for len(q.active) > 0 {
		if q.turn == len(q.active) {
			q.active = slices.DeleteFunc(q.active, func(c cursor) bool { return c.trial >= c.job.wanted() })
			q.turn = 0
			q.round = q.round.next()
			continue
		}
		c := &q.active[q.turn]
		for ; q.inRound(c); c.trial += q.shard.count() {
			record.Lambdas = record.Lambdas[:0]
			for i, s := range c.job.series {
				if s.lacks(c.trial) {
					record.Lambdas = append(record.Lambdas, c.job.lambdas[i])
				}
			}
			if len(record.Lambdas) > 0 {
				record.ID, record.Trial = c.job.id, c.trial
				return c
			}
		}
		q.turn++
	}
	return nil
}

// inRound reports whether a cursor is no further through its job than the round is through the longest job.
func (q *queue) inRound(c *cursor) bool {
	return c.trial < c.planned && c.trial*q.longest < q.round.end*c.planned
}

// close ends the dealing. Trials that finish later are not stored.
func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.freed.Broadcast()
}

// snapshot returns the progress. A recount takes in the points that precision has ended.
func (q *queue) snapshot(recount bool) Progress {
	q.mu.Lock()
	defer q.mu.Unlock()
	if recount {
		left := -q.progress.Failed
		for _, j := range q.results.jobs {
			_, jobLeft := j.count(q.shard)
			left += jobLeft
		}
		q.progress.Left = max(left, 0)
	}
	return q.progress
}

// catchUp reads what other shards have stored since the last time, so that points which are tight end here too.
func (q *queue) catchUp(dir string) error {
	files, err := journal.Files(journalDir(dir))
	if err != nil {
		return err
	}
	return q.results.reader.Read(lo.Without(files, q.writer.Path()), func(record *journal.Record) error {
		q.mu.Lock()
		defer q.mu.Unlock()
		return q.results.add(record)
	})
}

package search

import (
	"context"
	"time"

	"github.com/geosweep/geosweep/harness"
)

// DefaultBudget is the time for each search when there is no deadline.
const DefaultBudget = 3 * time.Minute

// Schedule runs searches in a folder, and keeps the folder's plan up to date.
type Schedule struct {
	Dir     string
	Folder  *harness.Folder
	Plan    *Plan
	Options harness.Options
	// Shard is this process, among those that run the same searches.
	Shard harness.Shard
	// CertifyTime, if positive, is the time that the open-ended searches share.
	CertifyTime time.Duration
	// CertifyStages, if positive, replaces the number of stages in their fixed work.
	CertifyStages int
	// Starting, if set, is told of each search as it starts.
	Starting func(name string, at harness.Point)

	// Progress counts the trials that have run or failed.
	Progress harness.Progress
}

// Run gives the searches equal shares of the time. With a CertifyTime, the open-ended ones share that instead,
// after the others. They too end by the deadline, and the others leave them their time or half of all, if that is less.
func (s *Schedule) Run(ctx context.Context, searches []Search) error {
	var first, last []Search
	for _, search := range distinct(searches) {
		if search.OpenEnded() && s.CertifyTime > 0 {
			last = append(last, search)
		} else {
			first = append(first, search)
		}
	}
	deadline := s.Options.Deadline
	firstDeadline := deadline
	if last != nil && !deadline.IsZero() {
		firstDeadline = deadline.Add(-min(s.CertifyTime, time.Until(deadline)/2))
	}
	if err := s.share(ctx, first, firstDeadline); err != nil {
		return err
	}
	if end := time.Now().Add(s.CertifyTime); deadline.IsZero() || end.Before(deadline) {
		deadline = end
	}
	return s.share(ctx, last, deadline)
}

func (s *Schedule) save() error { return s.Plan.Save(s.Dir, s.Shard) }

// share divides the time up to a deadline, if there is one. What the quick searches leave goes to the others in a
// second pass.
func (s *Schedule) share(ctx context.Context, searches []Search, deadline time.Time) error {
	unfinished, err := s.pass(ctx, searches, deadline)
	if err == nil && time.Now().Before(deadline) {
		_, err = s.pass(ctx, unfinished, deadline)
	}
	return err
}

func (s *Schedule) pass(ctx context.Context, searches []Search, deadline time.Time) (unfinished []Search, err error) {
	for i, search := range searches {
		j := &job{Schedule: s, search: search}
		switch {
		case !deadline.IsZero():
			j.deadline = time.Now().Add(time.Until(deadline) / time.Duration(len(searches)-i))
		case !search.OpenEnded(): // whose fixed work must not depend on a clock
			j.deadline = time.Now().Add(DefaultBudget)
		}
		if s.Starting != nil && ctx.Err() == nil {
			s.Starting(search.Name, search.Place)
		}
		if err := search.Method.run(ctx, j); err != nil {
			return nil, err
		}
		if j.outOfTime {
			unfinished = append(unfinished, search)
		}
	}
	return unfinished, nil
}

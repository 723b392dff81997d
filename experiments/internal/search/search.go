// Package search runs the adaptive searches of the bounds command. A search only chooses trials. Its [Record] tells a
// later report which of the journal's trials to take the threshold from.
package search

import (
	"context"
	"slices"
	"time"

	"github.com/geosweep/geosweep/harness"
)

// DefaultBudget is the time for each search when there is no deadline.
const DefaultBudget = 3 * time.Minute

// Search is the work for one threshold.
type Search struct {
	Name  string // of the threshold
	Place harness.Point
	// Key spells out what the threshold depends on. Models with equal keys share one search.
	Key string
	// Version spells out what else the trials depend on: the seed and the revisions. A new one replaces the records
	// of the old.
	Version string
	// Precision is the relative half-width that is wanted, if the search takes one.
	Precision float64
	// Run chooses trials and gives them to the runner.
	Run func(context.Context, *Runner) error
}

// Options says how to run searches.
type Options struct {
	harness.Options
	// Starting, if set, is told of each search as it starts.
	Starting func(name string, at harness.Point)
}

// Schedule runs searches in a folder, and keeps the folder's plan up to date.
type Schedule struct {
	Dir     string
	Folder  *harness.Folder
	Plan    *Plan
	Options Options
	// Progress counts the trials that have run.
	Progress harness.Progress
}

// Run gives each search an equal share of the time. What the quick ones leave goes to the others in a second pass.
func (s *Schedule) Run(ctx context.Context, searches []Search) error {
	unfinished, err := s.pass(ctx, distinct(searches))
	if err == nil && time.Now().Before(s.Options.Deadline) {
		_, err = s.pass(ctx, unfinished)
	}
	if err != nil {
		return err
	}
	return s.Plan.Save(s.Dir)
}

func (s *Schedule) pass(ctx context.Context, searches []Search) (unfinished []Search, err error) {
	for i, search := range searches {
		budget := DefaultBudget
		if !s.Options.Deadline.IsZero() {
			budget = time.Until(s.Options.Deadline) / time.Duration(len(searches)-i)
		}
		if s.Options.Starting != nil && ctx.Err() == nil {
			s.Options.Starting(search.Name, search.Place)
		}
		runner := &Runner{Deadline: time.Now().Add(budget), schedule: s, search: search}
		if err := search.Run(ctx, runner); err != nil {
			return nil, err
		}
		if runner.outOfTime {
			unfinished = append(unfinished, search)
		}
	}
	return unfinished, nil
}

func distinct(searches []Search) []Search {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(searches), func(s Search) bool {
		repeated := seen[s.Key]
		seen[s.Key] = true
		return repeated
	})
}

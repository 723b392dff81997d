package experiments

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/geosweep/geosweep/experiments/internal/folder"
	"github.com/geosweep/geosweep/experiments/internal/ladder"
	"github.com/geosweep/geosweep/experiments/internal/point"
	"github.com/geosweep/geosweep/experiments/internal/search"
	"github.com/geosweep/geosweep/harness"
)

// The relative half-width of the simulated lower bounds, and the time for each threshold.
const (
	DefaultPrecision = ladder.DefaultPrecision
	minPrecision     = 1e-5
	maxPrecision     = 0.5
	DefaultBudget    = search.DefaultBudget
)

// SkipCertify is the [BoundsOptions.Certify] that leaves out the search for lambda2_certified.
const SkipCertify time.Duration = -1

// BoundsOptions says how to find thresholds. Without a Deadline, each but lambda2_certified gets [DefaultBudget].
type BoundsOptions struct {
	harness.Options
	// Precision is the relative half-width wanted. 0 means [DefaultPrecision] for lower bounds, and 0.04 for onsets.
	Precision float64
	Formats   []string // as in [RunOptions]
	// Certify is the time for lambda2_certified, which the models share. 0 gives each a fixed amount of work, and
	// [SkipCertify] none.
	Certify time.Duration
	// Shard is this process, among those that split the searches. All need the same config and Count.
	Shard harness.Shard
	// NoReport only fills the journal. The report then has only its Dir, Progress and Replaced.
	NoReport bool
	// Starting, if set, is told of each search as it starts.
	Starting func(name string, at harness.Point)

	certifyStages int // shortens the fixed work, for tests
}

// Bounds finds the ladder of thresholds for each model of the sweep, reusing the trials that dir holds, and writes
// the folder's tables and figures. The sweep needs no λ, n or trials. If ctx ends or some trials fail, it still
// writes them, and returns the report along with the error.
func (s *Sweep) Bounds(ctx context.Context, dir string, options BoundsOptions) (*Report, error) {
	if _, err := s.boundsRequest(options); err != nil {
		return nil, err
	}
	if err := s.programs.Start(ctx); err != nil { // their searches come last, so a fault would show late
		return nil, err
	}
	run := RunOptions{Options: options.Options, Shard: options.Shard, Formats: options.Formats, NoReport: options.NoReport}
	return s.fill(ctx, dir, run, func(ctx context.Context, s *Sweep, journal *harness.Folder, r *Report) error {
		bounds, replaced, err := s.askBounds(dir, options)
		if err != nil {
			return err
		}
		schedule := search.Schedule{
			Dir:           dir,
			Folder:        journal,
			Plan:          bounds.Plan,
			Options:       options.Options,
			Shard:         options.Shard,
			CertifyTime:   options.Certify,
			CertifyStages: options.certifyStages,
			Starting:      options.Starting,
		}
		err = schedule.Run(ctx, searches(bounds.Request, options))
		r.Replaced, r.Progress = replaced, schedule.Progress
		return cmp.Or(err, context.Cause(ctx))
	})
}

func (s *Sweep) boundsRequest(options BoundsOptions) (ladder.Request, error) {
	asked := *s.Config
	asked.Precision = options.Precision
	request := ladder.Request{Config: &asked, Points: s.points}
	inRange := asked.Precision >= minPrecision && asked.Precision <= maxPrecision
	if !inRange && asked.Precision != 0 {
		return request, harness.BadInput("precision %g: use a relative half-width from %g to %g",
			asked.Precision, minPrecision, maxPrecision)
	}
	if asked.ExplicitEstimators { // only their half_ thresholds use the config's windows
		return request, cmp.Or(s.checkWindows(), s.checkPoints(checkEstimators))
	}
	return request, nil
}

// checkEstimators refuses a point that one of its estimators does not cover.
func checkEstimators(p point.Resolved) (err error) {
	for _, e := range p.Estimators {
		err = cmp.Or(err, p.Traits().Check(e.Name, e.Needs))
	}
	return err
}

func searches(bounds ladder.Request, options BoundsOptions) []search.Search {
	skipped := func(s search.Search) bool { return s.OpenEnded() && options.Certify < 0 }
	return slices.DeleteFunc(bounds.Searches(), skipped)
}

// SaveBounds records in an output folder what [Sweep.Bounds] is about to be asked there, so that [Status] finds it.
// It returns what [Report.Replaced] would hold.
func (s *Sweep) SaveBounds(dir string, options BoundsOptions) (replaced string, err error) {
	_, replaced, err = s.askBounds(dir, options)
	return replaced, err
}

func (s *Sweep) askBounds(dir string, options BoundsOptions) (bounds folder.Bounds, replaced string, err error) {
	request, err := s.boundsRequest(options)
	if err != nil {
		return bounds, "", err
	}
	if bounds, replaced, err = folder.Ask(dir, request, options.Shard); err != nil {
		return bounds, "", err
	}
	return bounds, replaced, s.noteRevisions(dir)
}

// Searches describes what [Sweep.Bounds] would simulate. It needs no search for a threshold that theory gives.
func (s *Sweep) Searches(options BoundsOptions) ([]string, error) {
	request, err := s.boundsRequest(options)
	if err != nil {
		return nil, err
	}
	var all []string
	for _, found := range searches(request, options) {
		all = append(all, found.Name+" of "+found.Place.String())
	}
	return all, nil
}
